#include <algorithm>
#include <future>
#include <set>

#include <afterimage/black_box.hpp>

#include "support/allocations.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;
using Names = std::set<std::string>;
using Lines = std::vector<std::string>;

/// A feed with a black box, in which Ann stands at the origin.
struct Game {
  explicit Game(const BlackBoxOptions& options = {}) : box{feed, options} {}

  void run(int ticks, const std::function<void(int)>& each = {}) {
    for (int n = 0; n < ticks; ++n) {
      if (each) {
        each(n);
      }
      must(feed.commit(now));
      ++now;
    }
  }

  Snapshot snapshot(const Subject& subject, const CaptureOptions& options = {}) {
    std::optional<Snapshot> taken;
    must(box.capture(subject, options, [&](Snapshot snapshot) { taken = std::move(snapshot); }));
    while (!taken) {
      run(1);
    }
    return *taken;
  }

  Replay capture(const CaptureOptions& options = {}) { return must(snapshot(ann, options).cut()); }

  void lay(std::int64_t from_x, std::int64_t to_x, WorldId world = {}) {
    const SectionPtr stone = Section::filled_with("stone");
    for (std::int64_t x = from_x; x <= to_x; ++x) {
      for (int n = 0; n < 64; ++n) {
        feed.load({x, n / 8 - 4, n % 8 - 4}, stone, world);
      }
    }
  }

  Feed feed{20, {.hidden = {"text_display"}, .hidden_if_invisible = {"armor_stand"}}};
  BlackBox box;
  ActorId ann = feed.add(player("Ann"), at(0));
  Tick now;
};

Names names_in(const Replay& replay) {
  Names names;
  for (const Actor& actor : replay.actors()) {
    names.insert(actor.name);
  }
  return names;
}

ActorIndex index_of(const Replay& replay, std::string_view name) {
  const auto actor = std::ranges::find(replay.actors(), name, &Actor::name);
  REQUIRE(actor != replay.actors().end());
  return static_cast<ActorIndex>(actor - replay.actors().begin());
}

bool is_there(const Replay& replay, std::string_view name, std::int64_t tick) {
  return must(replay.sample(index_of(replay, name), Tick{tick})).has_value();
}

/// Each as `kind actor target text`.
Lines marks_in(const Replay& replay) {
  Lines lines;
  const auto name = [&](auto index) { return index ? replay.actor(*index).name : "-"; };
  for (const RecordedMark& mark : must(replay.marks(replay.first_tick(), replay.last_tick()))) {
    lines.push_back(mark.kind + " " + name(mark.actor) + " " + name(mark.target) + " " + mark.text);
  }
  return lines;
}

/// `-` where the scene has no ground.
std::string ground_at(const Replay& replay, BlockPos block, std::size_t scene = 0) {
  const auto& ground = replay.scenes()[scene].ground;
  const auto found = std::ranges::find(ground, SectionPos::containing(block), &Scene::Ground::at);
  return found == ground.end()
             ? "-"
             : std::string{must(replay.section(*found))->block(Section::cell_of(block))};
}

TEST_CASE("a walker is kept exactly, whether or not each step is much like the last") {
  Game game;
  for (int n = 0; n < 600; ++n) {
    game.feed.add(entity("minecraft:bat", "Bat" + std::to_string(n)), at(500));
  }
  const ActorId pig = game.feed.add(entity("minecraft:pig", "Pig"), {});
  const ActorId cow = game.feed.add(entity("minecraft:cow", "Cow"), {});

  // Each field in turn is off by every amount around the largest that the short form holds.
  std::vector<Sample> walk;
  for (int field = 0; field < 5; ++field) {
    for (const int off : {-65, -64, -17, -16, -5, -4, -3, -2, 1, 2, 3, 4, 15, 16, 63, 64}) {
      for (const int amount : {0, 0, off}) {
        const auto by = [&](int which) { return field == which ? amount : 0; };
        const auto stride = static_cast<int>(walk.size()) * 10;
        walk.push_back({.position = {(stride + by(0)) / 1000.0, by(1) / 1000.0, by(2) / 1000.0},
                        .yaw = static_cast<float>(by(3)) * 360 / 256,
                        .pitch = static_cast<float>(by(4)) * 360 / 256});
      }
    }
  }
  const Tick start = game.now;
  game.run(static_cast<int>(walk.size()), [&](int n) {
    for (const ActorId walker : {game.ann, pig, cow}) {
      game.feed.update(walker, walk[static_cast<std::size_t>(n)]);
    }
  });

  const Replay replay = game.capture();
  REQUIRE(replay.actors().size() == 3);
  for (const ActorIndex walker : {ActorIndex{0}, ActorIndex{1}, ActorIndex{2}}) {
    std::vector<Sample> kept;
    for (Tick tick = start; kept.size() < walk.size(); ++tick) {
      kept.push_back(must(replay.sample(walker, tick)).value());
    }
    CHECK(kept == walk);
  }
}

