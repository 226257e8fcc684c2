// Records a duel and saves it: all that a plugin has to do. `game.hpp` stands in for the server.

#include <chrono>
#include <cstdint>
#include <iostream>
#include <string>
#include <variant>
#include <vector>

#include <afterimage/feed.hpp>
#include <afterimage/file.hpp>

#include "game.hpp"

namespace {

using namespace afterimage;

Sample sample_of(const game::Fighter& fighter) {
  return {.position = fighter.position,
          .yaw = fighter.yaw,
          .pitch = fighter.pitch,
          .pose = fighter.sneaking ? Pose::sneaking : Pose::standing,
          .flags = {.sprinting = fighter.sprinting, .on_ground = fighter.on_ground},
          .presence = fighter.health > 0 ? Presence::alive : Presence::dead,
          .health = fighter.health};
}

/// When a player joins. A real one also has `.skin` and `.skin_signature`, from their profile.
ActorId add_fighter(Feed& feed, const game::Fighter& fighter) {
  const ActorId id =
      feed.add({.uuid = Uuid::parse(fighter.uuid).value_or(Uuid{}), .name = fighter.name},
               sample_of(fighter));
  const std::string armour = "minecraft:" + fighter.armour;
  feed.set(id, tracks::main_hand, fighter.weapon);
  feed.set(id, tracks::off_hand, "minecraft:shield");
  feed.set(id, tracks::chest, armour + "_chestplate");
  feed.set(id, tracks::feet, armour + "_boots");
  return id;
}

/// When a chunk loads. Without ground, a recording is watched on a plain floor.
void add_ground(Feed& feed, const game::Match& match, SectionPos at) {
  std::vector<std::string> blocks;
  std::vector<std::uint16_t> cells;
  for (std::uint16_t cell = 0; cell < Section::volume; ++cell) {
    blocks.push_back(match.block_at(at.block(cell)));
    cells.push_back(cell);
  }
  feed.load(at, Section::make(blocks, cells).value_or(nullptr));
}

/// The event handlers. What goes to the feed reaches the black box and every recorder that is
/// interested, and what goes to a recorder is for that one alone.
struct Handlers {
  Feed& feed;
  Recorder& recorder;
  const std::vector<ActorId>& ids;

  void operator()(const game::Hit& hit) const {
    const ActorId attacker = ids[hit.attacker];
    const ActorId victim = ids[hit.victim];
    const double how = hit.critical ? marks::Hit::critical : 0;
    feed.mark({.kind = marks::swing, .actor = attacker});
    feed.mark({.kind = marks::attack, .actor = attacker, .target = victim, .numbers = {how}});
    feed.mark({.kind = marks::hurt, .actor = victim, .target = attacker});
  }

  void operator()(const game::Said& said) const {
    feed.mark({.kind = marks::chat, .actor = ids[said.speaker], .text = said.text});
  }

  void operator()(const game::Placed& placed) const {
    feed.mark({.kind = marks::swing, .actor = ids[placed.builder]});
    feed.block(placed.change.at, placed.change.became, placed.change.was);
  }

  void operator()(const game::Exploded& blast) const {
    feed.mark({.kind = marks::explosion, .place = blast.at, .numbers = {4}});
    for (const BlockChange& change : blast.changes) {
      feed.block(change.at, change.became, change.was);
    }
  }

  void operator()(const game::Died& died) const {
    feed.mark({.kind = marks::death, .actor = ids[died.victim], .target = ids[died.killer]});
    recorder.mark({.kind = "duel:won", .actor = ids[died.killer]});
  }
};

Result<Replay> record_duel() {
  game::Match match;
  Feed feed;
  for (int n = 0; n < 8; ++n) {
    add_ground(feed, match, {n % 2 - 1, 3 + n / 4, n / 2 % 2 - 1});
  }

  const auto now = std::chrono::floor<UtcTime::duration>(std::chrono::system_clock::now());
  Recorder recorder =
      feed.record(game::Match::centre, {.header = {.label = "Red against Blue", .started = now},
                                        .on_warning = [](std::string_view warning) {
                                          std::cerr << "warning: " << warning << '\n';
                                        }});
  recorder.watch(game::Match::radius);

  std::vector<ActorId> ids;
  for (const game::Fighter& fighter : match.fighters()) {
    ids.push_back(add_fighter(feed, fighter));
    recorder.follow(ids.back());
  }

  for (Tick tick; !match.over(); ++tick) {
    for (const game::Event& event : match.tick()) {
      std::visit(Handlers{feed, recorder, ids}, event);
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
      feed.update(ids[i], sample_of(match.fighters()[i]));
    }
    if (const Result<> committed = feed.commit(tick); !committed) {
      return fail(committed.error());
    }
  }
  return recorder.stop();
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only running out of memory throws.
int main(int argc, char** argv) {
  if (argc != 2 || argv[1][0] == '-') {
    std::cerr << "usage: duel OUT.aimg\n";
    return 2;
  }
  const Result<Receipt> receipt =
      record_duel().and_then([&](const Replay& replay) { return save(replay, argv[1]); });
  if (!receipt) {
    std::cerr << "error: " << receipt.error().message << '\n';
    return 1;
  }
  std::cout << "Recorded " << receipt->last - receipt->first + 1 << " ticks to " << argv[1] << '\n';
}
