#include "ground_log.hpp"

#include <optional>
#include <string>

namespace afterimage {
namespace {

using BlockEvent = FeedState::BlockEvent;

/// A section as the feed was given it.
struct Load {
  Tick tick;
  SectionPtr section;
};

/// `meanwhile` has the cells that changed while the section was not loaded.
void note_differences(SectionPos at, const Section& was, const Edits& meanwhile, const Load& load,
                      GroundLog::Rebuilds& changes) {
  const auto& [tick, became] = load;
  for (std::size_t cell = 0; cell < Section::volume; ++cell) {
    if (was.block(cell) != became->block(cell) || meanwhile.contains(cell)) {
      // The walk is backwards, so this goes before any later load of the same tick.
      changes.emplace_hint(changes.lower_bound({tick, at}), std::pair{tick, at},
                           BlockChange{at.block(cell), std::string{became->block(cell)},
                                       std::string{was.block(cell)}});
    }
  }
}

}  // namespace

void GroundLog::add(Tick tick, std::span<const Rerun::GroundChange> changes) {
  for (const Rerun::GroundChange& change : changes) {
    if (const auto* block = std::get_if<BlockEvent>(&change)) {
      entries_[{block->world, SectionPos::containing(block->at)}].push_back({tick, change});
    } else if (const auto* section = std::get_if<Rerun::SectionChange>(&change)) {
      entries_[{section->world, section->at}].push_back({tick, change});
    }
  }
}

GroundLog::Rewound GroundLog::rewind(WorldId world, SectionPos at, Tick tick) const {
  Rewound past{history_->land(world).terrain.section(at)};
  const auto found = entries_.find({world, at});
  if (found == entries_.end()) {
    return past;
  }

  Edits undone;
  const auto settle = [&] {
    past.section = past.section ? edited(past.section, undone) : nullptr;
    undone.clear();
  };
  std::optional<Load> loaded;  // Until the walk finds what it took the place of.
  for (auto entry = found->second.rbegin(); entry != found->second.rend() && entry->tick >= tick;
       ++entry) {
    if (const auto* block = std::get_if<BlockEvent>(&entry->change)) {
      undone[Section::cell_of(block->at)] = block->was;
    } else if (const auto* load = std::get_if<Rerun::SectionChange>(&entry->change)) {
      if (load->forgotten) {
        return {.forgotten = true};
      }
      if (!loaded && past.section) {
        settle();
        loaded = {entry->tick, past.section};
      }
      if (load->replaced) {
        if (loaded && (*loaded->section != *load->replaced || !undone.empty())) {
          note_differences(at, *load->replaced, undone, *loaded, past.rebuilt);
        }
        past.section = load->replaced;
        undone.clear();
        loaded.reset();
      }
    }
  }
  settle();
  return past;
}

}  // namespace afterimage
