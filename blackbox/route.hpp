#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <afterimage/model.hpp>

namespace afterimage {

/// The blocks that a subject passed through, and all that is within a radius of any of them along
/// every axis.
class Route {
 public:
  using Chunk = std::pair<std::int64_t, std::int64_t>;

  Route(BlockPos start, int radius) : radius_{radius}, whole_{start, start} { extend(start); }

  void extend(BlockPos to);

  BlockPos start() const { return steps_.front(); }
  BlockPos end() const { return steps_.back(); }

  bool covers(BlockPos at) const;
  /// The chunks that it covers any part of, each with how near the route comes to it.
  std::map<Chunk, std::int64_t> chunks() const;

 private:
  struct Bounds {
    BlockPos low;
    BlockPos high;
  };

  static constexpr std::size_t steps_a_leg = 32;

  bool reaches(const Bounds& bounds, BlockPos at) const;

  std::int64_t radius_;
  std::vector<BlockPos> steps_;
  // Most of a world is far from the route, or from a leg of it, which one test then shows.
  Bounds whole_;
  std::vector<Bounds> legs_;
};

}  // namespace afterimage
