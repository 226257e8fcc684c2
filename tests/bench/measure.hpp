#pragma once

#include <algorithm>
#include <cstddef>
#include <ctime>
#include <map>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#include <malloc.h>

#include "support/sure.hpp"

namespace afterimage::testing {

/// By name, in nanoseconds, bytes or counts.
using Figures = std::map<std::string, double>;

/// A benchmark that went wrong must give no figures.
inline void insist(bool condition, const char* complaint) {
  if (!condition) {
    throw std::logic_error{complaint};
  }
}

inline double heap_in_use() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// How long each of many runs of something took, in nanoseconds of this thread's CPU time.
class Laps {
 public:
  /// Has room for any benchmark's laps, so that none allocates.
  Laps() { laps_.reserve(std::size_t{1} << 15); }

  void time(auto work) {
    const double start = now();
    work();
    laps_.push_back(now() - start);
  }

  void forget() { laps_.clear(); }

  double mean() const {
    return std::reduce(laps_.begin(), laps_.end()) / static_cast<double>(laps_.size());
  }

  double percentile(std::size_t percent) {
    std::ranges::sort(laps_);
    return laps_[laps_.size() * percent / 100];
  }

 private:
  static double now() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
  }

  std::vector<double> laps_;
};

/// The black box, with a player for every 25 mobs.
Figures measure_ring(std::size_t mobs);
/// Opening, seeking and playing a recording of 50 players.
Figures measure_playback(std::size_t minutes, std::size_t block_changes);

}  // namespace afterimage::testing
