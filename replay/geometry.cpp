#include "geometry.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

#include "limits.hpp"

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

/// Of any shape but a box. A sphere is a capsule of no length, so each measure has two cases.
Capsule rounded(const Shape& shape) {
  const auto* sphere = std::get_if<Sphere>(&shape);
  return sphere ? Capsule{sphere->centre, sphere->centre, sphere->radius}
                : std::get<Capsule>(shape);
}

auto by_case(const Shape& shape, auto how) {
  const auto* box = std::get_if<Box>(&shape);
  return box ? how(*box) : how(rounded(shape));
}

Vec3 nearest_in(const Box& box, Vec3 point) {
  for (const auto axis : axes) {
    point.*axis = std::clamp(point.*axis, box.low.*axis, box.high.*axis);
  }
  return point;
}

Vec3 nearest_in(const Capsule& capsule, Vec3 point) {
  const Vec3 spine = capsule.to - capsule.from;
  const double span = dot(spine, spine);
  const double along = span > 0 ? dot(point - capsule.from, spine) / span : 0;
  const Vec3 core = capsule.from + spine * std::clamp(along, 0.0, 1.0);
  const double apart = length(point - core);
  return apart <= capsule.radius ? point : core + (point - core) * (capsule.radius / apart);
}

std::optional<double> entry_to(const Box& box, Vec3 origin, Vec3 way) {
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

/// When a ray that starts further than `radius` from zero first comes that near.
std::optional<double> entry_to_ball(double radius, Vec3 origin, Vec3 way) {
  const double closing = -dot(origin, way);
  const double clearance = dot(origin, origin) - radius * radius;
  const double room = closing * closing - dot(way, way) * clearance;
  if (closing <= 0 || clearance < 0 || room < 0) {
    return std::nullopt;
  }
  return clearance / (closing + std::sqrt(room));
}

std::optional<double> entry_to(const Capsule& capsule, Vec3 origin, Vec3 way) {
  if (nearest_in(capsule, origin) == origin) {
    return 0;
  }
  const Vec3 start = origin - capsule.from;
  const Vec3 spine = capsule.to - capsule.from;
  if (const double span = dot(spine, spine); span > 0) {
    // Seen along the spine, its side is a ball too.
    const auto across = [&](Vec3 v) { return v - spine * (dot(v, spine) / span); };
    const auto side = entry_to_ball(capsule.radius, across(start), across(way));
    const double along = side ? dot(start + way * *side, spine) : -1;
    if (0 <= along && along <= span) {
      return side;
    }
  }
  const auto one_end = entry_to_ball(capsule.radius, start, way);
  const auto other_end = entry_to_ball(capsule.radius, start - spine, way);
  return one_end && other_end ? std::min(one_end, other_end) : std::max(one_end, other_end);
}

/// For a ray that misses.
double radians_to(const Box& box, Vec3 origin, Vec3 way) {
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
  return least;
}

// The balls along the spine that meet a cone lie in one stretch, so the search has one dip to find.
// Past a right angle it may have a hump instead, and then an end is the nearest.
double radians_to(const Capsule& capsule, Vec3 origin, Vec3 way) {
  const auto to_ball = [&](double along) {
    const Vec3 centre = capsule.from + (capsule.to - capsule.from) * along - origin;
    return angle_between(way, centre) - std::asin(std::min(capsule.radius / length(centre), 1.0));
  };
  double low = 0;
  double high = capsule.from == capsule.to ? 0 : 1;
  while (high - low > 1e-4) {
    const double third = (high - low) / 3;
    if (to_ball(low + third) < to_ball(high - third)) {
      high -= third;
    } else {
      low += third;
    }
  }
  return std::max(std::min({to_ball(0), to_ball(low), to_ball(1)}), 0.0);
}

}  // namespace

Vec3 gaze(float yaw, float pitch) {
  const double dip = pitch * radians_a_degree;
  return turned({0, -std::sin(dip), std::cos(dip)}, yaw);
}

Vec3 turned(Vec3 point, float yaw) {
  const double sine = std::sin(yaw * radians_a_degree);
  const double cosine = std::cos(yaw * radians_a_degree);
  return {point.x * cosine - point.z * sine, point.y, point.x * sine + point.z * cosine};
}

bool is_sound(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    return in_range(box->low) && in_range(box->high) && std::ranges::all_of(axes, [box](auto axis) {
             return box->low.*axis <= box->high.*axis;
           });
  }
  const Capsule capsule = rounded(shape);
  return in_range(capsule.from) && in_range(capsule.to) && capsule.radius >= 0 &&
         capsule.radius <= max_coordinate;
}

Shape scaled(const Shape& shape, double scale) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    return Box{box->low * scale, box->high * scale};
  }
  const auto [from, to, radius] = rounded(shape);
  return Capsule{from * scale, to * scale, radius * scale};
}

Shape grown(const Shape& shape, double margin) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    const Vec3 outwards{margin, margin, margin};
    return Box{box->low - outwards, box->high + outwards};
  }
  const auto [from, to, radius] = rounded(shape);
  return Capsule{from, to, radius + margin};
}

Box bounds_of(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    return *box;
  }
  const auto [from, to, radius] = rounded(shape);
  Box bounds;
  for (const auto axis : axes) {
    bounds.low.*axis = std::min(from.*axis, to.*axis) - radius;
    bounds.high.*axis = std::max(from.*axis, to.*axis) + radius;
  }
  return bounds;
}

Vec3 nearest(const Shape& shape, Vec3 point) {
  return by_case(shape, [=](const auto& form) { return nearest_in(form, point); });
}

std::optional<double> entry(const Shape& shape, Vec3 origin, Vec3 way) {
  return by_case(shape, [=](const auto& form) { return entry_to(form, origin, way); });
}

double angle_to(const Shape& shape, Vec3 origin, Vec3 way) {
  return by_case(shape, [=](const auto& form) {
    return entry_to(form, origin, way) ? 0 : radians_to(form, origin, way) / radians_a_degree;
  });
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
