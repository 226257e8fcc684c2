#include "minecraft/inbound/mcpr_notes.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "minecraft/inbound/packet.hpp"

namespace afterimage::minecraft::inbound {
namespace {

using Json = nlohmann::json;

/// Room for the UUIDs of 100,000 players.
constexpr std::size_t max_json_size = 4 << 20;
/// Room for as many markers as fit in that. Each bracket takes 70 bytes once it is parsed.
constexpr std::ptrdiff_t max_json_brackets = 200'000;
constexpr double max_int32 = std::numeric_limits<std::int32_t>::max();
/// The end of the year 9999.
constexpr double max_date = 253'402'300'799'999;

Result<Json> read_json(const Archive& archive, const char* name) {
  const auto text = archive.text(name, max_json_size);
  if (!text) {
    return fail(text.error());
  }
  if (std::ranges::count_if(*text, [](char c) { return c == '[' || c == '{'; }) >
      max_json_brackets) {
    return fail(Errc::limit, fmt::format("{} has more than {} brackets", name, max_json_brackets));
  }
  Json json = Json::parse(*text, nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) {
    return fail(Errc::invalid, fmt::format("{} is not JSON", name));
  }
  return json;
}

/// Null if there is no such field, or `object` is no object.
const Json& field(const Json& object, const char* name) {
  static const Json none;
  const auto found = object.find(name);
  return found != object.end() ? *found : none;
}

/// NaN, which is in no range, for what is not a number.
double number(const Json& value) {
  return value.is_number() ? value.get<double>() : std::numeric_limits<double>::quiet_NaN();
}

template <class Integer>
std::optional<Integer> up_to(double most, const Json& value) {
  const double found = number(value);
  return found >= 0 && found <= most ? std::optional{static_cast<Integer>(found)} : std::nullopt;
}

/// Cut to the length of a name, between characters.
std::string name(const Json& value) {
  return value.is_string() ? valid_utf8(value.get_ref<const std::string&>(), max_name_length)
                           : std::string{};
}

std::optional<McprMarker> marker(const Json& entry) {
  const auto time = up_to<std::int32_t>(max_int32, field(entry, "realTimestamp"));
  if (!time) {
    return std::nullopt;
  }
  const Json& value = field(entry, "value");
  const auto axis = [&](const char* key) { return number(field(field(value, "position"), key)); };
  const Vec3 place{axis("x"), axis("y"), axis("z")};
  return McprMarker{std::chrono::milliseconds{*time}, name(field(value, "name")),
                    in_range(place) ? std::optional{place} : std::nullopt};
}

}  // namespace

Result<McprMetadata> read_mcpr_metadata(const Archive& archive) {
  const auto json = read_json(archive, "metaData.json");
  if (!json) {
    return fail(json.error());
  }
  const auto protocol = up_to<std::int32_t>(max_int32, field(*json, "protocol"));
  McprMetadata metadata{.version = protocol ? Version::find(*protocol) : nullptr,
                        .server = name(field(*json, "serverName")),
                        .unfinished = number(field(*json, "duration")) == 0};
  if (!metadata.version) {
    const std::string cause = protocol ? fmt::format("protocol {} is not supported", *protocol)
                                       : "metaData.json names no protocol";
    return fail(Errc::unsupported,
                fmt::format("{}; Afterimage reads {}", cause, Version::supported()));
  }
  if (const auto date = up_to<std::int64_t>(max_date, field(*json, "date")); date > 0) {
    metadata.started = UtcTime{std::chrono::milliseconds{*date}};
  }
  return metadata;
}

Result<std::vector<McprMarker>> read_mcpr_markers(const Archive& archive) {
  constexpr auto file = "markers.json";
  std::vector<McprMarker> markers;
  if (!archive.has(file)) {
    return markers;
  }
  const auto json = read_json(archive, file);
  if (!json) {
    return fail(json.error());
  }
  for (const Json& entry : *json) {
    auto read = marker(entry);
    if (!read) {
      return fail(Errc::invalid, fmt::format("{} has an entry with no time", file));
    }
    markers.push_back(*std::move(read));
  }
  std::ranges::stable_sort(markers, {}, &McprMarker::time);
  return markers;
}

Result<> check_mcpr_crc32(const Archive& archive, std::uint32_t crc32) {
  constexpr auto file = "recording.tmcpr.crc32";
  if (!archive.has(file)) {
    return {};
  }
  const auto text = archive.text(file, 64);
  if (!text) {
    return fail(text.error());
  }
  std::uint32_t stated = 0;
  const auto parsed = std::from_chars(text->data(), text->data() + text->size(), stated);
  if (parsed.ec != std::errc{} || stated != crc32) {
    return fail(Errc::corrupt, fmt::format("the packets do not match {}", file));
  }
  return {};
}

}  // namespace afterimage::minecraft::inbound
