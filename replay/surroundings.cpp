#include "surroundings.hpp"

#include <algorithm>
#include <cstdlib>

#include "limits.hpp"

namespace afterimage {
namespace {

constexpr std::int64_t chunks_around = 2;
constexpr std::int64_t vertical_margin = 6;
/// Remembering more would keep a whole world from being unloaded.
constexpr std::int64_t remembered_reach = 512;
constexpr std::size_t most_undone = 100'000;

}  // namespace

Surroundings::Surroundings(const Terrain& terrain, BlockPos anchor)
    : first_{terrain.around(anchor, remembered_reach)}, anchor_{anchor} {}

void Surroundings::remember(BlockPos at, std::string_view was) {
  const SectionPos section = SectionPos::containing(at);
  const BlockPos way = at - anchor_;
  if (std::max(std::abs(way.x), std::abs(way.z)) <= remembered_reach && !first_.has(section) &&
      undone_ < most_undone && undoing_[section].try_emplace(Section::cell_of(at), was).second) {
    ++undone_;
  }
}

SectionPtr Surroundings::at_first(SectionPos at, const SectionPtr& now) const {
  if (const auto undoing = undoing_.find(at); undoing != undoing_.end()) {
    return edited(now, undoing->second);
  }
  return first_.has(at) ? first_.section(at) : now;
}

void Surroundings::visit(BlockPos at, std::vector<SectionPos>& fresh) {
  reach_levels(at, fresh);
  const SectionPos here = SectionPos::containing({at.x, 0, at.z});
  if (chunks_.size() >= max_ground_sections || !visited_.insert(here).second) {
    return;
  }
  for (std::int64_t x = here.x - chunks_around; x <= here.x + chunks_around; ++x) {
    for (std::int64_t z = here.z - chunks_around; z <= here.z + chunks_around; ++z) {
      const bool is_new = chunks_.insert({x, 0, z}).second;
      for (std::int64_t y = levels_->first; is_new && y <= levels_->second; ++y) {
        fresh.push_back({x, y, z});
      }
    }
  }
}

void Surroundings::reach_levels(BlockPos at, std::vector<SectionPos>& fresh) {
  const std::int64_t y = std::clamp(at.y, anchor_.y - tallest_ground, anchor_.y + tallest_ground);
  const std::pair wanted{(y - vertical_margin) >> 4, (y + vertical_margin) >> 4};
  auto& [low, high] = levels_ ? *levels_ : levels_.emplace(wanted);
  while (low > wanted.first || high < wanted.second) {
    const std::int64_t level = low > wanted.first ? --low : ++high;
    for (const SectionPos chunk : chunks_) {
      fresh.push_back({chunk.x, level, chunk.z});
    }
  }
}

bool Surroundings::covers(SectionPos at) const {
  return levels_ && levels_->first <= at.y && at.y <= levels_->second &&
         chunks_.contains({at.x, 0, at.z});
}

}  // namespace afterimage
