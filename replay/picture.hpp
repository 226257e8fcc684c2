#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/sink.hpp>

#include "reel.hpp"

namespace afterimage {

/// A point in a recording's time: a tick, and how far on towards the next.
struct Playhead {
  Tick tick;
  double fraction = 0;

  friend auto operator<=>(const Playhead&, const Playhead&) = default;
};

/// Everything that is on show at one moment. It depends on the moment alone, never on the way
/// there, which is why seeking to a tick and playing up to it end alike.
struct Picture {
  struct Body {
    ActorIndex index;
    Sample sample;
  };

  struct Track {
    TrackKey key;
    StoredValue value;

    friend bool operator==(const Track&, const Track&) = default;
  };

  /// Reuses its memory. `shift` is added to each scene's anchor.
  Result<> compose(const Replay& replay, Playhead at, BlockPos shift);

  /// Takes out the bodies that `unwanted(body)` picks, as if they were not there.
  template <class Unwanted>
  void leave_out(Unwanted unwanted) {
    if (std::erase_if(bodies, unwanted) > 0) {
      drop_stray_tracks();
    }
  }

  /// Null if the actor is not there.
  const Body* find(ActorIndex index) const;

  Playhead playhead;
  const Scene* scene = nullptr;  ///< Null when nothing is on show.
  BlockPos anchor;
  std::vector<Body> bodies;   ///< By index.
  std::vector<Track> tracks;  ///< By key; only those of the world and of `bodies`.
  std::size_t block_cursor = 0;

  // Held, so that the cache finds them for the next frame however many viewers it has.
  SegmentPtr segment;
  SegmentPtr next_segment;
  std::shared_ptr<const BlockLog> blocks;

 private:
  void drop_stray_tracks();
};

}  // namespace afterimage
