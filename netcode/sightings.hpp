#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include <afterimage/receiver.hpp>

#include "snapshot_coding.hpp"

namespace afterimage::netcode {

/// What a client has heard of one slot. The same sightings are the baselines of those to come, and
/// what it interpolates between.
class Sightings {
 public:
  /// Null if there is none of that tick.
  const Sighting* find(Tick tick) const;

  /// Takes them in any order, and keeps the newest `most`.
  void add(Incoming update, std::size_t most);

  /// Whether the last word is that nobody is there, and is older than `tick`.
  bool empty_before(Tick tick) const { return !heard_.back().who && heard_.back().tick < tick; }

  /// Who is there at `time`. It guesses up to `lookahead` ticks past the last sighting.
  std::optional<Replica> show(double time, double lookahead);

 private:
  Replica replica_of(const Sighting& sighting);
  void extrapolate(Replica& replica, double ticks) const;

  std::deque<Sighting> heard_;      // In order of tick.
  std::optional<Tick> shown_leap_;  // The `leapt` of what was last shown.
};

}  // namespace afterimage::netcode
