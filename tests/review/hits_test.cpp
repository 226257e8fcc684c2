#include "review/hits.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <map>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using review::Hit;
using Notes = std::vector<std::string>;

constexpr double degrees = 180 / std::numbers::pi;

Approx about(double value, double margin = 0.001) {
  return Approx(value).margin(margin);
}

/// Ann hits the victim at tick 30 of 60. Both stand still unless `each` moves them.
struct Bout {
  Sample ann = at(0, 64, 0);
  Sample other = at(0, 64, 3);
  Actor victim = player("Bob");
  std::optional<double> ping = 0;
  std::function<void(Feed&, ActorId ann, ActorId victim, int tick)> each;

  std::vector<Hit> hits() const {
    Feed feed;
    Recorder recorder = feed.record(BlockPos{0, 64, 0});
    const ActorId a = feed.add(player("Ann"), ann);
    const ActorId b = feed.add(victim, other);
    recorder.follow(a);
    recorder.follow(b);
    if (ping) {
      feed.set(a, tracks::ping, *ping);
    }
    for (int tick = 0; tick < 60; ++tick) {
      if (tick == 30) {
        feed.mark({.kind = marks::attack, .actor = a, .target = b});
      }
      if (each) {
        each(feed, a, b, tick);
      }
      must(feed.commit({tick}));
    }
    return must(review::find_hits(must(recorder.stop())));
  }

  Hit hit() const {
    const std::vector<Hit> all = hits();
    REQUIRE(all.size() == 1);
    return all.front();
  }
};

Sample posed(Sample sample, Pose pose) {
  sample.pose = pose;
  return sample;
}

TEST_CASE("standing, reach is from the eyes to the near face of the hitbox") {
  const Hit hit = Bout{}.hit();
  CHECK(hit.reach == about(2.7));
  CHECK(hit.eye == Vec3{0, 65.62, 0});
  CHECK(hit.nearest.z == about(2.7));
  CHECK(hit.angle == 0);
  CHECK(hit.usual_reach == 3);
  CHECK(hit.notes.empty());
  // Where nobody moves, there is nothing to be unsure of.
  CHECK(hit.reach_low == about(2.7, 0.005));
  CHECK(hit.reach_high == about(2.7, 0.005));
}

TEST_CASE("sneaking lowers the attacker's eyes and the victim's head") {
  // Eyes at 1.62 look down on a box that ends at 1.5, and up from 1.27 to one that starts at 2.
  CHECK(Bout{.other = posed(at(0, 64, 0.8), Pose::sneaking)}.hit().reach == about(0.5142));
  CHECK(Bout{.ann = posed(at(0, 64, 0), Pose::sneaking), .other = at(0, 66, 3)}.hit().reach ==
        about(2.7969));
  CHECK(Bout{.other = posed(at(0, 64, 3), Pose::crawling)}.hit().reach == about(2.8862));
}

TEST_CASE("from above, reach is to the top of the head") {
  CHECK(Bout{.ann = at(0.2, 67, 2.9)}.hit().reach == about(2.82));
  // 3 down and 4 along.
  CHECK(Bout{.ann = at(0, 67.18, -1.3)}.hit().reach == about(5));
}

TEST_CASE("at a corner, reach is shorter than the distance between the two suggests") {
  CHECK(Bout{.other = at(2.3, 64, 2.3)}.hit().reach == about(2 * std::numbers::sqrt2));
  // 1, 2 and 2 from the top corner.
  CHECK(Bout{.ann = at(0, 66.18, 0), .other = at(-1.3, 64, 2.3)}.hit().reach == about(3));
}

TEST_CASE("the angle is the least turn that puts the crosshair on the hitbox") {
  const auto angle = [](float yaw, float pitch) {
    return Bout{.ann = {.position = {0, 64, 0}, .yaw = yaw, .pitch = pitch}}.hit().angle;
  };
  CHECK(angle(6, 0) == 0);
  CHECK(angle(45, 0) == about(45 - std::atan2(0.3, 2.7) * degrees, 0.05));
  CHECK(angle(0, -45) == about(45 - std::atan2(0.18, 2.7) * degrees, 0.05));
  CHECK(angle(0, 90) == about(std::atan2(2.7, 1.62) * degrees, 0.05));
}

