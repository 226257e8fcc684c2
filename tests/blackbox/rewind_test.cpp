#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <afterimage/rewind.hpp>

#include "support/allocations.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double eye_level = 1.6;

constexpr std::array soldier{
    BodyPart{"head", Sphere{{0, eye_level, 0}, 0.2}},
    BodyPart{"trunk", Box{{-0.3, 0, -0.3}, {0.3, 1.4, 0.3}}},
    BodyPart{"arm", Capsule{{0, 1.2, 0.3}, {0, 1.2, 1}, 0.1}, true},
};

HitRules soldiers_rules() {
  return {.physique = [](auto&&...) { return Physique{soldier, eye_level}; },
          .is_solid = [](std::string_view block) { return block == "stone"; },
          .tolerance = 0};
}

std::string outcome(const Verdict& verdict) {
  return std::string{verdict ? verdict->part : to_string(verdict.error())};
}

/// Ann faces Bob, who is 5 along z. Ticks 0 to 20 have passed.
struct Butts {
  Butts() {
    feed.load({0, 0, 0}, Section::filled_with("air"));
    pass(21);
  }

  void pass(int ticks = 1) {
    for (; ticks > 0; --ticks) {
      must(feed.commit({++now}));
    }
  }

  /// At a point of Bob's first place.
  Attack aim(double seen, Vec3 point = {0, eye_level, 0}) const {
    return {.attacker = ann, .seen = seen, .direction = point + Vec3{0, -eye_level, 5}};
  }

  std::string shoot(const Attack& attack) { return outcome(rewind.validate_ray(attack, rules)); }
  std::string strike(const Attack& attack) {
    return outcome(rewind.validate_melee(attack, bob, rules));
  }

  Feed feed;
  BlackBox box{feed};
  Rewind rewind{box};
  HitRules rules = soldiers_rules();
  ActorId ann = feed.add(player("Ann"), at(8.5, 0, 0.5));
  ActorId bob = feed.add(player("Bob"), at(8.5, 0, 5.5));
  std::int64_t now = -1;
};

TEST_CASE_METHOD(Butts, "a ray hits a body where it was seen, between two ticks") {
  feed.update(bob, at(10.5, 0, 5.5));
  pass();

  const Verdict verdict = rewind.validate_ray(aim(20), rules);
  REQUIRE(verdict);
  CHECK(verdict->target == bob);
  CHECK(verdict->part == "head");
  CHECK(verdict->distance == Approx(4.8));
  CHECK(verdict->point.z == Approx(5.3));

  CHECK(shoot(aim(21)) == "missed");
  CHECK(shoot(aim(20.5)) == "missed");
  CHECK(shoot(aim(20.5, {1, 1, 0})) == "trunk");
  CHECK(rewind.sample(bob, 20.25)->position.x == 9);

  rules.range = 4.7;
  CHECK(shoot(aim(20)) == "missed");
}

TEST_CASE_METHOD(Butts, "nobody is hit on the way through a teleport") {
  feed.update(bob, at(10.5, 0, 5.5));
  feed.mark({.kind = marks::teleport, .actor = bob});
  pass();
  CHECK(shoot(aim(20.5, {1, 1, 0})) == "missed");
  CHECK(shoot(aim(20.99)) == "head");
}

TEST_CASE_METHOD(Butts, "an attack is refused from past the cap, the future, or before the box") {
  CHECK(shoot(aim(10)) == "head");
  CHECK(shoot(aim(9.99)) == "too_old");
  CHECK(shoot(aim(20.01)) == "in_future");
  CHECK_FALSE(rewind.sample(bob, 9.99));
  CHECK_FALSE(rewind.sample(bob, 20.01));
  CHECK_FALSE(rewind.sample(bob, not_a_number));

  rewind = Rewind{box, 1h};
  CHECK(shoot(aim(0)) == "head");
  CHECK(shoot(aim(-0.01)) == "too_old");

  now += 1'000'000'000'000;
  pass();
  CHECK(shoot(aim(static_cast<double>(now - 200))) == "head");
  CHECK(shoot(aim(static_cast<double>(now - 201))) == "too_old");
}

