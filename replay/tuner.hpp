#pragma once

#include <map>
#include <optional>

#include <afterimage/result.hpp>
#include <afterimage/sink.hpp>

#include "reel.hpp"

namespace afterimage {

/// Brings one sink's channels to a tick: by playing on if it can, or else from their keyframes.
class Tuner {
 public:
  /// Reads all that `play` will, and tells the sink nothing. Unless `tick` follows on from the last
  /// that was played, it asks which channels the sink wants.
  Result<> cue(const Reel& reel, const Sink& sink, Tick tick, bool follows_on);
  /// To the tick that was cued. It can fail only if a disk does so between the two.
  Result<> play(const Reel& reel, Sink& sink);

 private:
  /// Where a channel is picked up: at a keyframe, or else at the start of the recording.
  struct Start {
    Tick tick;
    bool at_keyframe = false;
    bool reached = false;
  };

  Result<> find_keyframes(const Reel& reel);
  void play(const Reel& reel, const Segment& segment, Tick from, Sink& sink);

  std::map<NameId, Start> channels_;
  std::optional<Tick> played_;
  Tick cued_;
};

}  // namespace afterimage
