#include <algorithm>
#include <stdexcept>

#include <afterimage/desync.hpp>
#include <afterimage/playback.hpp>

#include "reel.hpp"
#include "splice.hpp"
#include "support/ledgers.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

/// A line for each thing that it hears: `reset a`, `3 a 7 text`, `finished`.
struct Transcript final : Sink {
  bool wants(std::string_view /*channel*/) const override { return true; }
  void reset(std::string_view channel) override {
    lines.push_back("reset " + std::string{channel});
  }
  void finished() override { lines.emplace_back("finished"); }

  void record(const ChannelRecord& record) override {
    lines.push_back(std::to_string(record.tick.count) + " " + std::string{record.channel} + " " +
                    std::to_string(record.type) + " " + std::string{as_text(record.bytes)} +
                    (record.cancelled ? " cancelled" : "") + (record.keyframe ? " keyframe" : ""));
  }

  Words lines;
};

void play_to_the_end(const Replay& replay, Sink& sink) {
  Playback playback{replay, sink};
  must(playback.advance(0s));
  must(playback.advance(1h));
}

Words transcript_of(Recorder& recorder) {
  Transcript transcript;
  play_to_the_end(must(recorder.stop()), transcript);
  return transcript.lines;
}

Simulation simulation_of(std::uint64_t& balance, std::optional<Tick> fault = {}) {
  const auto book_all = [&balance](std::span<const ChannelRecord> records) {
    for (const ChannelRecord& record : records) {
      book(balance, record);
    }
  };
  const auto step = [=, &balance](Tick tick, std::span<const ChannelRecord> records) {
    book_all(records);
    balance += tick == fault ? 1U : 0U;
  };
  return {book_all, step, [&balance] { return balance; }};
}

TEST_CASE("play gives a reset, the first keyframe, each later record, and then finished") {
  Feed feed{2};
  int keyframes = 0;
  const auto state = [&](Channel& self) { self.write(0, as_bytes(std::to_string(++keyframes))); };
  Channel inputs{feed, "inputs", {state, 1s}};
  Channel unfollowed{feed, "other"};
  Recorder recorder{feed, {}};
  must(recorder.follow(inputs));
  for (Tick tick; tick < Tick{5}; ++tick) {
    inputs.write(7, as_bytes("jump"), tick == Tick{2});
    unfollowed.write(1, {});
    if (tick == Tick{3}) {
      inputs.request_keyframe();
    }
    must(feed.commit(tick));
  }
  CHECK(keyframes == 4);
  CHECK(transcript_of(recorder) == Words{"reset inputs", "0 inputs 0 1 keyframe", "1 inputs 7 jump",
                                         "2 inputs 7 jump cancelled", "3 inputs 7 jump",
                                         "reset inputs", "3 inputs 0 3 keyframe", "4 inputs 7 jump",
                                         "finished"});
  CHECK(must(recorder.stop()).channels() == Counts{{"inputs", 4}});
}

TEST_CASE("any mix of seeks, steps and speeds leaves each channel as the game had it") {
  Bank bank{GENERATE(1U, 2U, 3U)};
  Recorder recorder = bank.record();
  must(bank.run(400));
  must(recorder.follow(bank.ledgers.emplace_back(bank.feed, "late", 2s).channel));
  must(bank.run(400));
  const Replay replay = must(recorder.stop());
  REQUIRE(Reel::of(replay).contents().segments.size() >= 3);

  Auditor auditor;
  Playback playback{replay, auditor};
  playback.loop(true);
  const auto below = [&](int end) {
    return std::uniform_int_distribution{0, end - 1}(bank.random);
  };
  for (int n = 0; n < 150; ++n) {
    if (const int choice = below(8); choice == 0) {
      must(playback.seek(replay.first_tick() + below(900)));
    } else if (choice == 1) {
      must(playback.step(below(7) - 3));
    } else if (choice == 2) {
      must(playback.speed(
          std::array{-2.0, -0.25, 0.25, 1.0, 8.0}[static_cast<std::size_t>(below(5))]));
      must(playback.draw());
    } else {
      playback.resume();
      must(playback.advance(below(200) * 1ms));
    }
    CAPTURE(n, playback.tick().count);
    REQUIRE(auditor.balances == bank.truth.at(playback.tick()));
  }
}

