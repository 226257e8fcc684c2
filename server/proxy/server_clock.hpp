#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include <afterimage/model.hpp>

namespace afterimage::proxy {

/// Counts a server's ticks from outside. A server says how old its world is once every 20 of them.
/// Between two such reports the clock takes a step each 50 ms, and at the tick where the next is
/// due it waits for it. It never goes back.
class ServerClock {
 public:
  using Time = std::chrono::steady_clock::time_point;

  explicit ServerClock(Time now) : heard_{now} {}

  /// Every client is sent each report, and worlds can differ in age: pass them all.
  void hear(std::int64_t age, Time now);
  /// With nobody online, no report is to be waited for.
  void lose_track(Time now);

  /// Call it every 50 ms. Absent while the server is behind.
  std::optional<Tick> step(Time now);
  /// The next tick, though it may not be due.
  Tick force_step() { return ++tick_; }

  /// Absent unless the server's reports have been showing progress.
  std::optional<double> tps() const { return tps_; }

 private:
  struct Report {
    std::int64_t age = 0;
    Time at;
  };

  double estimate(Time now) const;
  void follow(std::int64_t age, Time now);
  void measure(std::int64_t age, Time now);

  Tick tick_;
  // The last report that counted, and the tick that it stood for.
  std::optional<std::int64_t> age_;
  Time heard_;
  double base_ = 0;
  /// The most ticks between two reports. Absent until there have been two.
  std::optional<std::int64_t> period_;

  Report lap_start_;
  std::optional<double> tps_;
  double pace_ = 1;  ///< Ticks in 50 ms.
};

}  // namespace afterimage::proxy
