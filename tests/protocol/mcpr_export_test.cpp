#include "minecraft/outbound/mcpr_export.hpp"

#include <algorithm>
#include <fstream>

#include "minecraft/inbound/mcpr.hpp"
#include "minecraft/outbound/footprint.hpp"
#include "minecraft/outbound/highlights.hpp"
#include "support/folder.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::minecraft::exporting {
namespace {

using testing::at;
using testing::entity;
using testing::must;
using testing::player;
using testing::walk;

Replay there_and_back(const Replay& replay) {
  const testing::Folder folder;
  {
    std::ofstream file{folder / "walk.mcpr", std::ios::binary};
    const auto write = [&](std::uint64_t offset, ByteView bytes) {
      file.seekp(static_cast<std::streamoff>(offset)) << as_text(bytes);
      return Result<>{};
    };
    must(export_mcpr(replay, Version::newest(), write, {}));
  }
  const McprImport imported = must(import_mcpr(folder / "walk.mcpr", {}));
  CHECK(imported.warnings.empty());
  CHECK(imported.unread.empty());
  return imported.replay;
}

std::vector<std::string> captions_of(const Replay& replay) {
  std::vector<std::string> captions;
  const Playback playback{replay, std::span<const BlockPos>{}};
  for (const Highlight& moment : must(find_highlights(playback)).moments) {
    captions.push_back(std::to_string(moment.tick - replay.first_tick()) + " " + moment.name);
  }
  return captions;
}

TEST_CASE("at any tick rate an export takes as long as the recording, and moves evenly") {
  const int rate = GENERATE(8, 64);
  const Replay back = there_and_back(walk(rate + 1, {}, rate));

  REQUIRE(back.ticks() == 21);
  for (int frame = 0; frame <= 20; ++frame) {
    const auto sample = must(back.sample(ActorIndex{}, Tick{frame}));
    CHECK(sample.value().position.x == Approx(frame * rate / 20.0).margin(0.001));
  }
}

TEST_CASE("an item that is picked up is gone from an export too") {
  ActorId apple;
  const Replay back =
      there_and_back(walk(6, [&](Feed& feed, Recorder& recorder, ActorId ann, int n) {
        if (n == 1) {
          apple = feed.add(entity("minecraft:item", ""), at(2));
          must(recorder.follow(apple));
        } else if (n == 3) {
          feed.mark({.kind = marks::pickup, .actor = ann, .target = apple});
          feed.remove(apple);
        }
      }));

  REQUIRE(back.actors().size() == 2);
  CHECK(must(back.sample(ActorIndex{1}, Tick{2})));
  CHECK_FALSE(must(back.sample(ActorIndex{1}, Tick{4})));
}

TEST_CASE("a player who goes out of an export's sight has not quit") {
  ActorId bob;
  const Replay back =
      there_and_back(walk(6, [&](Feed& feed, Recorder& recorder, ActorId /*ann*/, int n) {
        if (n == 0 || n == 4) {
          must(recorder.follow(bob = feed.add(player("Bob"), at(2))));
        } else if (n == 2) {
          feed.remove(bob);
        }
      }));

  REQUIRE(back.actors().size() == 2);
  CHECK_FALSE(must(back.sample(ActorIndex{1}, Tick{3})));
  CHECK(must(back.sample(ActorIndex{1}, Tick{5})));
  CHECK_FALSE(back.mark_counts().contains(marks::quit));
}

TEST_CASE("an export gives back the error of a write that fails, early or late") {
  const Replay replay = walk(2);
  const bool when_going_back = GENERATE(false, true);
  std::uint64_t end = 0;
  const auto write = [&](std::uint64_t offset, ByteView bytes) -> Result<> {
    if (when_going_back ? offset < end : offset > 1000) {
      return fail(Errc::io, "the disk is full");
    }
    end = offset + bytes.size();
    return {};
  };

  CHECK(testing::fails_with(export_mcpr(replay, Version::oldest(), write, {}), "the disk is full"));
}

TEST_CASE("a fight is one highlight however many blows it has, and so is a mark that repeats") {
  ActorId bob;
  ActorId pig;
  const Replay replay = walk(300, [&](Feed& feed, Recorder& recorder, ActorId ann, int n) {
    if (n == 0) {
      must(recorder.follow(bob = feed.add(player("Bob"), at(0))));
      must(recorder.follow(pig = feed.add(entity("minecraft:pig", ""), at(0))));
    }
    feed.mark({.kind = marks::swing, .actor = ann});
    feed.mark({.kind = "speeding", .actor = ann, .text = "level " + std::to_string(n)});
    if (n == 10 || n == 110 || n == 211) {
      feed.mark({.kind = marks::attack, .actor = ann, .target = bob});
      feed.mark({.kind = marks::attack, .actor = bob, .target = ann});
    }
    if (n == 250) {
      feed.mark({.kind = marks::totem, .actor = ann});
      feed.mark({.kind = marks::death, .actor = pig, .target = ann});
      feed.mark({.kind = marks::death, .actor = bob, .target = pig});
    }
  });

  CHECK(captions_of(replay) == std::vector<std::string>{"0 speeding (Ann): level 0",
                                                        "10 Ann attacks Bob", "211 Ann attacks Bob",
                                                        "250 Ann pops a totem",
                                                        "250 Bob is killed by pig"});
}

TEST_CASE("highlights stop at their limit, and say so") {
  const int count = GENERATE(1000, 1001);
  const Replay replay = walk(count, [](Feed& feed, Recorder& /*recorder*/, ActorId ann, int /*n*/) {
    feed.mark({.kind = marks::totem, .actor = ann});
  });
  const Highlights found = must(find_highlights(Playback{replay, std::span<const BlockPos>{}}));

  CHECK(found.moments.size() == 1000);
  CHECK(found.whole == (count == 1000));
}

TEST_CASE("a footprint has the chunks around where bodies go, as far out as its limit") {
  const double far = GENERATE(8000.0, 9000.0);
  const Replay replay = walk(2, [&](Feed& feed, Recorder& recorder, ActorId /*ann*/, int n) {
    if (n == 1) {
      must(recorder.follow(feed.add(player("Bob"), at(far))));
    }
  });
  const Footprint footprint = must(footprint_of(replay, replay.scenes().front(), {}, {}));

  CHECK(footprint.whole == (far == 8000));
  CHECK(footprint.chunks.size() == (footprint.whole ? 2 * 81 : 81));
  CHECK(footprint.radius == (footprint.whole ? 504 : 4));
}

}  // namespace
}  // namespace afterimage::minecraft::exporting
