#pragma once

#include <algorithm>
#include <chrono>

#include <afterimage/model.hpp>

namespace afterimage::minecraft::inbound {

/// Tells a packet's tick from the time that it came.
///
/// A server sends a burst every 50 ms, and the network delays each a little differently. Dividing
/// the time by 50 would split a burst that lies on a boundary, and give one tick two bursts and the
/// next none. So this counts from burst to burst, and stays within 20 ms of the division.
class BurstClock {
 public:
  /// A time before the last is of the same tick.
  Tick at(std::chrono::milliseconds time) {
    const Tick counted = tick_ + (time - opened_ + period / 2) / period;
    const Tick next =
        std::clamp(counted, Tick{(time - slack) / period}, Tick{(time + slack) / period});
    if (next > tick_) {
      tick_ = next;
      opened_ = time;
    }
    return tick_;
  }

 private:
  static constexpr std::chrono::milliseconds period{50};
  static constexpr std::chrono::milliseconds slack{20};

  Tick tick_;
  std::chrono::milliseconds opened_{0};  // When this tick's first packet came.
};

}  // namespace afterimage::minecraft::inbound
