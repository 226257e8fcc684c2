#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "draft.hpp"
#include "name_table.hpp"
#include "reel.hpp"

namespace afterimage {

/// Joins what is left of a recording, in segments of any length, into a new one in long segments.
/// Frames are copied as they are, so nothing is rounded again.
class Splice {
 public:
  /// The first tick of a gap has this mark, whose number is how many ticks were lost.
  static constexpr auto gap_mark = "lost";

  /// The names must differ from each other. The segments, marks and channels are counted afresh.
  explicit Splice(Contents contents);

  /// The first tick that it does not have yet.
  Tick next() const { return next_; }
  std::size_t bytes() const { return bytes_; }

  /// `segment` must be within the scenes, and start at `next()` or later. Ticks that it skips are
  /// a gap, with nobody in it.
  void add(const Segment& segment);

  /// Ends at the last segment, of which there must have been one. `changes` are in order of tick.
  Replay finish(std::vector<LoggedChange> changes, std::vector<SectionPtr> sections) &&;

 private:
  void leave_gap(Tick end);
  void copy_records(const Segment& segment);
  void write();
  void seal();

  Contents contents_;
  NameTable names_;
  Tick next_;
  std::size_t scene_ = 0;      // That of `next_`.
  std::set<NameId> restored_;  // Channels that have had a keyframe since the last gap.
  Moment moment_;
  Draft draft_;
  std::vector<Bytes> segments_;
  std::size_t bytes_ = 0;
};

}  // namespace afterimage
