#include "minecraft/outbound/footprint.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "reel.hpp"

namespace afterimage::minecraft {
namespace {

class Treading {
 public:
  Treading(ChunkPos centre, std::int32_t margin) : centre_{centre}, margin_{margin} {}

  void add(BlockPos block) {
    const SectionPos section = SectionPos::containing(block);
    const std::int64_t distance =
        std::max(std::abs(section.x - centre_.x), std::abs(section.z - centre_.z)) + margin_;
    const ChunkPos at = ChunkPos::of(section);
    if (distance <= Footprint::furthest && trodden_.contains(at)) {
      return;
    }
    const auto side = static_cast<std::size_t>(margin_) * 2 + 1;
    if (distance > Footprint::furthest ||
        footprint_.chunks.size() + side * side > Footprint::most_chunks) {
      footprint_.whole = false;
      return;
    }
    trodden_.insert(at);
    footprint_.radius = std::max(footprint_.radius, static_cast<std::int32_t>(distance));
    for (std::int32_t x = at.x - margin_; x <= at.x + margin_; ++x) {
      for (std::int32_t z = at.z - margin_; z <= at.z + margin_; ++z) {
        footprint_.chunks.insert({x, z});
      }
    }
  }

  Footprint take() && { return std::move(footprint_); }

 private:
  ChunkPos centre_;
  std::int32_t margin_;
  std::set<ChunkPos> trodden_;
  Footprint footprint_;
};

}  // namespace

Result<Footprint> footprint_of(const Replay& replay, const Scene& scene, BlockPos shift,
                               ChunkPos centre) {
  const BlockPos anchor = scene.anchor + shift;
  Treading treading{centre, scene.ground.empty() ? 4 : 1};
  treading.add(SectionPos{centre.x, 0, centre.z}.block());
  for (const Scene::Ground& ground : scene.ground) {
    treading.add(ground.at.block() + shift);
  }

  const auto add_changes = [&](const std::shared_ptr<const BlockLog>& log) {
    log->state(scene, log->cursor_after(scene.last),
               [&](BlockPos at, NameId /*block*/) { treading.add(anchor + at); });
  };
  const auto add_bodies = [&](const SegmentPtr& segment) {
    for (const Frame& frame : segment->frames) {
      treading.add(BlockPos::containing(to_point(frame.position, anchor)));
    }
  };
  const Reel& reel = Reel::of(replay);
  return reel.block_log()
      .map(add_changes)
      .and_then([&] { return reel.for_each_segment(scene.first, scene.last, add_bodies); })
      .map([&] { return std::move(treading).take(); });
}

}  // namespace afterimage::minecraft
