#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "monitor/tick_times.hpp"
#include "venue.hpp"

namespace afterimage {

/// A venue's services, run together and stopped in an order that loses nothing.
class Crew {
 public:
  /// For the services to close, and again for the last captures to be saved.
  static constexpr std::chrono::seconds grace{10};

  /// `venue` must outlive it.
  explicit Crew(Venue& venue) : venue_{&venue} {}
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  /// They are ticked and closed in the order of adding, and destroyed in reverse.
  void add(ServicePtr service);

  /// Every 50 ms. False once there is nothing more to wait for.
  bool tick();
  void close();

  const monitor::TickTimes& tick_times() const { return tick_times_; }

 private:
  enum class Phase { serving, closing, saving };

  void enter(Phase phase);
  bool wind_down();

  Venue* venue_;
  monitor::TickTimes tick_times_;
  std::vector<ServicePtr> services_;
  Phase phase_ = Phase::serving;
  std::int64_t ticks_left_ = 0;
};

}  // namespace afterimage
