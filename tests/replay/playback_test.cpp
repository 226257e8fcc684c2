#include <chrono>
#include <cmath>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <afterimage/playback.hpp>

#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;
using Places = std::vector<double>;

struct Cinema {
  explicit Cinema(const Replay& replay) : playback{replay, screen} {}

  /// Where Ann is after each of `count` frames.
  Places frames(int count, std::chrono::nanoseconds each = 50ms) {
    Places places;
    for (; count > 0; --count) {
      must(playback.advance(each));
      places.push_back(screen.state.bodies.contains("Ann") ? screen.x_of("Ann") : -1);
    }
    return places;
  }

  Words told() { return std::exchange(screen.log, {}); }

  Screen screen;
  Playback playback;
};

/// Ann's walk, with a mark of the kind `tN` at each tick N.
Replay marked_walk(int ticks) {
  return walk(ticks, [](Feed& feed, Recorder&, ActorId ann, int n) {
    feed.mark({.kind = "t" + std::to_string(n), .actor = ann});
  });
}

TEST_CASE("at speed 1 every frame is a recorded tick, however uneven the clock") {
  Cinema cinema{walk(10)};
  CHECK(cinema.frames(3) == Places{0, 1, 2});
  CHECK(cinema.frames(4, 35ms) == Places{2, 3, 4, 4});
  CHECK(cinema.frames(1, 10ms) == Places{5});
}

TEST_CASE("a recording at 64 ticks a second takes as long as it took") {
  Cinema cinema{walk(200, {}, 64)};
  CHECK(cinema.frames(21).back() == 64);
}

TEST_CASE("slow motion interpolates a frame every tick, forwards and back") {
  Cinema cinema{walk(10)};
  must(cinema.playback.speed(0.25));
  CHECK(cinema.frames(7) == Places{0, 0.25, 0.5, 0.75, 1, 1.25, 1.5});
  must(cinema.playback.speed(-0.5));
  CHECK(cinema.frames(4) == Places{1, 0.5, 0, 0});
  must(cinema.playback.speed(0.1));
  CHECK(cinema.frames(10).back() == 1);
}

TEST_CASE("after slow motion, full speed lands on recorded ticks again") {
  Cinema cinema{walk(20)};
  must(cinema.playback.speed(0.5));
  CHECK(cinema.frames(2) == Places{0, 0.5});
  must(cinema.playback.speed(1));
  CHECK(cinema.frames(2) == Places{1, 2});
  must(cinema.playback.speed(8));
  CHECK(cinema.frames(3) == Places{10, 18, 19});
  must(cinema.playback.speed(-8));
  CHECK(cinema.frames(3) == Places{11, 3, 0});
}

TEST_CASE("a turn is interpolated the short way round") {
  Cinema cinema{walk(2, [](Feed& feed, Recorder&, ActorId ann, int n) {
    feed.update(ann, {.yaw = n == 0 ? 135.0F : -135.0F});
  })};
  must(cinema.playback.speed(0.25));
  cinema.frames(2);
  CHECK(cinema.screen.state.bodies.at("Ann").yaw == 157.5);
}

TEST_CASE("nothing is interpolated across a teleport, marked or plain to see") {
  Cinema cinema{walk(4, [](Feed& feed, Recorder&, ActorId ann, int n) {
    if (n == 1) {
      feed.mark({.kind = marks::teleport, .actor = ann});
    }
    feed.update(ann, at(n == 3 ? 30 : n));
  })};
  must(cinema.playback.speed(0.5));
  CHECK(cinema.frames(7) == Places{0, 0, 1, 1.5, 2, 2, 30});
  CHECK(cinema.told() == Words{"scene", "spawn Ann", "teleport Ann", "mark teleport", "move Ann",
                               "move Ann", "teleport Ann"});
  must(cinema.playback.speed(-0.5));
  CHECK(cinema.frames(6) == Places{2, 2, 1.5, 1, 0, 0});
  CHECK(cinema.told() == Words{"teleport Ann", "move Ann", "move Ann", "teleport Ann"});
}

TEST_CASE("a speed outside 1/16 to 8 is refused") {
  Cinema cinema{walk(2)};
  for (const double speed : {0.0, 0.06, -0.06, 8.01, -9.0, std::nan("")}) {
    CHECK(fails_with(cinema.playback.speed(speed), "0.0625 to 8"));
  }
  CHECK(cinema.playback.speed() == 1);
  CHECK(cinema.playback.speed(-1.0 / 16));
}

TEST_CASE("a pause holds the frame and sends nothing") {
  Cinema cinema{walk(10)};
  must(cinema.playback.speed(0.5));
  cinema.frames(2);
  cinema.playback.pause();
  cinema.told();
  CHECK(cinema.frames(2) == Places{0.5, 0.5});
  CHECK(cinema.told().empty());
  cinema.playback.resume();
  CHECK(cinema.frames(1) == Places{1});
}

