#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include <afterimage/mark.hpp>

namespace afterimage::minecraft::inbound {

/// Tells knockback from the velocities that a server sends all the time: it is the first that a
/// body is given after a blow, or what a blast adds.
class Knocks {
 public:
  /// Both are in blocks a tick.
  void set_velocity(ActorId body, Vec3 velocity);
  void blast(ActorId body, Vec3 push);

  /// Takes the tick's other marks, and gives those of knockback.
  std::vector<Mark> end_tick(Tick tick, std::span<const Mark> blows);

 private:
  struct Push {
    Vec3 velocity;
    bool by_blast = false;
  };

  std::map<ActorId, Push> pushes_;  // In this tick.
  std::map<ActorId, Tick> struck_;
};

}  // namespace afterimage::minecraft::inbound
