#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/model.hpp>
#include <afterimage/result.hpp>

namespace afterimage {

/// Which 16 x 16 x 16 cube of a world: a block's coordinates divided by 16, rounded down.
struct SectionPos {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t z = 0;

  static constexpr SectionPos containing(BlockPos at) { return {at.x >> 4, at.y >> 4, at.z >> 4}; }

  /// The block that is cell `cell` of this section.
  constexpr BlockPos block(std::size_t cell = 0) const {
    const auto n = static_cast<std::int64_t>(cell);
    return {x * 16 + (n & 15), y * 16 + (n >> 8), z * 16 + (n >> 4 & 15)};
  }

  friend constexpr auto operator<=>(SectionPos, SectionPos) = default;
};

class Section;
using SectionPtr = std::shared_ptr<const Section>;

/// A cube of ground. It is immutable, so any thread may hold and read it. Sections with the same
/// blocks are equal, however they were made.
class Section {
 public:
  static constexpr std::size_t volume = 4096;

  /// Cells count along x, then z, then y.
  static constexpr std::size_t cell_of(BlockPos at) {
    return static_cast<std::size_t>((at.y & 15) << 8 | (at.z & 15) << 4 | (at.x & 15));
  }

  /// `cells` are places in `palette`, which may have unused and repeated names. Fails unless
  /// there are `volume` of them, all inside the palette.
  [[nodiscard]] static Result<SectionPtr> make(std::span<const std::string> palette,
                                               std::span<const std::uint16_t> cells);
  [[nodiscard]] static SectionPtr filled_with(std::string block);

  /// Each block once, in the order of its first cell.
  std::span<const std::string> palette() const { return palette_; }

  /// `cell` must be below `volume`, here and in `block`.
  std::size_t palette_index(std::size_t cell) const {
    const std::size_t low = low_.empty() ? 0 : low_[cell];
    const std::size_t high = high_.empty() ? 0 : high_[cell];
    return high << 8 | low;
  }

  std::string_view block(std::size_t cell) const { return palette_[palette_index(cell)]; }

  /// About how many bytes it takes.
  std::size_t memory() const;

  friend bool operator==(const Section&, const Section&) = default;

 private:
  Section() = default;

  std::vector<std::string> palette_;
  std::vector<std::uint8_t> low_;   // Empty when there is one block.
  std::vector<std::uint8_t> high_;  // Empty when there are at most 256.
};

}  // namespace afterimage
