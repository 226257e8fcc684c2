#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include <afterimage/feed.hpp>

#include "minecraft/chunk_pos.hpp"
#include "minecraft/dimension.hpp"

namespace afterimage::minecraft::inbound {

/// A chunk is in the feed for as long as any client has it.
struct Lease {
  std::size_t clients = 0;
  Heights heights;
};

using Leases = std::map<std::pair<WorldId, ChunkPos>, Lease>;

/// The chunks that one client has loaded. Their blocks are in the feed.
class Ground {
 public:
  Ground(Feed& feed, Leases& leases) : feed_{&feed}, leases_{&leases} {}
  Ground(const Ground&) = delete;
  Ground& operator=(const Ground&) = delete;
  ~Ground() { reset({}, {}); }

  /// Unloads every chunk. Those that follow are of this world.
  void reset(WorldId world, Heights heights);

  /// False if it is new to this client alone: then the feed has it, and it need not be read.
  bool needs_blocks(ChunkPos at) const;
  /// `sections` go from the bottom up, and are none if they are not needed. False if there is no
  /// room.
  bool load(ChunkPos at, std::span<const SectionPtr> sections);
  void unload(ChunkPos at);
  /// As in the client, this does nothing where no chunk is loaded. Nor does it if another client
  /// has told of the change.
  void change(BlockPos at, std::string_view became);

  /// Whether the chunk at this point, or one beside it, is loaded.
  bool reaches(Vec3 point) const;

  Heights heights() const { return heights_; }
  bool empty() const { return chunks_.empty(); }

 private:
  Feed* feed_;
  Leases* leases_;
  WorldId world_{};
  Heights heights_;
  std::set<ChunkPos> chunks_;
};

}  // namespace afterimage::minecraft::inbound
