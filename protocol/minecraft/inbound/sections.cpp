#include "minecraft/inbound/sections.hpp"

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "minecraft/inbound/chunk_fields.hpp"

namespace afterimage::minecraft::inbound {
namespace {

using PaletteCells = std::array<std::uint16_t, Section::volume>;

std::string block_named(Packet& in, std::int32_t state) {
  return in.known(in.version().blocks().name(state));
}

Result<SectionPtr> unpack_with_palette(Packet& in, const PackedStates& states) {
  std::vector<std::string> palette;
  palette.reserve(states.palette->size());
  for (const std::int32_t state : *states.palette) {
    palette.push_back(block_named(in, state));
  }
  PaletteCells cells{};
  states.each_value([&](std::size_t cell, std::uint64_t index) {
    cells[cell] = static_cast<std::uint16_t>(index);
  });
  return Section::make(palette, cells);
}

Result<SectionPtr> unpack_without_palette(Packet& in, const PackedStates& states) {
  std::vector<std::string> palette;
  std::unordered_map<std::uint64_t, std::uint16_t> places;
  PaletteCells cells{};
  states.each_value([&](std::size_t cell, std::uint64_t state) {
    const auto [place, is_new] =
        places.try_emplace(state, static_cast<std::uint16_t>(palette.size()));
    if (is_new) {
      palette.push_back(block_named(in, static_cast<std::int32_t>(state)));
    }
    cells[cell] = place->second;
  });
  return Section::make(palette, cells);
}

}  // namespace

SectionPtr SectionReader::read(Packet& in) {
  const PackedStates states = read_section(in);
  if (!in.ok()) {
    return nullptr;
  }
  if (states.bits == 0) {
    return filled_with(block_named(in, states.palette->front()));
  }

  const auto section = (states.palette ? unpack_with_palette : unpack_without_palette)(in, states);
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
