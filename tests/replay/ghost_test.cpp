#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

#include <afterimage/ghost.hpp>

#include "geometry.hpp"
#include "reel.hpp"
#include "support/allocations.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::ghost_test {
namespace {

using namespace std::chrono_literals;
using testing::fails_with;
using testing::must;

/// Where somebody is at each tick.
struct Route {
  std::vector<Vec3> points{Vec3{}};
  std::vector<std::size_t> teleports;

  Route& to(Vec3 goal, int ticks) {
    const Vec3 from = points.back();
    for (int n = 1; n <= ticks; ++n) {
      points.push_back(from + (goal - from) * (1.0 * n / ticks));
    }
    return *this;
  }
  Route& wait(int ticks) { return to(points.back(), ticks); }
  Route& teleport(Vec3 goal) {
    teleports.push_back(points.size());
    return to(goal, 1);
  }

  bool teleports_at(std::size_t tick) const { return std::ranges::count(teleports, tick) > 0; }
  Vec3 at(double tick) const {
    const Vec3 from = points.at(static_cast<std::size_t>(tick));
    const Vec3 next = points.at(static_cast<std::size_t>(std::ceil(tick)));
    return from + (next - from) * (tick - std::floor(tick));
  }

  Result<Ghost> ghost(const GhostOptions& options = {}) const {
    const auto follow = [&](Feed& feed, Recorder&, ActorId ann, int n) {
      const auto tick = static_cast<std::size_t>(n);
      feed.update(ann, {.position = points[tick]});
      if (teleports_at(tick)) {
        feed.mark({.kind = marks::teleport, .actor = ann});
      }
    };
    return Ghost::make(testing::walk(static_cast<int>(points.size()), follow), options);
  }

