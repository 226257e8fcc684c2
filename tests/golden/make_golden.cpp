// Writes a set of golden files in today's format. README.md here says when to.

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <random>

#include <afterimage/channel.hpp>
#include <afterimage/feed.hpp>
#include <afterimage/store.hpp>

#include "bytes.hpp"
#include "support/crowd.hpp"
#include "support/sure.hpp"
#include "transcript.hpp"

namespace afterimage::testing {
namespace {

using namespace std::chrono_literals;

/// A journal takes the first tick, and then whole seconds.
constexpr Tick first_tick{-20};
constexpr Tick last_tick = first_tick + 80;

SectionPtr section_of(std::size_t kinds) {
  std::vector<std::string> palette;
  std::vector<std::uint16_t> cells;
  while (cells.size() < Section::volume) {
    palette.push_back("game:block[n=" + std::to_string(cells.size()) + "]");
    cells.push_back(static_cast<std::uint16_t>(cells.size() * 7 % kinds));
  }
  return sure(Section::make(palette, cells));
}

/// Four seconds that use every part of the format.
class Pageant {
 public:
  Pageant() {
    feed_.load({0, 3, 0}, Section::filled_with("minecraft:stone"), overworld_);
    feed_.load({-1, 3, 0}, section_of(3), overworld_);
    feed_.load({0, 4, -1}, section_of(300), nether_);
    sure(recorder.watch(100));
    sure(recorder.follow(inputs_));
    sure(recorder.follow(world_));
  }

  void play() {
    for (Tick tick = first_tick; tick <= last_tick; ++tick) {
      move(tick);
      happen(tick);
      sure(feed_.commit(tick));
    }
  }

 private:
  void move(Tick tick) {
    const auto n = static_cast<float>(tick - first_tick);
    crowd_.tick();
    feed_.update(ann_, crowd_.samples()[0]);
    stumble(tick);
    const std::int64_t phase = (tick - first_tick) / 8;
    feed_.update(pig_, {.position = {0.25 * n, 64 + 0.125 * n, -3},
                        .yaw = 11 * n,
                        .pitch = -30,
                        .head_yaw = 11 * n + (phase % 2 == 0 ? 0.0F : 45.0F),
                        .pose = static_cast<Pose>(phase % 7),
                        .flags = {phase == 0, phase == 1, phase == 2, phase == 3, phase == 4,
                                  phase == 5, phase == 6},
                        .presence = phase == 3 && tick.count > 6 ? Presence::dead : Presence::alive,
                        .health = 10 - 0.75F * static_cast<float>(phase)});
  }

  /// Others run as Ann does, but untidily, which takes the predictors to the edges of their rules.
  void stumble(Tick tick) {
    const auto within = [this](unsigned most) {
      return (static_cast<double>(random_() % (2 * most + 1)) - most) / 1000;
    };
    for (std::uint8_t n = 1; n < 5; ++n) {
      Sample sample = crowd_.samples()[n];
      const bool slips = random_() % 6 == 0;
      sample.position = sample.position + Vec3{slips ? within(20) : 0, within(1), 0};
      sample.flags.sprinting = (tick - first_tick) / 16 % 3 != n % 3;
      sample.flags.on_ground = sample.flags.on_ground && random_() % 12 != 0;
      feed_.add({.uuid = {{n}}, .kind = "minecraft:zombie"}, sample,
                tick.count < 25 ? overworld_ : nether_);
    }
  }

