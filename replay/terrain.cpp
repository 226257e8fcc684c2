#include "terrain.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace afterimage {

SectionPtr edited(const SectionPtr& section, const Edits& edits) {
  if (std::ranges::all_of(
          edits, [&](const auto& edit) { return section->block(edit.first) == edit.second; })) {
    return section;
  }

  std::vector<std::string> palette{section->palette().begin(), section->palette().end()};
  std::array<std::uint16_t, Section::volume> cells{};
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    cells[cell] = static_cast<std::uint16_t>(section->palette_index(cell));
  }
  for (const auto& [cell, block] : edits) {
    cells[cell] = static_cast<std::uint16_t>(palette.size());
    palette.emplace_back(block);
  }
  return *Section::make(palette, cells);
}

void Terrain::set(BlockPos at, std::string_view block) {
  if (const auto found = sections_.find(SectionPos::containing(at)); found != sections_.end()) {
    found->second.edits[Section::cell_of(at)] = block;
  }
}

std::optional<std::string_view> Terrain::block_at(BlockPos at) const {
  const auto found = sections_.find(SectionPos::containing(at));
  if (found == sections_.end()) {
    return std::nullopt;
  }
  const auto& [base, edits] = found->second;
  const auto edit = edits.find(Section::cell_of(at));
  return edit == edits.end() ? base->block(Section::cell_of(at)) : edit->second;
}

SectionPtr Terrain::section(SectionPos at) const {
  const auto found = sections_.find(at);
  if (found == sections_.end()) {
    return nullptr;
  }
  const Loaded& loaded = found->second;
  loaded.base = edited(loaded.base, loaded.edits);
  loaded.edits.clear();
  return loaded.base;
}

}  // namespace afterimage
