#pragma once

#include <optional>
#include <span>

#include <afterimage/replay.hpp>
#include <afterimage/sink.hpp>

#include "picture.hpp"

namespace afterimage {

/// What lies between two pictures.
struct Passage {
  bool jump = false;
  std::span<const ActorIndex> teleported;
  std::span<const RecordedMark* const> marks;  ///< Those to play.
  Camera from;                                 ///< Through which each picture is seen.
  Camera to;
  std::span<const ActorIndex> late;  ///< Sorted. They came before `from`, and were left out of it.
};

/// Whether what differs is happening, rather than being skipped to or undone.
inline bool is_live(const Picture& from, const Picture& to, const Passage& passage) {
  return !passage.jump && from.scene == to.scene && from.playhead.tick < to.playhead.tick;
}

/// Tells a sink that shows `from` what differs in `to`. Either may have nothing on show.
void draw(Sink& sink, const Replay& replay, const Picture& from, const Picture& to,
          const Passage& passage = {});

/// `Playback::place_of`, where `shift` is added to each scene's anchor.
std::optional<Vec3> place_of(const Replay& replay, const RecordedMark& mark, BlockPos shift);

}  // namespace afterimage