  void happen(Tick tick) {
    if (tick.count % 10 == 0) {
      inputs_.write(7, big_endian(tick.count), tick.count == 10);
      world_.write(4'000'000'000, {});
      world_.checksum(0xFEDC'BA98'7654'3210 + static_cast<std::uint64_t>(tick.count));
    }
    switch (tick.count) {
      case -19:
        feed_.set(overworld_, tracks::time, 6000.0);
        feed_.set(ann_, tracks::scale, 1.5);
        feed_.mark({.kind = marks::equip, .actor = ann_, .numbers = {0}, .text = "minecraft:bow"});
        feed_.mark({marks::attack, ann_, pig_, {}, {marks::Hit::critical}});
        return;
      case -5:
        feed_.mark({marks::mount, ann_, pig_});
        feed_.block({1, 63, 2}, "minecraft:air", "minecraft:stone", overworld_);
        feed_.block({-4, 70, 2}, "minecraft:oak_stairs[facing=east]", "minecraft:air", overworld_);
        feed_.add({.kind = "minecraft:item", .item = "minecraft:apple"}, {{2, 64, 2}}, overworld_);
        return;
      case 3:
        feed_.mark({marks::dismount, ann_});
        feed_.block({1, 63, 2}, "minecraft:sand", "minecraft:air", overworld_);
        feed_.mark({"game:goal", {}, {}, Vec3{-1.5, 65.25, 3}, {-0.1, 3e9}, "Tor! ⚽"}, overworld_);
        return;
      case 25:
        feed_.transfer(ann_, nether_);
        sure(recorder.cut_to({{-7, 60, 9}, nether_}));
        world_.request_keyframe();
        return;
      case 45:
        feed_.add({.kind = "minecraft:falling_block", .block = "minecraft:sand"}, {{0, 70, 0}},
                  nether_);
        feed_.block({3, 66, -3}, "minecraft:fire", "minecraft:air", nether_);
        feed_.block({4, 66, -3}, "minecraft:fire", "minecraft:air", nether_);
        return;
      case 50:
        sure(recorder.cut_to({{0, 64, 0}, nether_}));
        feed_.mark({marks::attack, ann_});
        return;
      default:
        return;
    }
  }

  Crowd crowd_{5, 0};
  std::mt19937 random_{3};  // With this seed, they meet each rule's edge.
  Feed feed_;
  WorldId overworld_ = feed_.add_world({"world", "minecraft:overworld"});
  WorldId nether_ = feed_.add_world({"below", "minecraft:the_nether"});
  ActorId ann_ = feed_.add({.uuid = Uuid::parse("00112233445566778899aabbccddeeff").value(),
                            .name = "Ann",
                            .skin = "c2tpbg==",
                            .skin_signature = "c2lnbmVk"},
                           crowd_.samples()[0], overworld_);
  ActorId pig_ = feed_.add(
      {.kind = "minecraft:pig", .name = "Pig", .baby = true, .first_hand = false}, {}, overworld_);
  Channel inputs_{feed_, "inputs"};
  Channel world_{feed_, "world", {[](Channel& out) { out.write(1, as_bytes("state")); }, 1500ms}};

 public:
  Recorder recorder{feed_,
                    {{2, 70, -2}, overworld_},
                    {.header = {.label = "Golden",
                                .started = UtcTime{1'767'225'600'000ms},
                                .server = "lobby",
                                .attributes = {{"arena", "keep"}, {"subject", "Ann"}},
                                .kind = "duel",
                                .captured = true},
                     .max_block_changes = 4}};
};

/// One row to a line, so that a difference can be read.
void write_transcript(const Replay& replay, const std::filesystem::path& path) {
  std::ofstream out{path};
  const nlohmann::ordered_json transcript = transcript_of(replay);
  for (const char* lead = "{"; const auto& [table, rows] : transcript.items()) {
    out << std::exchange(lead, "],\n") << '"' << table << "\": [";
    for (const char* comma = "\n"; const auto& row : rows) {
      out << std::exchange(comma, ",\n") << row;
    }
  }
  out << "]}\n";
}

Replay record_with_journal(const std::filesystem::path& path) {
  Pageant pageant;
  {
    const Journal journal = sure(Journal::start(pageant.recorder, path));
    pageant.play();
  }
  return sure(pageant.recorder.stop());
}

void make(const std::filesystem::path& folder, const std::string& database) {
  const Replay replay = record_with_journal(folder / "journal.aimg");
  write_transcript(replay, folder / "recording.json");
  sure(save(replay, folder / "recording.aimg"));
  sure(save(replay, folder / "signed.aimg", as_bytes("golden")));

  for (const std::string& url : {std::string{}, database}) {
    Store store = sure(Store::open({.data = folder / "data", .database = url}));
    sure(store.pin(sure(store.save(replay).get()).id).get());
    sure(store.share(sure(store.save(replay).get()).id).get());
  }
}

}  // namespace
}  // namespace afterimage::testing

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: make_golden FOLDER POSTGRESQL_URL\n";
    return 2;
  }
  afterimage::testing::make(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::cerr << "make_golden: " << error.what() << '\n';
  return EXIT_FAILURE;
}
