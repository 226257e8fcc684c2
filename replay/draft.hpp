#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "segment.hpp"

namespace afterimage {

/// A recording's state at one tick, and what happened in it.
struct Moment {
  struct Body {
    Frame frame;
    int look_steps = 0;
  };

  std::map<ActorIndex, Body> bodies;
  std::map<TrackKey, StoredValue> tracks;  ///< Only those that have a value.
  std::vector<TrackKey> changed_tracks;    ///< Each once.
  std::vector<RecordedMark> marks;
  RecordList<NameId> records;
};

/// A segment that is still being written.
class Draft {
 public:
  /// Ticks come one after another.
  void add(Tick tick, const Moment& moment);

  bool empty() const { return segment_.range.ticks == 0; }
  std::int64_t ticks() const { return segment_.range.ticks; }

  /// Short segments compress badly, and long ones make a seek decode more than it needs.
  bool full() const { return weight_ >= 10'000; }

  /// No fewer bytes than it will be encoded in.
  std::size_t most_bytes() const;

  /// Leaves the draft empty.
  Segment take();

 private:
  /// One actor's runs, whose offsets count from the start of its own frames.
  struct Strand {
    std::vector<Run> runs;
    std::vector<Frame> frames;
  };

  void add_bodies(Tick tick, const Moment& moment);

  Segment segment_;
  std::map<ActorIndex, Strand> strands_;
  std::size_t frames_ = 0;
  std::size_t weight_ = 0;  // In frames, or what takes as long to decode.
  std::size_t mark_bytes_ = 0;
};

}  // namespace afterimage
