#pragma once

// Lines of sight, and the shapes that they are aimed at.

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include <afterimage/model.hpp>
#include <afterimage/shape.hpp>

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

inline Vec3 gaze(const Sample& sample) {
  return gaze(sample.head_yaw.value_or(sample.yaw), sample.pitch);
}

/// How many times its usual size a body is, by its `tracks::scale`.
inline double scale_from(std::optional<double> track) {
  return std::clamp(track.value_or(1), 1.0 / 16, 16.0);
}

/// `point` as it comes to lie when a body that faces +z turns to `yaw`.
Vec3 turned(Vec3 point, float yaw);

/// Whether its numbers are in range, and it is not inside out. The rest need that to be so.
bool is_sound(const Shape& shape);

/// About the origin.
Shape scaled(const Shape& shape, double scale);
/// By `margin` on every side. A box keeps its corners.
Shape grown(const Shape& shape, double margin);
Box bounds_of(const Shape& shape);

/// The point in or on the shape that is nearest to `point`.
Vec3 nearest(const Shape& shape, Vec3 point);

inline double distance(const Shape& shape, Vec3 point) {
  return length(nearest(shape, point) - point);
}

/// How many times `way` it is from `origin` to the shape: 0 from inside, and absent for a miss.
std::optional<double> entry(const Shape& shape, Vec3 origin, Vec3 way);

/// The least turn, in degrees, that brings a ray onto the shape.
double angle_to(const Shape& shape, Vec3 origin, Vec3 way);

/// How a blow from `eye` along `way` stands to a shape.
struct Approach {
  Approach(const Shape& shape, Vec3 eye, Vec3 way)
      : point{nearest(shape, eye)}, reach{length(point - eye)}, angle{angle_to(shape, eye, way)} {}

  Vec3 point;
  double reach;
  double angle;
};

/// How near to the box anything between these points comes, that is their convex hull. It may err,
/// but only on the low side. There must be a point.
double least_distance(const Box& box, std::span<const Vec3> points);

}  // namespace afterimage
