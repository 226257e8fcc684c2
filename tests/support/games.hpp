#pragma once

// Recordings for tests to work on.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <afterimage/feed.hpp>

#include "support/screen.hpp"

namespace afterimage::testing {

/// The same name gives the same UUID.
Actor player(const std::string& name);
Actor entity(const std::string& kind, const std::string& name);

inline Sample at(double x, double y = 0, double z = 0) {
  return {.position = {x, y, z}};
}

/// Ann walks a block a tick along x, from 0, for ticks 100 to 100 + `ticks` - 1. `each` is called
/// before each commit, with the ticks since the first.
Replay walk(int ticks, const std::function<void(Feed&, Recorder&, ActorId ann, int n)>& each = {},
            int tick_rate = 20);

/// A random game, and beside its recording what a viewer should see, which is kept in plain maps
/// by code that shares nothing with the recorder.
struct RandomGame {
  Replay replay;
  /// One for each tick. Blocks are listed from their first change on.
  std::vector<Screen::State> truth;
};

/// `actors` come and go, move in every way that there is a predictor for, and change their tracks,
/// while blocks change, ticks are skipped and scenes are cut. `before` sees the recorder
/// before its first tick, and `after` runs before it is stopped.
RandomGame random_game(std::uint32_t seed, int actors, int ticks,
                       const std::function<void(Recorder&)>& before = {},
                       const std::function<void()>& after = {});

/// Every tick of a replay, as linear play shows it.
std::vector<Screen::State> play_through(const Replay& replay);

}  // namespace afterimage::testing
