#include "viewing/commands.hpp"

#include <string>
#include <vector>

#include "support/games.hpp"
#include "testing.hpp"
#include "viewing/hall.hpp"
#include "viewing/steering.hpp"
#include "viewing/viewer.hpp"
#include "wording.hpp"

namespace afterimage::viewing {
namespace {

using testing::fails_with;
using testing::must;

/// A viewer in the lobby, whose packets go nowhere.
struct TheatreSeat {
  Result<Reply> run(const std::string& line) { return run_command(viewer, "replay " + line); }
  std::string answer(const std::string& line) { return must(run(line)).at(0).text; }

  static Programme two_shows() {
    Programme programme;
    must(programme.add("final round", testing::walk(2401)));
    must(programme.add("warm-up", testing::walk(21)));
    return programme;
  }

  Programme programme = two_shows();
  minecraft::Outlet outlet{minecraft::Version::newest(), [](ByteView) {}};
  Hall hall{outlet, {.name = "Ann"}, 1};
  Viewer viewer{outlet, programme, hall, {.name = "Ann"}};
};

TEST_CASE("a time is seconds, minutes or ticks") {
  for (const char* text : {"90", "90s", "1:30", "0:01:30", "1800t", "90,0", "1:29.99"}) {
    CAPTURE(text);
    CHECK(must(parse_time(text, 20)) == 1800);
  }
  CHECK(must(parse_time("1.5", 64)) == 96);
  CHECK(must(parse_time("-5", 20)) == -100);
  CHECK(must(parse_time("-1:30", 20)) == -1800);
  for (const char* text :
       {"", "t", "soon", "1:", ":30", "1:60", "1:-5", "--5", "1.5t", "nan", "1e3"}) {
    CAPTURE(text);
    CHECK(fails_with(parse_time(text, 20), "is not a time"));
  }
}

TEST_CASE("each control answers with where the playback is") {
  TheatreSeat seat;
  CHECK(fails_with(seat.run("pause"), "not watching anything"));
  must(seat.run("watch FINAL round"));
  CHECK(seat.answer("seek 1:30") == "Playing at 1:30.0 of 2:00.0 (tick 1800), speed 1");
  CHECK(seat.answer("step  -10 ") == "Paused at 1:29.5 of 2:00.0 (tick 1790), speed 1");
  CHECK(seat.answer("Speed -0.25x") == "Paused at 1:29.5 of 2:00.0 (tick 1790), speed -0.25");
  CHECK(seat.answer("restart") == "Playing at 0:00.0 of 2:00.0 (tick 0), speed 0.25");
  CHECK(seat.answer("seek " + std::string(200, '9')).find("(tick 2400)") != std::string::npos);
  CHECK(seat.answer("skip -" + std::string(200, '9')).find("(tick 0)") != std::string::npos);
  CHECK(seat.answer("loop").ends_with(", looping"));
  CHECK(seat.answer("follow ann").ends_with("following Ann (sneak to stop)"));
  CHECK(seat.answer("follow").ends_with(", looping"));
  must(seat.run("leave"));
  CHECK(seat.viewer.show() == nullptr);
}

TEST_CASE("a wrong command says what would be right") {
  TheatreSeat seat;
  CHECK(fails_with(seat.run("watch"), "Usage: /replay watch ID"));
  CHECK(fails_with(seat.run("watch semi"), "There is no recording \"semi\""));
  CHECK(fails_with(seat.run("ghost warm-up Ann"), "/replay ghost needs a live server"));
  must(seat.run("watch warm-up"));
  CHECK(fails_with(seat.run("pause now"), "Usage: /replay pause"));
  CHECK(fails_with(seat.run("speed 9"), "0.0625 to 8"));
  CHECK(fails_with(seat.run("step 0.5"), "whole number"));
  CHECK(fails_with(seat.run("follow Bob"), "\"Bob\" is not in this recording"));
  CHECK(fails_with(seat.run("sounds loud"), "on or off"));
  CHECK(fails_with(seat.run("skip far"), "is not a time"));
  CHECK(fails_with(seat.run("dance"), "seek TIME"));
  CHECK(fails_with(run_command(seat.viewer, "op Ann"), "only command"));
}

TEST_CASE("the list can be narrowed to a player") {
  TheatreSeat seat;
  CHECK(must(seat.run("list ann")) == Reply{{"final round (2:00.0): Ann", "watch final round"},
                                            {"warm-up (0:01.0): Ann", "watch warm-up"}});
  CHECK(must(seat.run("list Bob")) == Reply{"Bob is in none of the recordings."});
}

TEST_CASE("a long list comes in pages, which lead to each other") {
  TheatreSeat seat;
  for (int n = 0; n < 15; ++n) {
    must(seat.programme.add("heat", testing::walk(2)));
  }
  const Reply first = must(seat.run("list"));
  REQUIRE(first.size() == 9);
  CHECK(first.back() == Line{"Page 2 >", "list 2"});

  const Reply second = must(seat.run("list Ann 2"));
  REQUIRE(second.size() == 10);
  CHECK(second.front() == Line{"< Page 1", "list Ann 1"});
  CHECK(second[1].command == "watch heat-7");
  CHECK(must(seat.run(second.back().command)) ==
        Reply{{"< Page 2", "list Ann 2"}, {"heat-15 (0:00.0): Ann", "watch heat-15"}});
  CHECK(fails_with(seat.run("list 4"), "The last is page 3"));
  CHECK(seat.answer("list 404") == "404 is in none of the recordings.");
}

TEST_CASE("an invitation is told once, and is good for one visit to one performance") {
  TheatreSeat seat;
  int told = 0;
  minecraft::Outlet outlet{minecraft::Version::newest(), [&](ByteView packet) {
                             told += as_text(packet).find("invites") != std::string::npos ? 1 : 0;
                           }};
  const Patron bo{{{2}}, "Bo"};
  Hall hall{outlet, bo, 2};
  Viewer guest{outlet, seat.programme, hall, bo};
  const auto join = [&] { return run_command(guest, "replay join ann"); };
  must(seat.run("watch warm-up"));
  must(seat.run("invite Bo"));
  must(seat.run("invite Bo"));
  CHECK(told == 1);
  CHECK(complete_command(guest, "/replay join ").words == Words{"Ann"});

  SECTION("it is taken") {
    must(join());
    CHECK(guest.performance() == seat.viewer.performance());
    CHECK(fails_with(seat.run("invite Bo"), "already"));
    guest.leave(Exit::left);
  }
  SECTION("the host goes on to something else") {
    must(seat.run("watch final round"));
  }
  SECTION("it is repeated, and told again two minutes after it was last told") {
    for (int second = 1; second <= 180; ++second) {
      for (int tick = 0; tick < 20; ++tick) {
        guest.tick();
      }
      must(seat.run("invite Bo"));
      REQUIRE(told == (second < 120 ? 1 : 2));
    }
    must(seat.run("leave"));
  }
  SECTION("two minutes pass") {
    for (int tick = 0; tick < 2400; ++tick) {
      guest.tick();
    }
  }
  CHECK(fails_with(join(), "has not invited you"));
}

TEST_CASE("a flood of controls from one viewer costs the others only a few frames") {
  TheatreSeat seat;
  const minecraft::Version& version = minecraft::Version::newest();
  int cameras = 0;
  const std::int32_t camera = version.id(minecraft::clientbound::Play::camera);
  minecraft::Outlet outlet{version, [&](ByteView packet) {
                             cameras += minecraft::PacketReader{packet}.varint() == camera ? 1 : 0;
                           }};
  const Patron bo{{{2}}, "Bo"};
  Hall hall{outlet, bo, 2};
  Viewer guest{outlet, seat.programme, hall, bo};
  must(seat.run("watch final round"));
  must(seat.run("invite Bo"));
  must(run_command(guest, "replay join Ann"));

  SECTION("time is moved twice a tick") {
    must(seat.run("seek 10"));
    must(run_command(guest, "replay skip"));
    for (const char* line : {"seek 0", "skip", "frame", "next", "previous", "restart", "toggle"}) {
      CAPTURE(line);
      CHECK(fails_with(seat.run(line), "too quickly"));
    }
    CHECK(seat.answer("pause").starts_with("Paused at 0:15.0"));
    seat.programme.tick();
    CHECK(seat.answer("skip").starts_with("Paused at 0:20.0"));
  }
  SECTION("the rest are drawn once, even while play waits") {
    for (int press = 0; press < 11; ++press) {
      must(run_command(guest, "replay cycle"));
    }
    CHECK(cameras == 0);
    seat.programme.tick();
    hall.stage()->end_tick(0);
    CHECK(cameras == 1);
  }
}

TEST_CASE("completion offers what fits, and says where it goes") {
  TheatreSeat seat;
  CHECK(complete_command(seat.viewer, "/replay s").words ==
        Words{"speed", "slower", "seek", "skip", "step", "sounds", "status", "share"});
  const Completions ids = complete_command(seat.viewer, "/replay watch Final r");
  CHECK(ids.start == 14);
  CHECK(ids.words == Words{"final round"});
  CHECK(complete_command(seat.viewer, "/replay follow ").words.empty());
  must(seat.run("watch warm-up"));
  CHECK(complete_command(seat.viewer, "/replay follow ").words == Words{"Ann"});
  CHECK(complete_command(seat.viewer, "/replay pause x").words.empty());
  CHECK(complete_command(seat.viewer, "").words.empty());
}

TEST_CASE("somebody's text cannot command a terminal or start a line") {
  CHECK(printable("Zoë\x1B[2J\n\xC2\x9B\xFF!") == "Zoë?[2J?\?!");
  CHECK(clock_time(74'510, 20) == "1:02:05.5");
}

}  // namespace
}  // namespace afterimage::viewing
