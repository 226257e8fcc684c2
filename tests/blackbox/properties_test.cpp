#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <map>
#include <random>

#include <afterimage/black_box.hpp>

#include "frame.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;

/// Bodies wander, leave and return, die, ride and speak over ground that keeps changing. A recorder
/// takes down all of it, beside the black box.
class Commotion {
 public:
  explicit Commotion(std::uint32_t seed) : random_{seed} {
    for (int n = 0; n < 8 * 8 * 2; ++n) {
      feed_.load({n % 8 - 4, n / 64 - 1, n / 8 % 8 - 4}, Section::filled_with("stone"));
    }
    must(recorder_.watch(std::numeric_limits<double>::infinity()));
  }

  /// The capture of `a0`, and the full recording.
  std::pair<Replay, Replay> play(int ticks, const CaptureOptions& options) && {
    std::optional<Snapshot> snapshot;
    for (Tick tick{below(1000)}; !snapshot; tick = tick + (one_in(40) ? 1 + below(5) : 1)) {
      for (std::size_t index = 0; index < members_.size(); ++index) {
        act(index);
      }
      change_ground();
      if (--ticks == 0) {
        must(box_.capture(player("a0").uuid, options, [&](const Snapshot& s) { snapshot = s; }));
      }
      must(feed_.commit(tick));
    }
    return {must(snapshot->cut()), must(recorder_.stop())};
  }

