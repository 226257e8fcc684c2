#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "minecraft/dimension.hpp"
#include "minecraft/inbound/chunk_fields.hpp"

namespace afterimage::minecraft::live {

/// A `map_chunk` packet, opened just far enough to look single blocks up in it. Of a place's x and
/// z, only the part within the chunk counts.
class ChunkPacket {
 public:
  ChunkPacket(const Version& version, Heights heights, Bytes packet);
  ChunkPacket(const ChunkPacket&) = delete;
  ChunkPacket& operator=(const ChunkPacket&) = delete;
  ~ChunkPacket() = default;

  /// Absent if the packet cannot be read as far as there.
  std::optional<std::int32_t> state(BlockPos at) const;
  /// A block entity's type and data, as `tile_entity_data` has them. Empty if there is none.
  ByteView block_entity(BlockPos at) const;

  /// A number for each block of a chunk.
  static std::int32_t cell_of(BlockPos at) {
    return static_cast<std::int32_t>(at.y * 256 + (at.z & 15) * 16 + (at.x & 15));
  }

 private:
  Bytes packet_;
  std::int32_t min_section_;
  std::vector<inbound::PackedStates> sections_;
  std::map<std::int32_t, ByteView> block_entities_;
};

}  // namespace afterimage::minecraft::live