TEST_CASE("a mob is measured by its own size, and one of unknown size has no low end") {
  Actor zombie = entity("minecraft:zombie", "");
  CHECK(Bout{.victim = entity("minecraft:spider", "")}.hit().reach == about(std::hypot(2.3, 0.72)));
  zombie.baby = true;
  CHECK(Bout{.victim = zombie}.hit().reach == about(std::hypot(2.85, 0.645)));

  const Hit slime = Bout{.other = at(0, 64, 4), .victim = entity("minecraft:slime", "")}.hit();
  CHECK(slime.reach_low == 0);
  CHECK(slime.notes == Notes{"slime: size unknown, measured as a player"});
}

TEST_CASE("attributes, effects and equipment explain a figure") {
  const auto dress = [](Feed& feed, ActorId ann, ActorId bob, int /*tick*/) {
    feed.set(ann, tracks::reach, 5.0);
    feed.set(ann, "effect/minecraft:jump_boost", 2.0);
    feed.set(bob, tracks::scale, 2.0);
    feed.set(bob, tracks::chest, "minecraft:netherite_chestplate[glint=true]");
    feed.set(WorldId{}, tracks::tps, 12.0);
  };
  const Hit hit = Bout{.each = dress}.hit();
  CHECK(hit.reach == about(2.4));
  CHECK(hit.usual_reach == 5);
  CHECK(hit.notes == Notes{"Ann: reach 5", "Ann: jump boost 2",
                           "Bob: netherite armour takes 10% off knockback", "Bob: scale 2",
                           "server at 12 TPS"});

  const auto arm = [](Feed& feed, ActorId ann, ActorId /*bob*/, int /*tick*/) {
    feed.set(ann, tracks::main_hand, "minecraft:iron_spear[glint=true]");
  };
  CHECK(Bout{.each = arm}.hit().usual_reach == 4.625);
}

TEST_CASE("the range looks as far back as the ping, and further if that is unknown") {
  // Bob flees at a quarter of a block a tick, and his hitbox is 5 away at the hit.
  const auto flee = [](Feed& feed, ActorId /*ann*/, ActorId bob, int tick) {
    feed.update(bob, at(0, 64, std::max(5.3 + (tick - 30) * 0.25, 0.5)));
  };
  const auto ticks_back = [&](std::optional<double> ping) {
    const Hit hit = Bout{.ping = ping, .each = flee}.hit();
    return std::pair{std::lround((5 - hit.reach_high) * 4), std::lround((5 - hit.reach_low) * 4)};
  };
  CHECK(ticks_back(0) == std::pair{-2L, 10L});
  CHECK(ticks_back(200) == std::pair{-2L, 15L});
  CHECK(Bout{.ping = std::nullopt, .each = flee}.hit().reach_low == about(0.2, 0.01));
  CHECK(Bout{.ping = std::nullopt}.hit().notes == Notes{"ping unknown"});
}

TEST_CASE(
    "a victim who crosses the crosshair between two ticks was on it, unless they teleported") {
  const auto least_angle = [](bool teleports) {
    const auto dash = [teleports](Feed& feed, ActorId /*ann*/, ActorId bob, int tick) {
      feed.update(bob, at(tick < 28 ? -1 : 1, 64, 3));
      if (teleports && tick == 28) {
        feed.mark({.kind = marks::teleport, .actor = bob});
      }
    };
    return Bout{.each = dash}.hit().angle_low;
  };
  CHECK(least_angle(false) == 0);
  CHECK(least_angle(true) == about(std::atan2(0.7, 3.3) * degrees, 0.1));
}

TEST_CASE("one high ping, as of a spike, does not rule out that the picture was fresh") {
  const auto close_in = [](Feed& feed, ActorId /*ann*/, ActorId bob, int tick) {
    feed.update(bob,
                at(0, 64, 3.3 + std::max(28 - tick, 0) * 0.25 + std::max(tick - 28, 0) * 0.25));
  };
  CHECK(Bout{.ping = 800, .each = close_in}.hit().reach_low <= 3);
}

TEST_CASE("a stalled server, or a recording made on the victim's client, widens the range") {
  const auto flee = [](Feed& feed, ActorId /*ann*/, ActorId bob, int tick) {
    feed.update(bob, at(0, 64, 2.3 + tick * 0.1));
  };
  const auto and_then = [&](const std::function<void(Feed&, ActorId ann, int tick)>& also) {
    const auto each = [&](Feed& feed, ActorId ann, ActorId bob, int tick) {
      flee(feed, ann, bob, tick);
      also(feed, ann, tick);
    };
    return Bout{.each = each}.hit().reach_low;
  };
  CHECK(Bout{.each = flee}.hit().reach_low == about(4, 0.01));
  CHECK(and_then([](Feed& feed, ActorId ann, int tick) {
          feed.set(ann, tracks::tps, tick < 40 ? 20.0 : 10.0);
        }) == about(3, 0.01));
  CHECK(and_then([](Feed& feed, ActorId ann, int /*tick*/) {
          Actor seen = player("Ann");
          seen.first_hand = false;
          feed.describe(ann, seen);
        }) < 2.01);
}

