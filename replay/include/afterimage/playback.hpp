#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <afterimage/adapter.hpp>
#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>
#include <afterimage/sink.hpp>

namespace afterimage {

/// What `Playback::on_event` hears.
enum class PlaybackEvent {
  started,  ///< It began to play, or was resumed.
  paused,
  stopped,
  frame_changed,  ///< Another tick is on show.
  ended,          ///< As `Playback::on_end`.
};

/// A game's own code, run as a playback draws. As a sink, it must not call back into the playback.
struct Hooks {
  /// Once, before the next frame.
  std::function<void(const Replay& replay)> start;
  /// For each body of each frame, before any sink hears of it. It may change the sample.
  std::function<void(ActorIndex actor, Sample& sample)> placed;
  std::function<void(Tick tick)> after_frame;
};

/// Plays a replay to its viewers' sinks, and to nobody else. It reads no clock: call `advance`
/// once a tick. `<afterimage/controls.hpp>` has the buttons that a viewer presses.
///
/// One thread uses it. A sink must outlive it, or `leave` first; destroying the playback despawns
/// its bodies. A call that draws fails if the replay is damaged there, and leaves the frame as it
/// was.
class Playback {
 public:
  static constexpr double min_speed = 1.0 / 16;
  static constexpr double max_speed = 8;

  /// Plays the first scene with its anchor at `anchor`, and shifts any others as far.
  Playback(Replay replay, BlockPos anchor, Sink& sink);
  /// Plays each scene at its own anchor. Scenes past the last anchor are shifted as far as that
  /// one's is, and with none it plays where it was recorded.
  Playback(Replay replay, std::span<const BlockPos> anchors, Sink& sink);
  /// The same for nobody, until a sink joins.
  Playback(Replay replay, std::span<const BlockPos> anchors);
  /// Plays where it was recorded.
  Playback(const Replay& replay, Sink& sink);
  Playback(Playback&&) noexcept;
  Playback& operator=(Playback&&) noexcept;
  ~Playback();

  /// Another viewer, who catches up with the next frame. One who is watching already is closed and
  /// starts afresh, with the camera that they had.
  void join(Sink& sink);
  void leave(Sink& sink);
  std::size_t viewers() const;

  /// Moves on by `elapsed` and draws; the first call draws the first tick. At full speed or more
  /// each frame is a recorded tick, and below it frames are interpolated. Callbacks run last, and
  /// may use or destroy the playback.
  Result<> advance(std::chrono::nanoseconds elapsed);

  /// Draws the moment that is on show, for whoever has joined or changed their camera. It plays no
  /// marks, and runs no callbacks.
  Result<> draw();

  void pause();
  void resume();
  bool paused() const;
  /// Pauses at the first tick.
  Result<> stop();

  /// Negative is in reverse. Fails, changing nothing, unless it is from 1/16 to 8 either way.
  Result<> speed(double speed);
  double speed() const;

  void loop(bool loop);
  bool looping() const;

  /// Draws `tick`, or the nearest that there is. The marks that it passes are not played.
  Result<> seek(Tick tick);
  /// Pauses, and draws the tick that is `ticks` on. A step forwards plays that tick's marks.
  Result<> step(std::int64_t ticks);

  /// Spreads the bodies that a seek or a new scene brings in, at most this many to a frame: the one
  /// that is followed, then players, then the rest. Real arrivals never wait. Zero is no limit.
  void spread_spawns(std::size_t per_frame);
  /// From the next frame on, leaves out the kinds that `adapter` hides.
  void hide(const Adapter& adapter);
  /// A hook that throws, or spoils a sample, is switched off. `log` is told why, and play goes on.
  void hook(Hooks hooks, std::function<void(std::string_view message)> log);

  /// The tick on show. Between two, the earlier.
  Tick tick() const;
  const Replay& replay() const;

  /// Hears the caller's own kinds, and chat, death, respawn, teleport and totem.
  void on_mark(std::function<void(const RecordedMark&)> callback);
  /// Runs each time that play reaches the last tick and does not loop. That frame is held.
  void on_end(std::function<void()> callback);

  /// Hears, at the end of `advance` and `step`, how things stand that differ from the last time.
  void on_event(std::function<void(PlaybackEvent)> callback);

  /// Where a mark of this replay is drawn: at its own place, or else where its actor then was.
  std::optional<Vec3> place_of(const RecordedMark& mark) const;

 private:
  friend class Controls;

  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace afterimage
