#include "minecraft/outbound/land.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>

namespace afterimage::minecraft {
namespace {

using clientbound::Play;

constexpr double world_edge = 30'000'000;

std::int32_t chunk_along(double coordinate) {
  return static_cast<std::int32_t>(
      std::floor(std::clamp(coordinate, -world_edge, world_edge) / 16));
}

std::int32_t rings_between(ChunkPos a, ChunkPos b) {
  return std::max(std::abs(a.x - b.x), std::abs(a.z - b.z));
}

}  // namespace

void Land::set(BlockPos at, std::string_view block) {
  const Heights heights = dimension_.heights;
  if (at.y < heights.min_y || at.y >= heights.min_y + heights.height) {
    return;
  }
  const SectionPos section = SectionPos::containing(at);
  const auto cell = static_cast<std::uint16_t>(Section::cell_of(at));
  const std::int32_t state = edits_[section][cell] = lexicon_->block(block);
  if (loaded_.contains(ChunkPos::of(section))) {
    unsent_[section][cell] = state;
  }
}

std::int32_t Land::state(BlockPos at) const {
  const SectionPos section = SectionPos::containing(at);
  const auto cell = static_cast<std::uint16_t>(Section::cell_of(at));
  if (const auto edits = edits_.find(section); edits != edits_.end()) {
    if (const auto edit = edits->second.find(cell); edit != edits->second.end()) {
      return edit->second;
    }
  }
  const SectionPtr ground = ground_(section);
  return ground ? lexicon_->block(ground->block(cell)) : BlockStates::air;
}

void Land::send_changes() {
  for (const auto& [at, cells] : unsent_) {
    send_blocks(*outlet_, at, cells);
  }
  unsent_.clear();
}

void Land::set_view_distance(std::int32_t chunks) {
  if (std::exchange(reach_, chunks + 1) != chunks + 1) {
    centre_.reset();
  }
}

void Land::centre_on(Vec3 point) {
  const ChunkPos centre{chunk_along(point.x), chunk_along(point.z)};
  if (std::exchange(centre_, centre) == centre) {
    return;
  }
  send_changes();
  outlet_->send(Play::update_view_position, [&](PacketWriter& out) {
    out.varint(centre.x);
    out.varint(centre.z);
  });

  std::erase_if(loaded_, [&](ChunkPos at) {
    const bool far = rings_between(at, centre) > reach_;
    if (far) {
      send_unload(*outlet_, at);
    }
    return far;
  });

  wanted_.clear();
  for (std::int32_t x = centre.x - reach_; x <= centre.x + reach_; ++x) {
    for (std::int32_t z = centre.z - reach_; z <= centre.z + reach_; ++z) {
      if (!loaded_.contains({x, z})) {
        wanted_.push_back({x, z});
      }
    }
  }
  put_nearest_last();
}

void Land::confine(const std::set<ChunkPos>& chunks) {
  wanted_.clear();
  std::ranges::set_difference(chunks, loaded_, std::back_inserter(wanted_));
  put_nearest_last();
}

void Land::put_nearest_last() {
  std::ranges::sort(wanted_, std::greater{}, [centre = *centre_](ChunkPos at) {
    return std::hypot(at.x - centre.x, at.z - centre.z);
  });
}

std::size_t Land::send_chunks(std::size_t most) {
  const std::size_t count = std::min(most, wanted_.size());
  for (std::size_t i = 0; i < count; ++i) {
    const ChunkPos at = wanted_.back();
    wanted_.pop_back();
    loaded_.insert(at);
    send_chunk(*outlet_, dimension_, at,
               [&](std::int32_t y) { return section_at({at.x, y, at.z}); });
  }
  return count;
}

void Land::unload() {
  for (const ChunkPos at : std::exchange(loaded_, {})) {
    send_unload(*outlet_, at);
  }
}

bool Land::has_middle() const {
  // The nearest that is still wanted is the last.
  return centre_ && (wanted_.empty() || rings_between(wanted_.back(), *centre_) > 2);
}

StateSection Land::section_at(SectionPos at) const {
  StateSection states;
  if (const SectionPtr section = ground_(at)) {
    states.palette.clear();
    for (const std::string& block : section->palette()) {
      states.palette.push_back(lexicon_->block(block));
    }
    for (std::size_t cell = 0; states.palette.size() > 1 && cell < Section::volume; ++cell) {
      states.cells[cell] = static_cast<std::uint16_t>(section->palette_index(cell));
    }
  }
  if (const auto edits = edits_.find(at); edits != edits_.end()) {
    for (const auto& [cell, state] : edits->second) {
      states.cells[cell] = static_cast<std::uint16_t>(states.palette.size());
      states.palette.push_back(state);
    }
  }
  return states;
}

}  // namespace afterimage::minecraft