  /// Races along it, and gives the gap at its end in ticks.
  double race(Ghost& rival) const {
    rival.restart();
    for (std::size_t tick = 0; tick < points.size(); ++tick) {
      rival.advance(tick == 0 ? 0ms : 50ms, points[tick], teleports_at(tick));
    }
    return rival.gap() / 50ms;
  }
};

Approx about(double value, double margin = 0.01) {
  return Approx{value}.margin(margin);
}

TEST_CASE("a ghost has one actor's samples and tracks exactly, from its first tick to its last") {
  const Replay replay = testing::random_game(GENERATE(1U, 2U), 6, 300).replay;
  for (std::size_t n = 0; n < std::min<std::size_t>(replay.actors().size(), 4); ++n) {
    const auto actor = static_cast<ActorIndex>(n);
    const Replay run = must(extract_ghost(replay, actor));
    REQUIRE(std::ranges::equal(run.actors(), replay.actors().subspan(n, 1)));
    CHECK(must(run.sample({}, run.first_tick())));
    CHECK(must(run.sample({}, run.last_tick())));
    for (Tick tick = replay.first_tick(); tick <= replay.last_tick(); ++tick) {
      const std::optional<Sample> sample = must(replay.sample(actor, tick));
      REQUIRE(must(run.sample({}, tick)) == sample);
      if (sample) {
        REQUIRE(must(run.last(tracks::main_hand, ActorIndex{}, tick)) ==
                must(replay.last(tracks::main_hand, actor, tick)));
      }
    }
  }
}

TEST_CASE("a ghost leaves behind chat, the arena and everybody else") {
  ActorId bob;
  const Replay replay = testing::walk(40, [&](Feed& feed, Recorder& recorder, ActorId ann, int n) {
    if (n == 0) {
      bob = feed.add(testing::player("Bob"), {});
      must(recorder.follow(bob));
      feed.set(ann, tracks::main_hand, "stick");
      feed.set(bob, tracks::main_hand, "bow");
    } else if (n == 15) {
      feed.mark({.kind = marks::chat, .actor = ann, .text = "hello"});
      feed.mark({.kind = marks::swing, .actor = bob});
      feed.mark({.kind = marks::death, .actor = ann, .target = bob, .text = "Bob slew Ann"});
      feed.set(ann, tracks::mount, bob);
      must(recorder.block({1, 0, 0}, "stone", "air"));
    }
  });
  const Replay run = must(extract_ghost(replay, ActorIndex{0}, Tick{110}, Tick{120}));
  CHECK(run.ticks() == 11);
  CHECK(must(run.marks(Tick{0}, Tick{200})) ==
        std::vector<RecordedMark>{{{.kind = marks::death, .actor = ActorIndex{}}, Tick{115}}});
  CHECK(must(run.last(tracks::main_hand, ActorIndex{}, Tick{110})) == Value<ActorIndex>{"stick"});
  CHECK(must(run.last(tracks::mount, ActorIndex{}, Tick{120})) == Value<ActorIndex>{});
  CHECK(std::ranges::count(Reel::of(run).contents().names, "bow") == 0);
  CHECK(must(Reel::of(run).archive().block_changes()).empty());

  CHECK(fails_with(extract_ghost(replay, ActorIndex{2}), "no such actor"));
  CHECK(fails_with(extract_ghost(replay, {}, Tick{120}, Tick{110}), "before its first"));
  CHECK(fails_with(extract_ghost(replay, {}, Tick{500}), "not there"));
  CHECK(fails_with(Ghost::make(replay), "one actor"));
}

TEST_CASE("options that make no sense are refused") {
  const Replay run = testing::walk(3);
  CHECK(fails_with(Ghost::make(run, {.colour = 0x1000000}), "0xRRGGBB"));
  CHECK(fails_with(Ghost::make(run, {.opacity = std::nanf("")}), "opacity"));
  CHECK(fails_with(Ghost::make(run, {.trail = {.points = 4097}}), "4,096"));
  CHECK(fails_with(Ghost::make(run, {.anchor = BlockPos{1LL << 40}}), "too far out"));
  CHECK(fails_with(Ghost::make(run, {.tolerance = 0}), "tolerance"));
  CHECK(fails_with(Ghost::make(run, {.margin = 4}), "margin"));
  CHECK(fails_with(Ghost::make(run, {.margin = 1.5}), "too short"));
  CHECK(must(Ghost::make(testing::walk(1))).duration() == 0s);
}

TEST_CASE("each sync moves a ghost in its own way") {
  const auto [sync, after_two, after_restart, after_many] =
      GENERATE(table<GhostSync, double, double, double>({{GhostSync::time, 2.5, 0, 9},
                                                         {GhostSync::frame, 2, 0, 1},
                                                         {GhostSync::distance, 5, 0, 0},
                                                         {GhostSync::none, 2.5, 2.5, 4.5}}));
  Ghost ghost = must(Ghost::make(testing::walk(10), {.sync = sync, .anchor = BlockPos{0, 7, 0}}));
  ghost.advance(25ms, Vec3{});
  ghost.advance(100ms, Vec3{3, 0, 4});
  CHECK(ghost.sample()->position == Vec3{after_two, 7, 0});
  CHECK(ghost.tick() == Tick{100} + static_cast<int>(after_two));
  ghost.restart();
  CHECK(ghost.sample()->position.x == after_restart);
  ghost.advance(600ms, Vec3{std::numeric_limits<double>::quiet_NaN()});
  CHECK(ghost.sample()->position.x == after_many);
}

TEST_CASE("a ghost keeps its own tick rate, and is absent while its actor was") {
  const auto die_briefly = [](Feed& feed, Recorder&, ActorId ann, int n) {
    if (64 < n && n < 70) {
      feed.update(ann, {.presence = Presence::dead});
    }
  };
  Ghost ghost = must(Ghost::make(testing::walk(129, die_briefly, 64)));
  CHECK(ghost.duration() == 2s);
  ghost.advance(1010ms);
  CHECK(ghost.sample()->position.x == 64);
  ghost.advance(30ms);
  CHECK_FALSE(ghost.sample());
  CHECK(ghost.trail().empty());
  ghost.advance(85ms);
  CHECK(ghost.teleported());
  CHECK(ghost.trail().front().position.x == 70);
}

TEST_CASE("a trail is the last sixty ticks, oldest and faintest first") {
  Ghost ghost = must(Route{}.to({100}, 100).teleport({100, 0, 5}).wait(9).ghost({.colour = 7}));
  CHECK(ghost.options().name == "Ann");
  CHECK(ghost.options().trail.colour == 7U);
  ghost.advance(4025ms);
  const std::span<const TrailPoint> trail = ghost.trail();
  REQUIRE(trail.size() == 60);
  CHECK(trail[0].position.x == 22);
  CHECK(trail[58].position.x == 80);
  CHECK(trail[59].position.x == 80.5);
  CHECK(trail[0].opacity == Approx{0.5 / 60});
  CHECK(trail[59].opacity == 0.5);
  CHECK(std::ranges::is_sorted(trail, {}, &TrailPoint::opacity));

  ghost.advance(1000ms);
  CHECK(ghost.sample()->position == Vec3{100});
  ghost.advance(75ms);
  CHECK(ghost.teleported());
  CHECK(ghost.trail().size() == 2);
}

TEST_CASE("a race allocates nothing") {
  const auto sync =
      GENERATE(GhostSync::time, GhostSync::frame, GhostSync::distance, GhostSync::none);
  const Route route = Route{}.to({30}, 100).teleport({10}).to({40}, 100);
  const std::size_t at_first = testing::allocations();
  Ghost ghost = must(route.ghost({.sync = sync}));
  const std::size_t once_made = testing::allocations();
  route.race(ghost);
  const std::size_t points = ghost.trail().size();
  const std::size_t at_last = testing::allocations();
  CHECK(once_made > at_first);
  CHECK(at_last == once_made);
  CHECK(points == 60);
  CHECK(ghost.finished());
}

TEST_CASE("the gap is how long ago the ghost was there") {
  Ghost ghost = must(Route{}.to({10}, 40).wait(20).to({20}, 40).ghost());
  CHECK(Route{}.to({5, 1, 2}, 30).race(ghost) == about(10));
  CHECK(ghost.progress() == about(0.25));
  CHECK(Route{}.to({15}, 30).race(ghost) == about(-50));
  // It stood there from tick 40 to 60.
  CHECK(Route{}.to({10}, 50).race(ghost) == 0);
  CHECK(Route{}.to({10}, 70).race(ghost) == about(10));
  // They left the course at its fifth block.
  CHECK(Route{}.to({5}, 20).to({5, -10}, 10).to({19, -10}, 10).race(ghost) == about(20));

  CHECK_FALSE(ghost.finished());
  CHECK(Route{}.to({20}, 110).wait(50).race(ghost) == about(10));
  CHECK(ghost.finished());
  CHECK(ghost.progress() == 1);
}

TEST_CASE("a racer finishes when they cross the line, however far past it they are next seen") {
  Ghost ghost = must(Route{}.to({20}, 80).ghost());
  CHECK(Route{}.to({19}, 76).to({26}, 1).race(ghost) == about(76 + 1.0 / 7 - 80));
  CHECK(ghost.finished());
  CHECK(Route{}.to({19.9}, 80).to({20.3}, 1).race(ghost) == about(0.25));

  Route{}.to({19}, 76).teleport({26}).race(ghost);
  CHECK_FALSE(ghost.finished());
  Route{}.to({15}, 60).to({19, 0, 4}, 20).to({26, 0, 4}, 1).race(ghost);
  CHECK_FALSE(ghost.finished());
}

TEST_CASE("a run that ends in a shuffle is finished by running straight through") {
  const auto [shuffle, finish] =
      GENERATE(table<Vec3, double>({{{-0.5}, 78}, {{0, 0, 0.4}, 85}, {{0, 0, -0.4}, 85}}));
  const Route route = Route{}.to({20}, 80).to(Vec3{20} + shuffle, 5).wait(10);
  Ghost ghost = must(route.ghost());
  CHECK(ghost.duration() / 50ms == about(finish));
  CHECK(route.race(ghost) == about(0));
  CHECK(ghost.finished());
  CHECK(Route{}.to({30}, 120).race(ghost) + finish == about(80, 2.01));
  CHECK(ghost.finished());
}

TEST_CASE("no length of time takes a ghost off its run") {
  const auto sync = GENERATE(GhostSync::time, GhostSync::none);
  Ghost ghost = must(Route{}.to({20}, 80).ghost({.sync = sync}));
  ghost.advance(1s);
  for (const auto elapsed : {std::chrono::nanoseconds::max(), std::chrono::nanoseconds::min()}) {
    ghost.advance(elapsed, Vec3{1});
    CHECK((Tick{100} <= ghost.tick() && ghost.tick() <= Tick{180}));
    CHECK(ghost.gap() > 24h);
  }
  ghost.restart();
  ghost.advance(1s, Vec3{1});
  CHECK(ghost.gap() / 50ms == about(16));
}

TEST_CASE("the gap is right where a course doubles back on itself") {
  Ghost ghost = must(Route{}.to({20}, 80).to({0}, 80).ghost());
  CHECK(Route{}.to({15}, 100).race(ghost) == about(40));
  CHECK(Route{}.to({20}, 40).to({15}, 10).race(ghost) == about(-50));
  CHECK(Route{}.to({18}, 40).to({17}, 5).wait(5).race(ghost) == about(-42));
  CHECK(Route{}.to({5}, 20).to({0}, 20).race(ghost) == about(40));
  CHECK_FALSE(ghost.finished());
}

TEST_CASE("laps are counted, and running backwards from the start wins nothing") {
  const auto lap = [](Route route, int side) {
    return route.to({20}, side).to({20, 0, 20}, side).to({0, 0, 20}, side).to({}, side);
  };
  Ghost ghost = must(lap(lap({}, 80), 80).ghost());
  CHECK(lap({}, 160).race(ghost) == about(320));
  CHECK(ghost.progress() == about(0.5));
  CHECK(lap(lap({}, 70), 70).race(ghost) == about(-80));
  CHECK(ghost.finished());

  Ghost once = must(lap({}, 80).ghost());
  Route{}.to({0, 0, 8}, 30).to({}, 30).race(once);
  CHECK_FALSE(once.finished());
}

TEST_CASE("a fall and a checkpoint cost time, whether the ghost's or the racer's") {
  const Route fell = Route{}.to({15}, 60).to({15, -9}, 9).teleport({10}).to({30}, 80);
  Ghost unlucky = must(fell.ghost());
  CHECK(Route{}.to({5}, 20).race(unlucky) == about(0));
  CHECK(Route{}.to({14}, 56).race(unlucky) == about(-30));
  CHECK(fell.race(unlucky) == about(0));

  Ghost clean = must(Route{}.to({30}, 120).ghost());
  CHECK(fell.race(clean) == about(30));
  CHECK(clean.finished());
}

TEST_CASE("with a margin, a fall back to the start begins the run again") {
  const Route route = Route{}.to({15}, 60).to({15, -9}, 9).teleport({}).to({20}, 80);
  CHECK(must(route.ghost()).duration() / 50ms == about(150));
  CHECK(must(route.ghost({.margin = 1.5})).duration() / 50ms == about(67));
}

TEST_CASE("with a margin, the lobby, the waiting and the run-up are not timed") {
  const Route route = Route{{{50, 0, 50}}}
                          .wait(20)
                          .teleport({})
                          .wait(30)
                          .to({-2}, 10)
                          .to({}, 8)
                          .to({20}, 80)
                          .wait(30)
                          .teleport({})
                          .wait(20);
  Ghost ghost = must(route.ghost({.margin = 1.5}));
  CHECK(ghost.start().position == Vec3{});
  CHECK(ghost.sample()->position == Vec3{1.75});
  CHECK(ghost.duration() / 50ms == about(67));
  // At a third of a block a tick, the 16.75 blocks between the lines take 50.25 ticks.
  CHECK(Route{{{1.75}}}.to({21.75}, 60).race(ghost) == about(50.25 - 67));
}

TEST_CASE("a teleport that only corrects a runner neither starts nor ends their course") {
  const Route corrected_in_lobbies = Route{{{50, 0, 50}}}
                                         .teleport({50, 0, 50})
                                         .teleport({})
                                         .to({20}, 80)
                                         .teleport({})
                                         .teleport({0, 0.1, 0});
  const Route corrected_on_course =
      Route{}.to({4}, 16).teleport({4}).to({16}, 47).teleport({16}).to({20}, 15);
  const Ghost ghost =
      must(GENERATE_REF(corrected_in_lobbies, corrected_on_course).ghost({.margin = 1.5}));
  CHECK(ghost.start().position == Vec3{});
  CHECK(ghost.duration() / 50ms == about(67, 1));
}

TEST_CASE(
    "on a course that keeps crossing itself, the gap is that of the racer's own place in it") {
  const unsigned seed = GENERATE(range(1U, 13U));
  CAPTURE(seed);
  std::mt19937 random{seed};
  const auto between = [&](double least, double most) {
    return least + (most - least) * static_cast<double>(random()) / std::mt19937::max();
  };

  // From side to side of a small yard, in jumps.
  Route route;
  for (double angle = 0; route.points.size() < 600; angle += between(0.6, 0.8) * std::numbers::pi) {
    const Vec3 goal{10 * std::cos(angle), 0, 10 * std::sin(angle)};
    route.to(goal, static_cast<int>(length(goal - route.points.back()) / between(0.2, 0.3)));
  }
  for (std::size_t tick = 0; tick < route.points.size(); ++tick) {
    route.points[tick].y = 1.2 * std::abs(std::sin(static_cast<double>(tick) / 4));
  }
  Ghost ghost = must(route.ghost());

  // The racer is where the ghost was at `place`, give or take a stumble.
  const double pace = between(0.5, 1.5);
  double place = 0;
  for (int tick = 1; (place += pace * between(0.5, 1.5)) < 580; ++tick) {
    ghost.advance(50ms, route.at(place) + Vec3{between(-0.03, 0.03), 0, between(-0.03, 0.03)});
    REQUIRE(ghost.gap() / 50ms == about(tick - place, 3));
  }
}

}  // namespace
}  // namespace afterimage::ghost_test
