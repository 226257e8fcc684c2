#pragma once

#include <span>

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

/// Records what is in `shots`, which follow one another, and starts `rerun` again to do it.
Replay record_shots(const Snapshot::State& snapshot, Header header, std::span<const Shot> shots,
                    Rerun& rerun, const GroundLog& ground);

}  // namespace afterimage
