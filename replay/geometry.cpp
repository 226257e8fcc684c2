#include "geometry.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

namespace afterimage {
namespace {

constexpr double radians_a_degree = std::numbers::pi / 180;
constexpr std::array axes{&Vec3::x, &Vec3::y, &Vec3::z};

double angle_between(Vec3 a, Vec3 b) {
  return std::atan2(length(cross(a, b)), dot(a, b));
}

/// From `way` to the nearest direction in which the edge from `a` to `b` is seen.
double angle_to_edge(Vec3 way, Vec3 a, Vec3 b) {
  const Vec3 normal = cross(a, b);
  if (dot(cross(a, way), normal) > 0 && dot(cross(way, b), normal) > 0) {
    return std::abs(std::numbers::pi / 2 - angle_between(way, normal));
  }
  return std::min(angle_between(way, a), angle_between(way, b));
}

/// Bits 0, 1 and 2 of `number` choose the high side of x, y and z.
Vec3 corner(const Box& box, unsigned number) {
  return {((number & 1) != 0 ? box.high : box.low).x, ((number & 2) != 0 ? box.high : box.low).y,
          ((number & 4) != 0 ? box.high : box.low).z};
}

}  // namespace

Vec3 gaze(float yaw, float pitch) {
  const double turn = yaw * radians_a_degree;
  const double dip = pitch * radians_a_degree;
  return {-std::sin(turn) * std::cos(dip), -std::sin(dip), std::cos(turn) * std::cos(dip)};
}

Vec3 nearest(const Box& box, Vec3 point) {
  for (const auto axis : axes) {
    point.*axis = std::clamp(point.*axis, box.low.*axis, box.high.*axis);
  }
  return point;
}

std::optional<double> entry(const Box& box, Vec3 origin, Vec3 way) {
  double in = 0;
  double out = std::numeric_limits<double>::infinity();
  for (const auto axis : axes) {
    const double to_low = box.low.*axis - origin.*axis;
    const double to_high = box.high.*axis - origin.*axis;
    if (way.*axis != 0) {
      in = std::max(in, std::min(to_low / way.*axis, to_high / way.*axis));
      out = std::min(out, std::max(to_low / way.*axis, to_high / way.*axis));
    } else if (to_low > 0 || to_high < 0) {
      return std::nullopt;
    }
  }
  return in <= out ? std::optional{in} : std::nullopt;
}

double angle_to(const Box& box, Vec3 origin, Vec3 way) {
  if (entry(box, origin, way)) {
    return 0;
  }
  // The outline of a box is made of its edges.
  double least = std::numbers::pi;
  for (unsigned from = 0; from < 8; ++from) {
    for (const unsigned along : {1U, 2U, 4U}) {
      if ((from & along) == 0) {
        least = std::min(least, angle_to_edge(way, corner(box, from) - origin,
                                              corner(box, from | along) - origin));
      }
    }
  }
  return least / radians_a_degree;
}

// Gilbert's method. Each round finds how far apart the two shapes are along the best line so far,
// which can be no more than their distance, and then improves the line.
double least_distance(const Box& box, std::span<const Vec3> points) {
  constexpr int most_rounds = 200;
  constexpr double near_enough = 1e-4;

  const Vec3 start = std::ranges::min(points, {}, [&](Vec3 point) { return distance(box, point); });
  Vec3 gap = start - nearest(box, start);
  double apart = 0;
  for (int round = 0; round < most_rounds && length(gap) - apart > near_enough; ++round) {
    const Vec3 front = std::ranges::min(points, {}, [&](Vec3 point) { return dot(point, gap); });
    const Vec3 facing =
        corner(box, (gap.x > 0 ? 1U : 0) | (gap.y > 0 ? 2U : 0) | (gap.z > 0 ? 4U : 0));
    apart = std::max(apart, dot(front - facing, gap) / length(gap));

    const Vec3 step = front - facing - gap;
    if (dot(gap, step) >= 0) {
      break;
    }
    gap = gap + step * std::min(1.0, -dot(gap, step) / dot(step, step));
  }
  return apart;
}

}  // namespace afterimage
