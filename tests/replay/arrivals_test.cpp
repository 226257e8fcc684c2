#include <random>

#include <afterimage/controls.hpp>
#include <afterimage/forwarder.hpp>

#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

/// Puts real arrivals in a screen's log, as `arrived`.
struct Doorman final : Forwarder {
  Doorman() : Forwarder{screen} {}

  void arrived(ActorIndex /*index*/) override { screen.log.emplace_back("arrived"); }
  Words news() { return std::exchange(screen.log, {}); }

  Screen screen;
};

/// Three cows and then Bob come at tick 105, and an arrow at 107. Bob rides the last cow.
Replay stampede() {
  return walk(20, [](Feed& feed, Recorder& recorder, ActorId ann, int n) {
    feed.update(ann, at(0));
    if (n == 5) {
      ActorId cow;
      for (const char* name : {"c1", "c2", "c3"}) {
        recorder.follow(cow = feed.add(entity("cow", name), {}));
      }
      const ActorId bob = feed.add(player("Bob"), {});
      recorder.follow(bob);
      feed.set(bob, tracks::mount, cow);
    } else if (n == 7) {
      recorder.follow(feed.add(entity("arrow", "arrow"), {}));
    }
  });
}

TEST_CASE("only a body that comes in forward play has really arrived") {
  const Replay replay = walk(9, [](Feed& feed, Recorder& /*recorder*/, ActorId ann, int n) {
    feed.update(ann, {.presence = n == 4 ? Presence::dead : Presence::alive});
  });
  Doorman door;
  Doorman latecomer;
  Playback playback{replay, door};
  must(playback.seek(Tick{104}));
  door.news();
  must(playback.advance(50ms));
  CHECK(door.news() == Words{"spawn Ann", "arrived"});

  playback.join(latecomer);
  must(playback.advance(50ms));
  CHECK(latecomer.news() == Words{"scene", "spawn Ann"});

  must(playback.seek(Tick{104}).and_then([&] { return playback.seek(Tick{105}); }));
  must(playback.speed(-1));
  must(playback.advance(50ms).and_then([&] { return playback.advance(50ms); }));
  CHECK(door.news() == Words{"despawn Ann", "spawn Ann", "despawn Ann", "spawn Ann"});
}

TEST_CASE("a seek's spawns are spread over frames, and real arrivals do not wait") {
  Doorman door;
  Playback playback{stampede(), door};
  playback.spread_spawns(1);
  must(playback.draw());
  must(Controls{playback}.follow(ActorIndex{2}));
  door.news();

  must(playback.seek(Tick{106}));
  CHECK(door.news() == Words{"spawn c2"});
  must(playback.advance(50ms));
  CHECK(door.news() == Words{"spawn Bob", "spawn arrow", "arrived"});
  playback.pause();
  must(playback.advance(50ms));
  CHECK(door.news() == Words{"spawn c1"});

  SECTION("a rider gets on once its mount is there") {
    must(playback.advance(50ms));
    CHECK(door.news() == Words{"spawn c3", "track mount"});
  }
  SECTION("one who still waits is not despawned") {
    playback.leave(door);
    CHECK(door.news() == Words{"despawn Ann", "despawn c1", "despawn c2", "despawn Bob",
                               "despawn arrow", "close"});
  }
}

TEST_CASE("however spawns are spread, the screen settles on what linear play shows") {
  const auto seed = GENERATE(21U, 22U);
  const Replay replay = random_game(seed, 30, 300).replay;
  const auto linear = play_through(replay);
  std::mt19937 random{seed};
  Doorman door;
  Playback playback{replay, door};
  playback.spread_spawns(3);
  for (int round = 0; round < 40; ++round) {
    must(playback.seek(replay.first_tick() + static_cast<std::int64_t>(random() % linear.size())));
    for (auto frames = random() % 2 == 0 ? 10 : random() % 3; frames > 0; --frames) {
      const auto count = [&](std::string_view call) {
        return std::ranges::count_if(door.screen.log,
                                     [&](const auto& line) { return line.starts_with(call); });
      };
      REQUIRE(count("spawn") - count("arrived") <= 3);
      door.news();
      must(playback.advance(50ms));
    }
    for (int frames = round % 2 * 10; frames > 0; --frames) {
      must(playback.draw());
    }
    if (round % 2 == 1) {
      REQUIRE(door.screen.state ==
              linear[static_cast<std::size_t>(playback.tick() - replay.first_tick())]);
    }
    door.news();
  }
}

TEST_CASE("a viewer who joins again is drawn everything afresh, through the same camera") {
  Screen screen;
  Playback playback{walk(3), screen};
  Controls{playback, screen}.sounds(false);
  must(playback.draw());
  playback.join(screen);
  must(playback.draw());
  CHECK(screen.log == Words{"scene", "spawn Ann", "despawn Ann", "close", "scene", "spawn Ann"});
  CHECK_FALSE(screen.seen_through.sounds);
  CHECK(playback.viewers() == 1);
}

}  // namespace
}  // namespace afterimage::testing