TEST_CASE_METHOD(Butts, "an attack of numbers that make no sense is malformed") {
  constexpr double endless = std::numeric_limits<double>::infinity();
  for (const double bad : {not_a_number, endless, -endless}) {
    CHECK(shoot(aim(bad)) == "malformed");
    CHECK(shoot(aim(20, {0, bad, 0})) == "malformed");
    CHECK(strike({ann, 20, Vec3{bad, 0, 0}, {0, 0, 1}}) == "malformed");
  }
  CHECK(shoot({ann, 20, {}, {0, 0, 0}}) == "malformed");
  CHECK(shoot({ann, 20, Vec3{1e300, 0, 0}, {0, 0, 1}}) == "malformed");
  CHECK(shoot({ann, 20, {}, {0, 0, 1e300}}) == "head");
  CHECK(shoot({ann, 20, {}, {0, 0, 1e-320}}) == "head");

  CHECK(outcome(rewind.validate_ray(aim(20), {})) == "malformed");
  rules.range = 10'001;
  CHECK(shoot(aim(20)) == "malformed");

  static constexpr std::array inside_out{BodyPart{"", Box{{1, 1, 1}, {0, 0, 0}}}};
  rules = {.physique = [](auto&&...) { return Physique{inside_out}; }};
  CHECK(shoot(aim(20)) == "malformed");
  CHECK(strike(aim(20)) == "malformed");

  rules = {.physique = [](auto&&...) { return Physique{.eye_height = not_a_number}; }};
  CHECK(shoot(aim(20)) == "malformed");
  CHECK(shoot({ann, 20, Vec3{8.5, eye_level, 0.5}, {0, 0, 1}}) == "malformed");
}

TEST_CASE_METHOD(Butts, "an origin must be near where the attacker's eyes lately were") {
  const auto from = [this](double x, double z = 0.5) {
    return shoot({ann, 20, Vec3{x, eye_level, z}, {8.5 - x, 0, 5.5 - z}});
  };
  CHECK(from(8.99) == "head");
  CHECK(from(9.01) == "false_origin");

  feed.update(ann, at(12.5, 0, 0.5));
  pass();
  CHECK(from(10.5) == "head");
  pass();
  CHECK(from(8.5) == "head");
  pass();
  CHECK(from(8.5) == "false_origin");

  feed.update(ann, at(8.5, 0, 0.5));
  feed.mark({.kind = marks::teleport, .actor = ann});
  pass();
  CHECK(from(10.5) == "false_origin");

  rules.is_blocked = [](Vec3 a, Vec3 b, WorldId, double) { return (a.z < 0.8) != (b.z < 0.8); };
  CHECK(from(8.5, 0.9) == "false_origin");
}

TEST_CASE_METHOD(Butts, "one who is dead, spectating or gone neither attacks nor is hit") {
  if (GENERATE(false, true)) {
    box.hide(player("Ann").uuid);  // Which is only from captures.
    box.hide(player("Bob").uuid);
  }
  const auto take_away = [this, how = GENERATE(0, 1, 2)](ActorId id) {
    if (how < 2) {
      feed.update(id, {.position = {8.5, 0, 5.5},
                       .presence = how == 0 ? Presence::dead : Presence::spectating});
    } else {
      feed.remove(id);
    }
    pass();
  };
  rules.reach = 5;
  take_away(bob);
  CHECK(shoot(aim(20.9)) == "head");
  CHECK(shoot(aim(21)) == "missed");
  CHECK(strike(aim(20.9)) == "head");
  CHECK(strike(aim(21)) == "no_target");

  take_away(ann);
  CHECK(shoot(aim(20)) == "no_attacker");
}

TEST_CASE_METHOD(Butts, "the ground stops a ray as it was when it was seen") {
  feed.block({8, 1, 3}, "stone", "air");
  CHECK(shoot(aim(20)) == "head");
  pass();
  feed.load({0, 0, 0}, Section::filled_with("air"));
  CHECK(shoot(aim(21)) == "blocked");
  pass();
  CHECK(shoot(aim(20.9)) == "head");
  CHECK(shoot(aim(21.9)) == "blocked");
  CHECK(shoot(aim(22)) == "head");
}

TEST_CASE_METHOD(Butts, "no ray slips along the seam between blocks") {
  for (const BlockPos block : {BlockPos{7, 1, 3}, {8, 1, 3}, {7, 0, 3}, {8, 0, 3}}) {
    feed.block(block, "stone", "air");
  }
  feed.update(bob, at(8, 0, 5.5));
  pass();
  rules.origin_tolerance = 1;
  CHECK(shoot({ann, 21, Vec3{8, 1, 0.5}, {0, 0, 1}}) == "blocked");
}