TEST_CASE("a capture is the last minute, with the tick in which it is asked for") {
  Game game;
  game.run(3000, [&](int n) { game.feed.update(game.ann, at(n / 100.0)); });
  game.feed.mark({.kind = marks::death, .actor = game.ann});
  const Replay replay = game.capture({.now = UtcTime{100s}});
  CHECK(replay.first_tick() == Tick{1801});
  CHECK(replay.last_tick() == Tick{3000});
  CHECK(must(replay.sample(ActorIndex{}, Tick{1801}))->position.x == 18.01);
  CHECK(marks_in(replay) == Lines{"death Ann - "});
  CHECK(replay.header() ==
        Header{.label = "Ann", .started = UtcTime{40'050ms}, .kind = "capture", .captured = true});
  CHECK(game.box.usage().ticks == 1200);
  CHECK(game.capture({.before = 5s}).ticks() == 100);
}

TEST_CASE("seconds after are added to the whole window") {
  Game game{{.window = 10s}};
  game.run(1000);
  const Replay replay = game.capture({.after = 30s});
  CHECK(replay.first_tick() == Tick{801});
  CHECK(replay.last_tick() == Tick{1600});
}

TEST_CASE("someone who has left is captured up to their leaving, with the reason") {
  Game game;
  const ActorId bob = game.feed.add(player("Bob"), at(3));
  game.run(400, [&](int n) { game.feed.set(game.ann, tracks::ping, n * 1.0); });
  game.feed.mark({.kind = marks::quit, .actor = game.ann, .text = "Timed out"});
  game.feed.remove(game.ann);
  game.feed.remove(bob);
  game.run(300);

  CHECK(fails_with(game.box.capture(game.ann, {}, [](const Snapshot&) {}), "ask by UUID"));
  const Replay replay = must(game.snapshot(player("Ann").uuid, {.before = 5s, .after = 1s}).cut());
  CHECK(replay.first_tick() == Tick{301});
  CHECK(replay.last_tick() == Tick{420});
  CHECK(marks_in(replay) == Lines{"quit Ann - Timed out", "quit Bob - "});
  const ActorIndex ann = index_of(replay, "Ann");
  CHECK(must(replay.last(marks::quit, ann, Tick{399})) == Value<ActorIndex>{});
  CHECK(must(replay.last(marks::quit, ann, Tick{410})) == Value<ActorIndex>{"Timed out"});
  CHECK(must(replay.last(tracks::ping, ann, Tick{410})) != Value<ActorIndex>{});
}

TEST_CASE("ping, TPS and MSPT are noted once a second") {
  Game game;
  game.feed.transfer(game.ann, game.feed.add_world({"arena"}));
  game.run(100, [&](int n) {
    game.feed.mark({.kind = marks::ping, .actor = game.ann, .numbers = {100.0 + n}});
    game.feed.mark({.kind = marks::server, .numbers = {20 - n / 10.0, n * 1.0}});
  });
  const Replay replay = game.capture();
  CHECK(must(replay.last(tracks::ping, ActorIndex{}, Tick{59})) == Value<ActorIndex>{140.0});
  CHECK(must(replay.last(tracks::tps, std::nullopt, Tick{60})) == Value<ActorIndex>{14.0});
  CHECK(must(replay.last(tracks::mspt, std::nullopt, Tick{79})) == Value<ActorIndex>{60.0});
  CHECK(marks_in(replay).empty());
}

TEST_CASE("an empty window is an error that says so") {
  Game game{{.window = 10s}};
  const auto cut = [&](Uuid who) { return game.snapshot(who).cut(); };
  CHECK(fails_with(cut(player("Nobody").uuid), "the window is empty"));
  game.feed.remove(game.ann);
  game.run(200);
  CHECK(fails_with(cut(player("Ann").uuid), "the window is empty"));

  const auto ask = [&](const CaptureOptions& options) {
    return game.box.capture(Anchor{}, options, [](const Snapshot&) {});
  };
  CHECK(fails_with(ask({.before = 0s}), "the window is empty"));
  CHECK(fails_with(ask({.after = 61s}), "0 to 60 seconds"));
  CHECK(fails_with(ask({.radius = 97}), "8 to 96"));
}

TEST_CASE("a capture reaches the radius from every point of its route, and no further") {
  Game game;
  for (const auto& [name, sample] :
       {std::pair{"start", at(-32, 0, 32)}, std::pair{"end", at(132.9, 32, 100)},
        std::pair{"behind", at(-32.1)}, std::pair{"above", at(50, 33)},
        std::pair{"corner", at(60, 0, 40)}}) {
    const ActorId id = game.feed.add(player(name), sample);
    game.feed.mark({.kind = marks::chat, .actor = id, .text = "hi"});
    game.feed.block(BlockPos::containing(sample.position), name, "air");
  }
  game.feed.add(entity("minecraft:text_display", "sign"), at(1));
  game.run(201, [&](int n) {
    game.feed.update(game.ann, at(std::min(n, 100), 0, std::max(n - 100, 0)));
  });

  const Replay replay = game.capture();
  CHECK(names_in(replay) == Names{"Ann", "start", "end"});
  CHECK(marks_in(replay) == Lines{"chat start - hi", "chat end - hi"});
  CHECK(play_through(replay).back().blocks ==
        std::map<BlockPos, std::string>{{{-32, 0, 32}, "start"}, {{132, 32, 100}, "end"}});

  const Replay place = must(game.snapshot(Anchor{{60, 0, 45}}, {.radius = 8}).cut());
  CHECK(names_in(place) == Names{"corner"});
  CHECK(place.header().label == "60,0,45");
}

TEST_CASE("a portal or a far jump starts a scene, and a pearl does not") {
  Game game;
  const WorldId nether = game.feed.add_world({"hell", "minecraft:the_nether"});
  game.feed.add(player("Bob"), at(60), nether);
  game.run(10);
  game.feed.update(game.ann, at(60));
  game.run(10);
  game.feed.transfer(game.ann, nether);
  game.run(10);
  game.feed.update(game.ann, at(1000, 70));
  const Replay replay = game.capture();

  REQUIRE(replay.scenes().size() == 3);
  CHECK(replay.scenes()[0] == Scene{Tick{0}, Tick{19}, {0, 0, 0}});
  CHECK(replay.scenes()[1] ==
        Scene{Tick{20}, Tick{29}, {60, 0, 0}, {"hell", "minecraft:the_nether"}});
  CHECK(replay.scenes()[2].anchor == BlockPos{1000, 70, 0});
  CHECK(!is_there(replay, "Bob", 19));
  CHECK(is_there(replay, "Bob", 20));
  CHECK(!is_there(replay, "Bob", 30));
}

TEST_CASE("the hidden and the spectating leave no body, name, chat or mark") {
  Game game;
  BlackBox other{game.feed};
  const ActorId mod = game.feed.add(player("Mod"), at(1));
  const auto how =
      GENERATE(as<std::string>{}, "hidden", "hidden after", "shown again", "spectating");
  if (how == "spectating") {
    game.feed.update(mod, {.presence = Presence::spectating});
  } else if (how != "hidden after") {
    other.hide(player("Mod").uuid);
    game.box.show(player("Mod").uuid);  // It is not this caller's to undo.
  }
  game.feed.mark({.kind = marks::chat, .actor = mod, .text = "watching"});
  game.feed.mark({.kind = marks::chat, .text = "§eMod joined the game"});
  game.feed.mark({.kind = marks::chat, .text = "Modern art"});
  game.feed.mark({.kind = marks::attack, .actor = mod, .target = game.ann});
  game.feed.mark({.kind = marks::mount, .actor = game.ann, .target = mod});
  game.feed.mark({.kind = marks::death, .actor = game.ann, .target = mod, .text = "slain by Mod"});
  game.run(200);
  game.feed.remove(mod);
  game.run(2);
  game.feed.mark({.kind = marks::chat, .text = "Mod left the game"});
  if (how == "hidden after") {
    other.hide(player("Mod").uuid);
  } else if (how == "shown again") {
    other.show(player("Mod").uuid);
  }

  CAPTURE(how);
  const Replay replay = game.capture();
  CHECK(names_in(replay) == Names{"Ann"});
  CHECK(marks_in(replay) == Lines{"chat - - Modern art", "death Ann - "});
  CHECK(must(replay.last(tracks::mount, ActorIndex{}, Tick{5})) == Value<ActorIndex>{});
  CHECK(fails_with(game.snapshot(player("Mod").uuid).cut(), "the window is empty"));
}

TEST_CASE("a loser who is taken away at once keeps their fight, their death and their killer") {
  Game game;
  const ActorId bob = game.feed.add(player("Bob"), at(2));
  game.run(10);
  const auto presence = GENERATE(Presence::alive, Presence::dead, Presence::spectating);
  game.feed.mark({.kind = marks::attack, .actor = bob, .target = game.ann});
  game.feed.mark({.kind = marks::death, .actor = game.ann, .target = bob, .text = "Bob slew Ann"});
  game.feed.mark({.kind = marks::chat, .actor = game.ann, .target = bob, .text = "gg"});
  game.feed.update(game.ann, {.position = {5000, 0, 0}, .presence = presence});
  const Replay replay = game.capture({.after = 1s});
  CHECK(marks_in(replay) == Lines{"attack Bob Ann ", "death Ann Bob Bob slew Ann"});
  CHECK(is_there(replay, "Ann", 9));
  CHECK(!is_there(replay, "Ann", 10));
  CHECK(replay.scenes()[0].last == Tick{presence == Presence::alive ? 10 : 30});
}

TEST_CASE("one who is killed in the tick of arriving has a capture of that death") {
  Game game{{.window = 10s}};
  const auto after = GENERATE(as<std::string>{}, "joining", "joining to be kicked", "a short wait",
                              "a wait that is longer than the window");
  CAPTURE(after);
  const ActorId bob = game.feed.add(player("Bob"), at(5002));
  ActorId victim = game.ann;
  game.run(10);
  if (after.starts_with("joining")) {
    victim = game.feed.add(player("Cy"), at(5000));
  } else {
    game.feed.update(victim, {.presence = Presence::dead});
    game.run(after == "a short wait" ? 100 : 300);
  }
  game.feed.mark({.kind = marks::death, .actor = victim, .target = bob});
  game.feed.update(victim, {.position = {5000, 0, 0}, .presence = Presence::dead});
  if (after.ends_with("kicked")) {
    game.feed.remove(victim);
  }

  const Tick fell = game.now;
  const std::string name = victim == game.ann ? "Ann" : "Cy";
  const Replay replay = must(game.snapshot(player(name).uuid, {.before = 2s, .after = 1s}).cut());
  CHECK(replay.header().label == name);
  CHECK(marks_in(replay).at(0) == "death " + name + " Bob ");
  REQUIRE(replay.scenes().size() == 1);
  CHECK(replay.scenes()[0] == Scene{fell, fell + 20, {5000, 0, 0}});
  CHECK(is_there(replay, "Bob", fell.count));
}

TEST_CASE("fifty deaths in one tick cost the game's thread only their snapshots") {
  const auto allocations_for = [](int seconds) {
    Game game;
    game.lay(-20, 20);
    game.run(20 * seconds, [&](int n) { game.feed.update(game.ann, at(n / 10.0)); });
    std::vector<Snapshot> snapshots;
    const std::size_t before = allocations();
    for (int n = 0; n < 50; ++n) {
      must(game.box.capture(game.ann, {}, [&](const Snapshot& s) { snapshots.push_back(s); }));
    }
    game.run(1);
    const std::size_t count = allocations() - before;
    CHECK(must(snapshots.at(49).cut()).ticks() == 20 * seconds + 1);
    return count;
  };
  CHECK(allocations_for(5) < 100);
  CHECK(allocations_for(55) < 100);
}

TEST_CASE("callers share one box, and the most generous wins each setting") {
  Game game{{.window = 1s, .radius = 500}};
  game.run(100);
  {
    BlackBox other{game.feed, {.window = 120s, .radius = 8, .max_entities = 9000}};
    CHECK(game.box.options() ==
          BlackBoxOptions{.window = 120s, .radius = 96, .max_entities = 9000});
    CHECK(other.usage().ticks == 100);
    other.hide(player("Ann").uuid);
    must(other.capture(game.ann, {}, [](const Snapshot&) { FAIL("its caller is gone"); }));
  }
  CHECK(game.box.options() == BlackBoxOptions{.window = 10s, .radius = 96});
  CHECK(game.capture().ticks() == 101);
}

TEST_CASE("ground is as it was at each scene's first tick, over the heights that were reached") {
  Game game{{.window = 10s}};
  game.lay(-4, 4);
  game.feed.block({1, 0, 1}, "old", "stone");
  game.run(300);
  game.feed.block({2, 0, 2}, "air", "stone");
  game.feed.add(entity("bat", "bat"), at(0, 26));
  game.run(10);
  game.feed.update(game.ann, at(5000));
  game.run(10);
  game.feed.block({2, 0, 2}, "dirt", "air");
  game.run(1);
  game.feed.update(game.ann, at(0));
  game.run(1);
  game.feed.unload({0, 0, 0});
  const Replay replay = game.capture();

  CHECK(ground_at(replay, {1, 0, 1}) == "old");
  CHECK(ground_at(replay, {2, 0, 2}) == "stone");
  CHECK(ground_at(replay, {2, 0, 2}, 2) == "dirt");
  CHECK(replay.scenes()[0].ground.size() == 5 * 5 * 4);  // From -6 to 32.
  CHECK(ground_at(replay, {-32, -16, 47}) == "stone");
  CHECK(ground_at(replay, {-33, 0, 0}) == "-");
  CHECK(replay.scenes()[1].ground.empty());

  const auto seen = play_through(replay);
  const auto tick = static_cast<std::size_t>(Tick{300} - replay.first_tick());
  CHECK(seen[tick - 1].blocks.at({2, 0, 2}) == "stone");
  CHECK(seen[tick].blocks.at({2, 0, 2}) == "air");
}

TEST_CASE("an arena that is pasted back changes at that tick") {
  Game game;
  game.lay(0, 0);
  game.run(5);
  game.feed.block({1, 1, 1}, "air", "stone");
  game.run(5);
  if (GENERATE(false, true)) {
    game.feed.unload({0, 0, 0});
  }
  game.run(5);
  game.feed.block({1, 1, 1}, "dirt", "air");
  game.feed.load({0, 0, 0}, Section::filled_with("stone"));
  const auto seen = play_through(game.capture());
  CHECK(seen[4].blocks.at({1, 1, 1}) == "stone");
  CHECK(seen[14].blocks.at({1, 1, 1}) == "air");
  CHECK(seen[15].blocks == std::map<BlockPos, std::string>{{{1, 1, 1}, "stone"}});
}

TEST_CASE("past its limits a capture keeps the ground underfoot, and counts the rest") {
  Game game{{.max_chunks = 3, .max_ground_bytes = 0}};
  game.lay(-4, 8);
  game.run(48, [&](int n) { game.feed.update(game.ann, at(n, 8)); });
  if (GENERATE(false, true)) {
    game.feed.unload({0, 0, 0});
  } else {
    game.feed.load({0, 0, 0}, Section::filled_with("gold"));
  }
  const Replay replay = game.capture();
  CHECK(replay.scenes()[0].ground.size() == 2);
  CHECK(ground_at(replay, {16, 0, 0}) == "stone");
  CHECK(ground_at(replay, {47, 0, 0}) == "stone");
  CHECK(replay.dropped().sections == 7 * 5 - 2);
  CHECK(game.box.usage().ground_bytes == 0);
}

TEST_CASE("in a crowd the entities near players are kept, and a capture keeps its players") {
  Game game{{.max_entities = 500}};
  for (int n = 0; n < 950; ++n) {
    game.feed.add(entity("cow", std::to_string(n)), at(n < 500 ? 1000 : 2));
  }
  game.feed.add(player("Bob"), at(1));
  game.run(1);
  CHECK(game.box.usage().entities_left_out == 450);
  game.run(20);
  CHECK(game.box.usage().entities == 450);

  const Replay replay = game.capture();
  CHECK(replay.actors().size() == 400);
  CHECK(names_in(replay).contains("Bob"));
  CHECK(names_in(replay).contains("500"));
  CHECK(replay.dropped().actors == 52);
}

TEST_CASE("past its memory the window shortens, and what is left is right") {
  Game game{{.max_bytes = 1 << 20}};
  game.run(1200, [&](int n) {
    game.feed.update(game.ann, at(n / 100.0));
    game.feed.mark({.kind = "note", .text = std::string(2000, 'x')});
  });
  CHECK(game.box.usage().bytes < 1'200'000);
  const Replay replay = game.capture();
  CHECK(replay.ticks() == game.box.usage().ticks);
  CHECK((300 < replay.ticks() && replay.ticks() < 500));
  CHECK(must(replay.sample(ActorIndex{}, replay.first_tick()))->position.x ==
        static_cast<double>(replay.first_tick().count) / 100);
}

TEST_CASE("however short of memory, the box knows the present") {
  Game game{{.max_bytes = 1 << 20}};
  game.feed.add(player("Bob"), at(1));
  for (int n = 0; n < 200; ++n) {
    for (int note = 0; note < (n == 150 ? 400 : 4); ++note) {
      game.feed.mark({.kind = "note", .place = Vec3{900, 0, 0}, .text = std::string(4000, 'x')});
    }
    REQUIRE(names_in(game.capture()) == Names{"Ann", "Bob"});
  }
  CHECK(game.box.usage().bytes < 1'300'000);
}

TEST_CASE("a warm box allocates nothing, and those who stand still cost almost nothing") {
  Game game{{.window = 10s}};
  game.lay(0, 0);
  std::vector<ActorId> mobs;
  mobs.reserve(1000);
  for (int n = 0; n < 1000; ++n) {
    mobs.push_back(game.feed.add(entity("zombie", std::to_string(n)), at(n)));
  }
  const auto allocations_in = [&](int ticks, std::size_t moving) {
    const std::size_t before = allocations();
    for (int n = 0; n < ticks; ++n, ++game.now) {
      for (std::size_t i = 0; i < mobs.size(); ++i) {
        game.feed.update(mobs[i], at(static_cast<double>(i), i < moving ? n % 10 : 0));
      }
      game.feed.set(game.ann, tracks::ping, n * 1.0);
      game.feed.set(game.ann, tracks::main_hand,
                    n % 2 == 0 ? "minecraft:golden_apple" : "minecraft:diamond_sword");
      game.feed.mark({.kind = marks::swing, .actor = game.ann});
      game.feed.block({n % 8, 0, 0}, "minecraft:cobblestone", "stone");
      game.feed.commit(game.now);
    }
    return allocations() - before;
  };

  CHECK(allocations_in(800, 0) > 0);
  CHECK(game.box.usage().bytes < 1000 * 400);
  allocations_in(800, 100);
  CHECK(allocations_in(800, 100) == 0);
}

TEST_CASE("snapshots are cut on other threads while the game goes on, and outlive it") {
  std::vector<std::future<Result<Replay>>> cuts;
  std::optional<Snapshot> last;
  {
    Game game{{.window = 10s}};
    game.lay(0, 0);
    game.run(1000, [&](int n) {
      game.feed.update(game.ann, at(n / 100.0));
      game.feed.block({0, 0, 0}, std::to_string(n), std::to_string(n - 1));
      if (n % 100 == 99) {
        must(game.box.capture(game.ann, {.before = 1s}, [&](const Snapshot& snapshot) {
          cuts.push_back(
              std::async(std::launch::async, &Snapshot::cut, *(last = snapshot), Sieve{}));
        }));
      }
    });
  }
  REQUIRE(cuts.size() == 10);
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    CHECK(ground_at(must(cuts[i].get()), {0, 0, 0}) == std::to_string(i * 100 + 79));
  }
  CHECK(must(last->cut()).last_tick() == Tick{999});
}

TEST_CASE("a flush hands over what has been committed, and a callback may end the box") {
  Feed feed;
  std::optional<BlackBox> box{feed};
  const ActorId ann = feed.add(player("Ann"), at(0));
  feed.load({0, 0, 0}, Section::filled_with("stone"));
  std::optional<Snapshot> taken;
  for (int n = 0; n < 2; ++n) {
    must(box->capture(ann, {.after = 60s}, [&](const Snapshot& snapshot) {
      CHECK(!std::exchange(taken, snapshot));
      box.reset();
    }));
  }
  must(feed.commit(Tick{}));
  feed.block({0, 0, 0}, "air", "stone");
  box->flush();
  CHECK(ground_at(must(taken->cut()), {0, 0, 0}) == "stone");
  must(feed.commit(Tick{1}));

  box.emplace(feed);
  feed = Feed{};
  CHECK(fails_with(box->capture(ann, {}, [](const Snapshot&) {}), "the feed is gone"));
}

TEST_CASE("a leap in the ticks neither stalls a capture nor loses the ground") {
  Game game;
  game.lay(0, 0);
  game.run(1);
  std::optional<Snapshot> taken;
  must(game.box.capture(game.ann, {.after = 1s}, [&](const Snapshot& s) { taken = s; }));
  game.run(1);
  game.now = Tick{1'000'000'000'000};
  game.feed.block({0, 0, 0}, "air", "stone");
  game.run(1);
  CHECK(must(taken->cut()).ticks() == 22);
  CHECK(ground_at(must(taken->cut()), {0, 0, 0}) == "stone");
  CHECK(game.capture().ticks() == 1200);
}

}  // namespace
}  // namespace afterimage::testing
