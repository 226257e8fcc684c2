#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include <afterimage/feed.hpp>

namespace afterimage::minecraft::inbound {

/// The blocks that a live client's own player breaks and places. A server tells everyone of those
/// but the player, whose client has made the noise already. So each try is held against the ground.
class Handiwork {
 public:
  enum class Deed : std::uint8_t { breaking, placing };

  void attempt(Deed deed, BlockPos at, WorldId world, const Feed& feed, Tick now);
  bool pending() const { return !attempts_.empty(); }
  /// Marks each that has come about.
  void end_tick(ActorId player, Feed& feed, Tick now);

 private:
  struct Attempt {
    Deed deed;
    BlockPos at;
    WorldId world;
    std::string was;
    Tick tick;
  };

  std::deque<Attempt> attempts_;
};

}  // namespace afterimage::minecraft::inbound
