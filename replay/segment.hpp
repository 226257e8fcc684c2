#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

#include "bytes.hpp"
#include "frame.hpp"
#include "name_table.hpp"
#include "record_list.hpp"

namespace afterimage {

/// Ticks in a row.
struct TickRange {
  Tick first;
  std::int64_t ticks = 0;

  Tick last() const { return first + (ticks - 1); }
  bool contains(Tick tick) const { return first <= tick && tick - first < ticks; }

  friend bool operator==(const TickRange&, const TickRange&) = default;
};

/// One actor's frames, for ticks in a row at which it was there.
struct Run {
  ActorIndex actor{};
  TickRange range;
  int look_steps = 0;
  std::size_t offset = 0;  ///< Of its first frame in `Segment::frames`.

  friend bool operator==(const Run&, const Run&) = default;
};

struct TrackKey {
  std::optional<ActorIndex> owner;  ///< Absent for the world.
  NameId name{};

  friend auto operator<=>(const TrackKey&, const TrackKey&) = default;
};

using StoredValue = std::variant<std::monostate, double, NameId, ActorIndex>;

/// `names` is the table that the value's id is a place in.
Value<ActorIndex> to_value(const StoredValue& value, std::span<const std::string> names);

struct TrackChange {
  TrackKey key;
  Tick tick;
  StoredValue value;

  friend bool operator==(const TrackChange&, const TrackChange&) = default;
};

/// A stretch of one scene that is decoded as a whole, and needs no other: each run starts from a
/// full frame, and each track that has a value is restated at the first tick.
struct Segment {
  /// A segment is closed at about 10,000 frames; this leaves room for a last tick of any size.
  static constexpr std::size_t max_frames = 65'536;

  TickRange range;
  std::vector<Run> runs;  ///< By actor, then tick.
  std::vector<Frame> frames;
  std::vector<TrackChange> tracks;  ///< By key, then tick.
  std::vector<RecordedMark> marks;  ///< By tick.
  RecordList<NameId> records;

  /// Null if the actor is not there.
  const Run* run_at(ActorIndex actor, Tick tick) const;
  Sample sample(const Run& run, Tick tick, BlockPos anchor) const;
  std::span<const RecordedMark> marks_in(Tick first, Tick last) const;
  std::size_t memory() const;

  friend bool operator==(const Segment&, const Segment&) = default;
};

/// The kinds of marks are added to `names`.
Bytes encode(const Segment& segment, NameTable& names);

/// `bytes` may be anything. Ids are checked against the recording's tables.
Result<Segment> decode_segment(ByteView bytes, TickRange range, std::span<const std::string> names,
                               std::size_t actor_count);

}  // namespace afterimage
