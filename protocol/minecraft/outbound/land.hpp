#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/section.hpp>

#include "minecraft/outbound/chunk.hpp"
#include "minecraft/outbound/lexicon.hpp"

namespace afterimage::minecraft {

/// The blocks of one client's stage. It keeps the chunks around a point loaded.
class Land {
 public:
  /// Null is air.
  using Ground = std::function<SectionPtr(SectionPos)>;

  /// `outlet` and `lexicon` must outlive it. The client draws as far as `view_distance`, in chunks.
  /// One more ring is sent, since it draws no chunk that lacks a neighbour.
  Land(Outlet& outlet, Lexicon& lexicon, const Dimension& dimension, std::int32_t view_distance,
       Ground ground)
      : outlet_{&outlet},
        lexicon_{&lexicon},
        dimension_{dimension},
        reach_{view_distance + 1},
        ground_{std::move(ground)} {}

  /// Puts a block over the ground.
  void set(BlockPos at, std::string_view block);
  std::int32_t state(BlockPos at) const;
  /// Sends the blocks that were set in chunks that the client has.
  void send_changes();

  /// It takes effect with the next `centre_on`.
  void set_view_distance(std::int32_t chunks);
  /// `point` is finite.
  void centre_on(Vec3 point);
  /// Sends up to `most` chunks, the nearest first, and says how many.
  std::size_t send_chunks(std::size_t most);
  /// Until the centre moves to another chunk, these are all that is due, however far off they are.
  void confine(const std::set<ChunkPos>& chunks);
  /// Takes back all that it has sent, for clients that keep their chunks from world to world.
  void unload();
  /// Whether the 5 x 5 chunks around the centre have been sent.
  bool has_middle() const;

 private:
  void put_nearest_last();
  StateSection section_at(SectionPos at) const;

  Outlet* outlet_;
  Lexicon* lexicon_;
  Dimension dimension_;
  std::int32_t reach_;
  Ground ground_;
  std::map<SectionPos, Cells> edits_;
  std::map<SectionPos, Cells> unsent_;

  std::optional<ChunkPos> centre_;
  std::set<ChunkPos> loaded_;
  std::vector<ChunkPos> wanted_;  // The nearest last.
};

}  // namespace afterimage::minecraft