 private:
  struct Member {
    std::optional<ActorId> id;
    Sample sample;
    Vec3 velocity;
  };

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  bool one_in(int times) { return below(times) == 0; }
  double around(double size) { return (below(20'001) - 10'000) * size / 10'000; }
  Vec3 anywhere() { return {around(40), around(14), around(40)}; }

  void act(std::size_t index) {
    auto& [id, sample, velocity] = members_[index];
    const std::string name = "a" + std::to_string(index);
    const bool is_player = index % 3 == 0;
    if (!id) {
      if (index == 0 || one_in(10)) {
        sample.position = anywhere();
        id = feed_.add(is_player ? player(name) : entity("zombie", name), sample);
      }
      return;
    }

    if (!is_player && one_in(300)) {
      feed_.remove(*std::exchange(id, std::nullopt));
      return;
    }

    if (index % 4 != 3) {  // The others stand still.
      velocity = velocity * 0.9 + Vec3{around(0.2), around(0.02), around(0.2)};
      sample.position = one_in(150) ? anywhere() : sample.position + velocity;
      sample.yaw += static_cast<float>(around(30));
    }
    if (one_in(30)) {
      vary(index);
    }
    feed_.update(*id, sample);
  }

  void vary(std::size_t index) {
    auto& [id, sample, velocity] = members_[index];
    sample.pitch = static_cast<float>(around(90));
    sample.head_yaw = static_cast<float>(around(180));
    sample.pose = static_cast<Pose>(below(7));
    sample.flags = {one_in(2), one_in(2), one_in(2), one_in(2)};
    sample.health = static_cast<float>(around(20));
    sample.presence = index > 0 && one_in(8) ? Presence::dead : Presence::alive;

    const std::string item = "item" + std::to_string(below(3));
    const std::array<Value<ActorId>, 3> values{{{}, item, around(3)}};
    feed_.set(*id, tracks::equipment.at(static_cast<std::size_t>(below(3))),
              values.at(static_cast<std::size_t>(below(3))));
    feed_.set(WorldId{}, "weather", around(1));
    if (sample.presence == Presence::alive) {
      feed_.mark({.kind = "own", .actor = id, .numbers = {around(9)}, .text = item});
    }
    feed_.mark({.kind = marks::sound, .place = anywhere(), .text = item});
  }

  void change_ground() {
    while (one_in(2)) {
      const BlockPos place{below(9) * 8 - 32, below(3) * 8 - 8, below(9) * 8 - 32};
      const std::string was{*feed_.block_at(place)};
      feed_.block(place, "block" + std::to_string(below(3)), was);
    }
  }

  std::mt19937 random_;
  Feed feed_;
  BlackBox box_{feed_, {.window = 10s}};
  Recorder recorder_{feed_, {}};
  std::array<Member, 24> members_;
};

/// A full recording, cut the slow and obvious way.
class Scissors {
 public:
  Scissors(const Replay& full, const Replay& capture, int radius)
      : states_{play_through(full)}, first_{full.first_tick()}, radius_{radius} {
    for (Tick tick = capture.first_tick(); tick <= capture.last_tick(); ++tick) {
      route_.push_back(BlockPos::containing(whole(tick).bodies.at("a0").position));
    }
  }

  const Screen::State& whole(Tick tick) const {
    return states_.at(static_cast<std::size_t>(tick - first_));
  }

  bool covers(Vec3 point) const {
    const BlockPos at = BlockPos::containing(point);
    return std::ranges::any_of(route_, [&](BlockPos step) {
      return std::abs(at.x - step.x) <= radius_ && std::abs(at.y - step.y) <= radius_ &&
             std::abs(at.z - step.z) <= radius_;
    });
  }

  Screen::State cut(Tick tick) const {
    Screen::State state = whole(tick);
    std::erase_if(state.bodies, [&](const auto& body) { return !covers(body.second.position); });
    std::erase_if(state.tracks, [&](const auto& track) {
      return !track.first.first.empty() && !state.bodies.contains(track.first.first);
    });
    return state;
  }

 private:
  std::vector<Screen::State> states_;
  Tick first_;
  std::int64_t radius_;
  std::vector<BlockPos> route_;
};

struct Happening {
  Tick tick;
  std::string kind;
  std::string actor;
  std::optional<Millimetres> place;
  std::vector<double> numbers;
  std::string text;

  friend bool operator==(const Happening&, const Happening&) = default;
};

std::vector<Happening> happenings(const Replay& replay, const Replay& window) {
  std::vector<Happening> found;
  for (const RecordedMark& mark : must(replay.marks(window.first_tick(), window.last_tick()))) {
    found.push_back({mark.tick, mark.kind, mark.actor ? replay.actor(*mark.actor).name : "",
                     std::nullopt, mark.numbers, mark.text});
    if (mark.place) {
      found.back().place = to_millimetres(*mark.place, BlockPos{} - replay.scenes()[0].anchor);
    }
  }
  return found;
}

TEST_CASE("a capture is a full recording of the same feed, cut to its window and radius") {
  const auto seed = GENERATE(range(1U, 9U));
  const int radius = 8 + static_cast<int>(seed % 4) * 3;
  const std::chrono::seconds before{3 + seed};
  const std::chrono::seconds after{seed % 3};
  CAPTURE(seed);
  const auto [capture, full] = Commotion{seed}.play(
      150 + 60 * static_cast<int>(seed), {.before = before, .after = after, .radius = radius});
  REQUIRE(capture.scenes().size() == 1);
  REQUIRE(capture.ticks() == 20 * (std::min(before, 10s) + after).count());

  const Scissors scissors{full, capture, radius};
  const std::vector<Screen::State> seen = play_through(capture);
  const auto& blocks_before = scissors.whole(capture.first_tick() - 1).blocks;
  std::size_t kept = 0;
  std::size_t left_out = 0;
  for (Tick tick = capture.first_tick(); tick <= capture.last_tick(); ++tick) {
    CAPTURE(tick.count);
    const Screen::State& state = seen[static_cast<std::size_t>(tick - capture.first_tick())];
    const Screen::State expected = scissors.cut(tick);
    REQUIRE(state.bodies == expected.bodies);
    REQUIRE(state.tracks == expected.tracks);
    REQUIRE(std::ranges::all_of(expected.blocks, [&](const auto& block) {
      const auto found = state.blocks.find(block.first);
      return scissors.covers(block.first.corner())
                 ? block.second ==
                       (found == state.blocks.end() ? blocks_before.at(block.first) : found->second)
                 : found == state.blocks.end();
    }));
    kept += expected.bodies.size() - 1;
    left_out += scissors.whole(tick).bodies.size() - expected.bodies.size();
  }
  CHECK((kept > 0 && left_out > 0));

  std::vector<Happening> expected = happenings(full, capture);
  std::erase_if(expected, [&](const Happening& mark) {
    return mark.place ? !scissors.covers(to_point(*mark.place, {}))
                      : !scissors.cut(mark.tick).bodies.contains(mark.actor);
  });
  CHECK(happenings(capture, capture) == expected);

  REQUIRE(!capture.scenes()[0].ground.empty());
  for (const Scene::Ground& ground : capture.scenes()[0].ground) {
    const SectionPtr section = must(capture.section(ground));
    for (const auto& [at, block] : blocks_before) {
      if (SectionPos::containing(at) == ground.at) {
        REQUIRE(section->block(Section::cell_of(at)) == block);
      }
    }
  }
}

}  // namespace
}  // namespace afterimage::testing
