#include <afterimage/black_box.hpp>
#include <afterimage/playback.hpp>

#include "support/games.hpp"
#include "support/ledgers.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;

Result<Replay> clip_of(BlackBox& box, const Subject& subject, const CaptureOptions& options) {
  std::optional<Snapshot> taken;
  must(box.capture(subject, options, [&](Snapshot snapshot) { taken = std::move(snapshot); }));
  box.flush();
  return taken->cut();
}

TEST_CASE("a clip starts at a keyframe, and has its channels whole for the time asked for") {
  Bank bank{GENERATE(1U, 2U)};
  must(bank.run(10));
  BlackBox box{bank.feed, {.window = 10s}};
  must(bank.run(GENERATE(300, 1500)));
  const Replay clip = must(clip_of(box, Anchor{}, {.before = 2s, .channels = {"quick", "slow"}}));
  const Tick asked_for = clip.last_tick() - 127;
  CHECK(clip.first_tick() <= asked_for);
  CHECK(clip.first_tick() > asked_for - 200);
  CHECK(clip.channels().size() == 2);

  Auditor auditor;
  Playback playback{clip, auditor};
  must(playback.draw());
  REQUIRE_FALSE(auditor.balances.empty());
  for (const auto& [channel, balance] : auditor.balances) {
    CHECK(balance == bank.truth.at(clip.first_tick()).at(channel));
  }
  while (playback.tick() < clip.last_tick()) {
    must(playback.step(1));
    Balances truth = bank.truth.at(playback.tick());
    truth.erase("log");
    REQUIRE((playback.tick() < asked_for || auditor.balances == truth));
  }
}

TEST_CASE("a clip goes back before its subject came, or on to the window's first keyframe") {
  Feed feed;
  BlackBox box{feed, {.window = 10s}};
  Ledger often{feed, "often", 4s};  // NOLINT(misc-const-correctness): its keyframes write to it.
  Ledger once{feed, "once", 0s};
  const Channel silent{feed, "silent"};
  ActorId ann;
  for (Tick tick; tick < Tick{500}; ++tick) {
    ann = tick == Tick{450} ? feed.add(player("Ann"), {}) : ann;
    once.enter(1);
    must(feed.commit(tick));
  }
  const auto first_tick = [&](const Subject& subject, std::vector<std::string> channels) {
    return clip_of(box, subject, {.channels = std::move(channels)}).map([](const Replay& clip) {
      return clip.first_tick().count;
    });
  };
  CHECK(must(first_tick(ann, {})) == 450);
  CHECK(must(first_tick(ann, {"silent"})) == 450);
  CHECK(must(first_tick(ann, {"often"})) == 400);
  CHECK(must(first_tick(Anchor{}, {"often"})) == 320);
  CHECK(fails_with(first_tick(ann, {"once"}), "no keyframe of the channel \"once\""));
  CHECK(fails_with(first_tick(ann, {"oftne"}), "no channel \"oftne\""));
  CHECK(must(clip_of(box, ann, {})).channels().empty());
}

}  // namespace
}  // namespace afterimage::testing
