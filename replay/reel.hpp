#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>
#include <afterimage/section.hpp>

#include "block_log.hpp"
#include "bytes.hpp"
#include "cache.hpp"
#include "census.hpp"
#include "segment.hpp"

namespace afterimage {

/// All that is known of a recording without decoding any of it.
struct Contents {
  Header header;
  int tick_rate = 20;
  std::vector<std::string> names;
  std::vector<Actor> actors;
  std::vector<Scene> scenes;        ///< At least one; each starts the tick after the last ends.
  std::vector<TickRange> segments;  ///< Likewise, and none spans two scenes.
  std::size_t section_count = 0;
  Census census;
  Dropped dropped;
};

/// Where the bulk of a recording is: in a recorder's memory, a file or a catalog. Any thread may
/// read it.
class Archive {
 public:
  virtual ~Archive() = default;

  /// As `encode` wrote it.
  virtual Result<Bytes> segment(std::size_t index) const = 0;
  virtual Result<std::vector<LoggedChange>> block_changes() const = 0;
  virtual Result<SectionPtr> section(std::size_t index) const = 0;
};

using SegmentPtr = std::shared_ptr<const Segment>;

/// What a `Replay` is a handle to: an archive, and the decoded pieces that its readers share.
class Reel {
 public:
  static Replay make(Contents contents, std::unique_ptr<const Archive> archive);
  static const Reel& of(const Replay& replay) { return *replay.reel_; }

  Reel(Contents contents, std::unique_ptr<const Archive> archive);

  const Contents& contents() const { return contents_; }
  const Archive& archive() const { return *archive_; }
  std::string_view name(NameId id) const { return contents_.names[static_cast<std::size_t>(id)]; }
  /// It searches the whole table.
  std::optional<NameId> find(std::string_view name) const;

  /// `tick` must be in the recording.
  Result<SegmentPtr> segment_at(Tick tick) const;
  Result<std::shared_ptr<const BlockLog>> block_log() const;
  Result<SectionPtr> section(std::size_t index) const;

  /// Calls `visit(segment)` for each that has a tick from `first` to `last`, in order.
  template <class Visit>
  Result<> for_each_segment(Tick first, Tick last, Visit visit) const {
    const Tick end = std::min(last, contents_.scenes.back().last);
    for (Tick tick = std::max(first, contents_.scenes.front().first); tick <= end;) {
      const Result<SegmentPtr> segment = segment_at(tick);
      if (!segment) {
        return fail(segment.error());
      }
      visit(*segment);
      tick = (*segment)->range.last() + 1;
    }
    return {};
  }

 private:
  Contents contents_;
  std::unique_ptr<const Archive> archive_;
  mutable Cache<Segment> segments_;
  mutable Cache<BlockLog> block_log_;
  mutable Cache<Section> sections_;
};

}  // namespace afterimage
