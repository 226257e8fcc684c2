#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/replay.hpp>

namespace afterimage::diff {

/// One actor, as each of two recordings knows it.
struct Pair {
  std::string label;  ///< No other pair has it.
  std::array<std::optional<ActorIndex>, 2> in;
};

/// Pairs actors of one UUID and name, and then those of one label, since two runs of a game may
/// give their UUIDs out differently. It is in the first recording's order.
std::vector<Pair> pair_actors(const Replay& first, const Replay& second);

}  // namespace afterimage::diff
