#pragma once

// A recorded run to race against. docs/ghosts.md has the rules.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

/// One actor as a recording of its own: its samples exactly, its tracks and its marks, and no
/// ground, chat or other actor. It lasts from the first to the last tick, within these two, at
/// which the actor was there, and fails if there is none. Any thread may call it.
[[nodiscard]] Result<Replay> extract_ghost(const Replay& replay, ActorIndex actor,
                                           std::optional<Tick> first = {},
                                           std::optional<Tick> last = {});

/// What moves a ghost along its run.
enum class GhostSync {
  time,      ///< The race's clock.
  frame,     ///< Each `advance` is one recorded tick, for the ghost and for the clock.
  distance,  ///< It has always travelled as far as the racer has.
  none,      ///< It runs over and over, and takes no notice of a restart.
};

/// Lengths are in blocks, and colours are 0xRRGGBB.
struct GhostOptions {
  struct Trail {
    std::size_t points = 60;              ///< One a tick; up to 4,096.
    std::optional<std::uint32_t> colour;  ///< The ghost's own, if absent.
    float width = 0.2F;
    float fade = 1;  ///< How much of the ghost's opacity it loses along its length: 0 to 1.
  };

  std::string name;  ///< The actor's, if empty.
  std::uint32_t colour = 0x55FFFF;
  float opacity = 0.5F;
  GhostSync sync = GhostSync::time;
  Trail trail;

  std::optional<BlockPos> anchor;  ///< Where it is played, if not where it was recorded.
  /// How far from the ghost's path a racer is still on the course.
  double tolerance = 3;
  /// The start and finish lines are this far from the run's two ends, so that the ghost's waiting
  /// there is not counted. No more than `tolerance`.
  double margin = 0;
};

struct TrailPoint {
  Vec3 position;
  float opacity = 0;
};

/// One ghost, and how one racer stands against it. To race several, advance each.
///
/// One thread at a time uses it. It reads no clock, and once made it neither allocates nor fails.
class Ghost {
 public:
  using Seconds = std::chrono::duration<double>;

  /// `run` has one actor, as from `extract_ghost`. It is decoded now, and is not kept, so a
  /// game should make a long one away from its tick.
  [[nodiscard]] static Result<Ghost> make(const Replay& run, GhostOptions options = {});
  Ghost(Ghost&&) noexcept;
  Ghost& operator=(Ghost&&) noexcept;
  ~Ghost();

  /// Puts the race back on the start line, which is where it is at first.
  void restart();
  /// Moves the race on. `teleported` says that the racer did not travel to where they now are.
  void advance(std::chrono::nanoseconds elapsed, std::optional<Vec3> racer = {},
               bool teleported = false);

  // For drawing.

  /// With the name and the trail's colour filled in.
  const GhostOptions& options() const;
  /// Absent while the actor was not there. At the end of its run it stays where it is.
  const std::optional<Sample>& sample() const;
  /// Whether it did not travel to this sample from the one before.
  bool teleported() const;
  /// Of the run, for reading its tracks and marks. Between two, the earlier.
  Tick tick() const;
  /// Oldest first, from its last teleport at the earliest, up to the ghost itself. The view lasts
  /// until the next `advance` or `restart`.
  std::span<const TrailPoint> trail() const;

  // For the race.

  /// The ghost at the very start of its course, which is `margin` behind the line.
  const Sample& start() const;
  /// The ghost's time from line to line.
  Seconds duration() const;
  /// How long ago the ghost was where the racer is: above zero they are behind, and below it ahead.
  Seconds gap() const;
  /// How far the racer has got: 0 up to the start line, and 1 from the finish line.
  double progress() const;
  /// Whether the racer has crossed the finish line. Their time is `duration() + gap()`, and stays.
  bool finished() const;

 private:
  struct State;
  explicit Ghost(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace afterimage
