#include "minecraft/login/identity.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace afterimage::minecraft {
namespace {

using nlohmann::json;

constexpr std::size_t max_name = 16;
constexpr std::size_t max_properties = 16;

/// Throws `json::exception` at the wrong shape.
std::optional<Identity::Properties> properties_of(const json& list) {
  if (!list.is_array() || list.size() > max_properties) {
    return std::nullopt;
  }
  Identity::Properties properties;
  for (const json& item : list) {
    const bool is_signed = item.contains("signature") && !item.at("signature").is_null();
    properties.push_back({item.at("name").get<std::string>(), item.at("value").get<std::string>(),
                          is_signed ? item.at("signature").get<std::string>() : ""});
  }
  return properties;
}

}  // namespace

bool is_player_name(std::string_view name) {
  return !name.empty() && name.size() <= max_name &&
         std::ranges::all_of(name, [](char c) { return '!' <= c && c <= '~'; });
}

void write_profile(PacketWriter& out, const Identity& identity) {
  out.uuid(identity.uuid);
  out.string(identity.name, max_name);
  out.count(identity.properties.size());
  for (const auto& [name, value, signature] : identity.properties) {
    out.string(name);
    out.string(value);
    out.boolean(!signature.empty());
    if (!signature.empty()) {
      out.string(signature);
    }
  }
}

Identity read_profile(PacketReader& in) {
  Identity identity{.uuid = in.uuid(), .name = std::string{in.string(max_name)}};
  identity.properties.resize(in.at_most(max_properties));
  for (auto& [name, value, signature] : identity.properties) {
    name = in.string();
    value = in.string();
    signature = in.boolean() ? in.string() : "";
  }
  return identity;
}

std::string properties_to_json(const Identity::Properties& properties) {
  json list = json::array();
  for (const auto& [name, value, signature] : properties) {
    json& item = list.emplace_back(json{{"name", name}, {"value", value}});
    if (!signature.empty()) {
      item["signature"] = signature;
    }
  }
  return list.dump(-1, ' ', false, json::error_handler_t::replace);
}

std::optional<Identity::Properties> properties_from_json(std::string_view text) {
  try {
    return properties_of(json::parse(text));
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

std::optional<Identity> profile_from_json(std::string_view text) {
  try {
    const json profile = json::parse(text);
    const auto uuid = Uuid::parse(profile.at("id").get<std::string>());
    const auto properties = profile.contains("properties") ? properties_of(profile.at("properties"))
                                                           : Identity::Properties{};
    if (!uuid || !properties) {
      return std::nullopt;
    }
    return Identity{
        .uuid = *uuid, .name = profile.at("name").get<std::string>(), .properties = *properties};
  } catch (const json::exception&) {
    return std::nullopt;
  }
}

}  // namespace afterimage::minecraft
