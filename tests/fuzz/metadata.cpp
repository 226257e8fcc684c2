// Entity metadata, the items and particles in it, and every other packet of the play phase.

#include "minecraft/inbound/metadata.hpp"

#include <chrono>

#include <afterimage/playback.hpp>

#include "input.hpp"
#include "limits.hpp"
#include "minecraft/inbound/items.hpp"
#include "minecraft/item.hpp"
#include "minecraft/outbound/playhouse.hpp"
#include "recordings.hpp"
#include "visit.hpp"

namespace afterimage::fuzz {
namespace {

/// Calls `visit(packets, id)` for each id that each version has for a `T`.
template <minecraft::Numbered T, class Visit>
void for_each_id(Visit visit) {
  for (const minecraft::Version& version : minecraft::Version::all()) {
    const testing::Packets packets{version.protocol()};
    for (int id = 0; version.named<T>(id); ++id) {
      visit(packets, id);
    }
  }
}

/// The decoder reads a value and the mirror passes over it. They must end at the same byte.
void check_value(ByteView input) {
  const minecraft::Version& version = take_version(input);
  const auto serializer = version.named<minecraft::Serializer>(take_byte(input));
  if (!serializer) {
    return;
  }
  minecraft::inbound::Packet skipped{version, input};
  skip_metadata_value(skipped, *serializer);
  if (serializer == minecraft::Serializer::item_stack) {
    minecraft::inbound::Packet in{version, input};
    const std::string item = read_item(in, {});
    expect(in.ok() == skipped.ok() && in.rest().size() == skipped.rest().size());
    expect(item.size() <= max_name_size);
    expect(!in.ok() || minecraft::Item::parse(item).to_string() == item);
  }
}

Seeds value_seeds() {
  using testing::fields;
  Seeds seeds;
  for_each_id<minecraft::Serializer>([&](const testing::Packets& packets, int id) {
    const minecraft::Version& version = packets.version();
    const auto add = [&](const Bytes& start) {
      seeds.push_back(fields(byte_of(version), id, start, testing::zeros(32)));
    };
    add({});
    if (id == version.id(minecraft::Serializer::item_stack)) {
      for (int component = 0; version.item_components().name(component); ++component) {
        add(fields(1, 1, 1, 0, component));
      }
    } else if (id == version.id(minecraft::Serializer::particle)) {
      for (int particle = 0; version.particles().name(particle); ++particle) {
        add(fields(particle));
      }
    }
  });
  return seeds;
}

/// The packets that draw the specimen, as if a server had sent them.
void add_drawn_seeds(const testing::Packets& packets, Seeds& seeds) {
  std::vector<Bytes> pieces;
  minecraft::Outlet outlet{
      packets.version(), [&](ByteView packet) { pieces.push_back(server_sends(copy_of(packet))); }};
  minecraft::Playhouse stage{outlet,
                             minecraft::RegistryIds::ours(packets.version()),
                             {.name = "Cat", .entity_id = testing::Packets::self},
                             1};
  const Replay replay = specimen();
  stage.prepare(replay);
  Playback playback{replay, stage};
  for (int frame = 0; frame < 4; ++frame) {
    must(playback.advance(std::chrono::milliseconds{250}));
    stage.end_tick(0);
    pieces.push_back(piece_of(Step::tick));
  }
  seeds.push_back(long_visit_of(packets, pieces));
}

Seeds play_seeds() {
  using testing::fields;
  using testing::Play;
  Seeds seeds;
  for_each_id<Play>([&](const testing::Packets& packets, int id) {
    const Bytes piece = padded(packets, Step::from_server, fields(id));
    seeds.push_back(visit_of(packets, {piece}));
    // A long visit is slow, so each kind has one in only a third of the versions.
    if ((id + packets.version().protocol()) % 3 == 0) {
      seeds.push_back(long_visit_of(packets, {piece}));
    }
  });
  for_each_id<minecraft::serverbound::Play>([&](const testing::Packets& packets, int id) {
    const Bytes piece = padded(packets, Step::from_client, fields(id));
    const Step way =
        (id + packets.version().protocol()) % 2 == 0 ? Step::watch_on_stage : Step::watch_in_place;
    seeds.push_back(visit_of(packets, {piece, piece_of(way), piece}));
  });
  for_each_id<minecraft::Serializer>([&](const testing::Packets& packets, int id) {
    const int entity = id % 2 == 0 ? zombie_id : testing::Packets::self;
    const Bytes start = packets.packet(Play::entity_metadata, entity, testing::U8{0}, id);
    seeds.push_back(visit_of(packets, {padded(packets, Step::from_server, start, {0xFF})}));
  });
  for (const minecraft::Version& version : minecraft::Version::all()) {
    add_drawn_seeds(testing::Packets{version.protocol()}, seeds);
  }
  return seeds;
}

}  // namespace

Target metadata() {
  return {{check_value, value_seeds}, {check_visit, play_seeds}};
}

}  // namespace afterimage::fuzz
