#pragma once

#include <set>
#include <string>
#include <vector>

#include <afterimage/black_box.hpp>

#include "log.hpp"
#include "terrain.hpp"

namespace afterimage {

/// All that a black box held at one moment. Any thread may read it.
struct History {
  struct Land {
    World world;
    Terrain terrain;  ///< After the last commit.
  };

  int tick_rate = 20;
  Tick first;  ///< The earliest at which the log knows everybody.
  Tick last;
  LogRows<Stretch> log;
  std::vector<Land> lands;
  std::set<std::string> open_channels;

  const Land& land(WorldId world) const { return lands[static_cast<std::size_t>(world)]; }
};

struct SnapshotState {
  std::shared_ptr<const History> history;  ///< Null if there has been no commit.
  std::variant<Uuid, Anchor> subject;
  CaptureOptions options;
  BlackBoxOptions settings;
  Tick asked;  ///< The tick at which the capture was asked for.
  std::set<Uuid> hidden;
};

}  // namespace afterimage