TEST_CASE("a hit with no swing is said to be one, and a spear just put away still counts") {
  const auto bleed = [](Feed& feed, ActorId ann, ActorId /*bob*/, int tick) {
    feed.set(ann, tracks::main_hand, tick < 29 ? "minecraft:iron_spear" : "minecraft:stick");
    if (tick == 10) {
      feed.mark({.kind = marks::swing, .actor = ann});
    }
  };
  const Hit hit = Bout{.each = bleed}.hit();
  CHECK(hit.notes == Notes{"no swing, as when a plugin deals the damage"});
  CHECK(hit.usual_reach == 4.625);
}

TEST_CASE("a spike of ping counts only if it is the measurement before or after the hit") {
  const auto notes = [](std::map<int, double> pings) {
    const auto measure = [&](Feed& feed, ActorId ann, ActorId /*bob*/, int tick) {
      if (pings.contains(tick)) {
        feed.set(ann, tracks::ping, pings[tick]);
      }
    };
    return Bout{.ping = std::nullopt, .each = measure}.hit().notes;
  };
  const Notes unsteady{"ping unsteady: 30 to 500 ms allowed for"};
  CHECK(notes({{0, 40}, {50, 400}}) == unsteady);
  CHECK(notes({{0, 400}, {20, 40}}) == unsteady);
  CHECK(notes({{0, 400}, {5, 40}, {40, 41}, {50, 400}}).empty());
  CHECK(notes({{50, 40}}).empty());
}

TEST_CASE("knockback is what was given, and how far the victim then went that way") {
  // Bob walks in, is thrown two blocks back, and walks in again.
  const auto bounce = [](Feed& feed, ActorId /*ann*/, ActorId bob, int tick) {
    const double z = tick < 32 ? 2 + (32 - tick) * 0.1 : 4 - std::abs(tick - 37) * 0.4;
    feed.update(bob, at(0, 64, z));
    if (tick == 31) {
      feed.mark({.kind = marks::knockback, .actor = bob, .numbers = {0, 0.36, 0.4}});
    }
  };
  const Hit thrown = Bout{.each = bounce}.hit();
  CHECK(thrown.knockback_given.value() == about(0.4));
  CHECK(thrown.knockback_moved.value() == about(2));

  const Hit unmoved = Bout{}.hit();
  CHECK_FALSE(unmoved.knockback_given);
  CHECK(unmoved.knockback_moved == 0);
}

TEST_CASE("a killing blow is measured to where the victim last was") {
  const auto die = [](Feed& feed, ActorId /*ann*/, ActorId bob, int tick) {
    if (tick == 30) {
      feed.remove(bob);
    }
  };
  const Hit hit = Bout{.each = die}.hit();
  CHECK(hit.reach == about(2.7));
  CHECK_FALSE(hit.knockback_moved);
}

TEST_CASE("a mob's blows, and those with no known attacker, are not listed") {
  const auto retaliate = [](Feed& feed, ActorId ann, ActorId zombie, int /*tick*/) {
    feed.mark({.kind = marks::attack, .actor = zombie, .target = ann});
    feed.mark({.kind = marks::attack, .target = ann});
  };
  CHECK(Bout{.victim = entity("minecraft:zombie", ""), .each = retaliate}.hits().size() == 1);
}

/// A fight as the game plays it. The server sends Bob's place every second tick, Ann's client hears
/// of it after a delay and glides there over three ticks, and her moves and clicks come back after
/// another. She clicks when her screen has him just within `reach`.
class LaggyFight {
 public:
  LaggyFight(std::uint32_t seed, int ping_ticks, double reach)
      : random_{seed}, ping_ticks_{ping_ticks}, reach_{reach} {}

