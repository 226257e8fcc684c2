#include "terrain.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "sharing.hpp"

namespace afterimage {
namespace {

constexpr std::size_t max_edits = 256;

}  // namespace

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

SectionPtr Terrain::Loaded::whole() const {
  Edits by_cell;
  for (const auto& [cell, block] : edits) {
    by_cell.emplace(cell, block);
  }
  return edited(base, by_cell);
}

const Terrain::Loaded* Terrain::find(SectionPos at) const {
  const auto region = regions_->find(area_of(at));
  if (region == regions_->end()) {
    return nullptr;
  }
  const auto column = region->second->find(chunk_of(at));
  if (column == region->second->end()) {
    return nullptr;
  }
  const auto loaded = column->second->find(at.y);
  return loaded == column->second->end() ? nullptr : &loaded->second;
}

Terrain::Loaded& Terrain::writable(SectionPos at) {
  Region& region = unshared(unshared(regions_)[area_of(at)]);
  return unshared(region[chunk_of(at)])[at.y];
}

void Terrain::load(SectionPos at, SectionPtr section) {
  writable(at) = {.base = std::move(section)};
}

void Terrain::unload(SectionPos at) {
  if (!has(at)) {
    return;
  }
  Region& region = unshared(unshared(regions_)[area_of(at)]);
  Column& column = unshared(region[chunk_of(at)]);
  column.erase(at.y);
  if (column.empty()) {
    region.erase(chunk_of(at));
  }
  if (region.empty()) {
    regions_->erase(area_of(at));
  }
}

void Terrain::set(BlockPos at, std::string_view block) {
  if (!has(SectionPos::containing(at))) {
    return;
  }
  Loaded& loaded = writable(SectionPos::containing(at));
  const Loaded::Edit edit{Section::cell_of(at), names_->keep(block)};
  if (const auto known = std::ranges::find(loaded.edits, edit.cell, &Loaded::Edit::cell);
      known != loaded.edits.end()) {
    *known = edit;
    return;
  }
  if (loaded.edits.size() == max_edits) {
    loaded.base = loaded.whole();
    loaded.edits.clear();
  }
  loaded.edits.push_back(edit);
}

std::optional<std::string_view> Terrain::block_at(BlockPos at) const {
  const Loaded* loaded = find(SectionPos::containing(at));
  if (loaded == nullptr) {
    return std::nullopt;
  }
  const std::size_t cell = Section::cell_of(at);
  const auto edit = std::ranges::find(loaded->edits, cell, &Loaded::Edit::cell);
  return edit == loaded->edits.end() ? loaded->base->block(cell) : edit->block;
}

SectionPtr Terrain::section(SectionPos at) const {
  const Loaded* loaded = find(at);
  return loaded ? loaded->whole() : nullptr;
}

Terrain Terrain::around(BlockPos centre, std::int64_t reach) const {
  const Square low = area_of(SectionPos::containing(centre - BlockPos{reach, 0, reach}));
  const Square high = area_of(SectionPos::containing(centre + BlockPos{reach, 0, reach}));
  Terrain part;
  part.names_ = names_;
  for (const auto& [area, region] : *regions_) {
    if (low.x <= area.x && area.x <= high.x && low.z <= area.z && area.z <= high.z) {
      part.regions_->emplace(area, region);
    }
  }
  return part;
}

}  // namespace afterimage
