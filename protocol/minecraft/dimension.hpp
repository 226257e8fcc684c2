#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "minecraft/names.hpp"

namespace afterimage::minecraft {

/// The levels that a dimension's chunks cover. Both are multiples of 16.
struct Heights {
  std::int32_t min_y = 0;
  std::int32_t height = 0;

  constexpr std::int32_t min_section() const { return min_y / 16; }
  constexpr std::int32_t sections() const { return height / 16; }
  constexpr bool contains(std::int64_t y) const { return min_y <= y && y < min_y + height; }

  friend constexpr bool operator==(Heights, Heights) = default;
};

/// The heights of one of the game's own dimension types, which are the same in every supported
/// version. A server sends these by name alone to a client that has the core pack.
constexpr std::optional<Heights> vanilla_heights(std::string_view dimension_type) {
  const std::string_view name = without_namespace(dimension_type);
  if (name == "overworld" || name == "overworld_caves") {
    return Heights{.min_y = -64, .height = 384};
  }
  if (name == "the_nether" || name == "the_end") {
    return Heights{.min_y = 0, .height = 256};
  }
  return std::nullopt;
}

/// As the game's own dimension type of this name has it. Any other is like the overworld.
constexpr bool usually_has_sky_light(std::string_view dimension_type, std::int32_t protocol) {
  const std::string_view name = without_namespace(dimension_type);
  return name != "the_nether" && (name != "the_end" || protocol >= 773);
}

/// The biome that gives a dimension type its usual sky and fog.
constexpr std::string_view usual_biome(std::string_view dimension_type) {
  const std::string_view name = without_namespace(dimension_type);
  if (name == "the_nether") {
    return "nether_wastes";
  }
  return name == "the_end" ? "the_end" : "plains";
}

}  // namespace afterimage::minecraft
