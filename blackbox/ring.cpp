#include "ring.hpp"

#include <algorithm>
#include <utility>

#include "open_tick.hpp"

namespace afterimage {

void Ring::configure(const BlackBoxOptions& settings, std::set<Uuid> hidden) {
  settings_ = settings;
  scribe_.configure(settings, std::move(hidden));
}

void Ring::turn(Tick tick, Tick needed) {
  // Commits can be dropped only while those that are left say where everybody is. If that has kept
  // the log over its budget, one commit that says it all frees the rest.
  const auto& commits = log_.commits.items();
  const bool whole = commits.size() == 0 || over_budget_;
  last_whole_ = whole ? commits.end() : last_whole_;
  scribe_.write(tick, whole);

  std::size_t first = commits.first();
  const Tick start = needed - (window() - 1);
  while (first + restating_cycle < commits.end() &&
         commits[first + restating_cycle].tick <= start) {
    ++first;
  }
  while (first_whole(first + 1) < commits.end() && bytes_from(first) > settings_.max_bytes) {
    ++first;
  }
  over_budget_ = bytes_from(first) > settings_.max_bytes;
  const Commit oldest = commits[first];
  log_.commits.drop_before(first);
  log_.bytes.drop_before(oldest.bytes);
  log_.actors.drop_before(oldest.actors);
  forget_ground_before(oldest.retired);
}

void Ring::forget_ground_before(std::size_t position) {
  const auto& retired = log_.retired.items();
  while (retired.first() < position ||
         scribe_.retired() - ground_forgotten_ > settings_.max_ground_bytes) {
    ground_forgotten_ += retired[retired.first()].memory;
    log_.retired.drop_before(retired.first() + 1);
  }
}

std::size_t Ring::first_whole(std::size_t start) const {
  const std::size_t in_turn = start + restating_cycle - 1;
  return start <= last_whole_ ? std::min(in_turn, last_whole_) : in_turn;
}

std::size_t Ring::bytes_from(std::size_t commit) const {
  const Commit& start = log_.commits.items()[commit];
  return (log_.commits.items().end() - commit) * sizeof(Commit) +
         (log_.bytes.items().end() - start.bytes) +
         (log_.actors.items().end() - start.actors) * sizeof(std::shared_ptr<const Actor>) +
         (scribe_.described() - start.described);
}

std::shared_ptr<const History> Ring::history() const {
  const auto& commits = log_.commits.items();
  if (commits.size() == 0) {
    return nullptr;
  }
  auto history = std::make_shared<History>(
      History{.tick_rate = feed_->tick_rate,
              .first = commits[first_known()].tick,
              .last = commits[commits.end() - 1].tick,
              .log = {commits, log_.bytes.items(), log_.actors.items(), log_.retired.items()}});
  for (const FeedState::Land& land : feed_->lands) {
    history->lands.push_back({land.world, land.terrain});
  }
  history->open_channels = feed_->channels.names();
  const auto terrain = [&](WorldId world) -> Terrain& {
    return history->lands[static_cast<std::size_t>(world)].terrain;
  };
  undo_open_tick(
      *feed_,
      [&](const FeedState::BlockEvent& block) { terrain(block.world).set(block.at, block.was); },
      [&](const FeedState::SectionEvent& load) {
        if (load.replaced) {
          terrain(load.world).load(load.at, load.replaced);
        }
      });
  return history;
}

BlackBoxUsage Ring::usage() const {
  BlackBoxUsage usage{.bytes = log_.commits.memory() + log_.bytes.memory() + log_.actors.memory() +
                               log_.retired.memory() + scribe_.memory(),
                      .ground_bytes = scribe_.retired() - ground_forgotten_,
                      .entities = scribe_.entities(),
                      .entities_left_out = scribe_.entities_left_out()};
  const auto& commits = log_.commits.items();
  if (commits.size() > 0) {
    usage.bytes += scribe_.described() - commits[commits.first()].described;
    usage.ticks =
        std::min(commits[commits.end() - 1].tick - commits[first_known()].tick + 1, window());
  }
  return usage;
}

}  // namespace afterimage
