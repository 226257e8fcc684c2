#include <algorithm>

#include <afterimage/referee.hpp>

#include "geometry.hpp"

namespace afterimage {

std::optional<Correction> Referee::check(std::chrono::nanoseconds elapsed, Vec3 claimed,
                                         std::optional<Vec3> simulated) {
  const auto reach_in = [this](std::chrono::duration<double> time) {
    return options_.max_speed * std::max(time.count(), 0.0);
  };
  // Each test is one that NaN fails.
  const double allowed = saved_ + reach_in(elapsed);
  const double step = length(claimed - position_);
  const bool slow_enough = step <= allowed;
  const bool stands = simulated ? length(claimed - *simulated) <= options_.threshold : slow_enough;

  // A long silence pays for the claim that ends it, but no more is kept than `burst`.
  saved_ = std::min(stands ? std::max(allowed - step, 0.0) : allowed, reach_in(options_.burst));
  position_ = stands ? claimed : simulated.value_or(position_);
  if (stands) {
    return std::nullopt;
  }
  using enum Correction::Reason;
  return Correction{position_, slow_enough ? strayed : too_fast};
}

}  // namespace afterimage
