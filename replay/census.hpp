#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "name_table.hpp"
#include "segment.hpp"

namespace afterimage {

/// How many there are of each name.
using Counts = std::map<std::string, std::uint64_t>;

/// What some segments hold, so that it is known without decoding them.
struct Census {
  /// These come in order of tick.
  void add(const Segment& segment, const NameTable& names);
  void add(const Census& later);

  /// No fewer bytes than its stretches are stored in.
  std::size_t most_bytes() const { return 16 * stretch_count_; }

  /// Notes that there may be marks of this kind in `range`, which starts no earlier than the last.
  void note(const std::string& kind, TickRange range);

  Counts marks;
  /// For each kind of mark, in order, ticks outside which there is none: the segments that have
  /// one, with neighbours joined. So a common kind takes one entry, and a rare one is found at
  /// once.
  std::map<std::string, std::vector<TickRange>> stretches;
  Counts channels;  ///< Of their events.

 private:
  std::size_t stretch_count_ = 0;
};

}  // namespace afterimage
