#include "frame.hpp"

#include <cmath>

namespace afterimage {
namespace {

std::uint16_t to_step(float degrees, int steps) {
  const double turns = static_cast<double>(degrees) / 360;
  const auto step = static_cast<int>(std::lrint((turns - std::floor(turns)) * steps));
  return static_cast<std::uint16_t>(step == steps ? 0 : step);
}

float to_degrees(int step, int steps) {
  return static_cast<float>((2 * step >= steps ? step - steps : step) * 360.0 / steps);
}

std::uint16_t to_state(Pose pose, Flags flags) {
  auto state = static_cast<unsigned>(pose);
  unsigned bit = Frame::sprinting_bit;
  for (const bool flag : {flags.sprinting, flags.on_ground, flags.burning, flags.invisible,
                          flags.glowing, flags.hand_raised, flags.off_hand}) {
    state |= flag ? bit : 0;
    bit <<= 1;
  }
  return static_cast<std::uint16_t>(state);
}

Flags to_flags(std::uint16_t state) {
  const auto flag = [state](int n) { return (state & Frame::sprinting_bit << n) != 0; };
  return {flag(0), flag(1), flag(2), flag(3), flag(4), flag(5), flag(6)};
}

}  // namespace

// Rounding in the world's own coordinates gives the same steps whatever the anchor is.
Millimetres to_millimetres(Vec3 point, BlockPos anchor) {
  return {std::llrint(point.x * 1000) - anchor.x * 1000,
          std::llrint(point.y * 1000) - anchor.y * 1000,
          std::llrint(point.z * 1000) - anchor.z * 1000};
}

Vec3 to_point(const Millimetres& offset, BlockPos anchor) {
  const auto blocks = [](std::int64_t millimetres, std::int64_t origin) {
    return (static_cast<double>(millimetres) + static_cast<double>(origin) * 1000) / 1000;
  };
  return {blocks(offset[0], anchor.x), blocks(offset[1], anchor.y), blocks(offset[2], anchor.z)};
}

Frame to_frame(const Sample& sample, BlockPos anchor, int look_steps) {
  const std::uint16_t yaw = to_step(sample.yaw, look_steps);
  const int turned = sample.head_yaw ? to_step(*sample.head_yaw, look_steps) - yaw : 0;
  return {.position = to_millimetres(sample.position, anchor),
          .yaw = yaw,
          .pitch = to_step(sample.pitch, look_steps),
          .head = static_cast<std::uint16_t>(turned < 0 ? turned + look_steps : turned),
          .state = to_state(sample.pose, sample.flags),
          .health = sample.health};
}

Sample to_sample(const Frame& frame, BlockPos anchor, int look_steps) {
  Sample sample{.position = to_point(frame.position, anchor),
                .yaw = to_degrees(frame.yaw, look_steps),
                .pitch = to_degrees(frame.pitch, look_steps),
                .pose = static_cast<Pose>(frame.state & Frame::pose_mask),
                .flags = to_flags(frame.state),
                .health = frame.health};
  if (frame.head != 0) {
    sample.head_yaw = to_degrees((frame.yaw + frame.head) % look_steps, look_steps);
  }
  return sample;
}

}  // namespace afterimage
