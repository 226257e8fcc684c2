#include "ground_log.hpp"

#include <optional>
#include <string>

namespace afterimage {
namespace {

using BlockEvent = FeedState::BlockEvent;

void note_differences(SectionPos at, const Section& was, const Section& became, Tick tick,
                      std::multimap<Tick, BlockChange>& changes) {
  for (std::size_t cell = 0; cell < Section::volume; ++cell) {
    if (was.block(cell) != became.block(cell)) {
      // The walk is backwards, so this goes before any later load of the same tick.
      changes.emplace_hint(changes.lower_bound(tick), tick,
                           BlockChange{at.block(cell), std::string{became.block(cell)},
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
  std::optional<Tick> loaded;  // When the feed was given what `past.section` now is.
  for (auto entry = found->second.rbegin(); entry != found->second.rend() && entry->tick >= tick;
       ++entry) {
    if (const auto* block = std::get_if<BlockEvent>(&entry->change)) {
      undone[Section::cell_of(block->at)] = block->was;
    } else if (const auto* load = std::get_if<Rerun::SectionChange>(&entry->change)) {
      settle();
      loaded = loaded.value_or(entry->tick);
      past.forgotten = past.forgotten || load->forgotten;
      if (load->replaced) {
        if (past.section && *past.section != *load->replaced) {
          note_differences(at, *load->replaced, *past.section, *loaded, past.rebuilt);
        }
        past.section = load->replaced;
        loaded.reset();
      }
    }
  }
  settle();
  past.forgotten = past.forgotten && !past.section;
  return past;
}

}  // namespace afterimage
