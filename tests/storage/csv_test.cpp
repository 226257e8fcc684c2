#include "csv/csv.hpp"

#include <string>
#include <vector>

#include "csv/cells.hpp"
#include "disk.hpp"
#include "support/folder.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

constexpr std::string_view clean =
    "tick,actor,x,y,z,yaw,pitch,on_ground,sprinting,health,action\n"
    "5,Ann,1.500,64.000,-2.250,90,-22.5,1,0,18.5,hit:Bob\n"
    "5,Bob,0.000,64.000,0.000,-180,0,0,1,0,swing\n"
    "8,Bob,0.001,64.000,0.000,0,0,0,0,20,hit:Ann\n";

Result<Replay> imported(std::string_view text) {
  return csv::import_trace(text, {}, {});
}

std::string exported(const Replay& replay) {
  const Folder folder;
  must(csv::export_trace(replay, folder / "out.csv"));
  return std::string{as_text(must(read_file(folder / "out.csv", 1 << 20)))};
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result{text};
  for (auto place = result.find(from); place != std::string::npos;
       place = result.find(from, place + to.size())) {
    result.replace(place, from.size(), to);
  }
  return result;
}

TEST_CASE("a trace comes back as it went in, with its gaps, its health and its hits") {
  const Replay replay = must(imported(clean));
  CHECK(exported(replay) == clean);
  CHECK(replay.mark_counts() ==
        std::map<std::string, std::uint64_t>{{"attack", 2}, {"hurt", 2}, {"swing", 3}});
  CHECK(exported(must(csv::import_trace(clean, {100, -7, 3}, {}))) == clean);
}

TEST_CASE("a player has the UUID that an offline server gives the name") {
  // What Mojang's server gave this name in the corpus capture.
  const Replay replay = must(imported("tick,actor,x,y,z\n0,ROF_bot,0,0,0"));
  CHECK(replay.actors()[0].uuid.to_string() == "36cae0e6-2aa1-3e2f-ba45-5e43d8f76ece");
}

TEST_CASE("a trace as people save it reads as the clean one does") {
  const std::string semicolons = replaced(clean, ",", ";");
  const std::string text = GENERATE_COPY(
      as<std::string>{}, semicolons, replaced(semicolons, ".", ","), "sep=;\n" + semicolons,
      replaced(clean, ",", "\t"), replaced(clean, ",", " | "), replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"), replaced(clean, "\n", ",,\n,,,\n\n"),
      "\xEF\xBB\xBF" + std::string{clean}, "The \"final\", tick by tick\n\n" + std::string{clean},
      replaced(clean, "tick,actor,x,y,z,yaw,pitch,on_ground",
               "Tick,\"ACTOR\",X,Y,Z,Yaw,Pitch,On ground"),
      replaced(clean, "1,0,18.5,hit:Bob", "TRUE,no,+1.85E1,Hit: Bob"),
      replaced(clean, "8,Bob", "8.0,Bob"), replaced(clean, "-", "\u2212"),
      std::string{clean.substr(0, clean.size() - 1)},
      std::string{"action,health,sprinting,on_ground,pitch,yaw,z,y,x,actor,tick\n"
                  "hit:Bob,18.5,0,1,-22.5,90,-2.25,64,1.5,Ann,5\n"
                  "hit:Ann,,,,,,0,64,0.001,Bob,8\n"
                  "swing,0,1,0,0,180,0,64,0,Bob,5\n"});
  CAPTURE(text);
  CHECK(exported(must(imported(text))) == clean);
}

