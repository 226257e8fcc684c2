#pragma once

// The fields of the packets that carry blocks.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <afterimage/section.hpp>

#include "minecraft/chunk_pos.hpp"
#include "minecraft/inbound/packet.hpp"

namespace afterimage::minecraft::inbound {

/// The block states of one section, packed as they came. It views the packet.
struct PackedStates {
  std::size_t bits = 0;  ///< Of a cell. With none, every cell is the palette's first.
  /// Absent if the cells are states themselves.
  std::optional<std::vector<std::int32_t>> palette;
  ByteView words;

  /// Calls `visit(cell, value)` for each cell in turn.
  template <class Visit>
  void each_value(Visit visit) const {
    ByteReader in{words};
    for (std::size_t cell = 0; cell < Section::volume;) {
      auto word = in.fixed<std::uint64_t>();
      for (std::size_t left = per_word(); left > 0 && cell < Section::volume; --left) {
        visit(cell++, word & mask());
        word >>= bits;
      }
    }
  }

  /// Absent if the cell points past the palette.
  std::optional<std::int32_t> state(std::size_t cell) const;

 private:
  std::size_t per_word() const { return bits == 0 ? Section::volume : 64 / bits; }
  std::uint64_t mask() const { return (std::uint64_t{1} << bits) - 1; }
};

/// One entry of a `multi_block_change`.
struct StateChange {
  BlockPos at;
  std::int32_t state = 0;
};

/// What a `map_chunk` starts with.
ChunkPos read_chunk_position(Packet& in);
/// The packets that unload a chunk or give its biomes have z first.
ChunkPos read_chunk_position_backwards(Packet& in);
/// What follows a chunk's position: passes over its heightmaps, and gives its sections. As in the
/// client, bytes after the last section are no fault: vanilla 1.21.5 pads them.
Packet read_chunk_data(Packet& in);
/// Reads one section of a chunk's data. What it gives at a fault is not to be used.
PackedStates read_section(Packet& data);

SectionPos read_section_position(Packet& in);
StateChange read_state_change(Packet& in, SectionPos section);

}  // namespace afterimage::minecraft::inbound