TEST_CASE_METHOD(Butts, "the tolerance takes a near miss, but hides no head and opens no wall") {
  const Attack wide = aim(20, {0.38, 1, 0});
  CHECK(shoot(wide) == "missed");
  rules.tolerance = 0.25;
  CHECK(shoot(wide) == "trunk");
  CHECK(rewind.validate_ray(wide, rules)->point.x == Approx(8.8));
  CHECK(shoot(aim(20)) == "head");

  // A pane beside Bob, and then one just in front of him.
  rules.is_blocked = [](Vec3 a, Vec3 b, WorldId, double) { return (a.x < 8.81) != (b.x < 8.81); };
  CHECK(shoot(wide) == "blocked");
  rules.is_blocked = [](Vec3 a, Vec3 b, WorldId, double) { return (a.z < 5.1) != (b.z < 5.1); };
  CHECK(shoot(wide) == "blocked");
}

TEST_CASE_METHOD(Butts, "a blow needs reach, aim, and a way past the wall") {
  CHECK(strike(aim(20)) == "out_of_reach");
  feed.update(bob, at(8.5, 0, 3.3));
  pass();
  const auto towards = [this](double degrees) {
    return strike({ann, 21, {}, {std::tan(degrees * std::numbers::pi / 180), 0, 1}});
  };
  CHECK(towards(0) == "head");
  CHECK(rewind.validate_melee(aim(21), bob, rules)->distance == Approx(2.6));
  CHECK(towards(35) == "trunk");
  CHECK(towards(38) == "missed");
  CHECK(outcome(rewind.validate_melee(aim(21), ann, rules)) == "no_target");

  // Under a beam, his legs can still be reached.
  feed.block({8, 1, 2}, "stone", "air");
  pass();
  CHECK(strike(aim(22)) == "trunk");
  feed.block({8, 0, 2}, "stone", "air");
  pass();
  CHECK(strike(aim(23)) == "blocked");

  feed.transfer(bob, feed.world("elsewhere"));
  pass();
  CHECK(strike(aim(24)) == "no_target");
}

TEST_CASE("a box that is short of memory shortens the rewind, and the rest stays right") {
  Feed feed;
  const BlackBox box{feed, {.max_bytes = 1 << 20}};
  Rewind rewind{box};
  const ActorId ann = feed.add(player("Ann"), at(0));
  for (int tick = 0; tick < 30; ++tick) {
    feed.describe(ann, player("Ann"));
    feed.update(ann, at(tick));
    for (int marks = 0; marks < 60; ++marks) {
      feed.mark({.kind = "noise", .text = std::string(4000, 'x')});
    }
    must(feed.commit({tick}));
    for (int back = 0; back <= 10; ++back) {
      const std::optional<Sample> sample = rewind.sample(ann, tick - back);
      REQUIRE(sample.has_value() == (back < box.usage().ticks));
      CHECK((!sample || sample->position.x == tick - back));
    }
  }
  CHECK(box.usage().ticks < 10);
}

TEST_CASE("a rewind knows nobody before the first commit, or once its feed or box is gone") {
  std::optional<Feed> feed{std::in_place};
  std::optional<BlackBox> box{std::in_place, *feed};
  Rewind rewind{*box};
  const ActorId ann = feed->add(player("Ann"), at(0));
  const auto shoot = [&] {
    return outcome(rewind.validate_ray({ann, 0, {}, {0, 0, 1}}, soldiers_rules()));
  };
  CHECK(shoot() == "no_attacker");
  must(feed->commit({0}));
  CHECK(shoot() == "missed");

  GENERATE(true, false) ? feed.reset() : box.reset();
  CHECK(shoot() == "no_attacker");
  CHECK_FALSE(rewind.sample(ann, 0));
}

TEST_CASE_METHOD(Butts, "keeping up with a steady game allocates nothing") {
  std::size_t allocated = 0;
  for (int tick = 0; tick < 400; ++tick) {
    feed.update(bob, at(tick % 2));
    pass();
    const std::size_t before = allocations();
    const std::optional<Sample> sample = rewind.sample(bob, static_cast<double>(now));
    allocated += tick < 300 ? 0 : allocations() - before;
    REQUIRE(sample->position.x == tick % 2);
  }
  CHECK(allocated == 0);
}

// ---- The brute force: whole copies of every tick, and a march along the ray by distance fields.

double norm(Vec3 v) {
  return std::hypot(v.x, v.y, v.z);
}

