#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <tuple>

#include "minecraft/frames.hpp"
#include "minecraft/outbound/chunk.hpp"

namespace afterimage::minecraft::live {

/// A `map_chunk` packet, deflated. Most of one is light levels, which repeat.
struct PackedChunk {
  Bytes deflated;
  std::size_t size = 0;

  Bytes unpack(Zlib& zlib) const;
};

/// Lets the players of one thread who were sent the same chunk share one copy, which is deflated
/// once. It keeps none alive.
class ChunkPool {
 public:
  std::shared_ptr<const PackedChunk> pack(Zlib& zlib, ChunkPos at, ByteView packet);

 private:
  using Key = std::tuple<ChunkPos, std::size_t, std::size_t>;  // With its size and its hash.

  std::map<Key, std::weak_ptr<const PackedChunk>> chunks_;
  std::size_t sweep_at_ = 0;
};

}  // namespace afterimage::minecraft::live
