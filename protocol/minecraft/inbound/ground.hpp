#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string_view>

#include <afterimage/feed.hpp>

#include "minecraft/dimension.hpp"

namespace afterimage::minecraft::inbound {

struct ChunkPos {
  std::int64_t x = 0;
  std::int64_t z = 0;

  friend constexpr auto operator<=>(ChunkPos, ChunkPos) = default;
};

/// The chunks that one client has loaded. Their blocks are in the feed.
class Ground {
 public:
  /// Three times what the longest view distance takes.
  static constexpr std::size_t max_chunks = 16'384;

  explicit Ground(Feed& feed) : feed_{&feed} {}

  /// Unloads every chunk. Those that follow are of this world.
  void reset(WorldId world, Heights heights);

  /// `sections` go from the bottom up. False if there is no room.
  bool load(ChunkPos at, std::span<const SectionPtr> sections);
  void unload(ChunkPos at);
  /// As in the client, this does nothing where no chunk is loaded.
  void change(BlockPos at, std::string_view became);

  Heights heights() const { return heights_; }
  bool empty() const { return chunks_.empty(); }

 private:
  Feed* feed_;
  WorldId world_{};
  Heights heights_;
  std::set<ChunkPos> chunks_;
};

}  // namespace afterimage::minecraft::inbound
