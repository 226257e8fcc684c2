#include <fstream>
#include <stdexcept>

#include <afterimage/adapter_file.hpp>
#include <afterimage/playback.hpp>

#include "reel.hpp"
#include "support/folder.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;
using Words = std::vector<std::string>;

constexpr auto football = R"(game = "football"
from = "1.4"
to = "1.10"

[hide]
kinds = ["football:camera", "Flag"]
if_invisible = ["referee"]

[record]
clock = { name = "seconds_left", tolerance = 1 }
match = ["half"]
team = ["score"]
actor = [{ name = "stamina", tolerance = 0.05 }, "cards"]
)";

Result<Adapter> adapter_from(std::string_view text) {
  const Folder folder;
  std::ofstream{folder / "game.toml"} << text;
  return load_adapter(folder / "game.toml");
}

TEST_CASE("an adapter's file is read whole, with or without a BOM and CRLF") {
  const Adapter expected{.hidden = {"football:camera", "Flag"},
                         .hidden_if_invisible = {"referee"},
                         .match = {{"half"}},
                         .team = {{"score"}},
                         .actor = {{"stamina", 0.05}, {"cards"}},
                         .clock = {{"seconds_left", 1}}};
  CHECK(must(adapter_from(football)) == expected);

  std::string saved = "\xEF\xBB\xBF";
  for (const char c : std::string_view{football}) {
    saved += c == '\n' ? "\r\n" : std::string{c};
  }
  CHECK(must(adapter_from(saved)) == expected);
}

TEST_CASE("a fault in an adapter is named, with its file and line") {
  const auto [text, words] = GENERATE(table<std::string, std::string>({
      {"gmae = 1",
       "game.toml: line 2: unknown key gmae (the keys here are from, game, hide, record, to)"},
      {"[hide]\nkind = []",
       "line 3: unknown key hide.kind (the keys here are if_invisible, kinds)"},
      {"[Hide]", "unknown key Hide"},
      {"record.team = [{name = 'a', tolerence = 1}]", "unknown key record.team.tolerence"},
      {"hide = ['a']", "hide must be a section: [hide]"},
      {"hide.kinds = 'a'", "hide.kinds must be a list"},
      {"hide.kinds = [1]", "hide.kinds must be named in quotes"},
      {"hide.kinds = ['a ']", "no space at either end"},
      {"record.match = ['Score']", "record.match must be named with 1 to 64 of a-z"},
      {"record.team = ['a', {name = 'a', tolerance = 1}]", "line 2: record.team has a twice"},
      {"record.match = ['clock']\nrecord.clock = 'time'", "record.match cannot have clock"},
      {"record.clock = {tolerance = 1}", "record.clock must be named"},
      {"record.clock = {name = 'a', tolerance = nan}", "must be a number, and not negative"},
      {"record.clock = {name = 'a', tolerance = '0,5'}", "must be a number, and not negative"},
      {"from = 1.10", "from must be a version in quotes"},
      {"from = '1.x'", "from must be a version in quotes"},
      {"from = '2'\nto = '1.9'", "line 3: to must be no earlier than from"},
      {"to = ", "line 2: "},
      {"#" + std::string(1 << 20, ' '), "may be 1 MiB"},
  }));
  CHECK(fails_with(adapter_from("game = 'a'\n" + text), words));
}

TEST_CASE("an adapter is found by its game and range of versions") {
  const Folder folder;
  std::ofstream{folder / "old.toml"} << football;
  std::ofstream{folder / "NEW.TOML"} << "game = 'Football'\nfrom = '1.11.0'";
  std::ofstream{folder / "._old.toml"} << "not TOML";
  std::ofstream{folder / "notes.txt"} << "not TOML";
  const auto find = [&](std::string_view version) {
    return find_adapter(folder.path(), "football", version);
  };

  for (const char* version : {"1.4", "1.4.0", "1.9", "1.10", "1.10.7"}) {
    CHECK(must(find(version)).clock);
  }
  CHECK_FALSE(must(find("1.11")).clock);
  CHECK_FALSE(must(find("2")).clock);
  CHECK(fails_with(find("1.3.9"), "no adapter is for football 1.3.9"));
  CHECK(fails_with(find("v1.4"), "not a version"));
  CHECK(fails_with(find_adapter(folder / "none", "football", "1"), "No such file"));
  CHECK(fails_with(load_adapter(folder / "none"), "No such file"));

  std::ofstream{folder / "any.toml"} << "game = 'football'";
  CHECK(fails_with(find("1.5"), "both any.toml and old.toml are for football 1.5"));
  std::ofstream{folder / "any.toml"} << "";
  CHECK(fails_with(find("1.5"), "any.toml: it must name its game"));
}