TEST_CASE("channels played backwards visit the states of playing forwards") {
  Bank bank{4};
  Recorder recorder = bank.record();
  must(bank.run(200));
  const Replay replay = must(recorder.stop());

  Auditor auditor;
  Playback playback{replay, auditor};
  must(playback.draw());
  for (const int way : {1, -1}) {
    must(playback.speed(way));
    for (std::int64_t n = 1; n < replay.ticks(); ++n) {
      const Tick next = playback.tick() + way;
      must(playback.advance(15'625us));
      REQUIRE(auditor.balances == bank.truth.at(next));
    }
  }
}

TEST_CASE("a seek plays only the wanted channels, from their last keyframes") {
  Feed feed;
  Ledger wanted{feed, "wanted", 1s};
  Ledger unwanted{feed, "unwanted", std::nullopt};
  Recorder recorder{feed, {}};
  must(recorder.follow(wanted.channel).and_then([&] { return recorder.follow(unwanted.channel); }));
  for (Tick tick; tick < Tick{1000}; ++tick) {
    wanted.enter(1);
    unwanted.enter(1);
    must(feed.commit(tick));
  }

  Auditor auditor;
  auditor.unwanted = "unwanted";
  Playback playback{must(recorder.stop()), auditor};
  must(playback.seek(Tick{999}));
  CHECK(auditor.balances == Balances{{"wanted", wanted.balance}});
  CHECK(std::pair{auditor.resets, auditor.records} == std::pair{1, 1 + 19});
}

TEST_CASE("a channel does no work unless something keeps it") {
  Feed feed;
  int calls = 0;
  Channel channel{feed, "bus", {[&](Channel& /*self*/) { ++calls; }}};
  const auto tap = event_tap(channel, [&](int /*event*/) {
    ++calls;
    return EncodedEvent{};
  });
  auto commit = [&, now = Tick{}]() mutable {
    tap(0);
    must(feed.commit(++now));
    return std::exchange(calls, 0);
  };

  Recorder recorder{feed, {}};
  CHECK(commit() == 0);
  must(recorder.follow(channel));
  CHECK(commit() == 2);
  recorder.cancel();
  commit();
  CHECK_FALSE(channel.recording());
  CHECK(commit() == 0);
}

TEST_CASE("taps record a bus with its cancelled events, and what one peer is sent") {
  Feed feed;
  Channel bus{feed, "bus"};
  Channel stream{feed, "peer/2"};
  Recorder recorder{feed, {}};
  must(recorder.follow(bus).and_then([&] { return recorder.follow(stream); }));

  const auto listener = event_tap(
      bus, [](char key) { return EncodedEvent{5, {static_cast<std::uint8_t>(key)}, key == 'x'}; });
  auto send = peer_tap(stream, 2, [](int /*peer*/, ByteView bytes) { return bytes.size(); });
  listener('w');
  CHECK(send(1, as_bytes("not theirs")) == 10);
  CHECK(send(2, as_bytes("theirs")) == 6);
  listener('x');  // Never committed, and still kept.

  const Words lines = transcript_of(recorder);
  CHECK(Words{lines.begin() + 2, lines.end()} ==
        Words{"0 bus 5 w", "0 peer/2 0 theirs", "0 bus 5 x cancelled", "finished"});

  Dispatcher dispatcher{"bus"};
  std::string heard;
  dispatcher.on_reset([&] { heard += '!'; });
  dispatcher.on(5, [&](const ChannelRecord& record) { heard += as_text(record.bytes); });
  dispatcher.on(5, [&](const ChannelRecord& /*record*/) { heard += '2'; });
  dispatcher.on(0, [&](const ChannelRecord& /*record*/) { heard += '?'; });
  play_to_the_end(must(recorder.stop()), dispatcher);
  CHECK(heard == "!w2");
}

TEST_CASE("a record past a limit is refused, and a keyframe makes up for it") {
  Feed feed;
  Ledger ledger{feed, "ledger", 0s};
  Recorder recorder{feed, {}};
  must(recorder.follow(ledger.channel));
  must(feed.commit(Tick{0}));

  const Bytes largest(Channel::max_record_size);
  ledger.enter(1, largest);
  must(feed.commit(Tick{1}));
  const auto way = GENERATE(0U, 1U, 2U);
  const Bytes record(std::array{largest.size() + 1, largest.size(), std::size_t{0}}[way]);
  for (int n = 0; n < std::array{1, 17, 65'537}[way]; ++n) {
    ledger.balance += 1;
    ledger.channel.write(1, record);
  }
  CHECK(fails_with(feed.commit(Tick{2}), "\"ledger\" is left out"));
  must(feed.commit(Tick{3}));

  Auditor auditor;
  play_to_the_end(must(recorder.stop()), auditor);
  CHECK(auditor.balances.at("ledger") == ledger.balance);
}

TEST_CASE("a keyframe that throws leaves nothing of itself, and is taken again") {
  Feed feed;
  int calls = 0;
  const auto state = [&](Channel& self) {
    self.write(0, as_bytes(std::to_string(++calls)));
    if (calls == 1) {
      throw std::runtime_error{"not yet"};
    }
  };
  Channel channel{feed, "a", {state}};
  Recorder recorder{feed, {}};
  must(recorder.follow(channel));
  CHECK_THROWS(feed.commit(Tick{0}));
  must(feed.commit(Tick{0}));
  channel.write(1, as_bytes("next"));
  must(feed.commit(Tick{1}));
  CHECK(transcript_of(recorder) == Words{"reset a", "0 a 0 2 keyframe", "1 a 1 next", "finished"});
}

TEST_CASE("a channel's name is checked, and is free again once it is closed") {
  auto feed = std::make_unique<Feed>();
  Recorder recorder{*feed, {}};
  const Channel shouting{*feed, "Inputs"};
  CHECK(fails_with(feed->commit(Tick{0}), "\"Inputs\" is not 1 to 64 of"));
  CHECK(fails_with(recorder.follow(shouting), "not open"));
  Feed other;
  CHECK(fails_with(recorder.follow(Channel{other, "a"}), "not open"));

  std::optional<Channel> channel{std::in_place, *feed, "a"};
  must(recorder.follow(*channel));
  const Channel twin{*feed, "a"};
  CHECK(fails_with(feed->commit(Tick{1}), "open already"));

  channel->write(1, as_bytes("old"));
  channel.emplace(*feed, "a");
  channel->write(1, as_bytes("new"));
  must(feed->commit(Tick{2}));
  CHECK(transcript_of(recorder) == Words{"reset a", "2 a 1 old", "2 a 1 new", "finished"});

  feed.reset();
  channel->write(1, {});
  channel->request_keyframe();
  CHECK_FALSE(channel->recording());
}

TEST_CASE("records stop a recording before they take it past its size") {
  Feed feed;
  Channel channel{feed, "a"};
  Recorder recorder{feed, {}, {.max_bytes = 2 << 20}};
  must(recorder.follow(channel));
  for (Tick tick; tick < Tick{3}; ++tick) {
    channel.write(0, Bytes(Channel::max_record_size));
    must(feed.commit(tick));
  }
  CHECK(must(recorder.stop()).channels().at("a") == 1);
  CHECK(must(recorder.stop()).dropped().ending);
}

TEST_CASE("a faithful simulation has no desync, and a fault is found at its tick") {
  Bank bank{GENERATE(5U, 6U)};
  Recorder recorder = bank.record();
  must(bank.run(500));
  const Replay replay = must(recorder.stop());

  std::uint64_t balance = 0;
  CHECK_FALSE(must(find_desync(replay, "slow", simulation_of(balance))));

  // At a keyframe, which must not be used to paper over it.
  const std::optional<Desync> desync =
      must(find_desync(replay, "slow", simulation_of(balance, Tick{192})));
  REQUIRE(desync);
  CHECK(desync->tick == Tick{192});
  CHECK(desync->agreed == Tick{191});
  CHECK(desync->recorded == bank.truth.at(Tick{192}).at("slow"));
  CHECK(desync->simulated == desync->recorded + 1);

  balance = 0;
  Simulation from_the_start = simulation_of(balance);
  CHECK(fails_with(find_desync(replay, "log", from_the_start), "no checksum after a keyframe"));
  from_the_start.restore = nullptr;
  CHECK_FALSE(must(find_desync(replay, "log", from_the_start)));
  // The first keyframe stands in for records, so without it even a faithful one would differ.
  CHECK(fails_with(find_desync(replay, "slow", from_the_start), "needs a restore"));
  CHECK(fails_with(find_desync(replay, "lag", from_the_start), "no channel \"lag\""));
  CHECK(fails_with(find_desync(replay, "log", {}), "needs a step"));
}

TEST_CASE("after ticks are lost, play and simulation pick up at the next keyframe") {
  Bank bank{7};
  Recorder recorder = bank.record();
  must(bank.run(900));
  const Replay whole = must(recorder.stop());
  const Contents& contents = Reel::of(whole).contents();
  REQUIRE(contents.segments.size() >= 4);
  Splice splice{contents};
  for (const TickRange range : contents.segments) {
    if (range != contents.segments[1]) {
      splice.add(*must(Reel::of(whole).segment_at(range.first)));
    }
  }
  const Replay holed = std::move(splice).finish({}, {});

  Auditor auditor;
  Playback playback{holed, auditor};
  must(playback.draw());
  const Tick second_after = contents.segments[2].first + 70;
  must(playback.advance((second_after - holed.first_tick()) * 15'625us));
  CHECK(auditor.balances.at("quick") == bank.truth.at(second_after).at("quick"));

  std::uint64_t balance = 0;
  CHECK_FALSE(must(find_desync(holed, "quick", simulation_of(balance))));
}

TEST_CASE("damaged records are refused, or decode to ones that are safe to play") {
  Bank bank{8};
  Recorder recorder = bank.record();
  must(bank.run(4));
  const Replay replay = must(recorder.stop());
  const Contents& contents = Reel::of(replay).contents();
  const Bytes whole = must(Reel::of(replay).archive().segment(0));
  int refused = 0;
  for (std::size_t place = 0; place < std::min<std::size_t>(whole.size(), 250); ++place) {
    Bytes damaged = whole;
    damaged[place] ^= 0x0B;
    const Result<Segment> segment =
        decode_segment(damaged, contents.segments[0], contents.names, 0);
    refused += segment ? 0 : 1;
    for (const auto& record : segment ? segment->records : RecordList<NameId>{}) {
      REQUIRE(static_cast<std::size_t>(record.channel) < contents.names.size());
      REQUIRE(contents.segments[0].contains(record.tick));
      REQUIRE(record.offset + record.size <= segment->records.bytes().size());
    }
  }
  CHECK(refused > 50);
}

}  // namespace
}  // namespace afterimage::testing
