#include <chrono>
#include <cmath>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include <afterimage/adapter_file.hpp>
#include <afterimage/feed.hpp>

#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using Words = std::vector<std::string>;
using Blocks = std::map<BlockPos, std::string>;

/// A feed with one recorder, whose warnings are kept.
struct Game {
  explicit Game(RecorderOptions options = {}) : recorder{feed, {}, listening(std::move(options))} {}

  RecorderOptions listening(RecorderOptions options) {
    options.on_warning = [this](std::string_view warning) { warnings.emplace_back(warning); };
    return options;
  }

  void commit(int ticks = 1) {
    for (; ticks > 0; --ticks, ++tick) {
      must(feed.commit(tick));
    }
  }

  Words warnings;
  Feed feed{20, minecraft_adapter()};
  Recorder recorder;
  Tick tick;
};

Words names_in(const Replay& replay) {
  Words names;
  for (const Actor& actor : replay.actors()) {
    names.push_back(actor.name);
  }
  return names;
}

/// A letter a tick: `x` if the first actor is there.
std::string presence_in(const Replay& replay) {
  std::string letters;
  for (Tick tick = replay.first_tick(); tick <= replay.last_tick(); ++tick) {
    letters += must(replay.sample(ActorIndex{0}, tick)) ? 'x' : '.';
  }
  return letters;
}

std::vector<RecordedMark> marks_in(const Replay& replay) {
  return must(replay.marks(replay.first_tick(), replay.last_tick()));
}

