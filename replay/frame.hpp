#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include <afterimage/model.hpp>

namespace afterimage {

/// A point in whole millimetres from an anchor.
using Millimetres = std::array<std::int64_t, 3>;

/// Two points within `max_coordinate` are never further apart than this.
inline constexpr std::int64_t max_millimetres = 2000 * max_coordinate;

/// Rounds in the world's own coordinates, which gives the same steps whatever the anchor is.
inline Millimetres to_millimetres(Vec3 point, BlockPos anchor) {
  return {std::llrint(point.x * 1000) - anchor.x * 1000,
          std::llrint(point.y * 1000) - anchor.y * 1000,
          std::llrint(point.z * 1000) - anchor.z * 1000};
}

Vec3 to_point(const Millimetres& offset, BlockPos anchor);

/// An angle in steps, brought to from 0 up to a `turn` of them.
constexpr std::int64_t into_turn(std::int64_t angle, int turn) {
  if ((turn & (turn - 1)) == 0) {
    return angle & (turn - 1);
  }
  // Nearly every angle is within a turn of zero, and needs no division.
  const std::int64_t part = -turn <= angle && angle < turn ? angle : angle % turn;
  return part + (part < 0 ? turn : 0);
}

/// The shorter way round.
constexpr std::int64_t nearest_turn(std::int64_t angle, int turn) {
  return into_turn(angle + turn / 2, turn) - turn / 2;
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

constexpr std::uint16_t to_state(Pose pose, Flags flags) {
  const auto bits = [](auto... flag) {
    unsigned state = 0;
    unsigned bit = Frame::sprinting_bit;
    ((state |= flag * bit, bit <<= 1), ...);
    return state;
  };
  return static_cast<std::uint16_t>(static_cast<unsigned>(pose) |
                                    bits(flags.sprinting, flags.on_ground, flags.burning,
                                         flags.invisible, flags.glowing, flags.hand_raised,
                                         flags.off_hand));
}

/// `sample` must have passed `check`. This is inline for the black box, which spends its time here.
[[gnu::always_inline]] inline Frame to_frame(const Sample& sample, BlockPos anchor,
                                             int look_steps) {
  const double steps_a_degree = look_steps * (1 / 360.0);
  const auto steps = [=](float degrees) {
    // Past this a float cannot say which way it faces, and the steps might not fit.
    return std::abs(degrees) < 0x1p40F ? std::llrint(static_cast<double>(degrees) * steps_a_degree)
                                       : 0;
  };
  const auto stored = [=](std::int64_t angle) {
    return static_cast<std::uint16_t>(into_turn(angle, look_steps));
  };
  const std::int64_t yaw = steps(sample.yaw);
  return {.position = to_millimetres(sample.position, anchor),
          .yaw = stored(yaw),
          .pitch = stored(steps(sample.pitch)),
          .head = sample.head_yaw ? stored(steps(*sample.head_yaw) - yaw) : std::uint16_t{},
          .state = to_state(sample.pose, sample.flags),
          .health = sample.health};
}

/// Angles come out from -180 up to 180.
Sample to_sample(const Frame& frame, BlockPos anchor, int look_steps);

}  // namespace afterimage
