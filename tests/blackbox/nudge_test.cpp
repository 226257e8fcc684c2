#include "nudge.hpp"

#include <array>
#include <limits>
#include <optional>
#include <random>
#include <vector>

#include <afterimage/black_box.hpp>

#include "motion.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

TEMPLATE_TEST_CASE("a nudge gives back what it takes, and refuses the rest", "", Stroll, Dash) {
  std::size_t taken = 0;
  for (std::size_t field = 0; field < Misses{}.size(); ++field) {
    for (std::int64_t miss = -300; miss <= 300; ++miss) {
      Misses misses{};
      misses[field] = miss;
      if (TestType nudge; nudge.pack(TestType::most_who, misses)) {
        REQUIRE(nudge.misses() == misses);
        REQUIRE(nudge.who() == TestType::most_who);
        ++taken;
      }
    }
  }
  CHECK(taken == (std::same_as<TestType, Stroll> ? 301U : 1984U));
  CHECK_FALSE(TestType{}.pack(TestType::most_who + 1, {}));
  CHECK_FALSE(TestType{}.pack(0, {std::int64_t{1} << 32}));
}

TEST_CASE("motion is read as it was written after a stride that is too long to remember") {
  Motion writer;
  Motion reader;
  for (const std::int64_t x : std::array<std::int64_t, 4>{0, max_millimetres / 2, -7, 1LL << 32}) {
    const Frame frame{.position = {x, 1, -x}};
    ByteWriter out;
    writer.write(frame, out);
    ByteReader in{out.view()};
    reader.read(in);
    CHECK(reader.frame() == frame);
  }
}

/// Changes one thing of a sample.
void twitch(Sample& sample, std::size_t what) {
  const std::array changes{
      +[](Sample& s) { s.position.y += 0.08; },
      +[](Sample& s) { s.yaw += 7; },
      +[](Sample& s) { s.pitch = 3 - s.pitch; },
      +[](Sample& s) { s.head_yaw = s.head_yaw ? std::nullopt : std::optional{s.yaw + 2}; },
      +[](Sample& s) { s.pose = s.pose == Pose::standing ? Pose::sneaking : Pose::standing; },
      +[](Sample& s) { s.flags.off_hand = !s.flags.off_hand; },
      +[](Sample& s) { s.health = 39.5F - s.health; }};
  changes[what % changes.size()](sample);
}

TEST_CASE("the black box misses no one change of those who stand or walk, in any order") {
  std::mt19937 random{GENERATE(1U, 2U)};
  Feed feed;
  BlackBox box{feed};
  Recorder recorder{feed, {}};
  std::vector<std::pair<ActorId, Sample>> bodies(12);
  for (int n = 0; auto& [id, sample] : bodies) {
    const std::string name = "a" + std::to_string(n);
    id = feed.add(n++ % 3 == 0 ? player(name) : entity("zombie", name), sample);
    must(recorder.follow(id));
  }

  std::optional<Snapshot> snapshot;
  for (Tick tick; !snapshot; ++tick) {
    std::swap(bodies[random() % bodies.size()], bodies.front());
    for (auto& [id, sample] : bodies) {
      sample.position.x += id.slot % 2 == 0 ? 0.02 : 0;
      for (bool again = true; again; again = random() % 8 == 0) {
        if (random() % 4 == 0) {
          twitch(sample, random());
        }
        feed.update(id, sample);
      }
    }
    if (tick.count == 300) {
      must(box.capture(player("a0").uuid, {}, [&](const Snapshot& taken) { snapshot = taken; }));
    }
    must(feed.commit(tick));
  }

  const auto captured = play_through(must(snapshot->cut()));
  const auto recorded = play_through(must(recorder.stop()));
  REQUIRE(captured.size() == 301);
  for (std::size_t tick = 0; tick < captured.size(); ++tick) {
    REQUIRE(captured[tick].bodies == recorded[tick].bodies);
  }
}

TEST_CASE("a walker's update is checked as any other is") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  constexpr auto edge = static_cast<double>(max_coordinate);
  Feed feed;
  const ActorId id = feed.add({}, {});
  Tick tick;
  const auto accepts = [&](const Sample& sample) {
    must(feed.commit(++tick));
    feed.update(id, sample);
    return feed.commit(++tick).has_value();
  };
  CHECK(accepts({.position = {edge, -edge, edge}, .yaw = 1e30F}));
  CHECK_FALSE(accepts({.position = {0, 0, edge + 1}}));
  CHECK_FALSE(accepts({.position = {0, static_cast<double>(nan), 0}}));
  CHECK_FALSE(accepts({.yaw = nan}));
  CHECK_FALSE(accepts({.pitch = -std::numeric_limits<float>::infinity()}));
  CHECK_FALSE(accepts({.head_yaw = nan}));
  CHECK_FALSE(accepts({.health = nan}));
}

}  // namespace
}  // namespace afterimage::testing
