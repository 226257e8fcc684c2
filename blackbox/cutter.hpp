#pragma once

#include <set>
#include <span>
#include <string_view>

#include <afterimage/replay.hpp>

#include "ground_log.hpp"
#include "history.hpp"
#include "rerun.hpp"
#include "route.hpp"

namespace afterimage {

/// One scene of a capture: when it is, and what it covers.
struct Shot {
  Tick first;
  Tick last;
  WorldId world;
  Route route;
};

/// Those of whom a capture may say nothing: at any tick, or at those that the sieve chooses.
struct Secrets {
  std::set<Uuid> uuids;
  std::set<std::string_view> names;
  Sieve sieve;
};

/// Records what is in `shots`, which follow one another, and starts `rerun` again to do it.
Replay record_shots(const SnapshotState& snapshot, Header header, std::span<const Shot> shots,
                    const Secrets& secrets, Rerun& rerun, const GroundLog& ground);

}  // namespace afterimage
