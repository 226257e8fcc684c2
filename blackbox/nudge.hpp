#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace afterimage {

/// How far x, y, z, yaw, pitch and head are from their guesses.
using Misses = std::array<std::int64_t, 6>;

/// The commonest motion, in one word: a number that says whose it is, then each of its misses in
/// that many bits. It is logged as this machine stores it.
template <std::unsigned_integral Word, int... widths>
class Nudge {
 public:
  static constexpr std::uint32_t most_who = static_cast<Word>(-1) >> (widths + ...);

  /// False if they do not fit, and then the nudge means nothing.
  [[gnu::always_inline]] bool pack(std::uint32_t who, const Misses& misses) {
    std::uint64_t packed = who;
    std::uint64_t excess = who > most_who ? 1 : 0;
    std::size_t i = 0;
    const auto add = [&](int width) {
      const auto biased = static_cast<std::uint64_t>(misses[i++] + bias(width));
      packed = packed << width | biased;
      excess |= biased >> width;
    };
    (add(widths), ...);
    bits_ = static_cast<Word>(packed);
    return excess == 0;
  }

  std::uint32_t who() const { return static_cast<std::uint32_t>(bits_ >> (widths + ...)); }

  Misses misses() const {
    int below = (widths + ...);
    const auto take = [&](int width) {
      below -= width;
      return static_cast<std::int64_t>(bits_ >> below & ((1U << width) - 1)) - bias(width);
    };
    return {take(widths)...};
  }

 private:
  static constexpr int bias(int width) { return (1 << width) / 2; }

  Word bits_ = 0;
};

/// For what walks on much as it was. `who` is its slot less that of the last motion.
using Stroll = Nudge<std::uint32_t, 7, 2, 7, 5, 3, 0>;
/// For a player, who falls, swerves and looks about in finer steps. `who` is their slot.
using Dash = Nudge<std::uint64_t, 9, 8, 9, 9, 7, 6>;

}  // namespace afterimage
