#pragma once

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "history.hpp"
#include "rerun.hpp"

namespace afterimage {

/// What happened to each section, from some tick to the end of a history. It finds the ground as it
/// once was by starting from how it is now, and undoing all that came between.
class GroundLog {
 public:
  /// How sections differed each time that they were loaded again, as when an arena is pasted back.
  using Rebuilds = std::multimap<std::pair<Tick, SectionPos>, BlockChange>;

  struct Rewound {
    SectionPtr section;      ///< Null if the feed never had it,
    bool forgotten = false;  ///< or if the ring has had to forget it.
    Rebuilds rebuilt;
  };

  /// `history` must outlive it.
  explicit GroundLog(const History& history) : history_{&history} {}

  /// Ticks come in order, and the changes' text must outlive it.
  void add(Tick tick, std::span<const Rerun::GroundChange> changes);

  /// To just before `tick`. A section that was loaded only later is as it was then.
  Rewound rewind(WorldId world, SectionPos at, Tick tick) const;

 private:
  struct Entry {
    Tick tick;
    Rerun::GroundChange change;
  };

  const History* history_;
  std::map<std::pair<WorldId, SectionPos>, std::vector<Entry>> entries_;
};

}  // namespace afterimage
