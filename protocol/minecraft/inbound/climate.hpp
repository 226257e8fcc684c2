#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include <afterimage/feed.hpp>

#include "minecraft/inbound/world_clock.hpp"

namespace afterimage::minecraft::inbound {

/// The time of day and the weather, as one client has them.
struct Climate {
  std::optional<WorldClock> clock;  ///< It is the server's, so it outlasts a world.
  std::optional<double> time;
  double rain = 0;
  double thunder = 0;
};

/// Writes each world's climate to the feed. Plugins give players a time and weather of their own,
/// so one client speaks for a world for as long as it stays there.
class Climates {
 public:
  explicit Climates(Feed& feed) : feed_{&feed} {}

  /// Each client that is in a world calls this as a tick ends.
  void report(WorldId world, std::uint64_t client, const Climate& climate, Tick tick);
  void leave(WorldId world, std::uint64_t client);

 private:
  struct Reading {
    double time = 0;
    Tick taken;
  };

  struct Station {
    std::uint64_t client = 0;
    std::optional<Reading> last;
  };

  Feed* feed_;
  std::map<WorldId, Station> stations_;
};

}  // namespace afterimage::minecraft::inbound
