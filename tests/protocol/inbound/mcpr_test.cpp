#include "minecraft/inbound/mcpr.hpp"

#include <algorithm>
#include <fstream>
#include <random>

#include <fmt/format.h>
#include <libdeflate.h>
#include <zip.h>

#include "minecraft/inbound/burst_clock.hpp"
#include "packets.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

using minecraft::import_mcpr;
using minecraft::McprImport;
using minecraft::McprOptions;
using namespace std::chrono_literals;

/// A `.mcpr` in the making. Its player joins at 100 ms, and a cow then walks for a second.
class Capture : public Packets {
 public:
  std::map<std::string, std::string> files{
      {"metaData.json",
       R"({"protocol": 770, "duration": 1100, "date": 1700000000000, "serverName": "pit"})"}};

  Capture() : Packets{770} {
    for (const Bytes& bytes : joining({10.5, 64, -3.5})) {
      add(100, bytes);
    }
    add(100, spawn(1, "cow"));
    for (int time = 150; time <= 1100; time += 50) {
      add(time, step(1, 4096));
    }
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { std::filesystem::remove(path_); }

  std::string& frames() { return files["recording.tmcpr"]; }

  void add(int time, const Bytes& bytes) {
    frames() += as_text(fields(I32{time}, I32{static_cast<int>(bytes.size())}, bytes));
  }

  const std::filesystem::path& write() const {
    zip_t* zip = zip_open(path_.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, text] : files) {
      zip_file_add(zip, name.c_str(), zip_source_buffer(zip, text.data(), text.size(), 0), 0);
    }
    REQUIRE(zip_close(zip) == 0);
    return path_;
  }

  Result<McprImport> run(McprOptions options = {}) const {
    return import_mcpr(write(), std::move(options));
  }

 private:
  std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                fmt::format("afterimage-{}.mcpr", std::random_device{}());
};

bool warns_once(const McprImport& imported, std::string_view words) {
  UNSCOPED_INFO(fmt::format("{}", fmt::join(imported.warnings, "\n")));
  return imported.warnings.size() == 1 && imported.warnings[0].find(words) != std::string::npos;
}

/// Where the cow is when the recording ends.
double last_x(const Replay& replay) {
  return must(replay.sample(ActorIndex{0}, replay.last_tick())).value().position.x;
}

}  // namespace

