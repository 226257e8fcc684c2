#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <afterimage/playback.hpp>

#include "picture.hpp"

namespace afterimage {

struct Playback::State {
  struct Viewer {
    Sink* sink;
    Camera camera;
    std::optional<ActorIndex> destination;  ///< For `Sink::go_to`, with the next frame.
    std::optional<Camera> drawn;            ///< That of their last frame, if they have had one.
  };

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
  void dismiss(const Viewer& viewer) const;

  Replay replay;
  std::vector<BlockPos> anchors;
  std::vector<Viewer> viewers;
  Camera camera;  ///< What a viewer starts with.

  Playhead playhead;
  Tick next_mark;  ///< The first tick whose marks have not been played.
  double speed = 1;
  bool paused = false;
  bool looping = false;
  bool ended = false;  ///< `on_end` has been told of this stay at the last tick.

  std::function<void(const RecordedMark&)> on_mark;
  std::function<void()> on_end;
  Picture shown;

  /// The kinds of mark in each segment that has been searched, by its first tick. A long recording
  /// does not fit the reel's cache, and would be decoded again at each press of `next`.
  std::map<Tick, std::set<std::string>> kinds_searched;

 private:
  Result<> survey(Tick tick, std::optional<Tick> play_from);
  void draw_for(Viewer& viewer, Way way) const;

  std::vector<RecordedMark> heard_;
  // The rest is scratch for `show`, kept so that a frame allocates nothing.
  Picture coming_;
  std::vector<SegmentPtr> passed_segments_;
  std::vector<ActorIndex> teleported_;
  std::vector<const RecordedMark*> played_marks_;
};

}  // namespace afterimage
