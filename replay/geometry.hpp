#pragma once

// Lines of sight, and the boxes that they are aimed at.

#include <cmath>
#include <optional>
#include <span>

#include <afterimage/model.hpp>

namespace afterimage {

constexpr double dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

inline double length(Vec3 way) {
  return std::sqrt(dot(way, way));
}

/// Of length 1. The angles are as in `Sample`.
Vec3 gaze(float yaw, float pitch);

/// Its faces are square to the axes.
struct Box {
  Vec3 low;
  Vec3 high;

  /// Stands on the origin.
  static constexpr Box upright(double width, double height) {
    return {{-width / 2, 0, -width / 2}, {width / 2, height, width / 2}};
  }

  friend constexpr Box operator+(Box box, Vec3 way) { return {box.low + way, box.high + way}; }
};

/// The point in or on the box that is nearest to `point`.
Vec3 nearest(const Box& box, Vec3 point);

inline double distance(const Box& box, Vec3 point) {
  return length(nearest(box, point) - point);
}

/// How many times `way` it is from `origin` to the box: 0 from inside, and absent for a miss.
std::optional<double> entry(const Box& box, Vec3 origin, Vec3 way);

/// The least turn, in degrees, that brings a ray onto the box.
double angle_to(const Box& box, Vec3 origin, Vec3 way);

/// How near to the box anything between these points comes, that is their convex hull. It may err,
/// but only on the low side. There must be a point.
double least_distance(const Box& box, std::span<const Vec3> points);

}  // namespace afterimage
