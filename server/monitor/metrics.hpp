#pragma once

#include <string>

#include "monitor/tick_times.hpp"
#include "vitals.hpp"

namespace afterimage::monitor {

struct Readings {
  Vitals vitals;
  TickTimes ticks;
  double loop_cpu_seconds = 0;
};

/// In Prometheus's text format.
std::string exposition(const Readings& readings);

}  // namespace afterimage::monitor
