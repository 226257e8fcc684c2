#pragma once

#include <afterimage/replay.hpp>

#include "review/fighter.hpp"

namespace afterimage::review {

/// The bounds of what an attacker's screen may have shown when they clicked.
struct Hindsight {
  double least_reach = 0;
  double most_reach = 0;
  double least_angle = 0;
};

/// A `pace` from this up is only the noise of measuring it.
inline constexpr double steady_pace = 0.95;

/// `pace` is how fast the server was running, as a part of its full rate.
Hindsight reconstruct(const Replay& replay, Tick hit, const Fighter& attacker,
                      const Fighter& victim, double pace);

}  // namespace afterimage::review
