#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <afterimage/recorder.hpp>
#include <afterimage/replay.hpp>

#include "arena.hpp"
#include "draft.hpp"
#include "hashing.hpp"
#include "name_table.hpp"
#include "reel.hpp"
#include "spool.hpp"
#include "thinning.hpp"

namespace afterimage {

/// A recording that is being written. It keeps whatever it is given; choosing is its caller's job.
/// Bodies and tracks stay as they were last set. Everything is in the world's own coordinates.
class Tape {
 public:
  /// The options must be in range.
  Tape(const RecorderOptions& options, int tick_rate, BlockPos anchor, World world);
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;
  ~Tape() = default;

  /// Gives `tap`, which must outlive the tape, all that goes on it. Only before the first tick.
  void attach(Tap& tap);

  /// The next tick starts a scene. Bodies carry over only if they are placed again.
  void cut(BlockPos anchor, World world);
  /// Replaces the world of a scene that has yet to start, if there is one.
  void restate(const World& world);

  /// Adds an actor, or replaces the description of the one with its UUID. One who comes back
  /// without a skin keeps the one that they had, since the last description is shown throughout.
  ActorIndex cast(const Actor& actor);

  void place(ActorIndex actor, const Sample& sample);
  void hide(ActorIndex actor) { moment_.bodies.erase(actor); }
  void set(std::optional<ActorIndex> owner, std::string_view track, const Value<ActorIndex>& value);
  void clear_tracks(std::optional<ActorIndex> owner);
  void mark(BasicMark<ActorIndex> mark);
  /// A channel that has keyframes starts at its first, and what comes before that is passed over.
  void record(const RecordLabel<ChannelName>& label, ByteView bytes);
  Arena& arena() { return arena_; }
  Dropped& dropped() { return contents_.dropped; }

  /// Repeats the last tick until the one before `tick`, or until it is full. Fails, and writes
  /// nothing, if that would take too long. There must have been a tick.
  [[nodiscard]] bool hold_until(Tick tick);

  /// Bodies, tracks, marks and records are given between these two; the rest may come at any time.
  /// Ticks that were skipped repeat the last one.
  void open_tick(Tick tick);
  void close_tick();

  std::optional<TickRange> range() const;
  /// Whether it is near enough its size limit that it must be finished. The margin is for the
  /// tick that crosses the line, of which only the bytes of records can be many.
  bool full(std::size_t record_bytes_to_come = 0) const;

  /// There must have been a tick.
  Replay finish() &&;

 private:
  void write(Tick tick);
  void seal();

  Contents contents_;
  int player_look_steps_;
  int other_look_steps_;
  Tolerance tolerance_;
  std::size_t max_bytes_;

  NameTable names_;
  Arena arena_;
  std::unordered_map<Uuid, ActorIndex, Hash> indices_;
  std::vector<int> look_steps_;  // By actor.
  std::set<NameId> restored_;    // Channels that have had a keyframe.
  std::optional<Scene> next_scene_;
  BlockPos anchor_;
  Moment moment_;
  Draft draft_;
  std::optional<Spool> spool_;

  std::vector<Bytes> segments_;
  std::size_t segment_bytes_ = 0;
  std::size_t table_bytes_ = 0;
};

}  // namespace afterimage
