#include "minecraft/item.hpp"

#include <array>
#include <charconv>
#include <memory>

#include <fmt/core.h>

#include "minecraft/protocols.hpp"
#include "minecraft/rows.hpp"
#include "trimmed.hpp"

namespace afterimage::minecraft {
namespace {

// clang-format off
constexpr auto potion_rows = std::to_array<NameRow>({
    {"water"}, {"mundane"}, {"thick"}, {"awkward"},
    {"night_vision"}, {"long_night_vision"},
    {"invisibility"}, {"long_invisibility"},
    {"leaping"}, {"long_leaping"}, {"strong_leaping"},
    {"fire_resistance"}, {"long_fire_resistance"},
    {"swiftness"}, {"long_swiftness"}, {"strong_swiftness"},
    {"slowness"}, {"long_slowness"}, {"strong_slowness"},
    {"turtle_master"}, {"long_turtle_master"}, {"strong_turtle_master"},
    {"water_breathing"}, {"long_water_breathing"},
    {"healing"}, {"strong_healing"},
    {"harming"}, {"strong_harming"},
    {"poison"}, {"long_poison"}, {"strong_poison"},
    {"regeneration"}, {"long_regeneration"}, {"strong_regeneration"},
    {"strength"}, {"long_strength"}, {"strong_strength"},
    {"weakness"}, {"long_weakness"},
    {"luck"},
    {"slow_falling"}, {"long_slow_falling"},
    {"wind_charged"}, {"weaving"}, {"oozing"}, {"infested"},
});
// clang-format on

std::optional<std::uint32_t> parse_colour(std::string_view digits) {
  digits.remove_prefix(digits.starts_with('#') ? 1 : 0);
  std::uint32_t colour = 0;
  const char* end = std::to_address(digits.end());
  const bool whole = std::from_chars(std::to_address(digits.begin()), end, colour, 16).ptr == end;
  return whole && digits.size() == 6 ? std::optional{colour} : std::nullopt;
}

}  // namespace

Item Item::parse(std::string_view text) {
  Item item{.name = take_item(text, '[')};
  for (std::string_view properties = take_item(text, ']'); !properties.empty();) {
    std::string_view rest = take_item(properties, ',');
    const std::string_view key = trimmed(take_item(rest, '='));
    const std::string_view value = trimmed(rest);
    if (key == "dye") {
      item.dye = parse_colour(value);
    } else if (key == "glint" && (value == "true" || value == "false")) {
      item.glint = value == "true";
    } else if (key == "potion") {
      item.potion = value;
    } else if (key == "trim_material") {
      item.trim_material = value;
    } else if (key == "trim_pattern") {
      item.trim_pattern = value;
    }
  }
  return item;
}

std::string Item::to_string() const {
  std::string text{name};
  const auto add = [&](std::string_view key, std::string_view value) {
    if (!name.empty() && !value.empty()) {
      text += fmt::format("{}{}={}", text.size() == name.size() ? '[' : ',', key,
                          without_namespace(value));
    }
  };
  if (dye) {
    add("dye", fmt::format("{:06x}", *dye & 0xFFFFFFU));
  }
  if (glint) {
    add("glint", *glint ? "true" : "false");
  }
  add("potion", potion);
  add("trim_material", trim_material);
  add("trim_pattern", trim_pattern);
  return text.size() == name.size() ? text : text + ']';
}

const Names& potions() {
  static const Names names{potion_rows, first_protocol};
  return names;
}

}  // namespace afterimage::minecraft
