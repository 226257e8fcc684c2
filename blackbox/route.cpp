#include "route.hpp"

#include <algorithm>
#include <span>

#include <afterimage/section.hpp>

namespace afterimage {
namespace {

std::int64_t gap(std::int64_t at, std::int64_t low, std::int64_t high) {
  return std::max({low - at, at - high, std::int64_t{0}});
}

}  // namespace

void Route::extend(BlockPos to) {
  if (!steps_.empty() && steps_.back() == to) {
    return;
  }
  if (steps_.size() % steps_a_leg == 0) {
    legs_.push_back({to, to});
  }
  steps_.push_back(to);
  for (Bounds* bounds : {&whole_, &legs_.back()}) {
    auto& [low, high] = *bounds;
    low = {std::min(low.x, to.x), std::min(low.y, to.y), std::min(low.z, to.z)};
    high = {std::max(high.x, to.x), std::max(high.y, to.y), std::max(high.z, to.z)};
  }
}

bool Route::reaches(const Bounds& bounds, BlockPos at) const {
  const auto& [low, high] = bounds;
  return gap(at.x, low.x, high.x) <= radius_ && gap(at.z, low.z, high.z) <= radius_ &&
         gap(at.y, low.y, high.y) <= radius_;
}

bool Route::covers(BlockPos at) const {
  if (!reaches(whole_, at)) {
    return false;
  }
  for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
    const auto rest = std::span{steps_}.subspan(leg * steps_a_leg);
    if (reaches(legs_[leg], at) &&
        std::ranges::any_of(rest.first(std::min(rest.size(), steps_a_leg)),
                            [&](BlockPos step) { return reaches({step, step}, at); })) {
      return true;
    }
  }
  return false;
}

std::map<Route::Chunk, std::int64_t> Route::chunks() const {
  std::map<Chunk, std::int64_t> found;
  const BlockPos reach{radius_, 0, radius_};
  for (const BlockPos step : steps_) {
    const SectionPos low = SectionPos::containing(step - reach);
    const SectionPos high = SectionPos::containing(step + reach);
    for (std::int64_t x = low.x; x <= high.x; ++x) {
      for (std::int64_t z = low.z; z <= high.z; ++z) {
        const std::int64_t distance =
            std::max(gap(step.x, x * 16, x * 16 + 15), gap(step.z, z * 16, z * 16 + 15));
        std::int64_t& nearest = found.try_emplace({x, z}, distance).first->second;
        nearest = std::min(nearest, distance);
      }
    }
  }
  return found;
}

}  // namespace afterimage
