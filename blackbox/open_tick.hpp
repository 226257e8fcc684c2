#pragma once

#include <cstddef>
#include <ranges>

#include "feed_state.hpp"

namespace afterimage {

/// The feed's ground changes as it is written, and the log only at the commit. This gives the
/// changes in between, newest first.
void undo_open_tick(const FeedState& feed, auto undo_block, auto undo_section) {
  std::size_t blocks = feed.blocks.size();
  const auto undo_blocks_after = [&](std::size_t kept) {
    for (; blocks > kept; --blocks) {
      undo_block(feed.blocks[blocks - 1]);
    }
  };
  for (const FeedState::SectionEvent& load : std::views::reverse(feed.sections)) {
    undo_blocks_after(load.blocks_before);
    undo_section(load);
  }
  undo_blocks_after(0);
}

}  // namespace afterimage
