#include "minecraft/inbound/ground.hpp"

#include <string>

namespace afterimage::minecraft::inbound {

void Ground::reset(WorldId world, Heights heights) {
  while (!chunks_.empty()) {
    unload(*chunks_.begin());
  }
  world_ = world;
  heights_ = heights;
}

bool Ground::load(ChunkPos at, std::span<const SectionPtr> sections) {
  if (chunks_.size() == max_chunks && !chunks_.contains(at)) {
    return false;
  }
  chunks_.insert(at);
  for (std::int64_t y = heights_.min_section(); const SectionPtr& section : sections) {
    feed_->load({at.x, y++, at.z}, section, world_);
  }
  return true;
}

void Ground::unload(ChunkPos at) {
  if (chunks_.erase(at) == 0) {
    return;
  }
  for (std::int64_t i = 0; i < heights_.sections(); ++i) {
    feed_->unload({at.x, heights_.min_section() + i, at.z}, world_);
  }
}

void Ground::change(BlockPos at, std::string_view became) {
  const auto was = feed_->block_at(at, world_);
  if (was && *was != became) {
    // A copy, since the write ends the view.
    feed_->block(at, became, std::string{*was}, world_);
  }
}

}  // namespace afterimage::minecraft::inbound
