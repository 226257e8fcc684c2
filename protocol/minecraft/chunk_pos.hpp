#pragma once

#include <compare>
#include <cstdint>

#include <afterimage/section.hpp>

namespace afterimage::minecraft {

/// A column of sections.
struct ChunkPos {
  std::int32_t x = 0;
  std::int32_t z = 0;

  static ChunkPos of(SectionPos at) {
    return {static_cast<std::int32_t>(at.x), static_cast<std::int32_t>(at.z)};
  }
  static ChunkPos of(BlockPos at) { return of(SectionPos::containing(at)); }

  friend auto operator<=>(ChunkPos, ChunkPos) = default;
};

}  // namespace afterimage::minecraft
