#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

namespace afterimage::monitor {

/// A histogram of how long the services' ticks took.
struct TickTimes {
  static constexpr std::array bounds{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0};

  /// Those over the bound before and up to this one, in seconds. The last has all the rest.
  std::array<std::uint64_t, bounds.size() + 1> counts{};
  double seconds = 0;

  void add(std::chrono::duration<double> took) {
    const auto bucket = std::ranges::lower_bound(bounds, took.count()) - bounds.begin();
    ++counts[static_cast<std::size_t>(bucket)];
    seconds += took.count();
  }
};

}  // namespace afterimage::monitor
