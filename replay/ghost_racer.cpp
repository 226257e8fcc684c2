#include "ghost_racer.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "blend.hpp"

namespace afterimage {

void GhostRacer::move(Vec3 to, bool teleported, double tick) {
  const Vec3 from = position_.value_or(to);
  const std::int64_t ticks = std::llround(tick - seen_at_);
  teleported = teleported || is_leap(from, to, std::max<std::int64_t>(ticks, 1));
  // The moment of crossing gives their time, and by the end of the step they may be off the course.
  if (const auto share = teleported ? std::nullopt : course_->finish_crossing(from, to)) {
    step(from + (to - from) * *share, false, std::lerp(seen_at_, tick, *share));
  }
  step(to, teleported, tick);
}

void GhostRacer::step(Vec3 to, bool teleported, double tick) {
  const Vec3 from = std::exchange(position_, to).value_or(to);
  seen_at_ = tick;
  const double stride = teleported ? 0 : length(to - from);
  if (teleported || stride > 0) {
    heading_ = teleported ? Vec3{} : to - from;
  }
  travelled_ += stride;
  since_ += stride;
  sent_ = sent_ || teleported;

  const std::optional<GhostCourse::Pass> pass = finished() ? std::nullopt : choose(stride);
  if (!pass) {
    return;
  }
  pass_ = *pass;
  if (sent_ || std::abs(pass_.along - trusted_) <= course_->tolerance() + 2 * since_) {
    trusted_ = pass_.along;
    since_ = 0;
    sent_ = false;
  }

  // Where a course ends near its start, a few steps the wrong way would otherwise win.
  if (course_->is_home(to, pass_) && 2 * travelled_ >= course_->blocks()) {
    result_ = tick - course_->finish_line().arrived;
  }
}

/// Absent if they are off the course.
std::optional<GhostCourse::Pass> GhostRacer::choose(double stride) const {
  using Pass = GhostCourse::Pass;
  constexpr double never = std::numeric_limits<double>::infinity();
  const double tolerance = course_->tolerance();

  double nearest = never;
  course_->each_pass(*position_, tolerance,
                     [&](const Pass& pass) { nearest = std::min(nearest, pass.distance); });
  if (nearest == never) {
    return std::nullopt;
  }

  // In blocks of distance from the path. Runners go forwards, and teleports mostly take them back.
  const double a_block_on = sent_ ? 1 : 0.1;
  const double a_block_back = sent_ ? 0.02 : 0.3;
  const auto doubt_of = [&](const Pass& pass) {
    const double skipped = pass.along - (trusted_ + stride);
    const bool wrong_way = heading_.x * pass.heading.x + heading_.z * pass.heading.z < 0;
    return pass.distance + std::max(skipped * a_block_on, -skipped * a_block_back) +
           (wrong_way ? tolerance / 2 : 0);
  };

  std::optional<Pass> chosen;
  double least = never;
  course_->each_pass(*position_, nearest + tolerance, [&](const Pass& pass) {
    if (const double doubt = doubt_of(pass); doubt < least) {
      least = doubt;
      chosen = pass;
    }
  });
  return chosen;
}

}  // namespace afterimage
