#pragma once

#include <optional>

#include "ghost_course.hpp"

namespace afterimage {

/// Follows a racer along a ghost's course. Where the course comes by more than once, only the way
/// that they got there tells which time is theirs.
class GhostRacer {
 public:
  /// On the start line. `course` must outlive it.
  explicit GhostRacer(const GhostCourse& course)
      : course_{&course}, pass_{course.start_line()}, trusted_{pass_.along} {}

  /// They are there at the path's `tick`. A leap is a teleport, whatever `teleported` says.
  void move(Vec3 to, bool teleported, double tick);

  double travelled() const { return travelled_; }
  /// Where they last were on the course.
  double along() const { return pass_.along; }
  bool finished() const { return result_.has_value(); }
  /// How long before `tick` the ghost was there. Once they have finished, how long before them it
  /// did.
  double ticks_behind(double tick) const { return result_.value_or(pass_.ticks_before(tick)); }

 private:
  void step(Vec3 to, bool teleported, double tick);
  std::optional<GhostCourse::Pass> choose(double stride) const;

  const GhostCourse* course_;
  std::optional<Vec3> position_;
  Vec3 heading_;  // Their last step that went anywhere.
  double travelled_ = 0;
  double seen_at_ = 0;  // The tick of `position_`.
  GhostCourse::Pass pass_;
  std::optional<double> result_;

  // A racer who turns up far along the course may have cut a corner, or only have strayed near a
  // later lap. That is believed once they have run on for as far as they skipped.
  double trusted_;     // How far along they are known to have been,
  double since_ = 0;   // and how far they have travelled from there.
  bool sent_ = false;  // They have been teleported since.
};

}  // namespace afterimage
