#include "minecraft/outbound/setting.hpp"

#include <string>

#include <afterimage/feed.hpp>

#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

using testing::at;
using testing::entity;
using testing::must;
using testing::player;

/// A world with one chunk, from 1600 to 1616 along x and z, of rock up to y = 64.
struct Outcrop {
  explicit Outcrop(const std::string& dimension = {})
      : world{feed.add_world({"far", dimension})}, recorder{feed, {{}, world}} {
    must(recorder.watch(10'000));
    for (std::int64_t y = 0; y < 4; ++y) {
      fill(y);
    }
  }

  void fill(std::int64_t y) {
    feed.load({100, y, 100}, Section::filled_with("minecraft:stone"), world);
  }

  void next_tick() { must(feed.commit(++tick)); }

  Vec3 start() {
    next_tick();
    const Replay replay = must(recorder.stop());
    return must(survey(replay, replay.scenes().front())).viewpoint.position;
  }

  Feed feed;
  WorldId world;
  Recorder recorder;
  Tick tick;
};

TEST_CASE("a viewer starts behind the players, though mobs were there first") {
  Outcrop scene;
  scene.feed.add(entity("minecraft:bat", "Bat"), at(1601, 10, 1601), scene.world);
  scene.next_tick();
  scene.feed.add(player("Ann"), at(1608, 64, 1604), scene.world);

  CHECK(scene.start() == Vec3{1608, 67, 1612});
}

TEST_CASE("a viewer starts on the players' side of a wall") {
  Outcrop scene;
  scene.feed.load({100, 4, 101}, Section::filled_with("minecraft:glass"), scene.world);
  scene.feed.add(player("Ann"), at(1608, 64, 1612), scene.world);

  const Vec3 start = scene.start();
  CHECK(start.z > 1615);
  CHECK(start.z < 1615.7);
}

TEST_CASE("with no players, a viewer starts on the surface above the mobs") {
  Outcrop scene;
  scene.feed.add(entity("minecraft:bat", "Bat"), at(1602, 10, 1601), scene.world);

  CHECK(scene.start() == Vec3{1602, 64, 1609});
}

TEST_CASE("a viewer starts over the ground, though the mobs are beyond it") {
  Outcrop scene;
  scene.feed.add(entity("minecraft:bat", "Bat"), at(1700, 10, 1700), scene.world);

  CHECK(scene.start() == Vec3{1615.5, 64, 1615.5});
}

TEST_CASE("with nobody there, a viewer starts on the ground and not at the anchor") {
  CHECK(Outcrop{}.start() == Vec3{1608, 64, 1615.5});
}

TEST_CASE("in the Nether, a viewer starts under the roof") {
  Outcrop nether{"minecraft:the_nether"};
  Outcrop overworld;
  nether.fill(7);
  overworld.fill(7);

  CHECK(nether.start().y == 64);
  CHECK(overworld.start().y == 128);
}

}  // namespace
}  // namespace afterimage::minecraft
