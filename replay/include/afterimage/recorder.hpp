#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

class Channel;
class Feed;
class Tap;

/// The block that a recording's positions are measured from.
struct Anchor {
  // Implicit: most games have one world, and for them an anchor is just a block.
  Anchor(BlockPos block = {}, WorldId in = {}) : at{block}, world{in} {}

  BlockPos at;
  WorldId world;
};

/// A value out of its range is brought into it, with a warning.
struct RecorderOptions {
  Header header;

  /// Whether to keep the ground that the feed has: that of the watch or, with no watch, that around
  /// the followed actors, with the changes to it.
  bool keep_ground = true;

  /// Steps in a full turn, 4 to 65,536.
  int player_look_steps = 4096;
  int other_look_steps = 256;

  /// Makes the file smaller by straightening motion. No sample is then read back further than this
  /// from the one that was fed, or than rounding takes it if that is more.
  double position_tolerance = 0;  ///< In blocks; up to 16.
  double angle_tolerance = 0;     ///< In degrees; up to 45.

  std::size_t max_actors = 400;                                  ///< At one time; up to 20,000.
  std::size_t max_block_changes = 100'000;                       ///< Up to 2,000,000.
  std::chrono::seconds max_duration = std::chrono::minutes{30};  ///< Up to a day.

  /// It stops itself before its file would pass this size. Up to the default.
  std::size_t max_bytes = std::size_t{512} << 20;

  /// Told once of each limit that is reached, and of a journal that fails. It runs at the end of
  /// `Feed::commit` or of `stop`, and may stop or destroy the recorder.
  std::function<void(std::string_view warning)> on_warning;
};

/// Records part of a feed. What you tell it belongs to the tick that the feed commits next.
///
/// Use it on the feed's thread. It is cancelled if it is destroyed, or outlives its feed, while
/// still recording. Once it is no longer recording, the calls that add to it fail and do no harm.
class Recorder {
 public:
  Recorder(Feed& feed, Anchor anchor, RecorderOptions options = {});
  Recorder(Recorder&&) noexcept = default;
  Recorder& operator=(Recorder&&) noexcept = default;
  ~Recorder() = default;

  /// Records this actor anywhere in the anchor's world, and again if its UUID leaves the feed and
  /// returns. Fails if there is no room; the replay counts it as dropped.
  Result<> follow(ActorId actor);
  /// Records this channel, and any that is later opened in its name. If it has keyframes, the
  /// recording of it begins with one, which stands for this tick's records.
  Result<> follow(const Channel& channel);

  /// Records the box that reaches `radius` blocks from the anchor on every side: each actor that
  /// comes in (from then on, wherever it goes), the block changes, and the ground that the feed
  /// has. Kinds that the feed's adapter hides are left out. The radius may be infinite.
  Result<> watch(double radius);

  /// A block change, in or out of the box. Repeated reports of one change count once. Past the
  /// block limit the arena stops changing, and all else goes on.
  Result<> block(BlockPos at, std::string_view became, std::string_view was);
  /// An `explosion` mark, and the blocks that it changed.
  Result<> explosion(Vec3 at, double power, std::span<const BlockChange> changes = {});
  /// The arena was rebuilt: every block that has changed goes back to what it first was.
  Result<> reset();

  /// A mark for this recording alone. Actors that are not being recorded are left out of it.
  Result<> mark(Mark mark);
  Result<> mark_at(std::string kind, Vec3 place, std::string text = {});

  /// Starts a new scene, with its own anchor, world and ground. The watch moves with it.
  Result<> cut_to(Anchor anchor);

  /// False after `stop` and `cancel`, and once it has stopped itself at a limit.
  bool recording() const;

  /// Ends the recording. Marks, blocks and records that no commit has taken yet get one last tick.
  /// Fails only if the recorder was cancelled; called again, it gives the same replay.
  [[nodiscard]] Result<Replay> stop();
  /// Stops a recording that should have gone on, and notes that in `Dropped::interrupted`.
  void interrupt();
  void cancel();

 private:
  friend class Tap;

  class State;
  std::shared_ptr<State> state_;
};

}  // namespace afterimage
