#pragma once

#include <map>

#include <afterimage/feed.hpp>

#include "minecraft/blocks.hpp"
#include "minecraft/inbound/bodies.hpp"

namespace afterimage::minecraft::inbound {

/// A server says where an arrow, a pearl or a dropped item is only once or twice a second, and
/// leaves its flight to the client. This flies it as a client does, until it meets a block.
class Missiles {
 public:
  /// The server has given a body this velocity, in blocks a tick. `blocks` are of its version.
  void launch(const Body& body, Vec3 velocity, const BlockStates& blocks);
  /// Moves each that the server has not moved in this tick. `feed` has the ground.
  void end_tick(Bodies& bodies, const Feed& feed, Tick tick);

 private:
  struct Ballistics;

  struct Missile {
    ActorId actor;
    const Ballistics* ballistics;
    const BlockStates* blocks;
    Vec3 velocity;
    int ticks_flown = 0;

    /// False once it has come to rest.
    bool fly(Body& body, const Feed& feed, Tick tick);
  };

  static const Ballistics* ballistics_of(const EntityKind& kind);

  std::map<EntityId, Missile> missiles_;
};

}  // namespace afterimage::minecraft::inbound
