#pragma once

#include <cstddef>

#include "arena.hpp"
#include "draft.hpp"
#include "name_table.hpp"
#include "reel.hpp"
#include "tap.hpp"

namespace afterimage {

/// Gathers what a tape gains into instalments for a tap, in short segments of its own.
class Spool {
 public:
  /// The last three are the tape's, which has had no tick yet. All must outlive the spool.
  Spool(Tap& tap, const Contents& contents, const NameTable& names, const Arena& arena);

  void describe(ActorIndex index, const Actor& actor) { next_.actors[index] = actor; }
  /// The tape's tables must already hold all that belongs to this tick.
  void add(Tick tick, const Moment& moment);
  /// Ends a segment, as a new scene must.
  void seal();
  /// Hands over the ticks that it holds, if any, without waiting for their second to end.
  void flush();

  bool full() const { return tap_->full(); }

 private:
  /// How much of each of the tape's lists the tap has had.
  struct Sent {
    std::size_t names = 0;
    std::size_t sections = 0;
    std::size_t changes = 0;
    std::size_t scenes = 0;  // Not counting the last, which may go on.
    std::size_t ground = 0;  // Of that last scene.
  };

  void gather_scenes();

  Tap* tap_;
  const Contents* contents_;
  const NameTable* names_;
  const Arena* arena_;

  Draft draft_;
  Instalment next_;
  Sent sent_;
  int ticks_to_go_ = 1;
};

}  // namespace afterimage
