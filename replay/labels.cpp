#include "labels.hpp"

#include <algorithm>
#include <unordered_map>

#include "reel.hpp"

namespace afterimage {

std::vector<std::string> labels_of(const Replay& replay) {
  std::vector<std::string> labels;
  std::unordered_map<std::string, int> uses;
  for (const Actor& actor : replay.actors()) {
    std::string stem =
        actor.name.empty() ? actor.kind.substr(actor.kind.find(':') + 1) : actor.name;
    if (stem.empty()) {
      stem = "actor";
    }
    std::string label = stem;
    while (!uses.try_emplace(label, 1).second) {
      label = stem + "#" + std::to_string(++uses[stem]);
    }
    labels.push_back(std::move(label));
  }
  return labels;
}

Result<std::optional<ActorIndex>> next_in_turn(const Replay& replay, Tick tick,
                                               std::optional<ActorIndex> actor) {
  const bool has_players = std::ranges::any_of(replay.actors(), &Actor::is_player);
  return Reel::of(replay).segment_at(tick).map([&](const SegmentPtr& segment) {
    const auto run = std::ranges::find_if(segment->runs, [&](const Run& candidate) {
      return candidate.actor > actor && candidate.range.contains(tick) &&
             (!has_players || replay.actor(candidate.actor).is_player());
    });
    return run == segment->runs.end() ? std::nullopt : std::optional{run->actor};
  });
}

}  // namespace afterimage
