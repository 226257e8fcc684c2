#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/section.hpp>

#include "block_log.hpp"
#include "name_table.hpp"

namespace afterimage {

/// The blocks of a recording that is being written: each scene's ground as it first was, and a log
/// with at most one change for a place and tick. Places are in the world's own coordinates.
class Arena {
 public:
  /// `names` and `dropped` must outlive it.
  Arena(NameTable& names, Dropped& dropped, std::size_t max_changes)
      : names_{&names}, dropped_{&dropped}, max_changes_{max_changes} {}

  /// Forgets the scene's places and ground, and the changes that no tick has taken.
  void clear_scene();

  void change(BlockPos at, std::string_view became, std::string_view was);
  void reset();

  /// Says what a section is like now, after all the changes so far. The first time, it is rewound
  /// and kept as ground. After that, whatever differs from what is known is logged as changes.
  void see(SectionPos at, const SectionPtr& section);
  void log_differences(SectionPos at, const SectionPtr& known, const Section& seen);
  bool has_seen(SectionPos at) const { return ground_.contains(at); }

  bool has_open_changes() const { return !open_.empty(); }
  /// Logs the changes since the last call, and adds the new ground to `scene`, in no order.
  void close_tick(Tick tick, Scene& scene);

  const std::vector<LoggedChange>& log() const { return log_; }
  const std::vector<SectionPtr>& sections() const { return sections_; }
  std::size_t ground_count() const { return ground_count_; }
  /// No fewer bytes than the log and the sections will be stored in.
  std::size_t most_bytes() const { return 32 * log_.size() + section_bytes_; }

 private:
  struct Place {
    NameId original;
    NameId logged;  // As of the last closed tick.
    NameId now;
    bool open = false;
  };

  struct SameBlocks {
    std::size_t operator()(const SectionPtr& section) const;
    bool operator()(const SectionPtr& a, const SectionPtr& b) const { return a == b || *a == *b; }
  };

  /// A section's places, by cell.
  using Places = std::map<std::size_t, Place>;

  void set(BlockPos at, Place& place, NameId block);
  SectionPtr with_places(SectionPos at, const SectionPtr& section, NameId Place::* when) const;
  std::uint32_t index_of(const SectionPtr& section);

  NameTable* names_;
  Dropped* dropped_;
  std::size_t max_changes_;

  std::map<SectionPos, Places> places_;
  std::map<SectionPos, std::uint32_t> ground_;
  std::vector<std::pair<BlockPos, Place*>> open_;
  std::vector<Scene::Ground> new_ground_;

  std::vector<LoggedChange> log_;
  std::vector<SectionPtr> sections_;
  std::unordered_map<SectionPtr, std::uint32_t, SameBlocks, SameBlocks> section_indices_;
  std::size_t ground_count_ = 0;
  std::size_t section_bytes_ = 0;
};

}  // namespace afterimage
