#include "geometry.hpp"

#include <algorithm>
#include <numbers>
#include <random>
#include <vector>

#include "testing.hpp"

namespace afterimage::testing {
namespace {

constexpr Box crate = Box::upright(1, 2);

Vec3 somewhere(std::mt19937& random) {
  std::uniform_real_distribution<double> coordinate{-4, 4};
  return {coordinate(random), coordinate(random), coordinate(random)};
}

TEST_CASE("a gaze turns as the game's does") {
  CHECK(length(gaze(0, 0) - Vec3{0, 0, 1}) < 1e-9);
  CHECK(length(gaze(90, 0) - Vec3{-1, 0, 0}) < 1e-9);
  CHECK(length(gaze(0, 90) - Vec3{0, -1, 0}) < 1e-9);
}

TEST_CASE("a ray enters a box at its near face, and never behind itself") {
  CHECK(entry(crate, {-3, 1, 0}, {1, 0, 0}) == 2.5);
  CHECK(entry(crate, {0, 1, 0}, {1, 0, 0}) == 0);
  CHECK_FALSE(entry(crate, {3, 1, 0}, {1, 0, 0}));
  CHECK_FALSE(entry(crate, {-3, 2.5, 0}, {1, 0, 0}));
}

TEST_CASE("the angle to a box agrees with trying points all over it") {
  std::mt19937 random{1};
  for (int trial = 0; trial < 50; ++trial) {
    const Vec3 origin = somewhere(random) + Vec3{7, 0, 0};
    const Vec3 way = somewhere(random) * 0.5 - origin * (trial % 5 == 0 ? -1 : 1);
    double best_cosine = -1;
    for (int cell = 0; cell < 21 * 21 * 21; ++cell) {
      const int x = cell % 21;
      const int y = cell / 21 % 21;
      const int z = cell / 441;
      const Vec3 to = crate.low + Vec3{x * 0.05, y * 0.1, z * 0.05} - origin;
      best_cosine = std::max(best_cosine, dot(to, way) / length(to) / length(way));
    }
    const double tried = std::acos(best_cosine) * 180 / std::numbers::pi;
    CHECK(angle_to(crate, origin, way) <= tried + 1e-6);
    CHECK(angle_to(crate, origin, way) > tried - 1);
  }
}

TEST_CASE("a ray enters a capsule at its side or its end, even along its spine") {
  const Capsule pole{{0, 0, 0}, {0, 2, 0}, 0.5};
  CHECK(entry(pole, {-3, 1, 0}, {1, 0, 0}) == 2.5);
  CHECK(entry(pole, {0, 5, 0}, {0, -2, 0}) == 1.25);
  CHECK(*entry(pole, {-3, 2.3, 0}, {1, 0, 0}) == Approx(2.6));
  CHECK(entry(pole, {0.2, 1, 0}, {1, 0, 0}) == 0);
  CHECK_FALSE(entry(pole, {0, 5, 0}, {0, 1, 0}));
  CHECK_FALSE(entry(pole, {0.6, 5, 0}, {0, -1, 0}));
}

TEST_CASE("the angle to a capsule agrees with trying balls all along it") {
  std::mt19937 random{3};
  for (int trial = 0; trial < 200; ++trial) {
    const Capsule limb{somewhere(random), somewhere(random), 0.4};
    const Vec3 origin = somewhere(random) + Vec3{9, 0, 0};
    const Vec3 way = somewhere(random) - origin * (trial % 5 == 0 ? -1 : 1);
    double tried = 180;
    for (int step = 0; step <= 1000; ++step) {
      const Vec3 to = limb.from + (limb.to - limb.from) * (step / 1000.0) - origin;
      const double turn = std::acos(dot(to, way) / length(to) / length(way));
      tried = std::min(tried, (turn - std::asin(0.4 / length(to))) * 180 / std::numbers::pi);
    }
    CHECK(angle_to(limb, origin, way) == Approx(std::max(tried, 0.0)).margin(0.05));
  }
}

TEST_CASE("the least distance agrees with trying points all over a triangle") {
  std::mt19937 random{2};
  for (int trial = 0; trial < 100; ++trial) {
    const std::vector corners{somewhere(random), somewhere(random), somewhere(random)};
    double tried = distance(crate, corners[0]);
    for (int i = 0; i <= 100; ++i) {
      for (int j = 0; i + j <= 100; ++j) {
        const Vec3 mix = corners[0] * i + corners[1] * j + corners[2] * (100 - i - j);
        tried = std::min(tried, distance(crate, mix * 0.01));
      }
    }
    CHECK(least_distance(crate, corners) <= tried + 1e-9);
    CHECK(least_distance(crate, corners) > tried - 0.1);
  }
}

}  // namespace
}  // namespace afterimage::testing