  std::vector<Hit> hits() {
    Feed feed;
    Recorder recorder = feed.record(BlockPos{});
    const ActorId ann = feed.add(player("Ann"), {});
    const ActorId bob = feed.add(player("Bob"), {});
    recorder.follow(ann);
    recorder.follow(bob);

    // All the delay is put on the way to her, which looks the same from the server.
    std::deque<std::optional<Vec3>> on_the_way(static_cast<std::size_t>(ping_ticks_) + 1);
    std::optional<int> lands_at;
    for (int tick = 0; tick < 1200; ++tick) {
      feed.set(ann, tracks::ping, 50.0 * ping_ticks_ + tick / 100 % 2);
      if (lands_at == tick) {
        feed.mark({.kind = marks::attack, .actor = ann, .target = bob});
        lands_at.reset();
      }
      on_the_way.push_back(tick % 2 == 0 ? std::optional{bob_.position} : std::nullopt);
      run(bob_, chance(0.15) ? uniform(-180, 180) : bob_.heading);

      glide(on_the_way.front());
      on_the_way.pop_front();
      const Vec3 to_bob = seen_ - ann_.position;
      const double towards = std::atan2(to_bob.z, to_bob.x) * degrees;
      run(ann_, towards + (on_screen() > reach_ ? 0 : 180) + uniform(-60, 60), 1.3);
      if (tick > 20 && !lands_at && on_screen() <= reach_ && on_screen() > reach_ - 0.1) {
        lands_at = tick + 1 + static_cast<int>(random_() % 3);
      }

      feed.update(ann, {.position = ann_.position});
      feed.update(bob, {.position = bob_.position});
      must(feed.commit({tick}));
    }
    return must(review::find_hits(must(recorder.stop())));
  }

 private:
  struct Runner {
    Vec3 position;
    Vec3 velocity;
    double heading = 0;
  };

  double uniform(double least, double most) {
    return least + (most - least) * static_cast<double>(random_()) / 0x1p32;
  }
  bool chance(double odds) { return uniform(0, 1) < odds; }

  /// Sprints at up to 0.28 blocks a tick, and jumps now and then.
  void run(Runner& runner, double heading, double effort = 1) {
    runner.heading = heading;
    const Vec3 push = Vec3{std::cos(heading / degrees), 0, std::sin(heading / degrees)} * effort;
    const auto take_off = [this] { return chance(0.1) ? 0.42 : 0; };
    const double rise = runner.position.y > 0 ? runner.velocity.y - 0.08 : take_off();
    runner.velocity = runner.velocity * 0.546 + push * 0.127;
    runner.velocity.y = rise;
    runner.position = runner.position + runner.velocity;
    runner.position.y = std::max(runner.position.y, 0.0);
  }

  void glide(std::optional<Vec3> news) {
    if (news) {
      goal_ = *news;
      steps_left_ = 3;
    }
    if (steps_left_ > 0) {
      seen_ = seen_ + (goal_ - seen_) * (1.0 / steps_left_--);
    }
  }

  double on_screen() const {
    const Vec3 way = seen_ - ann_.position;
    const auto beyond = [](double offset, double half) {
      return std::max(std::abs(offset) - half, 0.0);
    };
    return std::hypot(beyond(way.x, 0.3), beyond(way.y + 0.9 - 1.62, 0.9), beyond(way.z, 0.3));
  }

  std::mt19937 random_;
  int ping_ticks_;
  double reach_;
  Runner ann_;
  Runner bob_;
  Vec3 seen_;
  Vec3 goal_;
  int steps_left_ = 0;
};

TEST_CASE("with lag and smoothing, the range holds what was on the attacker's screen") {
  for (int ping_ticks = 0; ping_ticks <= 4; ++ping_ticks) {
    CAPTURE(ping_ticks);
    const std::vector<Hit> honest = LaggyFight{1, ping_ticks, 3}.hits();
    REQUIRE(honest.size() > 50);
    CHECK(std::ranges::max(honest, {}, &Hit::reach_low).reach_low <= 3);
    CHECK(std::ranges::min(honest, {}, &Hit::reach_high).reach_high >= 2.9);
    // The server's own figure would have condemned her.
    CHECK(std::ranges::max(honest, {}, &Hit::reach).reach > 3.5);

    const std::vector<Hit> far = LaggyFight{2, ping_ticks, 5}.hits();
    REQUIRE(far.size() > 50);
    const auto shown = std::ranges::count_if(far, [](const Hit& hit) { return hit.reach_low > 3; });
    CHECK(static_cast<double>(shown) >= 0.95 * static_cast<double>(far.size()));
  }
}

}  // namespace
}  // namespace afterimage::testing
