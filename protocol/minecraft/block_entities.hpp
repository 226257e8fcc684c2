#pragma once

// A client draws a chest, a bed or a sign from its block entity, and of the blocks in a chunk it
// makes one only for those that the chunk lists. Without it the block is invisible.

#include <cstdint>
#include <optional>

#include "minecraft/version.hpp"

namespace afterimage::minecraft {

/// The type of block entity that this block state is drawn from, wholly or in part. Absent for one
/// that has none, or whose block entity shows only what a recording does not hold.
std::optional<std::int32_t> block_entity_of(const Version& version, std::int32_t state);

}  // namespace afterimage::minecraft
