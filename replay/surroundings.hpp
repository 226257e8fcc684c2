#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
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

  /// Notes a change to ground that is not covered yet. `was` must outlive it.
  void remember(BlockPos at, std::string_view was);
  /// A section as the scene started, or as it was loaded if that was later. One that is very far
  /// from the anchor may be given as it is `now`.
  SectionPtr at_first(SectionPos at, const SectionPtr& now) const;

 private:
  void reach_levels(BlockPos at, std::vector<SectionPos>& fresh);

  Terrain first_;
  std::map<SectionPos, Edits> undoing_;  // For sections that `first_` lacks.
  std::size_t undone_ = 0;
  BlockPos anchor_;
  std::set<SectionPos> visited_;  // Both hold chunks, as their sections at level zero.
  std::set<SectionPos> chunks_;
  std::optional<std::pair<std::int64_t, std::int64_t>> levels_;  // The lowest and the highest.
};

}  // namespace afterimage
