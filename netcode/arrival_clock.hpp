#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <afterimage/model.hpp>

namespace afterimage::netcode {

/// The tick that should be arriving now. It runs by itself, and leans towards what does arrive.
class ArrivalClock {
 public:
  /// `resync` is in ticks.
  ArrivalClock(double slew, double resync) : slew_{slew}, resync_{resync} {}

  void heard(Tick newest) { heard_ = static_cast<double>(newest.count); }

  void advance(double ticks) {
    if (now_) {
      *now_ += ticks;
    }
    if (const std::optional<double> heard = std::exchange(heard_, std::nullopt)) {
      if (!now_ || std::abs(*heard - *now_) > resync_) {
        now_ = heard;
      }
      error_ = *heard - *now_;
    }
    if (now_) {
      const double lean = std::clamp(error_, -slew_ * ticks, slew_ * ticks);
      *now_ += lean;
      error_ -= lean;
    }
  }

  std::optional<double> now() const { return now_; }

 private:
  double slew_;
  double resync_;
  std::optional<double> heard_;
  std::optional<double> now_;
  double error_ = 0;
};

}  // namespace afterimage::netcode
