#include <algorithm>
#include <chrono>
#include <memory>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <afterimage/controls.hpp>

#include "reel.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;

constexpr ActorIndex ann_index{0};
constexpr ActorIndex bat_index{1};
constexpr ActorIndex bob_index{2};

/// Ten seconds from tick 100. An invisible bat is there throughout, and Bob until he dies at 250.
Replay scuffle() {
  ActorId bob;
  return walk(200, [&](Feed& feed, Recorder& recorder, ActorId ann, int n) {
    if (n == 0) {
      recorder.follow(feed.add(entity("minecraft:bat", "Bat"), {.flags = {.invisible = true}}));
      recorder.follow(bob = feed.add(player("Bob"), at(7)));
    } else if (n == 1) {
      feed.mark({.kind = marks::sound, .actor = ann, .text = "minecraft:entity.bat.ambient"});
    } else if (n == 50 || n == 60) {
      feed.mark({.kind = marks::attack, .actor = ann, .target = bob});
    } else if (n == 100) {
      feed.mark({.kind = "round", .actor = ann});
    } else if (n == 150) {
      feed.mark({.kind = marks::death, .actor = bob});
      feed.remove(bob);
    }
  });
}

struct Couple {
  Couple() {
    playback.join(hers);
    frame();
  }

  void frame() { must(playback.advance(50ms)); }
  std::int64_t after(const Result<>& control) const {
    must(control);
    return playback.tick().count;
  }

  Screen his;
  Screen hers;
  Playback playback{scuffle(), his};
  Controls both{playback};
  Controls he{playback, his};
};

TEST_CASE_METHOD(Couple, "toggle pauses and resumes, and at the end starts again") {
  must(he.toggle());
  frame();
  CHECK(playback.tick() == Tick{100});
  must(he.toggle());
  frame();
  CHECK(playback.tick() == Tick{101});

  CHECK(after(he.frame(1000)) == 299);
  CHECK(after(he.toggle()) == 100);
  CHECK_FALSE(playback.paused());

  must(playback.advance(1min));  // The last frame is held, and nobody has paused.
  CHECK(after(he.toggle()) == 100);
  CHECK_FALSE(playback.paused());
}

TEST_CASE_METHOD(Couple, "skip moves everybody by seconds, and stops at the ends") {
  CHECK(after(he.skip(5s)) == 200);
  CHECK(hers.x_of("Ann") == 100);
  CHECK(after(he.skip(-1500ms)) == 170);
  CHECK(after(he.skip(std::chrono::milliseconds::max())) == 299);
  CHECK(after(he.skip(std::chrono::milliseconds::min())) == 100);
}

TEST_CASE_METHOD(Couple, "faster and slower go by powers of two, and keep the direction") {
  const auto speed_after = [&](double from, void (Controls::*press)()) {
    must(playback.speed(from));
    (he.*press)();
    return playback.speed();
  };
  CHECK(speed_after(1, &Controls::faster) == 2);
  CHECK(speed_after(0.3, &Controls::faster) == 0.5);
  CHECK(speed_after(0.3, &Controls::slower) == 0.25);
  CHECK(speed_after(8, &Controls::faster) == 8);
  CHECK(speed_after(-0.0625, &Controls::slower) == -0.0625);
  CHECK(speed_after(-2, &Controls::faster) == -4);

  must(he.restart());
  CHECK(playback.speed() == 4);
}

TEST_CASE_METHOD(Couple, "next lands a second before each attack or death in turn") {
  CHECK(after(he.next()) == 130);
  CHECK(after(he.next()) == 140);
  CHECK(after(he.next()) == 230);
  CHECK(he.next().error().message == "there is no later attack or death");
  CHECK(playback.tick() == Tick{230});

  playback.pause();
  CHECK(after(he.previous()) == 140);
  CHECK(after(he.previous()) == 130);
  CHECK_FALSE(he.previous());
  CHECK(after(he.next("round")) == 180);
  CHECK(he.next("goal").error().message == "there is no later goal");
}

TEST_CASE_METHOD(Couple, "while playing, previous does not stick on what it has just landed for") {
  must(playback.seek({260}));
  CHECK(after(he.previous()) == 230);
  frame();
  CHECK(after(he.previous()) == 140);
}

