#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/sink.hpp>

#include "drawing.hpp"
#include "picture.hpp"
#include "tuner.hpp"

namespace afterimage {

/// One viewer of a playback: how they take it in, and how much of it their sink has had.
class Viewpoint {
 public:
  Viewpoint(Sink& viewer, const Camera& start) : sink{&viewer}, camera{start} {}

  /// Reads what the channels need for a frame at `tick`.
  Result<> cue(const Replay& replay, Tick tick, bool jump) {
    return tuner_.cue(Reel::of(replay), *sink, tick, !jump);
  }

  /// Draws the frame that was cued. Of the bodies that are not really arriving, it spawns only
  /// `most_spawns`.
  Result<> draw(const Replay& replay, const Picture& from, const Picture& to, Passage passage,
                std::size_t most_spawns);
  /// Takes `shown` off the sink and closes it. The next frame would be as its first.
  void clear(const Replay& replay, const Picture& shown);

  Sink* sink;
  Camera camera;
  std::optional<ActorIndex> destination;  ///< For `Sink::go_to`, with the next frame.
  std::optional<ActorIndex> visited;      ///< The last destination.

 private:
  void choose_waiting(const Replay& replay, const Picture& from, const Picture& to,
                      const Passage& passage, std::size_t most_spawns);

  std::optional<Camera> drawn_;  // That of their last frame, if they have had one.
  Tuner tuner_;
  // Sorted. Those of this frame, and of the last, who are there but have not been spawned yet.
  std::vector<ActorIndex> waiting_;
  std::vector<ActorIndex> waited_;
};

}  // namespace afterimage
