#include "ring.hpp"

#include <algorithm>
#include <utility>

namespace afterimage {
namespace {

/// The feed's ground changes as it is written, and the log only at the commit.
void undo_open_tick(const FeedState& feed, History& history) {
  const auto terrain = [&](WorldId world) -> Terrain& {
    return history.lands[static_cast<std::size_t>(world)].terrain;
  };
  std::size_t blocks = feed.blocks.size();
  const auto undo_blocks_after = [&](std::size_t kept) {
    for (; blocks > kept; --blocks) {
      const FeedState::BlockEvent& block = feed.blocks[blocks - 1];
      terrain(block.world).set(block.at, block.was);
    }
  };
  for (auto load = feed.sections.rbegin(); load != feed.sections.rend(); ++load) {
    undo_blocks_after(load->blocks_before);
    if (load->replaced) {
      terrain(load->world).load(load->at, load->replaced);
    }
  }
  undo_blocks_after(0);
}

}  // namespace

void Ring::configure(const BlackBoxOptions& settings, std::set<Uuid> hidden) {
  settings_ = settings;
  scribe_.configure(settings, std::move(hidden));
}

void Ring::turn(Tick tick, Tick needed) {
  scribe_.write(tick);

  const auto& commits = log_.commits.items();
  std::size_t first = commits.first();
  const Tick start = needed - (window() - 1);
  while (first + restating_cycle < commits.end() &&
         commits[first + restating_cycle].tick <= start) {
    ++first;
  }
  while (first < commits.end() - 1 && bytes_from(first) > settings_.max_bytes) {
    ++first;
  }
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

std::size_t Ring::first_whole() const {
  const std::size_t first = log_.commits.items().first();
  return first == 0 ? 0 : first + restating_cycle - 1;  // The very first states everybody.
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
  if (first_whole() >= commits.end()) {
    return nullptr;
  }
  auto history = std::make_shared<History>(
      History{.tick_rate = feed_->tick_rate,
              .first = commits[first_whole()].tick,
              .last = commits[commits.end() - 1].tick,
              .log = {commits, log_.bytes.items(), log_.actors.items(), log_.retired.items()}});
  for (const FeedState::Land& land : feed_->lands) {
    history->lands.push_back({land.world, land.terrain});
  }
  undo_open_tick(*feed_, *history);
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
  }
  if (first_whole() < commits.end()) {
    usage.ticks =
        std::min(commits[commits.end() - 1].tick - commits[first_whole()].tick + 1, window());
  }
  return usage;
}

}  // namespace afterimage
