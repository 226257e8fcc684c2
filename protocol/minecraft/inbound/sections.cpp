#include "minecraft/inbound/sections.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "minecraft/inbound/layout.hpp"

namespace afterimage::minecraft::inbound {
namespace {

using Cells = std::array<std::uint16_t, Section::volume>;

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

/// `narrow` turns each value on the wire into a cell.
template <class Narrow>
Cells read_cells(Packet& in, std::size_t bits, Narrow narrow) {
  ByteReader words{read_words(in, Section::volume, bits)};
  Cells cells{};
  for (std::size_t cell = 0; cell < cells.size() && in.ok();) {
    auto word = words.fixed<std::uint64_t>();
    for (const std::size_t end = std::min(cell + 64 / bits, cells.size()); cell < end; ++cell) {
      cells[cell] = narrow(word & ((1ULL << bits) - 1));
      word >>= bits;
    }
  }
  return cells;
}

std::string block_named(Packet& in, std::int32_t state) {
  return in.known(in.version().blocks().name(state));
}

// Whatever width a section declares, the client reads 4 bits or more with a palette, and the
// registry's width without one.

Result<SectionPtr> read_with_palette(Packet& in, std::size_t bits) {
  std::vector<std::string> palette(in.at_most(1U << max_block_palette_bits));
  std::ranges::generate(palette, [&] { return block_named(in, in.varint()); });
  const Cells cells = read_cells(in, std::max<std::size_t>(bits, 4), [](std::uint64_t index) {
    return static_cast<std::uint16_t>(index);
  });
  return Section::make(palette, cells);
}

Result<SectionPtr> read_without_palette(Packet& in, std::size_t bits) {
  const auto least = static_cast<std::size_t>(in.version().blocks().global_palette_bits());
  std::vector<std::string> palette;
  std::unordered_map<std::uint64_t, std::uint16_t> places;
  const Cells cells = read_cells(in, std::max(bits, least), [&](std::uint64_t state) {
    const auto [place, is_new] =
        places.try_emplace(state, static_cast<std::uint16_t>(palette.size()));
    if (is_new) {
      palette.push_back(block_named(in, static_cast<std::int32_t>(state)));
    }
    return place->second;
  });
  return Section::make(palette, cells);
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

SectionPtr SectionReader::read(Packet& in) {
  in.skip(in.since(775) ? 4 : 2);  // How many blocks it has, and then how many fluids.
  SectionPtr section = read_blocks(in);
  skip_biomes(in);
  return section;
}

SectionPtr SectionReader::read_blocks(Packet& in) {
  const std::size_t bits = in.byte();
  if (bits == 0) {
    const std::string block = block_named(in, in.varint());
    read_words(in, Section::volume, bits);
    return filled_with(block);
  }

  const auto section =
      bits <= max_block_palette_bits ? read_with_palette(in, bits) : read_without_palette(in, bits);
  if (!in.require(section.has_value())) {
    return nullptr;
  }
  const auto palette = (*section)->palette();
  return palette.size() == 1 ? filled_with(palette.front()) : *section;
}

SectionPtr SectionReader::filled_with(const std::string& block) {
  SectionPtr& section = uniform_[block];
  if (!section) {
    section = Section::filled_with(block);
  }
  return section;
}

}  // namespace afterimage::minecraft::inbound
