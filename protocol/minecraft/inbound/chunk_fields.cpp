#include "minecraft/inbound/chunk_fields.hpp"

#include <algorithm>

#include "minecraft/inbound/layout.hpp"

namespace afterimage::minecraft::inbound {
namespace {

/// The widest cells that count into a section's own palette. Wider ones hold registry ids.
constexpr std::size_t max_block_palette_bits = 8;
constexpr std::size_t max_biome_palette_bits = 3;

/// The 64-bit words that hold `cells` of `bits` each. No cell spans two words.
ByteView read_words(Packet& in, std::size_t cells, std::size_t bits) {
  if (!in.require(bits <= 32)) {
    return {};
  }
  const std::size_t words = bits == 0 ? 0 : (cells + 64 / bits - 1) / (64 / bits);
  if (!in.since(770)) {
    in.require(in.count() == words);
  }
  return in.raw(words * 8);
}

/// Whatever width a section declares, the client reads 4 bits or more with a palette, and the
/// registry's width without one.
PackedStates read_states(Packet& in) {
  PackedStates states{.bits = in.byte()};
  if (states.bits == 0) {
    states.palette = std::vector{in.varint()};
  } else if (states.bits <= max_block_palette_bits) {
    states.palette = in.list(1U << max_block_palette_bits, [&] { return in.varint(); });
    states.bits = std::max<std::size_t>(states.bits, 4);
  } else {
    const auto least = static_cast<std::size_t>(in.version().blocks().global_palette_bits());
    states.bits = std::max(states.bits, least);
  }
  states.words = read_words(in, Section::volume, states.bits);
  return states;
}

void skip_biomes(Packet& in) {
  const std::size_t bits = in.byte();
  if (bits == 0) {
    layout::varint(in);
  } else if (bits <= max_biome_palette_bits) {
    layout::list<layout::varint>(in);
  }
  read_words(in, 64, bits);
}

}  // namespace

std::optional<std::int32_t> PackedStates::state(std::size_t cell) const {
  const auto word = ByteReader{words.subspan(cell / per_word() * 8)}.fixed<std::uint64_t>();
  const std::uint64_t value = word >> (cell % per_word() * bits) & mask();
  if (!palette) {
    return static_cast<std::int32_t>(value);
  }
  return value < palette->size() ? std::optional{(*palette)[value]} : std::nullopt;
}

ChunkPos read_chunk_position(Packet& in) {
  return {in.fixed<std::int32_t>(), in.fixed<std::int32_t>()};
}

ChunkPos read_chunk_position_backwards(Packet& in) {
  const auto z = in.fixed<std::int32_t>();
  return {in.fixed<std::int32_t>(), z};
}

Packet read_chunk_data(Packet& in) {
  using namespace layout;
  changed<770, nbt, list<varint, list<i64>>>(in);
  return {in.version(), in.sized()};
}

PackedStates read_section(Packet& data) {
  data.skip(data.since(775) ? 4 : 2);  // How many blocks it has, and then how many fluids.
  PackedStates states = read_states(data);
  skip_biomes(data);
  return states;
}

/// 22 bits of x, 22 of z and 20 of y.
SectionPos read_section_position(Packet& in) {
  const auto bits = in.fixed<std::int64_t>();
  return {.x = bits >> 42, .y = bits << 44 >> 44, .z = bits << 22 >> 42};
}

/// The state, then four bits each of x, z and y.
StateChange read_state_change(Packet& in, SectionPos section) {
  const std::int64_t bits = in.varlong();
  return {section.block() + BlockPos{.x = bits >> 8 & 15, .y = bits & 15, .z = bits >> 4 & 15},
          static_cast<std::int32_t>(bits >> 12)};
}

}  // namespace afterimage::minecraft::inbound
