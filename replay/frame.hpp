#pragma once

#include <array>
#include <cstdint>

#include <afterimage/model.hpp>

namespace afterimage {

/// A point in whole millimetres from an anchor.
using Millimetres = std::array<std::int64_t, 3>;

/// Two points within `max_coordinate` are never further apart than this.
inline constexpr std::int64_t max_millimetres = 2000 * max_coordinate;

Millimetres to_millimetres(Vec3 point, BlockPos anchor);
Vec3 to_point(const Millimetres& offset, BlockPos anchor);

/// An angle, brought to from 0 up to `turn` steps.
constexpr std::int64_t into_turn(std::int64_t steps, int turn) {
  return (steps % turn + turn) % turn;
}

/// The shorter way round.
constexpr std::int64_t nearest_turn(std::int64_t steps, int turn) {
  return into_turn(steps + turn / 2, turn) - turn / 2;
}

/// A sample as it is stored: in whole steps, so that every machine reads it alike.
struct Frame {
  Millimetres position{};
  std::uint16_t yaw = 0;  ///< The three angles count steps, from 0 to one less than a full turn.
  std::uint16_t pitch = 0;
  std::uint16_t head = 0;   ///< How far the head is turned from `yaw`.
  std::uint16_t state = 0;  ///< The pose in the low three bits, then the flags.
  float health = 0;

  static constexpr std::uint16_t pose_mask = 7;
  static constexpr std::uint16_t sprinting_bit = 1 << 3;
  static constexpr std::uint16_t on_ground_bit = 1 << 4;
  static constexpr std::uint16_t max_state = (1 << 10) - 1;

  bool sprinting() const { return (state & sprinting_bit) != 0; }
  bool on_ground() const { return (state & on_ground_bit) != 0; }

  friend bool operator==(const Frame&, const Frame&) = default;
};

/// `sample` must have passed `check`.
Frame to_frame(const Sample& sample, BlockPos anchor, int look_steps);
/// Angles come out from -180 up to 180.
Sample to_sample(const Frame& frame, BlockPos anchor, int look_steps);

}  // namespace afterimage
