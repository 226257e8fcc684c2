#include "limits.hpp"

#include <algorithm>
#include <cmath>
#include <string>

namespace afterimage {
namespace {

bool is_kind(std::string_view name) {
  return !name.empty() && name.size() <= max_kind_size &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.:/-") ==
             std::string_view::npos;
}

auto not_a_kind(std::string_view what, std::string_view name) {
  return fail(Errc::invalid, std::string{what} + " \"" + std::string{name.substr(0, 80)} +
                                 "\" is not 1 to 64 of a-z, 0-9 and _.:/-");
}

auto too_long(std::string_view what, std::size_t most) {
  return fail(Errc::limit,
              std::string{what} + " is longer than " + std::to_string(most) + " bytes");
}

auto far_out(std::string_view what) {
  return fail(Errc::invalid,
              std::string{what} + " is not a number, or is more than 1,000,000,000 blocks out");
}

}  // namespace

Result<> check(const Sample& sample) {
  if (!in_range(sample.position)) {
    return far_out("a position");
  }
  if (sample.pose > Pose::dying) {
    return fail(Errc::invalid, "a pose is not one of Pose's values");
  }
  if (!std::isfinite(sample.yaw) || !std::isfinite(sample.pitch) ||
      !std::isfinite(sample.head_yaw.value_or(0)) || !std::isfinite(sample.health)) {
    return fail(Errc::invalid, "an angle or a health is not a finite number");
  }
  return {};
}

Result<> check(const Actor& actor) {
  if (std::max({actor.kind.size(), actor.name.size(), actor.item.size(), actor.block.size()}) >
      max_name_size) {
    return too_long("an actor's kind, name, item or block", max_name_size);
  }
  if (std::max(actor.skin.size(), actor.skin_signature.size()) > max_skin_size) {
    return too_long("a skin or its signature", max_skin_size);
  }
  return {};
}

Result<> check(const Mark& mark) {
  if (!is_kind(mark.kind)) {
    return not_a_kind("the mark kind", mark.kind);
  }
  if (mark.place && !in_range(*mark.place)) {
    return far_out("a mark's place");
  }
  if (mark.numbers.size() > max_mark_numbers) {
    return fail(Errc::limit, "a mark has more than 16 numbers");
  }
  if (!std::ranges::all_of(mark.numbers, [](double number) { return std::isfinite(number); })) {
    return fail(Errc::invalid, "a mark's number is not finite");
  }
  if (mark.text.size() > max_text_size) {
    return too_long("a mark's text", max_text_size);
  }
  if (mark.kind == marks::equip) {
    if (mark.number(0) < 0 || mark.number(0) >= static_cast<double>(tracks::equipment.size())) {
      return fail(Errc::invalid, "an equip mark's slot is not 0 to 5");
    }
    return check_track(tracks::main_hand, mark.text);
  }
  return {};
}

Result<> check(const Header& header) {
  std::size_t size = header.label.size() + header.server.size() + header.kind.size();
  for (const auto& [key, value] : header.attributes) {
    size += key.size() + value.size();
  }
  if (size > max_header_size) {
    return too_long("the header's text", max_header_size);
  }
  return {};
}

Result<> check(SectionPos at, const Section* section) {
  if (section == nullptr) {
    return fail(Errc::invalid, "a section is null");
  }
  if (!in_range(at)) {
    return far_out("a section");
  }
  if (std::ranges::max(section->palette(), {}, &std::string::size).size() > max_name_size) {
    return too_long("a block's name", max_name_size);
  }
  return {};
}

Result<> check_block(BlockPos at, std::string_view became, std::string_view was) {
  if (!in_range(at)) {
    return far_out("a block");
  }
  if (std::max(became.size(), was.size()) > max_name_size) {
    return too_long("a block's name", max_name_size);
  }
  return {};
}

Result<> check_channel(std::string_view name) {
  return is_kind(name) ? Result<>{} : not_a_kind("the channel name", name);
}

Result<> check_track(std::string_view name, const Value<ActorId>& value) {
  if (!is_kind(name)) {
    return not_a_kind("the track name", name);
  }
  if (const auto* number = std::get_if<double>(&value); number && !std::isfinite(*number)) {
    return fail(Errc::invalid, "a track's number is not finite");
  }
  if (const auto* text = std::get_if<std::string_view>(&value);
      text && text->size() > max_name_size) {
    return too_long("a track's value", max_name_size);
  }
  return {};
}

}  // namespace afterimage
