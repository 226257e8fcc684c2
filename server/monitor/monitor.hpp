#pragma once

#include <chrono>
#include <memory>

#include <afterimage/result.hpp>

#include "monitor/tick_times.hpp"
#include "venue.hpp"

namespace afterimage::monitor {

/// Serves `/metrics` and `/health` over HTTP. It answers on a thread of its own, from what it saw
/// at its last tick, so it neither holds up the loop nor falls silent with it.
class Monitor : public Service {
 public:
  /// `vitals` and `ticks` must outlive it. With no tick for `patience`, the loop is stuck.
  [[nodiscard]] static Result<std::unique_ptr<Monitor>> open(
      const Address& address, const Vitals& vitals, const TickTimes& ticks,
      std::chrono::milliseconds patience = std::chrono::seconds{5});

  /// With the port that it got.
  virtual const Address& address() const = 0;
};

}  // namespace afterimage::monitor
