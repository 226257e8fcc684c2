#include "minecraft/live/chunk_pool.hpp"

#include <cassert>
#include <functional>
#include <string_view>

namespace afterimage::minecraft::live {

Bytes PackedChunk::unpack(Zlib& zlib) const {
  Bytes packet(size);
  [[maybe_unused]] const bool whole = zlib.inflate(deflated, packet);
  assert(whole);
  return packet;
}

std::shared_ptr<const PackedChunk> ChunkPool::pack(Zlib& zlib, ChunkPos at, ByteView packet) {
  if (chunks_.size() >= sweep_at_) {
    std::erase_if(chunks_, [](const auto& entry) { return entry.second.expired(); });
    sweep_at_ = 2 * chunks_.size() + 1024;
  }
  auto& known = chunks_[{at, packet.size(), std::hash<std::string_view>{}(as_text(packet))}];
  std::shared_ptr<const PackedChunk> chunk = known.lock();
  if (!chunk) {
    const ByteView deflated = zlib.deflate(packet);
    known = chunk = std::make_shared<const PackedChunk>(
        PackedChunk{{deflated.begin(), deflated.end()}, packet.size()});
  }
  return chunk;
}

}  // namespace afterimage::minecraft::live