TEST_CASE("samples carry the server's tick, and a skipped tick repeats the last") {
  Feed feed;
  Recorder recorder = feed.record(BlockPos{1000, 64, 0});
  const ActorId ann = feed.add(player("Ann"), at(1001.2344));
  must(recorder.follow(ann));
  must(feed.commit(Tick{72'000}));
  feed.update(ann, at(1005));
  must(feed.commit(Tick{72'003}));

  const Replay replay = must(recorder.stop());
  CHECK(replay.first_tick() == Tick{72'000});
  CHECK(replay.ticks() == 4);
  CHECK(must(replay.sample(ActorIndex{0}, Tick{72'002}))->position.x == 1001.234);
  CHECK(must(replay.sample(ActorIndex{0}, Tick{72'003}))->position.x == 1005);
  CHECK_FALSE(must(replay.sample(ActorIndex{0}, Tick{72'004})));
}

TEST_CASE("someone dead, spectating or in another world is not there") {
  Game game;
  const ActorId ann = game.feed.add(player("Ann"), {});
  game.recorder.follow(ann);
  for (const Presence presence :
       {Presence::alive, Presence::dead, Presence::alive, Presence::spectating, Presence::alive}) {
    game.feed.update(ann, {.presence = presence});
    game.commit();
  }
  game.feed.transfer(ann, game.feed.add_world({"nether"}));
  game.commit();
  CHECK(presence_in(must(game.recorder.stop())) == "x.x.x.");
}

TEST_CASE("an actor that leaves and returns is the same actor, without its old tracks") {
  Game game;
  const ActorId first = game.feed.add(player("Ann"), {});
  game.feed.set(first, tracks::head, "helmet");
  game.recorder.follow(first);
  game.commit();
  game.feed.remove(first);
  game.commit();
  const ActorId bob = game.feed.add(player("Bob"), {});
  CHECK(bob != first);
  game.commit();
  game.feed.add(player("Ann"), {});
  game.commit();

  const Replay replay = must(game.recorder.stop());
  CHECK(names_in(replay) == Words{"Ann"});
  CHECK(presence_in(replay) == "x..x");
  CHECK(must(replay.last(tracks::head, ActorIndex{0}, Tick{0})) == Value<ActorIndex>{"helmet"});
  CHECK(must(replay.last(tracks::head, ActorIndex{0}, Tick{3})) == Value<ActorIndex>{});
}

TEST_CASE("actors without a UUID are told apart") {
  Game game;
  game.recorder.watch(5);
  game.feed.add({.kind = "arrow"}, {});
  game.feed.add({.kind = "arrow"}, {});
  game.commit();
  CHECK(must(game.recorder.stop()).actors().size() == 2);
}

TEST_CASE("a watch takes up whoever comes into its box, and keeps them") {
  Game game;
  game.recorder.watch(10);
  const ActorId ann = game.feed.add(player("Ann"), at(11.1));
  game.feed.add(player("Far"), at(0, -10.1));
  game.feed.add(player("Staff"), {.presence = Presence::spectating});
  game.feed.add(player("Elsewhere"), {}, game.feed.add_world({"nether"}));
  for (const double x : {11.1, 10.9, 50.0}) {
    game.feed.update(ann, at(x));
    game.commit();
  }
  const Replay replay = must(game.recorder.stop());
  CHECK(names_in(replay) == Words{"Ann"});
  CHECK(presence_in(replay) == ".xx");
}

TEST_CASE("a watch leaves out scenery, unless it is followed") {
  Game game;
  game.recorder.watch(10);
  for (const std::string kind : {"text_display", "item_display", "block_display", "interaction",
                                 "marker", "painting", "item_frame", "glow_item_frame"}) {
    game.feed.add(entity("minecraft:" + kind, kind), {});
  }
  game.feed.add(entity("minecraft:armor_stand", "hologram"), {.flags = {.invisible = true}});
  game.feed.add(entity("minecraft:armor_stand", "stand"), {});
  game.recorder.follow(game.feed.add(entity("minecraft:text_display", "score"), {}));
  game.commit();
  CHECK(names_in(must(game.recorder.stop())) == Words{"score", "stand"});
}

TEST_CASE("a watch keeps the block changes in its box, and one change reported twice is one") {
  Game game{{.max_block_changes = 2}};
  game.recorder.watch(3);
  game.commit();
  game.feed.block({-3, 3, 3}, "tnt", "air");
  game.feed.block({-3, 3, 3}, "tnt", "air");
  game.recorder.block({-3, 3, 3}, "tnt", "air");
  game.feed.block({4, 0, 0}, "tnt", "air");
  game.commit();
  game.recorder.block({-3, 3, 3}, "tnt", "air");
  game.recorder.block({90, 0, 0}, "gold", "air");
  game.commit();

  const Replay replay = must(game.recorder.stop());
  const auto ticks = play_through(replay);
  CHECK(ticks[0].blocks == Blocks{{{-3, 3, 3}, "air"}, {{90, 0, 0}, "air"}});
  CHECK(ticks[2].blocks == Blocks{{{-3, 3, 3}, "tnt"}, {{90, 0, 0}, "gold"}});
  CHECK(replay.dropped() == Dropped{});
}

TEST_CASE("reset puts every changed block back at its tick, and what follows it stays") {
  Game game;
  game.recorder.watch(8);
  const std::vector<BlockChange> crater{{{1, 0, 0}, "air", "stone"}, {{2, 0, 0}, "air", "dirt"}};
  must(game.recorder.explosion({1, 0, 0}, 4, crater));
  game.commit();
  game.feed.block({1, 0, 0}, "sand", "air");
  game.recorder.reset();
  game.feed.block({2, 0, 0}, "gold", "dirt");
  game.commit();

  const Replay replay = must(game.recorder.stop());
  const auto ticks = play_through(replay);
  CHECK(ticks[0].blocks == Blocks{{{1, 0, 0}, "air"}, {{2, 0, 0}, "air"}});
  CHECK(ticks[1].blocks == Blocks{{{1, 0, 0}, "stone"}, {{2, 0, 0}, "gold"}});
  CHECK(marks_in(replay).at(0).numbers == std::vector{4.0});
}

TEST_CASE("the ground is as it was before the first tick, and a reload becomes block changes") {
  Game game;
  game.feed.load({0, 0, 0}, Section::filled_with("stone"));
  game.feed.load({5, 0, 0}, Section::filled_with("stone"));
  game.recorder.watch(20);
  game.feed.block({1, 1, 1}, "air", "stone");
  game.commit();
  game.feed.unload({0, 0, 0});
  game.commit();
  game.feed.load({0, 0, 0}, Section::filled_with("stone"));
  game.commit();

  const Replay replay = must(game.recorder.stop());
  REQUIRE(replay.scenes()[0].ground.size() == 1);
  CHECK(*must(replay.section(replay.scenes()[0].ground[0])) == *Section::filled_with("stone"));
  const auto ticks = play_through(replay);
  CHECK(ticks[1].blocks == Blocks{{{1, 1, 1}, "air"}});
  CHECK(ticks[2].blocks == Blocks{{{1, 1, 1}, "stone"}});
}

TEST_CASE("past 400 actors the newest are dropped, until there is room") {
  Game game;
  game.recorder.watch(5);
  // The newest takes the first slot, so that the order of slots is not the order of age.
  const ActorId gone = game.feed.add(player("gone"), at(99));
  std::vector<ActorId> ids;
  ids.reserve(400);
  for (int n = 0; n < 400; ++n) {
    ids.push_back(game.feed.add(player("p" + std::to_string(n)), at(99)));
  }
  game.feed.remove(gone);
  game.commit();
  const ActorId newest = game.feed.add(player("newest"), {});
  for (const ActorId id : ids) {
    game.feed.update(id, {});
  }
  game.commit(2);
  CHECK(fails_with(game.recorder.follow(newest), "no room"));
  game.feed.remove(ids[0]);
  game.commit(2);

  const Replay replay = must(game.recorder.stop());
  const auto ticks = play_through(replay);
  CHECK(ticks[2].bodies.size() == 400);
  CHECK_FALSE(ticks[2].bodies.contains("newest"));
  CHECK(ticks[4].bodies.contains("newest"));
  CHECK(replay.dropped() == Dropped{.actors = 1});
  CHECK(game.warnings == Words{"more than 400 actors at once: the newest are left out"});
}

TEST_CASE("past the block limit the arena stops, and the fight goes on") {
  Game game;
  const ActorId ann = game.feed.add(player("Ann"), {});
  game.recorder.follow(ann);
  for (int n = 0; n < 100'002; ++n) {
    game.recorder.block({n % 100, n / 10'000, n / 100 % 100}, "air", "stone");
  }
  game.commit();
  game.recorder.block({0, 0, 0}, "gold", "air");
  game.feed.update(ann, at(1));
  game.commit();

  const Replay replay = must(game.recorder.stop());
  const Screen::State last = play_through(replay).back();
  CHECK(last.blocks.size() == 100'000);
  CHECK(last.blocks.at({0, 0, 0}) == "air");
  CHECK(last.bodies.at("Ann").position.x == 1);
  CHECK(replay.dropped() == Dropped{.block_changes = 3});
  CHECK(game.warnings.size() == 1);
}

TEST_CASE("at 30 minutes it stops itself, warns and keeps the recording") {
  Game game;
  game.recorder.follow(game.feed.add(player("Ann"), {}));
  game.commit(36'000);
  CHECK(game.recorder.recording());
  CHECK(game.warnings.empty());
  game.commit(2);
  CHECK_FALSE(game.recorder.recording());
  CHECK(fails_with(game.recorder.mark({.kind = "late"}), "no longer recording"));

  game.feed = Feed{};
  const Replay replay = must(game.recorder.stop());
  CHECK(replay.ticks() == 36'000);
  CHECK(replay.dropped() == Dropped{.ending = true});
  REQUIRE(game.warnings.size() == 1);
  CHECK_THAT(game.warnings[0], Catch::Matchers::StartsWith("the recording reached its limit"));
}

TEST_CASE("a tick that leaps past the time limit ends the recording where it was") {
  Game game;
  game.commit(3);
  must(game.feed.commit(Tick{1'000'000'000'000}));
  CHECK(must(game.recorder.stop()).ticks() == 3);
}

TEST_CASE("a recorder is cancelled by cancel, or by outliving its feed") {
  Game game;
  game.commit();
  SECTION("cancel") {
    game.recorder.cancel();
  }
  SECTION("the feed goes") {
    game.feed = Feed{};
  }
  game.commit();
  CHECK_FALSE(game.recorder.recording());
  CHECK(fails_with(game.recorder.watch(1), "no longer recording"));
  CHECK(fails_with(game.recorder.stop(), "cancelled"));
}

TEST_CASE("a recording says that it was interrupted, unless it had already stopped") {
  Game game;
  game.commit();
  const bool stopped = GENERATE(false, true);
  if (stopped) {
    must(game.recorder.stop());
  }
  game.recorder.interrupt();
  CHECK_FALSE(game.recorder.recording());
  CHECK(must(game.recorder.stop()).dropped().interrupted == !stopped);
}

TEST_CASE("a world that is asked for by name keeps its dimension") {
  Feed feed;
  const WorldId pit = feed.world("pit");
  CHECK(feed.add_world({"pit", "minecraft:the_nether"}) == pit);
  const Replay replay = must(feed.record({{}, feed.world("pit")}).stop());
  CHECK(replay.scenes().front().world == World{"pit", "minecraft:the_nether"});
}

TEST_CASE("a recorder that is destroyed lets go of everything, and hears no more") {
  Feed feed;
  const SectionPtr ground = Section::filled_with("stone");
  int warnings = 0;
  feed.load({}, ground);
  {
    Recorder recorder = feed.record({}, {.max_duration = std::chrono::seconds{1},
                                         .on_warning = [&](std::string_view) { ++warnings; }});
    recorder.watch(1);
    must(feed.commit(Tick{0}));
  }
  feed.unload({});
  must(feed.commit(Tick{100}));
  CHECK(warnings == 0);
  CHECK(ground.use_count() == 1);
}

TEST_CASE("a warning may stop and destroy its recorder") {
  Feed feed;
  std::unique_ptr<Recorder> recorder;
  std::int64_t ticks = 0;
  const auto on_warning = [&](std::string_view /*warning*/) {
    ticks = must(recorder->stop()).ticks();
    recorder = nullptr;
  };
  recorder = std::make_unique<Recorder>(
      feed, Anchor{},
      RecorderOptions{.max_duration = std::chrono::seconds{1}, .on_warning = on_warning});
  for (Tick tick; tick < Tick{30}; ++tick) {
    must(feed.commit(tick));
  }
  CHECK(ticks == 20);
}

TEST_CASE("a death marked in the tick that stops the recorder is kept") {
  Game game;
  const ActorId ann = game.feed.add(player("Ann"), {});
  game.recorder.follow(ann);
  game.commit();
  game.feed.update(ann, {.presence = Presence::dead});
  game.feed.mark({.kind = marks::death, .actor = ann});

  const Replay replay = must(game.recorder.stop());
  CHECK(presence_in(replay) == "x.");
  CHECK(marks_in(replay).at(0).tick == Tick{1});
  CHECK(must(game.recorder.stop()).ticks() == 2);
}

TEST_CASE("a recorder keeps the feed's marks that concern it, and all of its own") {
  Game game;
  const ActorId ann = game.feed.add(player("Ann"), {});
  const ActorId far = game.feed.add(player("Far"), at(99));
  game.recorder.watch(5);
  game.feed.mark({.kind = "hers", .actor = ann, .numbers = {-1.5, 3e9, 7}, .text = "é"});
  game.feed.mark({.kind = "his", .actor = far});
  game.feed.mark({.kind = "on_her", .actor = far, .target = ann});
  game.feed.mark({.kind = "near", .place = Vec3{1, 2, 3}});
  game.feed.mark({.kind = "far", .place = Vec3{50, 2, 3}});
  game.feed.mark({.kind = "everywhere"});
  must(game.recorder.mark_at("own", {50, 0, 0}, "flag"));
  game.commit();

  constexpr ActorIndex her{0};
  CHECK(marks_in(must(game.recorder.stop())) ==
        std::vector<RecordedMark>{
            {{.kind = "hers", .actor = her, .numbers = {-1.5, 3e9, 7}, .text = "é"}},
            {{.kind = "on_her", .target = her}},
            {{.kind = "near", .place = Vec3{1, 2, 3}}},
            {{.kind = "everywhere"}},
            {{.kind = "own", .place = Vec3{50, 0, 0}, .text = "flag"}}});
}

TEST_CASE("marks of equipment, mounts, ping and the server set their tracks") {
  Game game;
  game.recorder.watch(5);
  const ActorId ann = game.feed.add(player("Ann"), {});
  const ActorId pig = game.feed.add(entity("pig", "Pig"), {});
  game.feed.mark({.kind = marks::equip, .actor = ann, .numbers = {5}, .text = "helmet"});
  game.recorder.mark({.kind = marks::mount, .actor = ann, .target = pig});
  game.feed.mark({.kind = marks::ping, .actor = ann, .numbers = {42}});
  game.feed.mark({.kind = marks::server, .numbers = {19.5}});
  game.commit();
  game.feed.mark({.kind = marks::dismount, .actor = ann});
  game.commit();

  const auto ticks = play_through(must(game.recorder.stop()));
  decltype(Screen::State::tracks) expected{{{"Ann", "head"}, "helmet"},
                                           {{"Ann", "mount"}, ActorIndex{1}},
                                           {{"Ann", "ping"}, 42.0},
                                           {{"", "tps"}, 19.5}};
  CHECK(ticks[0].tracks == expected);
  expected.erase({"Ann", "mount"});
  CHECK(ticks[1].tracks == expected);
}

TEST_CASE("a write that makes no sense is left out, and commit says why") {
  Game game;
  const ActorId ann = game.feed.add(player("Ann"), at(1));
  game.recorder.follow(ann);
  const auto refused = [&](std::string_view why) {
    return fails_with(game.feed.commit(++game.tick), why);
  };
  game.feed.update(ann, at(std::nan("")));
  CHECK(refused("not a number"));
  game.feed.update(ann, at(1e9 + 1));
  CHECK(refused("blocks out"));
  game.feed.update(ann, {.yaw = std::numeric_limits<float>::infinity()});
  CHECK(refused("finite"));
  game.feed.update(ActorId{}, {});
  CHECK(refused("removed"));
  game.feed.mark({.kind = "Capital"});
  CHECK(refused("\"Capital\" is not"));
  game.feed.mark({.kind = "long", .text = std::string(4097, 'x')});
  CHECK(refused("4096 bytes"));
  game.feed.mark({.kind = marks::equip, .actor = ann, .numbers = {6}});
  CHECK(refused("slot"));
  game.feed.block({}, "air", "air", WorldId{7});
  CHECK(refused("world"));
  game.feed.load({}, nullptr);
  CHECK(refused("null"));
  CHECK(fails_with(game.feed.commit(game.tick), "does not come after"));
  CHECK(game.feed.commit(++game.tick));

  const Replay replay = must(game.recorder.stop());
  CHECK(play_through(replay).back().bodies.at("Ann") == at(1));
  CHECK(replay.mark_counts().empty());
}

TEST_CASE("an option out of range is brought into it, with a warning") {
  Game game{{.player_look_steps = 0}};
  game.recorder.follow(game.feed.add(player("Ann"), {.yaw = 80}));
  game.commit();
  CHECK(must(must(game.recorder.stop()).sample(ActorIndex{0}, Tick{0}))->yaw == 90);
  CHECK(game.warnings.size() == 1);
}

TEST_CASE("ground that is reached late keeps the changes that the recorder alone was told") {
  Feed feed;
  feed.load({6, 0, 0}, Section::filled_with("stone"));
  Recorder recorder = feed.record({});
  const ActorId ann = feed.add(player("Ann"), at(0));
  must(recorder.follow(ann));
  must(recorder.block({100, 0, 0}, "air", "stone"));
  must(feed.commit(Tick{0}));
  feed.update(ann, at(100));
  must(feed.commit(Tick{1}));
  const Replay replay = must(recorder.stop());
  CHECK(replay.scenes()[0].ground.size() == 1);
  CHECK(play_through(replay).back().blocks == Blocks{{{100, 0, 0}, "air"}});
}

TEST_CASE("a block in ground that is loaded and reached late does not show from the start") {
  Feed feed;
  Recorder recorder = feed.record({});
  const ActorId ann = feed.add(player("Ann"), at(0));
  must(recorder.follow(ann));
  must(feed.commit(Tick{0}));
  feed.load({6, 0, 0}, Section::filled_with("air"));
  feed.block({100, 0, 0}, "dirt", "air");
  must(feed.commit(Tick{1}));
  feed.block({100, 0, 0}, "obsidian", "dirt");
  feed.update(ann, at(100));
  must(feed.commit(Tick{2}));

  const Replay replay = must(recorder.stop());
  const auto seen = play_through(replay);
  CHECK(*must(replay.section(replay.scenes()[0].ground.at(0))) == *Section::filled_with("air"));
  CHECK(seen.front().blocks == Blocks{{{100, 0, 0}, "air"}});
  CHECK(seen.back().blocks == Blocks{{{100, 0, 0}, "obsidian"}});
}

TEST_CASE("with no watch, the ground around the actors is kept as it was at the first tick") {
  const bool keep_ground = GENERATE(true, false);
  Feed feed;
  for (int n = 0; n < 30 * 4; ++n) {
    feed.load({n / 4 - 10, n % 4 - 1, 0}, Section::filled_with("stone"));
  }
  Recorder recorder = feed.record({}, {.keep_ground = keep_ground});
  const ActorId ann = feed.add(player("Ann"), at(0, 8));
  must(recorder.follow(ann));
  for (int n = 0; n < 100; ++n) {
    feed.update(ann, at(n, n < 90 ? 8 : 10));
    if (n == 5) {
      for (const std::int64_t x : {1, 100, 300}) {
        feed.block({x, 0, 0}, "dirt", "stone");
      }
    }
    must(feed.commit(Tick{n}));
  }

  const Replay replay = must(recorder.stop());
  const auto seen = play_through(replay);
  CHECK(replay.scenes()[0].ground.size() == (keep_ground ? 11 * 2 : 0));
  for (const Scene::Ground& ground : replay.scenes()[0].ground) {
    CHECK(*must(replay.section(ground)) == *Section::filled_with("stone"));
  }
  if (keep_ground) {
    CHECK(seen[4].blocks == Blocks{{{1, 0, 0}, "stone"}, {{100, 0, 0}, "stone"}});
    CHECK(seen[5].blocks == Blocks{{{1, 0, 0}, "dirt"}, {{100, 0, 0}, "stone"}});
    CHECK(seen[64].blocks == Blocks{{{1, 0, 0}, "dirt"}, {{100, 0, 0}, "dirt"}});
  } else {
    CHECK(seen.back().blocks.empty());
  }
}

}  // namespace
}  // namespace afterimage::testing
