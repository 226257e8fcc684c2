#pragma once

// How a recording gets out while it is still being made, for a journal.

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/recorder.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "block_log.hpp"
#include "segment.hpp"

namespace afterimage {

/// All that a recording has gained since the last instalment, which is at least a tick. It shares
/// nothing that changes with its recorder, so it may go to another thread.
struct Instalment {
  std::vector<std::string> names;
  std::map<ActorIndex, Actor> actors;  ///< New, or described again.
  std::vector<Scene> scenes;           ///< Those that it has ticks of, with only their new ground.
  std::vector<SectionPtr> sections;
  std::vector<LoggedChange> changes;
  std::vector<Segment> segments;
  Dropped dropped;  ///< Since the recording began.
};

/// The recorder that a tap is on.
struct Tapped {
  Header header;
  int tick_rate = 0;
  std::size_t max_bytes = 0;
  std::function<void()> stop;  ///< Follows the recorder if it moves, and may outlive it.
};

/// Takes a recording as it is made. It is called on the feed's thread, and must not wait.
class Tap {
 public:
  /// Fails if the recorder has had a tick, has a tap or is not recording.
  [[nodiscard]] static Result<Tapped> attach(Recorder& recorder, std::shared_ptr<Tap> tap);

  virtual ~Tap() = default;

  /// Comes after the first tick, then after each second of ticks, and before `end`.
  virtual void take(Instalment instalment) = 0;
  /// The last call: the finished recording, or an error if it was cancelled.
  virtual void end(Result<Replay> outcome) = 0;

  /// If so, the recorder stops itself as it does at its own limit of size.
  virtual bool full() const = 0;
  /// A warning for the recorder to pass on. Each is given once.
  virtual std::optional<std::string> warning() = 0;
};

}  // namespace afterimage
