#include "walls.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <ranges>
#include <utility>

#include "geometry.hpp"
#include "open_tick.hpp"

namespace afterimage {
namespace {

/// The ring rounds to a millimetre, which may put a body that leans on a wall inside it.
constexpr double skin = 0.002;

/// Amanatides and Woo's walk. Each step is along one axis, so no line slips between two blocks.
std::vector<BlockPos> cells_between(Vec3 from, Vec3 to) {
  static constexpr std::array axes{std::pair{&Vec3::x, &BlockPos::x},
                                   std::pair{&Vec3::y, &BlockPos::y},
                                   std::pair{&Vec3::z, &BlockPos::z}};
  const BlockPos last = BlockPos::containing(to);
  std::vector<BlockPos> cells{BlockPos::containing(from)};
  for (BlockPos cell = cells.back(); cell != last; cells.push_back(cell)) {
    const auto crossing = [&](const auto& axis) {
      const auto [real, whole] = axis;
      if (cell.*whole == last.*whole) {
        return std::numeric_limits<double>::infinity();
      }
      const double face = cell.corner().*real + (cell.*whole < last.*whole ? 1 : 0);
      return (face - from.*real) / (to.*real - from.*real);
    };
    const auto whole = std::ranges::min(axes, {}, crossing).second;
    cell.*whole += cell.*whole < last.*whole ? 1 : -1;
  }
  return cells;
}

/// The blocks along a line, which start as they are now and are taken back change by change.
class Bore {
 public:
  Bore(Vec3 from, Vec3 to, WorldId world, const Terrain& terrain) : line_{from, to}, world_{world} {
    for (const BlockPos at : cells_between(from, to)) {
      cells_.push_back({at, terrain.block_at(at)});
    }
  }

  /// The cost of a far change does not grow with the line.
  void undo(WorldId world, BlockPos at, std::string_view was) {
    if (world == world_ && distance(line_, at.corner()) < 2) {
      const auto cell = std::ranges::find(cells_, at, &Cell::at);
      if (cell != cells_.end() && cell->block) {
        cell->block = was;
      }
    }
  }

  void undo(WorldId world, SectionPos at, const SectionPtr& was) {
    if (world != world_ || distance(line_, at.block().corner()) > 2 * 16) {
      return;
    }
    for (Cell& cell : cells_) {
      if (SectionPos::containing(cell.at) == at) {
        cell.block = was ? std::optional{was->block(Section::cell_of(cell.at))} : std::nullopt;
      }
    }
  }

  std::vector<std::string_view> blocks() const {
    std::vector<std::string_view> blocks;
    for (const Cell& cell : cells_) {
      if (cell.block) {
        blocks.push_back(*cell.block);
      }
    }
    return blocks;
  }

 private:
  struct Cell {
    BlockPos at;
    std::optional<std::string_view> block;
  };

  Capsule line_;
  WorldId world_;
  std::vector<Cell> cells_;
};

}  // namespace

std::vector<std::string_view> blocks_between(Vec3 from, Vec3 to, WorldId world,
                                             const FeedState& feed,
                                             std::span<const Wake::Still> since) {
  const double span = length(to - from);
  if (span <= 2 * skin) {
    return {};
  }
  const Vec3 trim = (to - from) * (skin / span);
  Bore bore{from + trim, to - trim, world, feed.land(world).terrain};

  undo_open_tick(
      feed,
      [&](const FeedState::BlockEvent& block) { bore.undo(block.world, block.at, block.was); },
      [&](const FeedState::SectionEvent& load) { bore.undo(load.world, load.at, load.replaced); });
  for (const Wake::Still& still : std::views::reverse(since)) {
    for (const Wake::FormerGround& former : std::views::reverse(still.ground)) {
      if (const auto* block = std::get_if<Wake::FormerBlock>(&former)) {
        bore.undo(block->world, block->at, block->was);
      } else if (const auto* load = std::get_if<Rerun::SectionChange>(&former)) {
        bore.undo(load->world, load->at, load->replaced);
      }
    }
  }
  return bore.blocks();
}

}  // namespace afterimage
