#pragma once

#include <cstddef>
#include <cstdint>
#include <set>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "minecraft/chunk_pos.hpp"

namespace afterimage::minecraft {

/// The chunks that a client needs in order to show all of a scene at once.
struct Footprint {
  /// A client keeps 50 kB of light for each.
  static constexpr std::size_t most_chunks = 16'384;
  /// In chunks. A client keeps a slot for each that is so near.
  static constexpr std::int32_t furthest = 512;

  std::set<ChunkPos> chunks;
  std::int32_t radius = 0;  ///< From the centre to the furthest.
  bool whole = true;        ///< False if one of the limits left some out.
};

/// Those with ground, a block change or a body, and their neighbours: a client draws no chunk that
/// lacks one, and moves no mob that is outside its chunks. A scene with no ground gets a wider
/// margin, for its floor. The scene is moved by `shift`, and `centre` is where it then is.
Result<Footprint> footprint_of(const Replay& replay, const Scene& scene, BlockPos shift,
                               ChunkPos centre);

}  // namespace afterimage::minecraft