TEST_CASE("a trace that is wrong or ambiguous is refused, by its line and its cause") {
  const auto refused = [](const std::string& rows, std::string_view why) {
    return fails_with(imported("tick,actor,x,y,z,action\n" + rows), why);
  };
  CHECK(refused("", "no rows"));
  CHECK(refused("0,Ann,1,2,3\n\n1,Ann,one,2,3", "line 4: x is \"one\", which is not a number"));
  CHECK(refused("0,Ann,1,2\n", "line 2: z is missing"));
  CHECK(refused("0,,1,2,3\n", "line 2: actor is missing"));
  CHECK(refused("0,Ann,nan,2,3\n", "not a number"));
  CHECK(refused("0,Ann,+-1,2,3\n", "not a number"));
  CHECK(refused("0,Ann,1e10,2,3\n", "further from 0 than 1000000000"));
  CHECK(refused("0.5,Ann,1,2,3\n", "not a whole number"));
  CHECK(refused("1.200,Ann,1,2,3\n", "thousands separator"));
  CHECK(refused("0,Ann,\"1,250\",2,3\n", "decimal comma or a thousands separator"));
  CHECK(refused("0,Ann,\"1,250\",2.5,3\n", "mixes points and commas"));
  CHECK(refused("0,Ann,1,5,2,5,3,5\n", "8 cells, and the header has 6"));
  CHECK(refused("0,Ann,1,2,3,dance\n", "neither swing nor hit:NAME"));
  CHECK(refused("0,Ann,1,2,3,hit:Bob\n", "line 2: the hit is on \"Bob\", who has no rows"));
  CHECK(refused("0,Ann,1,2,3\n0,Ann,1,2,4\n", "lines 2 and 3 are both for \"Ann\" at tick 0"));
  CHECK(refused("0,\"Ann,1,2,3\n", "quotation mark"));
  CHECK(refused("0,Zo\xEB,1,2,3\n", "not UTF-8"));
  CHECK(fails_with(imported(std::string{"t\0i\0c\0k\0", 8}), "UTF-16"));
  CHECK(fails_with(imported("tick,actor,x,y\n0,Ann,1,2\n"), "no row names all of the columns"));
  CHECK(fails_with(imported("tick,actor,x,y,z,X\n"), "two columns are named x"));
}

TEST_CASE("a column that is not known is reported") {
  std::string warning;
  must(csv::import_trace("tick,actor,x,y,z,yow\n0,Ann,1,2,3,90", {},
                         {.on_warning = [&](std::string_view text) { warning = text; }}));
  CHECK(warning == "the column \"yow\" is not known, and is left out");
}

TEST_CASE("exported names stay text, tell their actors apart, and import as they were") {
  const std::vector<std::string> names{"=1+1", "+a", "-b", "@c", "'=d", "e,\"f\"\ng", "Ann"};
  const std::string text = exported(walk(1, [&](Feed& feed, Recorder& recorder, ActorId, int) {
    for (const std::string& name : names) {
      recorder.follow(feed.add({.name = name}, {}));
    }
    recorder.follow(feed.add({.kind = "minecraft:item_frame"}, {}));
  }));
  for (const char* cell : {",'=1+1,", ",'+a,", ",'-b,", ",'@c,", ",''=d,", ",Ann#2,"}) {
    CHECK(text.find(cell) != std::string::npos);
  }

  const Replay back = must(imported(text));
  std::map<std::string, std::string> kinds;
  for (const Actor& actor : back.actors()) {
    kinds[actor.name] = actor.kind;
  }
  CHECK(kinds.size() == names.size() + 2);
  CHECK(kinds["item_frame"] == "minecraft:item_frame");
  for (const std::string& name : names) {
    CHECK(kinds[name] == "minecraft:player");
  }
}

TEST_CASE("no exported cell starts a formula, and each name, kind and hit comes back exactly") {
  const std::string start =
      GENERATE(as<std::string>{}, "=", "+", "-", "@", "\t", "\r", "\n", " =", "'=", "''\t", "'");
  const std::string end = GENERATE(as<std::string>{}, "", " ", "\",=1");
  const Actor odd{.kind = start + "a:b" + end, .name = start + "Ann" + end};
  CAPTURE(odd.name);
  const std::string text = exported(walk(1, [&](Feed& feed, Recorder& recorder, ActorId ann, int) {
    const ActorId victim = feed.add(odd, {});
    recorder.follow(victim);
    feed.mark({.kind = marks::attack, .actor = ann, .target = victim});
  }));

  std::size_t texts = 0;
  must(csv::for_each_row(text, ',', 1, [&](csv::Cells cells, std::size_t /*line*/) {
    for (const std::string& cell : {cells[1], cells[10], cells[11]}) {
      CHECK(cell.find_first_of("=+-@\t\r\n ") != 0);
      texts += cell.find(start) != std::string::npos && cell.ends_with(end) ? 1U : 0U;
    }
    return Result<>{};
  }));
  CHECK(texts == 3);

  const Replay back = must(imported(text));
  REQUIRE(back.actors().size() == 2);
  CHECK(back.actors()[1].name == odd.name);
  CHECK(back.actors()[1].kind == odd.kind);
  CHECK(exported(back) == text);
}

}  // namespace
}  // namespace afterimage::testing
