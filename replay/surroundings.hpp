#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <afterimage/section.hpp>

#include "terrain.hpp"

namespace afterimage {

/// The ground that a scene needs if it has no box to watch: within 32 blocks of everywhere that its
/// actors go, over the heights that they reach and a margin.
class Surroundings {
 public:
  /// `terrain` is as the scene starts.
  Surroundings(const Terrain& terrain, BlockPos anchor);

  /// Adds to `fresh` the sections that this brings in.
  void visit(BlockPos at, std::vector<SectionPos>& fresh);
  bool covers(SectionPos at) const;

  /// A section as the scene started. Null if it was not loaded, or is very far from the anchor.
  SectionPtr at_first(SectionPos at) const { return first_.section(at); }

 private:
  void reach_levels(BlockPos at, std::vector<SectionPos>& fresh);

  Terrain first_;
  std::int64_t anchor_y_;
  std::set<SectionPos> visited_;  // Both hold chunks, as their sections at level zero.
  std::set<SectionPos> chunks_;
  std::optional<std::pair<std::int64_t, std::int64_t>> levels_;  // The lowest and the highest.
};

}  // namespace afterimage
