#pragma once

// What a body is made of, for telling whether it was hit. All are plain data, safe on any thread,
// and in blocks.

#include <variant>

#include <afterimage/model.hpp>

namespace afterimage {

/// Its faces are square to the axes. No coordinate of `low` may be above that of `high`.
struct Box {
  Vec3 low;
  Vec3 high;

  /// Stands on the origin.
  static constexpr Box upright(double width, double height) {
    return {{-width / 2, 0, -width / 2}, {width / 2, height, width / 2}};
  }
};

/// All that is within `radius` of the line from `from` to `to`.
struct Capsule {
  Vec3 from;
  Vec3 to;
  double radius = 0;
};

struct Sphere {
  Vec3 centre;
  double radius = 0;
};

using Shape = std::variant<Box, Capsule, Sphere>;

}  // namespace afterimage
