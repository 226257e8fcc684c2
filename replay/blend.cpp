#include "blend.hpp"

#include <cmath>

#include "geometry.hpp"

namespace afterimage {
namespace {

float turn_towards(float from, float to, double fraction) {
  const double turn = std::remainder(static_cast<double>(to - from), 360.0);
  return static_cast<float>(std::remainder(from + turn * fraction, 360.0));
}

}  // namespace

Sample blend(const Sample& from, const Sample& to, double fraction) {
  Sample sample = from;
  sample.position = from.position + (to.position - from.position) * fraction;
  sample.yaw = turn_towards(from.yaw, to.yaw, fraction);
  sample.pitch = turn_towards(from.pitch, to.pitch, fraction);
  if (from.head_yaw || to.head_yaw) {
    sample.head_yaw =
        turn_towards(from.head_yaw.value_or(from.yaw), to.head_yaw.value_or(to.yaw), fraction);
  }
  return sample;
}

bool is_leap(Vec3 from, Vec3 to, std::int64_t ticks, double max_step) {
  const double reach = max_step * static_cast<double>(ticks);
  return dot(to - from, to - from) > reach * reach;
}

}  // namespace afterimage
