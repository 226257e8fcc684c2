#pragma once

#include <cstdint>

#include "minecraft/inbound/packet.hpp"

namespace afterimage::minecraft::inbound {

/// From 775 a server names a clock only when it is set, and from then on just the world's age.
struct WorldClock {
  double ticks = 0;
  float rate = 0;
  std::int64_t age = 0;  ///< Of the world, when it showed that.

  /// What follows a clock's id in an `update_time` that gave this age.
  static WorldClock read(Packet& in, std::int64_t world_age) {
    const auto whole = static_cast<double>(in.varlong());
    return {.ticks = whole + in.real(), .rate = in.real(), .age = world_age};
  }

  double at(std::int64_t later) const {
    return ticks + (static_cast<double>(later) - static_cast<double>(age)) * rate;
  }
};

}  // namespace afterimage::minecraft::inbound