TEST_CASE("next and previous find marks in any segment") {
  Screen screen;
  Playback playback{walk(35'000,
                         [](Feed& feed, Recorder&, ActorId ann, int n) {
                           if (n == 500 || n == 34'000) {
                             feed.mark({.kind = "lap", .actor = ann});
                           }
                         }),
                    screen};
  must(playback.seek({1000}));
  must(Controls{playback}.next("lap"));
  CHECK(playback.tick() == Tick{34'080});
  must(Controls{playback}.previous("lap"));
  CHECK(playback.tick() == Tick{580});
}

/// Counts the segments that are read.
struct WatchedArchive final : Archive {
  explicit WatchedArchive(const Archive& archive) : original{&archive} {}

  Result<Bytes> segment(std::size_t index) const override {
    ++reads;
    return original->segment(index);
  }
  Result<std::vector<LoggedChange>> block_changes() const override {
    return original->block_changes();
  }
  Result<SectionPtr> section(std::size_t index) const override { return original->section(index); }

  const Archive* original;
  mutable std::size_t reads = 0;
};

TEST_CASE("the search for a mark decodes only the segments that have one of its kind") {
  const Replay walked = walk(35'000, [](Feed& feed, Recorder&, ActorId ann, int n) {
    if (n == 100 || n == 34'000) {
      feed.mark({.kind = "lap", .actor = ann});
    }
  });
  const Reel& reel = Reel::of(walked);
  REQUIRE(reel.contents().segments.size() == 4);
  auto archive = std::make_unique<WatchedArchive>(reel.archive());
  const std::size_t& reads = archive->reads;
  Screen screen;
  Playback playback{Reel::make(reel.contents(), std::move(archive)), screen};

  must(playback.seek({1000}));
  must(Controls{playback}.next("lap"));
  CHECK(playback.tick() == Tick{34'080});
  CHECK(fails_with(Controls{playback}.next("lap"), "no later lap"));
  must(Controls{playback}.previous("lap"));
  CHECK(playback.tick() == Tick{180});
  CHECK(reads == 2);
}

TEST_CASE_METHOD(Couple, "each viewer has a camera of their own, which outlasts a seek") {
  must(he.follow(bob_index));
  frame();
  must(playback.seek({299}));
  CHECK(his.seen_through.followed == bob_index);
  CHECK(hers.seen_through == Camera{});
  CHECK_FALSE(he.follow(ActorIndex{3}));
  CHECK(he.camera().followed == bob_index);
}

TEST_CASE_METHOD(Couple, "cycling goes through the players who are there, and then nobody") {
  const auto cycle = [&] {
    must(he.cycle_follow());
    return he.camera().followed;
  };
  CHECK(cycle() == ann_index);
  CHECK(cycle() == bob_index);
  CHECK(cycle() == std::nullopt);
  must(playback.seek({299}));
  CHECK(cycle() == ann_index);
  CHECK(cycle() == std::nullopt);
}

TEST_CASE_METHOD(Couple, "going to an actor ends following, and happens once") {
  must(he.follow(ann_index));
  must(he.go_to(bob_index));
  frame();
  frame();
  CHECK(std::ranges::count(his.log, "go to 7") == 1);
  CHECK(std::ranges::count(hers.log, "go to 7") == 0);
  CHECK_FALSE(his.seen_through.followed);

  must(playback.seek({299}));
  CHECK_FALSE(he.go_to(bob_index));
}

TEST_CASE_METHOD(Couple, "each viewer visits the players in a turn of their own") {
  const auto visit = [&](Screen& screen) {
    must(Controls{playback, screen}.go_to_next());
    must(playback.draw());
    return *std::ranges::find_if(std::views::reverse(screen.log),
                                 [](const std::string& call) { return call.starts_with("go"); });
  };
  CHECK(visit(his) == "go to 0");
  CHECK(visit(his) == "go to 7");
  CHECK(visit(hers) == "go to 0");
  CHECK(visit(his) == "go to 0");
}

TEST_CASE_METHOD(Couple, "highlight and reveal make bodies glow for one viewer, even when paused") {
  const auto glowing = [&](const Screen& screen) {
    frame();
    std::string names;
    for (const auto& [name, sample] : screen.state.bodies) {
      names += sample.flags.glowing ? name : "";
    }
    return names;
  };
  playback.pause();
  must(he.highlight(ann_index));
  CHECK(glowing(his) == "Ann");
  must(he.highlight(bob_index));
  he.reveal(true);
  CHECK(glowing(his) == "BatBob");
  CHECK(glowing(hers).empty());
  must(he.highlight(std::nullopt));
  he.reveal(false);
  CHECK(glowing(his).empty());
}

TEST_CASE_METHOD(Couple, "without sounds a viewer gets no sound marks") {
  he.sounds(false);
  frame();
  CHECK(std::ranges::count(his.log, "mark sound") == 0);
  CHECK(std::ranges::count(hers.log, "mark sound") == 1);
}

TEST_CASE("sounds of the master and interface categories are never recorded") {
  const Replay replay = walk(1, [](Feed& feed, Recorder& recorder, ActorId ann, int /*n*/) {
    for (const double category : {0, 1, 9, 10}) {
      const Mark sound{.kind = marks::sound, .actor = ann, .numbers = {1, 1, category}};
      feed.mark(sound);
      must(recorder.mark(sound));
    }
  });
  std::multiset<double> categories;
  for (const RecordedMark& mark : must(replay.marks({100}, {100}))) {
    categories.insert(mark.number(2));
  }
  CHECK(categories == std::multiset<double>{1, 1, 9, 9});
}

TEST_CASE_METHOD(Couple, "what is set for everybody holds for a latecomer, until they leave") {
  must(both.highlight(bat_index));
  Screen late;
  playback.join(late);
  frame();
  CHECK(late.seen_through.highlighted == bat_index);
  CHECK(late.state.bodies.at("Bat").flags.glowing);

  he.leave();
  CHECK(playback.viewers() == 2);
  CHECK(his.log.back() == "close");
  CHECK(his.seen_through == Camera{});
  both.leave();
  CHECK(playback.viewers() == 0);
  CHECK(late.state.bodies.empty());
}

}  // namespace
}  // namespace afterimage::testing
