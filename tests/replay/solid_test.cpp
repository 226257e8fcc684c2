#include <algorithm>
#include <chrono>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <afterimage/playback.hpp>
#include <afterimage/solid.hpp>

#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;

/// A game's world, of dirt but where `changed` says otherwise.
struct RealWorld final : Sink {
  void spawn(ActorIndex /*index*/, const Actor& /*actor*/, const Sample& /*sample*/) override {
    ++bodies;
  }
  void move(ActorIndex /*index*/, const Sample& /*sample*/, bool /*teleported*/) override {}
  void despawn(ActorIndex /*index*/) override { --bodies; }
  void block(BlockPos at, std::string_view block) override {
    ++writes;
    changed[at] = block;
    if (block == "dirt") {
      changed.erase(at);
    }
  }

  Solid::Read reader() {
    return [this](BlockPos at) { return changed.contains(at) ? changed.at(at) : "dirt"; };
  }

  /// How many blocks each tick writes, until there are no more.
  std::vector<int> settle(Solid& solid) {
    std::vector<int> counts;
    while (!solid.settled()) {
      solid.tick();
      counts.push_back(std::exchange(writes, 0));
    }
    return counts;
  }

  std::map<BlockPos, std::string> changed;
  int writes = 0;
  int bodies = 0;
};

/// At its second tick, this much stone is blown away.
Replay crater(int blocks) {
  return walk(3, [blocks](Feed&, Recorder& recorder, ActorId, int n) {
    for (int i = 0; n == 1 && i < blocks; ++i) {
      must(recorder.block({i % 200, 0, i / 200}, "air", "stone"));
    }
  });
}

TEST_CASE("solid playback writes at most 8,000 blocks a tick, coming and going") {
  RealWorld world;
  world.changed[{5, 0, 5}] = "chest";
  const auto before = world.changed;
  Solid solid{world, world.reader()};
  {
    Playback playback{crater(20'000), solid};
    must(playback.advance(50ms));
    CHECK(world.bodies == 1);
    CHECK(world.settle(solid) == std::vector{8000, 8000, 4000});
    CHECK(world.changed.at({5, 0, 5}) == "stone");

    must(playback.advance(50ms));
    CHECK(world.settle(solid) == std::vector{8000, 8000, 4000});
    CHECK(world.changed.at({5, 0, 5}) == "air");
  }
  CHECK(world.settle(solid) == std::vector{8000, 8000, 4000});
  CHECK(world.changed == before);
  CHECK(world.bodies == 0);
}

TEST_CASE("a solid that is destroyed early still puts everything back") {
  RealWorld world;
  {
    Solid solid{world, world.reader()};
    Playback playback{crater(20'000), solid};
    must(playback.advance(50ms));
    solid.tick();
    solid.tick();
    world.changed[{0, 0, 0}] = "water";  // It flowed in.
  }
  CHECK(world.changed.empty());
}

TEST_CASE("a block that an earlier write knocks off is still put back") {
  RealWorld world;
  world.changed[{199, 0, 99}] = "torch";
  {
    Solid solid{world, world.reader()};
    Playback playback{crater(20'000), solid};
    must(playback.advance(50ms));
    solid.tick();
    world.changed[{199, 0, 99}] = "air";
    world.settle(solid);
  }
  CHECK(world.changed == std::map<BlockPos, std::string>{{{199, 0, 99}, "torch"}});
}

TEST_CASE("through seeks and scenes, a solid world is what a private screen shows") {
  const Replay replay = random_game(7, 4, 400).replay;
  REQUIRE(replay.scenes().size() > 1);
  RealWorld world;
  Solid solid{world, world.reader()};
  Screen screen;
  std::optional<Playback> playback{std::in_place, replay, screen};
  playback->join(solid);

  std::mt19937 random{7};
  std::size_t most = 0;
  for (int seek = 0; seek < 100; ++seek) {
    must(
        playback->seek(replay.first_tick() + static_cast<std::int64_t>(random()) % replay.ticks()));
    if (seek % 3 == 0) {  // The others are overtaken before they are written.
      world.settle(solid);
      REQUIRE(world.changed == screen.state.blocks);
      most = std::max(most, world.changed.size());
    }
  }
  CHECK(most > 0);
  playback.reset();
  world.settle(solid);
  CHECK(world.changed.empty());
}

}  // namespace
}  // namespace afterimage::testing
