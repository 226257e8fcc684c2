#pragma once

// What changed its name within the supported versions. A recording keeps the name that its own
// version used, and these let every other version draw it.

#include <array>

#include "minecraft/names.hpp"

namespace afterimage::minecraft::renames {

inline constexpr auto blocks_and_items = std::to_array<Rename>({
    {"chain", "iron_chain"},
});

inline constexpr auto entities = std::to_array<Rename>({
    {"boat", "oak_boat"},
    {"boat", "acacia_boat"},
    {"boat", "bamboo_raft"},
    {"boat", "birch_boat"},
    {"boat", "cherry_boat"},
    {"boat", "dark_oak_boat"},
    {"boat", "jungle_boat"},
    {"boat", "mangrove_boat"},
    {"boat", "pale_oak_boat"},
    {"boat", "spruce_boat"},
    {"chest_boat", "oak_chest_boat"},
    {"chest_boat", "acacia_chest_boat"},
    {"chest_boat", "bamboo_chest_raft"},
    {"chest_boat", "birch_chest_boat"},
    {"chest_boat", "cherry_chest_boat"},
    {"chest_boat", "dark_oak_chest_boat"},
    {"chest_boat", "jungle_chest_boat"},
    {"chest_boat", "mangrove_chest_boat"},
    {"chest_boat", "pale_oak_chest_boat"},
    {"chest_boat", "spruce_chest_boat"},
    {"creaking_transient", "creaking"},
    {"potion", "splash_potion"},
    {"potion", "lingering_potion"},
});

inline constexpr auto sounds = std::to_array<Rename>({
    {"entity.leash_knot.break", "item.lead.untied"},
    {"entity.leash_knot.place", "item.lead.tied"},
});

}  // namespace afterimage::minecraft::renames