/// Of each axis, how far outside a box a point is.
Vec3 outside(Vec3 low, Vec3 high, Vec3 p) {
  return {std::max(low.x - p.x, p.x - high.x), std::max(low.y - p.y, p.y - high.y),
          std::max(low.z - p.z, p.z - high.z)};
}

double greatest(Vec3 v) {
  return std::max({v.x, v.y, v.z});
}

/// How far along a ray `field` first falls to `level`. It must change no faster than a distance.
std::optional<double> march(Vec3 origin, Vec3 way, double range, double level, auto field) {
  for (double along = 0; along <= range;) {
    const double gap = field(origin + way * along) - level;
    if (gap <= 0) {
      return along;
    }
    along += std::max(gap, 0.0005);
  }
  return std::nullopt;
}

struct Dummy {
  Vec3 feet;
  double yaw = 0;
  double scale = 1;
  WorldId world{};
  bool there = true;
  bool teleported = false;

  /// A box's `is_square` field has level sets that are boxes.
  double gap(std::size_t part, Vec3 point, bool is_square = true) const {
    const Vec3 p = (point - feet) * (1 / scale);
    if (part == 0) {
      return scale * (norm(p - Vec3{0, eye_level, 0}) - 0.2);
    }
    if (part == 1) {
      const Vec3 out = outside({-0.3, 0, -0.3}, {0.3, 1.4, 0.3}, p);
      return scale *
             (is_square ? greatest(out)
                        : norm({std::max(out.x, 0.0), std::max(out.y, 0.0), std::max(out.z, 0.0)}));
    }
    const Vec3 ahead{-std::sin(yaw * std::numbers::pi / 180), 0,
                     std::cos(yaw * std::numbers::pi / 180)};
    const double reach = std::clamp(p.x * ahead.x + p.z * ahead.z, 0.3, 1.0);
    return scale * (norm(p - Vec3{0, 1.2, 0} - ahead * reach) - 0.1);
  }
};

struct Tableau {
  std::map<ActorId, Dummy> dummies;
  std::set<std::pair<WorldId, BlockPos>> stones;
};

/// Who was hit and where, or else why not.
struct Finding {
  std::string outcome;
  ActorId target;
  double distance = 0;
};

/// `bias` makes bodies larger and walls smaller. If its sign matters, the case is too close to
/// call.
Finding march_through(const Tableau& seen, const Attack& attack, WorldId world,
                      const HitRules& rules, double bias) {
  const auto first = [&](double range, double level, auto field) {
    return march(*attack.origin, attack.direction, range, level, field);
  };
  Finding best{"missed", {}, rules.range};
  for (const auto& [id, dummy] : seen.dummies) {
    std::optional<Finding> found;
    for (const double margin : {0.0, rules.tolerance}) {
      const bool is_settled = found || id == attack.attacker || dummy.world != world;
      for (std::size_t part = 0; part < soldier.size() && !is_settled; ++part) {
        const auto field = [&](Vec3 point) { return dummy.gap(part, point); };
        if (const auto along = first(found ? found->distance : rules.range, margin + bias, field);
            along && (!found || *along < found->distance)) {
          found = {std::string{soldier[part].name}, id, *along};
        }
      }
    }
    best = found && found->distance < best.distance ? *found : best;
  }
  for (const auto& [land, block] : seen.stones) {
    const auto field = [low = block.corner()](Vec3 point) {
      return greatest(outside(low, low + Vec3{1, 1, 1}, point));
    };
    // From inside a body, nothing lies between.
    if (rules.is_solid && best.outcome != "missed" && best.distance > 0 && land == world &&
        first(best.distance, -bias, field)) {
      return {"blocked"};
    }
  }
  return best;
}

/// A random game in two worlds, whose ring is short enough to wrap around several times.
class Fairground {
 public:
  explicit Fairground(std::uint32_t seed) : random_{seed} {
    for (const WorldId world : worlds_) {
      feed_.load({0, 0, 0}, Section::filled_with("air"), world);
    }
  }

  std::map<std::string, int> play() && {
    for (int commit = 0; commit < 1000; ++commit) {
      for (std::size_t index = 0; index < cast_.size(); ++index) {
        act(index);
      }
      change_ground();
      // The tick is still open. The long silence outlasts the ring, and the short ones do not.
      if (commit > 0 && (commit < 300 || commit > 700) && commit % 100 < 70) {
        cross_examine();
      }
      close_tick();
    }
    return tally_;
  }

