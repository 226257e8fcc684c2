#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include <afterimage/playback.hpp>
#include <afterimage/result.hpp>
#include <afterimage/sink.hpp>

namespace afterimage {

/// The buttons of a playback, the same behind a command, a hotbar or a plugin. It is only a
/// reference, to be made where it is needed: `Controls{playback, sink}.next(marks::death)`. Use it
/// on the playback's thread, and not after the playback is moved or destroyed.
///
/// Time is shared, so what moves it does so for all viewers, and draws at once. Each viewer has a
/// camera of their own, and a change to it is drawn with the next frame. A control that fails
/// changes nothing.
class Controls {
 public:
  /// For every viewer, and any who join later.
  explicit Controls(Playback& playback) : playback_{&playback} {}
  /// For one. If that sink is not watching, it has no camera to change.
  Controls(Playback& playback, Sink& viewer) : playback_{&playback}, viewer_{&viewer} {}

  /// Pauses or resumes. With nothing left to play, it starts again.
  Result<> toggle();
  /// Negative is back. It stops at either end.
  Result<> skip(std::chrono::milliseconds time);
  /// Pauses, and moves by this many ticks.
  Result<> frame(std::int64_t ticks = 1) { return playback_->step(ticks); }
  /// To the next power of two, as far as the limit. The direction stays.
  void faster();
  void slower();
  /// Plays forwards from the start.
  Result<> restart();

  /// Lands one second before the next mark of this kind, or with none before the next attack or
  /// death. Fails if there is none.
  Result<> next(std::string_view kind = {});
  /// While playing, that is the last one that has been shown, so pressing twice goes back by two.
  Result<> previous(std::string_view kind = {});

  /// With nobody, they look through their own eyes.
  Result<> follow(std::optional<ActorIndex> actor);
  /// Follows the next player who is there, and after the last nobody. In a recording that has no
  /// players, any actor will do.
  Result<> cycle_follow();
  /// Takes them to the player after the one that they last went to, and after the last the first.
  Result<> go_to_next();
  /// Stops following, and takes them to an actor, who must be there.
  Result<> go_to(ActorIndex actor);

  /// These three set, and `camera` gives, what `Camera` describes.
  Result<> highlight(std::optional<ActorIndex> actor);
  void reveal(bool on);
  void sounds(bool on);
  Camera camera() const;

  /// Takes the viewer off the playback, or all of them.
  void leave();

 private:
  Playback* playback_;
  Sink* viewer_ = nullptr;
};

}  // namespace afterimage
