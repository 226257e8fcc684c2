#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

/// Where a ghost is at any moment of its run, without decoding or allocating. Its ticks count from
/// the run's first, and may have a fraction.
class GhostPath {
 public:
  struct Waypoint {
    std::optional<Sample> sample;
    double travelled = 0;
    std::uint32_t stretch = 0;  ///< Two have the same if it travelled from one to the other.
  };

  /// Of a run's only actor, moved by `shift`. Fails if that is never there.
  static Result<GhostPath> read(const Replay& run, BlockPos shift);

  /// One for each tick, up to the last at which it is there.
  std::span<const Waypoint> waypoints() const { return waypoints_; }
  double last_tick() const { return static_cast<double>(waypoints_.size() - 1); }

  // These take a tick from 0 to the last.
  const Waypoint& at(double tick) const { return waypoints_[static_cast<std::size_t>(tick)]; }
  std::optional<Sample> sample_at(double tick) const;

  /// When it had first travelled that far.
  double tick_after(double travelled) const;

 private:
  void add(std::size_t tick, const Sample& sample, bool teleported);

  std::vector<Waypoint> waypoints_;
};

}  // namespace afterimage