TEST_CASE("seeks and steps go both ways, and clamp") {
  Cinema cinema{walk(10)};
  const auto after = [&](const Result<>& result) {
    return result ? cinema.screen.x_of("Ann") : -1;
  };
  constexpr auto most = std::numeric_limits<std::int64_t>::max();
  CHECK(after(cinema.playback.seek(Tick{107})) == 7);
  CHECK(after(cinema.playback.seek(Tick{-most})) == 0);
  CHECK(after(cinema.playback.seek(Tick{most})) == 9);
  CHECK_FALSE(cinema.playback.paused());
  CHECK(after(cinema.playback.step(-3)) == 6);
  CHECK(cinema.playback.paused());
  CHECK(after(cinema.playback.step(1)) == 7);
  CHECK(after(cinema.playback.step(most)) == 9);
  CHECK(after(cinema.playback.step(-most - 1)) == 0);

  cinema.playback.resume();
  must(cinema.playback.speed(0.75));
  CHECK(cinema.frames(2).back() == 1.5);
  CHECK(after(cinema.playback.step(-1)) == 1);
}

TEST_CASE("a seek sends only the difference") {
  Cinema cinema{walk(10, [](Feed& feed, Recorder& recorder, ActorId ann, int n) {
    feed.update(ann, {});
    feed.set(ann, tracks::head, n == 5 ? "cap" : "helmet");
    recorder.block({0, 0, 0}, n % 2 == 0 ? "on" : "off", "off");
    recorder.block({1, 0, 0}, n < 4 ? "whole" : "broken", "whole");
    feed.mark({.kind = marks::swing, .actor = ann});
  })};
  cinema.frames(1);
  cinema.told();
  must(cinema.playback.seek(Tick{108}));
  CHECK(cinema.told() == Words{"block broken"});
  must(cinema.playback.seek(Tick{102}));
  CHECK(cinema.told() == Words{"block whole"});
}

TEST_CASE("each mark is played once going forwards, and none in reverse or by a seek") {
  Cinema cinema{marked_walk(20)};
  Words heard;
  cinema.playback.on_mark([&](const RecordedMark& mark) { heard.push_back(mark.kind); });
  const auto hears = [&](double speed, int frames) {
    must(cinema.playback.speed(speed));
    cinema.frames(frames);
    return std::exchange(heard, {});
  };
  CHECK(hears(0.25, 6) == Words{"t0", "t1"});
  CHECK(hears(3, 1) == Words{"t2", "t3", "t4"});
  CHECK(hears(-1, 2).empty());
  CHECK(hears(1, 1) == Words{"t3"});
  must(cinema.playback.seek(Tick{110}));
  CHECK(heard.empty());
  CHECK(hears(1, 1) == Words{"t10", "t11"});
  must(cinema.playback.step(3));
  CHECK(std::exchange(heard, {}) == Words{"t14"});
  cinema.playback.resume();
  CHECK(hears(8, 3) == Words{"t15", "t16", "t17", "t18", "t19"});
}

TEST_CASE("on_mark hears the caller's kinds and five built-in ones") {
  Cinema cinema{walk(1, [](Feed& feed, Recorder&, ActorId ann, int) {
    for (const char* kind : {"swing", "chat", "hurt", "death", "respawn", "sound", "teleport",
                             "totem", "quit", "duel:won"}) {
      feed.mark({.kind = kind, .actor = ann});
    }
  })};
  Words heard;
  cinema.playback.on_mark([&](const RecordedMark& mark) { heard.push_back(mark.kind); });
  cinema.frames(2);
  CHECK(heard == Words{"chat", "death", "respawn", "teleport", "totem", "duel:won"});
}

TEST_CASE("a death's mark comes while its body is still on show") {
  Cinema cinema{walk(2, [](Feed& feed, Recorder&, ActorId ann, int n) {
    if (n == 1) {
      feed.update(ann, {.presence = Presence::dead});
      feed.mark({.kind = marks::death, .actor = ann});
    }
  })};
  cinema.frames(2);
  CHECK(cinema.told() == Words{"scene", "spawn Ann", "mark death", "despawn Ann"});
}

TEST_CASE("on_end runs once each time the end is reached, and the last frame is held") {
  Cinema cinema{walk(3)};
  int ends = 0;
  cinema.playback.on_end([&] { ++ends; });
  cinema.frames(2);
  CHECK(ends == 0);
  CHECK(cinema.frames(3) == Places{2, 2, 2});
  CHECK(ends == 1);
  must(cinema.playback.speed(-1));
  cinema.frames(5);
  CHECK(ends == 1);
  must(cinema.playback.speed(1));
  cinema.frames(5);
  CHECK(ends == 2);
}