TEST_CASE("an adapter hides its kinds from a watch, or from a playback") {
  const Adapter adapter = must(adapter_from(football));
  const bool at_recording = GENERATE(true, false);
  Feed feed{20, at_recording ? adapter : Adapter{}};
  Recorder recorder{feed, {}};
  recorder.watch(10);
  for (const std::string kind : {"football:camera", "tv:camera", "corner:flag", "referee"}) {
    feed.add(entity(kind, kind), {});
  }
  feed.add(entity("football:referee", "fourth official"), {.flags = {.invisible = true}});
  feed.describe(feed.add(entity("unknown", "drone"), {}), entity("football:camera", "drone"));
  must(feed.commit({}));

  Screen screen;
  Playback playback{must(recorder.stop()), screen};
  playback.hide(at_recording ? Adapter{} : adapter);
  must(playback.draw());
  CHECK(screen.log == Words{"scene", "spawn tv:camera", "spawn referee"});
}

TEST_CASE("listed parameters are kept on change, and read at any tick in any order") {
  Feed feed{20, must(adapter_from(football))};
  Recorder recorder{feed, {}};
  const ActorId ann = feed.add(player("Ann"), {});
  recorder.follow(ann);
  constexpr int ticks = 12'000;
  const auto stamina = [](int n) { return std::sin(n / 300.0); };
  for (int n = 0; n < ticks; ++n) {
    feed.offer(Match{}, "half", n < 7000 ? 1 : 2);
    feed.offer(Match{}, "seconds_left", (ticks - n) / 20.0);
    feed.offer(Match{}, "crowd", n);
    feed.offer(Team{"red"}, "score", std::floor(n / 5000.0));
    feed.offer(Team{"blue"}, "score", 0);
    feed.offer(ann, "stamina", stamina(n));
    feed.offer(ann, "score", 9);
    must(feed.commit(Tick{n}));
  }
  feed.offer(Team{"Red Team"}, "score", 1);
  CHECK(fails_with(feed.commit(Tick{ticks}), "team/Red Team/score"));

  const Replay replay = must(recorder.stop());
  REQUIRE(Reel::of(replay).contents().segments.size() > 1);
  for (int n = ticks - 1; n >= 0; n -= 199) {
    const auto read = [&](Holder<ActorIndex> holder, std::string_view name) {
      return must(replay.parameter(holder, name, Tick{n}));
    };
    REQUIRE(read(Match{}, "half") == (n < 7000 ? 1 : 2));
    REQUIRE(read(Team{"red"}, "score") == n / 5000);
    REQUIRE(read(Team{"blue"}, "score") == 0);
    REQUIRE(std::abs(*read(Match{}, tracks::clock) - (ticks - n) / 20.0) <= 1);
    REQUIRE(std::abs(*read(ActorIndex{0}, "stamina") - stamina(n)) <= 0.05);
    REQUIRE_FALSE(read(Match{}, "crowd"));
    REQUIRE_FALSE(read(ActorIndex{0}, "score"));
  }
  CHECK(must(Reel::of(replay).segment_at({}))->tracks.size() < ticks / 10);
}

TEST_CASE("hooks run at the start, for each body that is placed, and after each frame") {
  Screen screen;
  Playback playback{walk(3), screen};
  playback.hook(
      {.start =
           [&](const Replay& replay) { screen.log.push_back("start " + replay.actors()[0].name); },
       .placed = [](ActorIndex /*actor*/, Sample& sample) { sample.position.x += 10; },
       .after_frame = [&](Tick tick) { screen.log.push_back(std::to_string(tick.count)); }},
      [](std::string_view message) { FAIL(message); });
  must(playback.advance(50ms));
  must(playback.advance(50ms));
  CHECK(screen.log == Words{"start Ann", "scene", "spawn Ann", "100", "move Ann", "101"});
  CHECK(screen.x_of("Ann") == 11);
}

TEST_CASE("a hook that goes wrong is logged once and switched off, and the others go on") {
  const bool throws = GENERATE(true, false);
  const auto spoil = [throws](ActorIndex /*actor*/, Sample& sample) {
    sample.position.x = std::nan("");
    if (throws) {
      throw std::runtime_error{"no model"};
    }
  };
  Screen screen;
  Playback playback{walk(5), screen};
  int frames = 0;
  Words log;
  playback.hook({[](const Replay& /*replay*/) { throw std::monostate{}; }, spoil,
                 [&](Tick /*tick*/) { ++frames; }},
                [&](std::string_view message) { log.emplace_back(message); });
  for (int n = 0; n < 3; ++n) {
    must(playback.advance(50ms));
    CHECK(screen.x_of("Ann") == n);
  }
  CHECK(frames == 3);
  REQUIRE(log.size() == 2);
  CHECK(log[0] == "the start hook is switched off: it threw");
  CHECK_THAT(log[1],
             Catch::Matchers::StartsWith(std::string{"the placed hook is switched off: "} +
                                         (throws ? "no model" : "a position is not a number")));
}

}  // namespace
}  // namespace afterimage::testing
