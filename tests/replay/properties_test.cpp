#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <map>
#include <random>

#include <afterimage/playback.hpp>

#include "reel.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;

bool within_half_a_step(const Sample& seen, const Sample& truth, int look_steps) {
  const auto near = [&](float a, float b) {
    return std::abs(std::remainder(static_cast<double>(a) - b, 360.0)) <= 180.0 / look_steps + 1e-4;
  };
  const Vec3 off = seen.position - truth.position;
  return std::max({std::abs(off.x), std::abs(off.y), std::abs(off.z)}) <= 0.000501 &&
         near(seen.yaw, truth.yaw) && near(seen.pitch, truth.pitch) &&
         near(seen.head_yaw.value_or(seen.yaw), truth.head_yaw.value_or(truth.yaw)) &&
         seen.pose == truth.pose && seen.flags == truth.flags && seen.health == truth.health;
}

bool shows(const Screen::State& seen, const Screen::State& truth) {
  const auto same_body = [](const auto& a, const auto& b) {
    const bool is_mob = std::stoi(a.first.substr(1)) % 3 == 0;
    return a.first == b.first && within_half_a_step(a.second, b.second, is_mob ? 256 : 4096);
  };
  // A change that was undone within its tick is in the truth, and rightly not in the recording.
  const auto same_block = [&](const auto& block) {
    const auto found = seen.blocks.find(block.first);
    return found == seen.blocks.end() || found->second == block.second;
  };
  return seen.anchor == truth.anchor && seen.tracks == truth.tracks &&
         std::ranges::equal(seen.bodies, truth.bodies, same_body) &&
         std::ranges::all_of(truth.blocks, same_block);
}

TEST_CASE("linear play shows what a random game did") {
  const auto seed = GENERATE(1U, 2U, 3U, 4U);
  const auto [replay, truth] = random_game(seed, static_cast<int>(seed * seed) * 4, 700);
  const auto seen = play_through(replay);
  REQUIRE(seen.size() == truth.size());
  for (std::size_t tick = 0; tick < seen.size(); ++tick) {
    CAPTURE(seed, tick);
    REQUIRE(shows(seen[tick], truth[tick]));
  }
  CHECK(std::ranges::any_of(seen, [](const auto& state) { return state.blocks.size() == 24; }));
}

TEST_CASE("any mix of seeks, steps and speeds ends as linear play does") {
  const auto seed = GENERATE(11U, 12U, 13U, 14U);
  const Replay replay = random_game(seed, 70, 600).replay;
  REQUIRE(Reel::of(replay).contents().segments.size() >= 3);
  const auto linear = play_through(replay);

  std::mt19937 random{seed};
  const auto below = [&](std::int64_t limit) {
    return static_cast<std::int64_t>(random()) % limit;
  };
  Screen screen;
  Playback playback{replay, screen};
  playback.loop(seed % 2 == 0);
  for (int move = 0; move < 200; ++move) {
    constexpr std::array speeds{-8.0, -1.0, -0.3, 0.0625, 0.7, 1.0, 2.5, 8.0};
    must(playback.speed(speeds[static_cast<std::size_t>(below(speeds.size()))]));
    playback.resume();
    for (auto frames = below(6); frames > 0; --frames) {
      must(playback.advance(50ms));
    }
    must(below(2) == 0 ? playback.step(below(7) - 3)
                       : playback.seek(replay.first_tick() + (below(replay.ticks() + 40) - 20)));
    CAPTURE(seed, move);
    REQUIRE(screen.state ==
            linear[static_cast<std::size_t>(playback.tick() - replay.first_tick())]);
  }
}

TEST_CASE("playing backwards visits the states of playing forwards") {
  const Replay replay = random_game(21, 50, 500).replay;
  const auto linear = play_through(replay);
  Screen screen;
  Playback playback{replay, screen};
  must(playback.speed(-1));
  must(playback.seek(replay.last_tick()));
  for (auto tick = linear.size(); tick-- > 0;) {
    REQUIRE(screen.state == linear[tick]);
    must(playback.advance(50ms));
  }
}

TEST_CASE("the block log tells places apart, however near or far they are") {
  constexpr std::int64_t edge = 2 * max_coordinate;
  constexpr std::array<std::int64_t, 8> along{-edge, -2048, -1, 0, 1, 1024, 1 << 22, edge};
  std::mt19937 random{GENERATE(1U, 2U, 3U)};
  const auto any = [&] { return along[random() % along.size()]; };

  using Blocks = std::map<BlockPos, NameId>;
  std::vector<LoggedChange> changes;
  std::vector<Blocks> after{1};
  for (Tick tick; tick.count < 300; ++tick) {
    Blocks now = after.back();
    const BlockPos at{any(), any(), any()};
    const auto became = static_cast<NameId>(tick.count + 1);
    changes.push_back({tick, at, became, std::exchange(now[at], became)});
    after.push_back(std::move(now));
  }

  const BlockLog log{changes};
  for (std::size_t cursor = 0; cursor < after.size(); cursor += 20) {
    Blocks seen;
    log.state({.last = {299}}, cursor,
              [&](BlockPos at, NameId block) { REQUIRE(seen.emplace(at, block).second); });
    CHECK(seen.size() == after.back().size());

    const std::size_t other = random() % after.size();
    log.difference(cursor, other, [&](BlockPos at, NameId block) { seen[at] = block; });
    std::erase_if(seen, [](const auto& place) { return place.second == NameId{}; });
    CHECK(seen == after[other]);
  }
}

TEST_CASE("a damaged segment is refused, or decodes to one that is safe to play") {
  const Replay replay = random_game(31, 6, 60).replay;
  const Contents& contents = Reel::of(replay).contents();
  const Bytes whole = must(Reel::of(replay).archive().segment(0));
  const auto decode = [&](ByteView bytes) {
    return decode_segment(bytes, contents.segments[0], contents.names, contents.actors.size());
  };
  REQUIRE(decode(whole));

  for (std::size_t place = 0; place < whole.size(); ++place) {
    REQUIRE_FALSE(decode(ByteView{whole}.first(place)));
    Bytes damaged = whole;
    damaged[place] ^= static_cast<std::uint8_t>(1U << (place % 8));
    const Result<Segment> segment = decode(damaged);
    for (const Run& run : segment ? segment->runs : std::vector<Run>{}) {
      REQUIRE(static_cast<std::size_t>(run.actor) < contents.actors.size());
      REQUIRE(segment->range.contains(run.range.last()));
      REQUIRE(segment->sample(run, run.range.last(), {}).pose <= Pose::dying);
    }
  }
}

TEST_CASE("sections with the same blocks are equal, however they were made") {
  std::vector<std::string> palette{"unused", "stone", "air", "stone"};
  std::vector<std::uint16_t> cells(Section::volume, 1);
  cells[9] = 3;
  CHECK(*must(Section::make(palette, cells)) == *Section::filled_with("stone"));
  cells[9] = 4;
  CHECK(fails_with(Section::make(palette, cells), "outside its palette"));
  cells.pop_back();
  CHECK(fails_with(Section::make(palette, cells), "4096"));
}

}  // namespace
}  // namespace afterimage::testing