 private:
  static constexpr double close_call = 0.003;

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  bool one_in(int times) { return below(times) == 0; }
  double up_to(double most) { return below(100'003) * most / 100'003; }
  Vec3 jitter(double size) { return Vec3{up_to(2) - 1, up_to(2) - 1, up_to(2) - 1} * size; }
  Vec3 anywhere() { return {up_to(8), up_to(2), up_to(8)}; }

  void act(std::size_t index) {
    std::optional<ActorId>& id = cast_[index];
    const std::string name = "a" + std::to_string(index);
    const Actor actor = index % 2 == 0 ? player(name) : entity("test:mob", name);
    if (!id && one_in(3)) {
      id = feed_.add(actor, {});
      box_.show(actor.uuid);
      open_.dummies[*id] = {};
    } else if (id && one_in(80)) {
      feed_.remove(*id);
      open_.dummies.erase(*std::exchange(id, std::nullopt));
    }
    // Some stand still for long, and are known only by being restated.
    if (id && (index > 2 || open_.dummies[*id].feet == Vec3{})) {
      move(*id, actor.uuid, open_.dummies[*id]);
    }
  }

  void move(ActorId id, Uuid uuid, Dummy& dummy) {
    dummy.teleported = one_in(15);
    if (dummy.teleported) {
      feed_.mark({.kind = one_in(2) ? marks::teleport : marks::respawn, .actor = id}, dummy.world);
    }
    const bool strays = dummy.feet == Vec3{} || norm(dummy.feet - Vec3{4, 1, 4}) > 6;
    dummy.feet = dummy.teleported || strays ? anywhere() : dummy.feet + jitter(0.6);
    dummy.feet.x += one_in(30) ? 20 : 0;
    // Whole steps of the ring's, and never a half turn, which may go either way.
    dummy.yaw = std::remainder(dummy.yaw + (below(101) - 50) * 360.0 / 256, 360);
    if (one_in(40)) {
      dummy.scale = 0.5 + below(4) * 0.5;
      feed_.set(id, tracks::scale, dummy.scale);
    }
    if (one_in(40)) {
      dummy.world = worlds_[one_in(4) ? 1 : 0];
      feed_.transfer(id, dummy.world);
    }
    const int standing = below(60);
    dummy.there = standing != 1 && standing != 2;
    one_in(10) ? box_.hide(uuid) : box_.show(uuid);
    const auto presence = static_cast<Presence>(dummy.there ? 0 : standing);
    feed_.update(
        id, {.position = dummy.feet, .yaw = static_cast<float>(dummy.yaw), .presence = presence});
  }

  void change_ground() {
    for (int change = 0; change < 6; ++change) {
      const WorldId world = worlds_[one_in(4) ? 1 : 0];
      const std::pair place{world, BlockPos{below(8), below(4), below(8)}};
      if (one_in(50)) {
        std::erase_if(open_.stones, [&](const auto& stone) { return stone.first == world; });
        one_in(3) ? feed_.unload({0, 0, 0}, world)
                  : feed_.load({0, 0, 0}, Section::filled_with("air"), world);
      } else if (open_.stones.erase(place) > 0) {
        feed_.block(place.second, "air", "stone", world);
      } else if (feed_.block_at(place.second, world) && one_in(2)) {
        open_.stones.insert(place);
        feed_.block(place.second, "stone", "air", world);
      }
    }
  }

  void close_tick() {
    for (int skipped = !ticks_.empty() && one_in(10) ? 1 + below(4) : 0; skipped > 0; --skipped) {
      ticks_.push_back(ticks_.back());
    }
    ticks_.push_back(open_);
    std::erase_if(ticks_.back().dummies, [](const auto& one) { return !one.second.there; });
    must(feed_.commit({start_ + std::ssize(ticks_) - 1}));
  }

  /// `time` counts from the start.
  Tableau tableau_at(double time) const {
    const auto index = static_cast<std::size_t>(time);
    const double part = time - std::floor(time);
    Tableau seen = ticks_[index];
    const auto& later = ticks_[std::min(index + 1, ticks_.size() - 1)].dummies;
    for (auto& [id, dummy] : seen.dummies) {
      const auto next = later.find(id);
      if (next != later.end() && !next->second.teleported && next->second.world == dummy.world &&
          norm(next->second.feet - dummy.feet) <= 8) {
        dummy.feet = dummy.feet * (1 - part) + next->second.feet * part;
        dummy.yaw += std::remainder(next->second.yaw - dummy.yaw, 360) * part;
      }
    }
    return seen;
  }

  const std::pair<const ActorId, Dummy>& anyone_in(const Tableau& tableau) {
    return *std::next(tableau.dummies.begin(), below(static_cast<int>(tableau.dummies.size())));
  }

  void cross_examine() {
    const auto last = static_cast<double>(ticks_.size() - 1);
    const double time = std::max(last - below(81) / 8.0, 0.0);
    const double tick = static_cast<double>(start_) + time;
    const Tableau seen = tableau_at(time);
    CAPTURE(last, time);

    for (const std::optional<ActorId> id : cast_) {
      const auto sample = rewind_.sample(id.value_or(ActorId{}), tick);
      REQUIRE(sample.has_value() == (id && seen.dummies.contains(*id)));
      REQUIRE((!sample || norm(sample->position - seen.dummies.at(*id).feet) < 0.001));
    }
    if (seen.dummies.empty() || ticks_.back().dummies.empty()) {
      return;
    }
    for (int attacks = 0; attacks < 2; ++attacks) {
      const auto& [attacker, self] = anyone_in(ticks_.back());
      const auto& [target, dummy] = anyone_in(seen);
      const Vec3 eyes = self.feet + Vec3{0, eye_level * self.scale, 0};
      const Vec3 way = dummy.feet + (Vec3{0, 1.2, 0} + jitter(0.7)) * dummy.scale - eyes;
      const Attack attack{attacker, tick, eyes, way * (1 / norm(way))};
      check_ray(seen, attack, self.world);
      if (target != attacker && dummy.world == self.world) {
        check_blow(dummy, attack, target);
      }
    }
  }

  void check_ray(const Tableau& seen, const Attack& attack, WorldId world) {
    HitRules rules = soldiers_rules();
    rules.range = 12;
    rules.largest_body = 1.9;
    if (one_in(3)) {
      rules.tolerance = 0.15;
      rules.is_solid = {};
    }
    const Finding eager = march_through(seen, attack, world, rules, close_call);
    const Finding wary = march_through(seen, attack, world, rules, -close_call);
    if (eager.outcome != wary.outcome || eager.target != wary.target) {
      ++tally_["too close to call"];
      return;
    }
    const Verdict verdict = rewind_.validate_ray(attack, rules);
    REQUIRE(outcome(verdict) == eager.outcome);
    ++tally_[eager.outcome];
    if (verdict) {
      REQUIRE(verdict->target == eager.target);
      const auto part =
          std::ranges::find(soldier, verdict->part, &BodyPart::name) - soldier.begin();
      REQUIRE(seen.dummies.at(eager.target).gap(static_cast<std::size_t>(part), verdict->point) <
              close_call);
      const double leeway = close_call + 2 * rules.tolerance;
      REQUIRE(verdict->distance >= std::min(eager.distance, wary.distance) - leeway);
      REQUIRE(verdict->distance <= std::max(eager.distance, wary.distance) + leeway);
    }
  }

  void check_blow(const Dummy& dummy, const Attack& attack, ActorId target) {
    const HitRules rules{.physique = soldiers_rules().physique, .arc = 180, .tolerance = 0.1};
    const double gap = std::min({dummy.gap(0, *attack.origin), dummy.gap(1, *attack.origin, false),
                                 dummy.gap(2, *attack.origin)});
    if (std::abs(gap - 3.1) > close_call) {
      REQUIRE(rewind_.validate_melee(attack, target, rules).has_value() == (gap < 3.1));
      ++tally_[gap < 3.1 ? "in reach" : "out of reach"];
    }
  }

  std::mt19937 random_;
  std::int64_t start_ = below(1000) - 700;
  Feed feed_;
  BlackBox box_{feed_, {.window = 10s}};
  Rewind rewind_{box_};
  std::array<WorldId, 2> worlds_{WorldId{}, feed_.world("other")};
  std::array<std::optional<ActorId>, 10> cast_;
  Tableau open_;
  std::vector<Tableau> ticks_;
  std::map<std::string, int> tally_;
};

TEST_CASE("rewinding agrees with a march through whole copies of every tick") {
  const std::uint32_t seed = GENERATE(1U, 2U, 3U);
  CAPTURE(seed);
  std::map<std::string, int> tally = Fairground{seed}.play();
  for (const auto* kind :
       {"head", "trunk", "arm", "missed", "blocked", "in reach", "out of reach"}) {
    CAPTURE(kind);
    CHECK(tally[kind] >= 10);
  }
  CHECK(tally["too close to call"] < 40);
}

}  // namespace
}  // namespace afterimage::testing
