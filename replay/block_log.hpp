#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include <afterimage/model.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "bytes.hpp"
#include "name_table.hpp"

namespace afterimage {

struct LoggedChange {
  Tick tick;
  BlockPos at;  ///< From the anchor of the tick's scene.
  NameId became{};
  NameId was{};

  friend bool operator==(const LoggedChange&, const LoggedChange&) = default;
};

/// `changes` are in order of tick.
Bytes encode(std::span<const LoggedChange> changes);
/// Appends to `changes`. `bytes` may be anything.
Result<> decode_changes(ByteView bytes, std::size_t name_count, std::vector<LoggedChange>& changes);

/// A recording's block changes, indexed by place, so that going from one tick to another costs only
/// the changes between them. A cursor is how many changes have happened.
class BlockLog {
 public:
  explicit BlockLog(std::vector<LoggedChange> changes);

  std::span<const LoggedChange> changes() const { return changes_; }
  std::size_t cursor_after(Tick tick) const;
  std::size_t memory() const { return changes().size_bytes(); }

  /// Calls `set(at, block)` once for each place that differs between two cursors of one scene.
  template <class Set>
  void difference(std::size_t from, std::size_t to, Set set) const {
    const std::size_t begin = std::min(from, to);
    const std::size_t end = std::max(from, to);
    for_each_place(begin, end, [&](std::size_t change) {
      const NameId early = changes_[change].was;
      if (const NameId late = block_at(change, end); late != early) {
        set(changes_[change].at, from < to ? late : early);
      }
    });
  }

  /// Calls `set(at, block)` once for each place that ever changes in `scene`.
  template <class Set>
  void state(const Scene& scene, std::size_t cursor, Set set) const {
    for_each_place(cursor_after(scene.first - 1), cursor_after(scene.last),
                   [&](std::size_t change) { set(changes_[change].at, block_at(change, cursor)); });
  }

 private:
  /// The changes before and after one at its place, in any scene.
  struct Link {
    std::uint32_t known_from = 0;  ///< The cursor after the one before.
    std::uint32_t next = std::numeric_limits<std::uint32_t>::max();
  };

  /// Visits the first change in the range at each place.
  template <class Visit>
  void for_each_place(std::size_t begin, std::size_t end, Visit visit) const {
    for (std::size_t change = begin; change < end; ++change) {
      if (links_[change].known_from <= begin) {
        visit(change);
      }
    }
  }

  /// What is at the place of `change` at `cursor`, given that no earlier change there is to come.
  NameId block_at(std::size_t change, std::size_t cursor) const {
    while (links_[change].next < cursor) {
      change = links_[change].next;
    }
    return change < cursor ? changes_[change].became : changes_[change].was;
  }

  std::vector<LoggedChange> changes_;
  std::vector<Link> links_;
};

}  // namespace afterimage
