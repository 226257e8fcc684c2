#pragma once

// Telling the actors of a replay apart, for a person.

#include <optional>
#include <string>
#include <vector>

#include <afterimage/replay.hpp>

namespace afterimage {

/// What to call each actor where no two may be alike: its name, or else its kind, and `#2` and so
/// on after those that repeat.
std::vector<std::string> labels_of(const Replay& replay);

/// The first player after `actor` who is there at `tick`, which is in the replay. In one that has
/// no players, any actor will do.
Result<std::optional<ActorIndex>> next_in_turn(const Replay& replay, Tick tick,
                                               std::optional<ActorIndex> actor);

}  // namespace afterimage