TEST_CASE("on_event hears of starting, pausing, stopping, each new frame and the end") {
  using enum PlaybackEvent;
  using Events = std::vector<PlaybackEvent>;
  Screen screen;
  Playback playback{walk(3), screen};
  Events events;
  playback.on_event([&](PlaybackEvent event) { events.push_back(event); });
  const auto after = [&](std::chrono::milliseconds time) {
    must(playback.advance(time));
    return std::exchange(events, {});
  };

  CHECK(after(50ms) == Events{started, frame_changed});
  CHECK(after(20ms).empty());
  CHECK(after(30ms) == Events{frame_changed});
  playback.pause();
  CHECK(after(50ms) == Events{paused});
  CHECK(after(50ms).empty());
  playback.resume();
  CHECK(after(50ms) == Events{started, frame_changed, ended});
  CHECK(after(50ms).empty());

  must(playback.stop());
  CHECK(screen.x_of("Ann") == 0);
  CHECK(after(50ms) == Events{stopped, frame_changed});
  must(playback.stop());
  playback.resume();
  CHECK(after(50ms) == Events{stopped, started, frame_changed});
}

TEST_CASE("a loop shows every tick and never ends, in either direction") {
  Cinema cinema{marked_walk(3)};
  Words heard;
  cinema.playback.loop(true);
  cinema.playback.on_end([&] { heard.emplace_back("end"); });
  cinema.playback.on_mark([&](const RecordedMark& mark) { heard.push_back(mark.kind); });
  CHECK(cinema.frames(5) == Places{0, 1, 2, 0, 1});
  CHECK(heard == Words{"t0", "t1", "t2", "t0", "t1"});
  must(cinema.playback.speed(-1));
  CHECK(cinema.frames(3) == Places{0, 2, 1});
  CHECK(cinema.screen.jumps == 2);
}

TEST_CASE("a callback may seek, or destroy the playback") {
  Screen screen;
  auto playback = std::make_unique<Playback>(marked_walk(3), screen);
  int ends = 0;
  playback->on_end([&] {
    if (++ends == 1) {
      must(playback->seek(Tick{100}));
    } else {
      playback.reset();
    }
  });
  for (int frame = 0; frame < 10 && playback; ++frame) {
    must(playback->advance(50ms));
  }
  CHECK(ends == 2);
  CHECK(screen.state.bodies.empty());
}

TEST_CASE("playing at another anchor shifts bodies, blocks and marks alike") {
  const Replay replay = walk(3, [](Feed& feed, Recorder& recorder, ActorId ann, int n) {
    if (n == 2) {
      recorder.block({1, 2, 3}, "gold", "air");
      recorder.mark_at("flag", {4, 5, 6});
      feed.update(ann, {.presence = Presence::dead});
      feed.mark({.kind = marks::death, .actor = ann});
      feed.mark({.kind = "nowhere"});
    }
  });
  Screen screen;
  Playback playback{replay, {-30'000'000, 10, 100}, screen};
  must(playback.seek(Tick{101}));
  CHECK(screen.state.bodies.at("Ann").position == Vec3{-29'999'999, 10, 100});
  CHECK(screen.state.blocks.at({-29'999'999, 12, 103}) == "air");

  const auto marks = must(replay.marks(Tick{102}, Tick{102}));
  REQUIRE(marks.size() == 3);
  CHECK(playback.place_of(marks[0]) == Vec3{-29'999'999, 10, 100});
  CHECK(playback.place_of(marks[1]) == std::nullopt);
  CHECK(playback.place_of(marks[2]) == Vec3{-29'999'996, 15, 106});
}

TEST_CASE("each scene can have an anchor of its own") {
  const Replay replay = random_game(3, 5, 3000).replay;
  const auto scenes = replay.scenes();
  REQUIRE(scenes.size() >= 3);
  const std::vector<BlockPos> anchors{{1000, 0, 0}, {0, 50, -1000}};
  Screen here;
  Screen there;
  Playback recorded{replay, here};
  Playback moved{replay, anchors, there};

  std::size_t compared = 0;
  for (std::size_t scene = 0; scene < 3; ++scene) {
    const std::size_t anchored = std::min<std::size_t>(scene, 1);
    const Vec3 shift = (anchors[anchored] - scenes[anchored].anchor).corner();
    must(recorded.seek(scenes[scene].last));
    must(moved.seek(scenes[scene].last));
    for (const auto& [name, body] : here.state.bodies) {
      const Vec3 error = there.state.bodies.at(name).position - body.position - shift;
      CHECK(std::hypot(error.x, error.y, error.z) < 1e-3);
      ++compared;
    }
  }
  CHECK(compared >= 3);
}

TEST_CASE("a viewer who joins catches up, and one who leaves is left with nothing") {
  Screen late;
  Cinema cinema{walk(10, [](Feed&, Recorder& recorder, ActorId, int n) {
    recorder.block({n, 0, 0}, "path", "grass");
  })};
  cinema.frames(4);
  cinema.playback.join(late);
  cinema.frames(1);
  CHECK(late.state == cinema.screen.state);
  cinema.playback.leave(late);
  CHECK(cinema.frames(1) == Places{5});
  CHECK(late.state.bodies.empty());
}

}  // namespace
}  // namespace afterimage::testing
