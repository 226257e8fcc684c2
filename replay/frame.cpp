#include "frame.hpp"

namespace afterimage {
namespace {

float to_degrees(int step, int steps) {
  return static_cast<float>((2 * step >= steps ? step - steps : step) * 360.0 / steps);
}

Flags to_flags(std::uint16_t state) {
  const auto flag = [state](int n) { return (state & Frame::sprinting_bit << n) != 0; };
  return {flag(0), flag(1), flag(2), flag(3), flag(4), flag(5), flag(6)};
}

}  // namespace

Vec3 to_point(const Millimetres& offset, BlockPos anchor) {
  const auto blocks = [](std::int64_t millimetres, std::int64_t origin) {
    return (static_cast<double>(millimetres) + static_cast<double>(origin) * 1000) / 1000;
  };
  return {blocks(offset[0], anchor.x), blocks(offset[1], anchor.y), blocks(offset[2], anchor.z)};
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
