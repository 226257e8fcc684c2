#include "minecraft/inbound/ground.hpp"

#include <string>

namespace afterimage::minecraft::inbound {
namespace {

/// Three times what the longest view distance takes.
constexpr std::size_t max_chunks = 16'384;
constexpr std::size_t max_leases = 65'536;

}  // namespace

void Ground::reset(WorldId world, Heights heights) {
  while (!chunks_.empty()) {
    unload(*chunks_.begin());
  }
  world_ = world;
  heights_ = heights;
}

bool Ground::needs_blocks(ChunkPos at) const {
  return chunks_.contains(at) || !leases_->contains({world_, at});
}

bool Ground::load(ChunkPos at, std::span<const SectionPtr> sections) {
  if (!chunks_.contains(at)) {
    const bool leased = leases_->contains({world_, at});
    if (chunks_.size() == max_chunks || (!leased && leases_->size() == max_leases)) {
      return false;
    }
    chunks_.insert(at);
    ++leases_->try_emplace({world_, at}, Lease{.heights = heights_}).first->second.clients;
  }
  for (std::int64_t y = heights_.min_section(); const SectionPtr& section : sections) {
    feed_->load({at.x, y++, at.z}, section, world_);
  }
  return true;
}

void Ground::unload(ChunkPos at) {
  const auto lease = leases_->find({world_, at});
  if (chunks_.erase(at) == 0 || --lease->second.clients > 0) {
    return;
  }
  const Heights heights = lease->second.heights;
  for (std::int64_t i = 0; i < heights.sections(); ++i) {
    feed_->unload({at.x, heights.min_section() + i, at.z}, world_);
  }
  leases_->erase(lease);
}

bool Ground::reaches(Vec3 point) const {
  const ChunkPos at = ChunkPos::of(BlockPos::containing(point));
  for (const std::int32_t x : {0, -1, 1}) {
    for (const std::int32_t z : {0, -1, 1}) {
      if (chunks_.contains({at.x + x, at.z + z})) {
        return true;
      }
    }
  }
  return false;
}

void Ground::change(BlockPos at, std::string_view became) {
  const auto was = feed_->block_at(at, world_);
  if (was && *was != became && chunks_.contains(ChunkPos::of(at))) {
    // A copy, since the write ends the view.
    feed_->block(at, became, std::string{*was}, world_);
  }
}

}  // namespace afterimage::minecraft::inbound
