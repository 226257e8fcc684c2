#include <cmath>

#include "connection.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

constexpr int missile = 5;

/// A stone floor whose top is at 0, and something launched from 10 blocks above it at tick 0.
class Range : public Connection {
 public:
  explicit Range(std::string_view kind) : Connection{770} {
    send(chunk(0, 0, fields(repeated(section_of("stone"), 4), repeated(section_of("air"), 20))));
    send(spawn(missile, kind, {1, 10, 1}));
    send(Play::entity_velocity, missile, I16{4000}, I16{0}, I16{0});
  }

  bool is_at(int tick, Vec3 place) {
    const Vec3 way = sample(missile, tick)->position - place;
    return std::hypot(way.x, way.y, way.z) < 0.002;
  }
};

}  // namespace

TEST_CASE("an arrow flies between the server's packets, and stops at the ground") {
  Range range{"arrow"};
  range.wait(40);

  CHECK(range.is_at(0, {1, 10, 1}));
  CHECK(range.is_at(1, {1.5, 10, 1}));
  CHECK(range.is_at(2, {1.995, 9.95, 1}));
  CHECK(range.sample(missile, 2)->yaw == 90);
  CHECK(range.sample(missile, 15)->pitch < -45);
  const Vec3 rest = range.sample(missile, 30)->position;
  CHECK((rest.y >= 0 && rest.y < 0.06));
  CHECK(range.is_at(40, rest));
}

TEST_CASE("a pearl falls before it moves, and the server's word corrects it") {
  Range range{"ender_pearl"};
  range.wait(2);
  range.send(Play::rel_entity_move, missile, I16{4096}, I16{0}, I16{0}, false);
  range.send(Play::entity_velocity, missile, I16{0}, I16{8000}, I16{0});
  range.wait(2);

  CHECK(range.is_at(1, {1.495, 9.9703, 1}));
  CHECK(range.is_at(2, {2, 10, 1}));
  CHECK(range.is_at(3, {2, 10.9603, 1}));
}

TEST_CASE("what has no gravity, is stuck, or is no missile moves only as it is told") {
  const auto [kind, index] =
      GENERATE(std::pair{"item", 5}, std::pair{"arrow", 10}, std::pair{"oak_boat", 3});
  Range range{kind};
  range.send(range.metadata(missile, range.entry(index, Serializer::boolean, fields(true))));
  range.wait(5);

  CHECK(range.is_at(5, {1, 10, 1}));
}

}  // namespace afterimage::testing
