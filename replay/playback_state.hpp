#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include <afterimage/playback.hpp>

#include "adapting.hpp"
#include "hooks.hpp"
#include "picture.hpp"
#include "viewpoint.hpp"

namespace afterimage {

struct Playback::State {
  /// How a frame is reached.
  enum class Way { play, jump };

  State(Replay played, std::span<const BlockPos> given);

  Playhead first() const { return {replay.first_tick()}; }
  Playhead last() const { return {replay.last_tick()}; }
  BlockPos shift_at(Tick tick) const;

  /// Draws the frame for `target`. With `play_from`, it plays the marks from there up to it.
  Result<> show(Playhead target, Way way, std::optional<Tick> play_from);
  Result<> advance(std::chrono::nanoseconds elapsed);
  void run_callbacks(bool reached_end);

  Replay replay;
  std::vector<BlockPos> anchors;
  std::vector<Viewpoint> viewers;
  Camera camera;  ///< What a viewer starts with.

  Playhead playhead;
  Tick next_mark;  ///< The first tick whose marks have not been played.
  double speed = 1;
  bool paused = false;
  bool looping = false;
  bool ended = false;  ///< `on_end` has been told of this stay at the last tick.

  std::function<void(const RecordedMark&)> on_mark;
  std::function<void()> on_end;
  std::function<void(PlaybackEvent)> on_event;
  bool just_stopped = false;  ///< `on_event` has yet to be told.

  std::size_t most_spawns = std::numeric_limits<std::size_t>::max();
  std::vector<Hiding> hiding;  ///< By actor, or empty.
  HookRunner hooks;
  Picture shown;

 private:
  Result<> survey(Tick tick, std::optional<Tick> play_from);
  Result<> read_frame(Playhead target, Way way, std::optional<Tick> play_from);
  void report(PlaybackEvent event) const;
  void report_changes();

  std::vector<RecordedMark> heard_;
  bool reported_playing_ = false;
  std::optional<Tick> reported_tick_;
  // The rest is scratch for `show`, kept so that a frame allocates nothing.
  Picture coming_;
  std::vector<SegmentPtr> passed_segments_;
  std::vector<ActorIndex> teleported_;
  std::vector<const RecordedMark*> played_marks_;
};

}  // namespace afterimage
