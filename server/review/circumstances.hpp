#pragma once

#include <optional>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage::review {

/// What else the recording has around an attack.
struct Circumstances {
  int struck = 0;  ///< By the attacker, in that tick.
  bool swung = false;
  std::optional<Vec3> push;  ///< That the victim was given.
  double usual_reach = 0;
  double tps = 0;
};

Result<Circumstances> circumstances_of(const Replay& replay, const RecordedMark& attack);

}  // namespace afterimage::review
