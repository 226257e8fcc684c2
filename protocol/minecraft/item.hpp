#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "minecraft/names.hpp"

namespace afterimage::minecraft {

/// An item, and as much of it as shows from outside. A recording names one as it names a block:
/// `minecraft:leather_boots[dye=ff0000,glint=true]`.
struct Item {
  std::string_view name;             ///< Empty for no item.
  std::optional<std::uint32_t> dye;  ///< 0xRRGGBB, of leather or of a potion.
  std::optional<bool> glint;         ///< Absent where it is as the plain item has it.
  std::string_view potion;
  std::string_view trim_material;
  std::string_view trim_pattern;

  /// The result views `text`. A property that is unknown or makes no sense is left out.
  static Item parse(std::string_view text);
  /// With its properties in alphabetical order, so that items which look alike have one name.
  std::string to_string() const;
};

/// What a bottle can hold, such as `strong_healing`. Every version numbers these alike.
const Names& potions();

}  // namespace afterimage::minecraft
