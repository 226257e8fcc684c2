#pragma once

#include "segment.hpp"

namespace afterimage {

/// How far a sample that is read back may be from the one that was fed, rounding included.
struct Tolerance {
  double blocks = 0;
  double degrees = 0;
};

/// Straightens motion into stretches of steady speed. The linear predictor guesses those exactly,
/// so only their corners cost anything, and a reader need know nothing of it.
void thin(Segment& segment, Tolerance tolerance);

}  // namespace afterimage
