#include <array>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <random>

#include <afterimage/controls.hpp>
#include <afterimage/file.hpp>
#include <afterimage/playback.hpp>

#include "container.hpp"
#include "measure.hpp"
#include "reel.hpp"
#include "support/allocations.hpp"
#include "support/crowd.hpp"
#include "support/folder.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t fighters = 50;

/// They swing and hit all the time, and build at their feet. One dies near the end.
Replay record_melee(std::size_t minutes, std::size_t block_changes) {
  constexpr std::array blocks{"minecraft:cobblestone", "minecraft:oak_planks", "minecraft:cobweb"};
  Crowd crowd{fighters, 0};
  Feed feed;
  const std::vector<ActorId> ids = crowd.enter(feed);
  Recorder recorder{feed, {}, {.max_block_changes = block_changes, .max_duration = 24h}};
  for (const ActorId id : ids) {
    sure(recorder.follow(id));
  }

  std::mt19937 random{1};
  std::map<BlockPos, const char*> built;
  std::size_t changes = 0;
  const std::size_t ticks = minutes * 1200;
  for (std::size_t tick = 0; tick < ticks; ++tick) {
    crowd.tick();
    for (const std::size_t i : crowd.changed()) {
      feed.update(ids[i], crowd.samples()[i]);
    }
    feed.mark({.kind = marks::swing, .actor = ids[random() % fighters]});
    feed.mark({marks::attack, ids[random() % fighters], ids[random() % fighters]});
    if (tick == ticks - 100) {
      feed.mark(
          {.kind = marks::death, .actor = ids.front(), .text = "Player0 was slain by Player1"});
    }

    std::map<BlockPos, const char*> laid;
    while (changes + laid.size() < block_changes * (tick + 1) / ticks) {
      const BlockPos feet = BlockPos::containing(crowd.samples()[random() % fighters].position);
      laid[feet + BlockPos{.y = static_cast<std::int64_t>(random() % 8)}] = blocks[random() % 3];
    }
    for (const auto& [at, block] : laid) {
      const char*& there = built[at];
      const char* was = std::exchange(there, there ? nullptr : block);
      sure(recorder.block(at, there ? there : "minecraft:air", was ? was : "minecraft:air"));
      ++changes;
    }
    sure(feed.commit({static_cast<std::int64_t>(tick)}));
  }
  return sure(recorder.stop());
}

/// Takes in all that it is told, as cheaply as can be.
struct Tally final : Sink {
  void spawn(ActorIndex /*index*/, const Actor& /*actor*/, const Sample& /*sample*/) override {
    ++bodies;
  }
  void block(BlockPos /*at*/, std::string_view /*block*/) override { ++blocks; }

  std::size_t bodies = 0;
  std::size_t blocks = 0;
};

/// Opens the file with `open`, and has `reach(playback, tick)` get to a tick.
void open_and(Laps& laps, auto open, double part, auto reach) {
  laps.time([&] {
    const Replay replay = open();
    const Tick tick =
        replay.first_tick() + std::llround(part * static_cast<double>(replay.ticks() - 1));
    Tally tally;
    Playback playback{replay, tally};
    reach(playback, tick);
    insist(playback.tick() == tick && tally.bodies == fighters && tally.blocks > 0,
           "the playback is not where it should be");
  });
}

void measure_seeks(const std::filesystem::path& file, Figures& figures) {
  const auto in_place = [&] { return sure(open_container(file, {})).replay; };
  const auto whole = [&] { return sure(load(file)); };
  const auto seek = [](Playback& playback, Tick tick) { sure(playback.seek(tick)); };
  // The baseline draws only its last frame, or it would be charged for more than decoding.
  const auto decode = [](Playback& playback, Tick tick) {
    const Replay& replay = playback.replay();
    sure(Reel::of(replay).for_each_segment(replay.first_tick(), tick, [](const SegmentPtr&) {}));
    sure(playback.seek(tick));
  };

  constexpr int rounds = 10;
  std::mt19937 random{1};
  Laps seeks;
  Laps loaded_seeks;
  Laps decodings;
  for (int round = 0; round < rounds; ++round) {
    for (int n = 0; n < 20; ++n) {
      open_and(seeks, in_place, std::uniform_real_distribution{}(random), seek);
    }
    for (int n = 0; n < 20; ++n) {
      open_and(loaded_seeks, whole, std::uniform_real_distribution{}(random), seek);
    }
    open_and(decodings, in_place, (round + 0.5) / rounds, decode);
  }
  figures.insert({{"seek", seeks.mean()},
                  {"loaded_seek", loaded_seeks.mean()},
                  {"from_start", decodings.mean()}});
}

/// Of playing the first minute, for the first time and then again.
std::array<double, 2> count_allocations(const Replay& replay) {
  Tally tally;
  Playback playback{replay, tally};
  std::array<double, 2> counts{};
  for (double& count : counts) {
    sure(playback.seek(replay.first_tick()));
    const std::size_t before = allocations();
    for (int n = 0; n < 1200; ++n) {
      sure(playback.advance(50ms));
    }
    count = static_cast<double>(allocations() - before);
  }
  return counts;
}

}  // namespace

Figures measure_playback(std::size_t minutes, std::size_t block_changes) {
  const Folder folder;
  const std::filesystem::path file = folder / "melee.aimg";
  sure(save(record_melee(minutes, block_changes), file));

  Figures figures{{"file_bytes", static_cast<double>(std::filesystem::file_size(file))}};
  measure_seeks(file, figures);

  const double heap = heap_in_use();
  const Replay replay = sure(load(file));
  Tally tally;
  Playback playback{replay, tally};
  sure(playback.seek(replay.first_tick()));
  figures["open_bytes"] = heap_in_use() - heap;

  Laps next;
  next.time([&] { sure(Controls{playback}.next(marks::death)); });
  figures["next_death"] = next.mean();

  const auto [cold, warm] = count_allocations(sure(load(file)));
  figures.insert({{"cold_allocations", cold}, {"warm_allocations", warm}});
  return figures;
}

}  // namespace afterimage::testing