TEST_CASE("a capture gives its header, its ticks and its anchor") {
  Capture capture;
  capture.add(1100, {});
  const auto* frames = capture.frames().data();
  capture.files["recording.tmcpr.crc32"] =
      std::to_string(libdeflate_crc32(0, frames, capture.frames().size()));
  std::vector<double> progress;
  const McprImport imported =
      must(capture.run({.on_progress = [&](double part) { progress.push_back(part); }}));

  CHECK(imported.warnings.empty());
  CHECK(imported.unread.empty());
  CHECK(imported.packets == 28);
  const Replay& replay = imported.replay;
  CHECK(replay.header() == Header{.started = UtcTime{1'700'000'000s}, .server = "pit"});
  CHECK(replay.first_tick() == Tick{2});
  CHECK(replay.last_tick() == Tick{22});
  CHECK(replay.scenes()[0].anchor == BlockPos{0, 0, 0});
  CHECK(last_x(replay) == 20);
  CHECK(std::ranges::is_sorted(progress));
  CHECK(progress.back() == 1);
}

TEST_CASE("each world is a scene, and only the first takes the caller's anchor") {
  Capture capture;
  capture.add(1150, capture.respawn("minecraft:the_nether", 1));
  capture.add(1250, capture.position({1, 2, 3}));
  capture.add(1250, capture.chunk(0, 0, repeated(capture.section_of("netherrack"), 16)));
  const Replay replay = must(capture.run({.anchor = BlockPos{7, 7, 7}})).replay;

  REQUIRE(replay.scenes().size() == 2);
  CHECK(replay.scenes()[0].anchor == BlockPos{7, 7, 7});
  const Scene& nether = replay.scenes()[1];
  CHECK(nether.first == Tick{25});
  CHECK(nether.anchor == BlockPos{1, 2, 3});
  CHECK(nether.world == World{"minecraft:the_nether", "minecraft:the_nether"});
  CHECK(nether.ground.size() == 16);
}

TEST_CASE("a world that places no player is anchored at its first entity") {
  Capture capture;
  capture.add(1150, capture.respawn("minecraft:the_nether", 1));
  capture.add(1250, capture.spawn(2, "blaze", {5, 6, 7}));

  CHECK(must(capture.run()).replay.scenes().back().anchor == BlockPos{5, 6, 7});
}

TEST_CASE("a bundle stays in one tick") {
  Capture capture;
  capture.add(1100, capture.packet(Play::bundle_delimiter));
  capture.add(1150, capture.step(1, 4096));
  capture.add(1150, capture.packet(Play::bundle_delimiter));

  CHECK(must(capture.run()).replay.last_tick() == Tick{22});
}

TEST_CASE("bursts that come early and late by turns are a tick apart") {
  minecraft::inbound::BurstClock clock;
  std::vector<std::int64_t> ticks;
  for (const auto time : {49ms, 51ms, 103ms, 147ms, 152ms, 201ms, 120ms, 1000ms}) {
    ticks.push_back(clock.at(time).count);
  }
  CHECK(ticks == std::vector<std::int64_t>{1, 1, 2, 3, 3, 4, 4, 20});
}

TEST_CASE("markers become marks, and those outside the recording go to its ends") {
  Capture capture;
  capture.add(3000, capture.step(1, 1));
  capture.files["markers.json"] = R"([
    {"realTimestamp": 9000, "value": {}},
    {"realTimestamp": 2000, "value": {"name": "here", "position": {"x": 11, "y": 64, "z": -4}}},
    {"realTimestamp": 0, "value": {"name": 5}}])";
  const Replay replay = must(capture.run()).replay;
  const auto marks = must(replay.marks(replay.first_tick(), replay.last_tick()));

  REQUIRE(marks.size() == 3);
  CHECK(marks[0].tick == Tick{2});
  CHECK(marks[1] ==
        RecordedMark{{.kind = "marker", .place = Vec3{11, 64, -4}, .text = "here"}, {40}});
  CHECK(marks[2].tick == Tick{60});
}

TEST_CASE("a damaged capture gives what is whole, and says what was not") {
  Capture capture;
  std::string_view warning;
  SECTION("a cut header") {
    capture.frames() += "abc";
    warning = "only up to 1.10 s: it ends in the middle of a frame";
  }
  SECTION("a cut packet") {
    capture.add(1150, capture.step(1, 4096));
    capture.frames().pop_back();
    warning = "middle of a frame";
  }
  SECTION("a length that cannot be") {
    capture.frames() += as_text(fields(I32{1150}, I32{GENERATE(-1, (8 << 20) + 1)}, zeros(100)));
    warning = "gives its length as";
  }
  SECTION("a wrong checksum") {
    capture.files["recording.tmcpr.crc32"] = GENERATE("12345", "", "many");
    warning = "do not match recording.tmcpr.crc32";
  }
  SECTION("no duration") {
    capture.files["metaData.json"] = R"({"protocol": 770, "duration": 0, "date": "today"})";
    warning = "duration is 0";
  }
  SECTION("a time that steps back") {
    capture.add(-5, capture.step(1, 0));
    warning = "steps back";
  }
  SECTION("markers that make no sense") {
    capture.files["markers.json"] = GENERATE("[", "[1]");
    warning = "markers were left out";
  }

  const McprImport imported = must(capture.run());
  CHECK(warns_once(imported, warning));
  CHECK(imported.replay.last_tick() == Tick{22});
  CHECK(last_x(imported.replay) == 20);
}

TEST_CASE("a capture that outlasts the recorder's limit is kept up to there") {
  Capture capture;
  capture.add(2'000'000'000, capture.step(1, 4096));
  capture.add(2'000'000'050, capture.step(1, 4096));
  int warnings = 0;
  const McprImport imported =
      must(capture.run({.recorder = {.on_warning = [&](std::string_view) { ++warnings; }}}));

  CHECK(imported.replay.dropped().ending);
  CHECK(imported.warnings.size() == 1);
  CHECK(warnings == 1);
}

TEST_CASE("a file that is no capture is refused, by its cause") {
  Capture capture;
  SECTION("no ZIP") {
    const auto& path = capture.write();
    std::ofstream{path} << "tick,actor,x,y,z, and enough text to be searched for a ZIP's end\n";
    CHECK(fails_with(import_mcpr(path, {}), "not a ZIP"));
  }
  SECTION("no file") {
    CHECK(fails_with(import_mcpr(capture.write().string() + ".absent", {}), "No such file"));
  }
  SECTION("a part missing") {
    const std::string part = GENERATE("recording.tmcpr", "metaData.json");
    capture.files.erase(part);
    CHECK(fails_with(capture.run(), "has no " + part));
  }
  SECTION("metadata that is not JSON, or is too long") {
    capture.files["metaData.json"] = "{";
    CHECK(fails_with(capture.run(), "not JSON"));
    capture.files["metaData.json"] = std::string(5 << 20, ' ');
    CHECK(fails_with(capture.run(), "longer than"));
  }
  SECTION("another protocol") {
    capture.files["metaData.json"] = R"({"protocol": 47})";
    CHECK(fails_with(capture.run(), "protocol 47 is not supported"));
    CHECK(fails_with(capture.run(), Version::supported()));
  }
  SECTION("no world") {
    capture.frames().resize(50);
    CHECK(fails_with(capture.run(), "never puts its player in a world"));
  }
}

TEST_CASE("a capture of Mojang's server is read whole") {
  const auto file = shared_file("corpus/vanilla-770.mcpr");
  if (!file) {
    return;
  }
  const McprImport imported = must(import_mcpr(*file, {}));
  const Replay& replay = imported.replay;

  CHECK(imported.packets == 1359);
  CHECK(imported.unread.empty());
  CHECK(imported.warnings.empty());
  // The figures below are as minecraft-protocol reads them.
  CHECK(replay.actors().size() == 7);
  CHECK(std::ranges::count(replay.actors(), "minecraft:bat", &Actor::kind) == 5);
  CHECK(std::ranges::count(replay.actors(), true, &Actor::baby) == 1);
  CHECK(replay.mark_counts().at("sound") == 33);
  REQUIRE(replay.scenes().size() == 1);
  CHECK(replay.scenes()[0].ground.size() > 72);
}

}  // namespace afterimage::testing
