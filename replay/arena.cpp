#include "arena.hpp"

#include "hashing.hpp"
#include "limits.hpp"
#include "terrain.hpp"

namespace afterimage {

std::size_t Arena::SameBlocks::operator()(const SectionPtr& section) const {
  std::size_t seed = 0;
  for (const std::string& block : section->palette()) {
    seed = Hash::mix(seed, std::hash<std::string>{}(block));
  }
  if (section->palette().size() > 1) {
    for (std::size_t cell = 0; cell < Section::volume; ++cell) {
      seed = seed * 31 + section->palette_index(cell);
    }
  }
  return seed;
}

void Arena::clear_scene() {
  open_.clear();
  new_ground_.clear();
  places_.clear();
  ground_.clear();
}

void Arena::change(BlockPos at, std::string_view became, std::string_view was) {
  if (dropped_->block_changes > 0) {
    ++dropped_->block_changes;  // The arena has stopped, and nothing more is held for it.
    return;
  }
  Places& places = places_[SectionPos::containing(at)];
  auto place = places.find(Section::cell_of(at));
  if (place == places.end()) {
    const NameId original = names_->id_of(was);
    place = places.emplace(Section::cell_of(at), Place{original, original, original}).first;
  }
  set(at, place->second, names_->id_of(became));
}

void Arena::set(BlockPos at, Place& place, NameId block) {
  if (block == place.now) {
    return;
  }
  if (!place.open) {
    if (dropped_->block_changes > 0 || log_.size() + open_.size() >= max_changes_) {
      ++dropped_->block_changes;
      return;
    }
    place.open = true;
    open_.emplace_back(at, &place);
  }
  place.now = block;
}

void Arena::reset() {
  for (auto& [section, places] : places_) {
    for (auto& [cell, place] : places) {
      set(section.block(cell), place, place.original);
    }
  }
}

void Arena::see(SectionPos at, const SectionPtr& section) {
  if (const auto known = ground_.find(at); known != ground_.end()) {
    log_differences(at, with_places(at, sections_[known->second], &Place::now), *section);
  } else if (ground_count_ + new_ground_.size() >= max_ground_sections) {
    ++dropped_->sections;
  } else {
    new_ground_.push_back({at, index_of(with_places(at, section, &Place::original))});
    ground_.emplace(at, new_ground_.back().section);
  }
}

void Arena::log_differences(SectionPos at, const SectionPtr& known, const Section& seen) {
  if (*known == seen) {
    return;
  }
  for (std::size_t cell = 0; cell < Section::volume; ++cell) {
    if (known->block(cell) != seen.block(cell)) {
      change(at.block(cell), seen.block(cell), known->block(cell));
    }
  }
}

SectionPtr Arena::with_places(SectionPos at, const SectionPtr& section,
                              NameId Place::* when) const {
  Edits edits;
  if (const auto places = places_.find(at); places != places_.end()) {
    for (const auto& [cell, place] : places->second) {
      edits.emplace(cell, (*names_)[place.*when]);
    }
  }
  return edited(section, edits);
}

std::uint32_t Arena::index_of(const SectionPtr& section) {
  const auto [entry, is_new] =
      section_indices_.try_emplace(section, static_cast<std::uint32_t>(sections_.size()));
  if (is_new) {
    sections_.push_back(section);
    section_bytes_ += 128 + section->memory();
  }
  return entry->second;
}

void Arena::close_tick(Tick tick, Scene& scene) {
  for (const auto& [at, place] : open_) {
    if (place->now != place->logged) {
      log_.push_back({tick, at - scene.anchor, place->now, place->logged});
    }
    place->logged = place->now;
    place->open = false;
  }
  open_.clear();

  scene.ground.insert(scene.ground.end(), new_ground_.begin(), new_ground_.end());
  ground_count_ += new_ground_.size();
  new_ground_.clear();
}

}  // namespace afterimage
