// Chunks, and the packets that change them.

#include <algorithm>

#include "input.hpp"
#include "minecraft/inbound/chunk_fields.hpp"
#include "minecraft/inbound/sections.hpp"
#include "minecraft/nbt.hpp"
#include "visit.hpp"

namespace afterimage::fuzz {
namespace {

/// A section in each of its forms: one block, a palette, and none.
std::vector<Bytes> each_section(const testing::Packets& packets) {
  using testing::fields;
  using testing::U8;
  const int stone = packets.state("stone");
  return {packets.section_of("water"),
          packets.section(fields(U8{4}, 2, 0, stone), testing::repeated({0x10}, 2048)),
          packets.section(fields(U8{15}), testing::repeated(fields(testing::I64{stone}), 1024))};
}

/// The decoder unpacks a whole section and the mirror looks up single cells. They must agree.
void check_section(ByteView input) {
  const minecraft::Version& version = take_version(input);
  minecraft::inbound::Packet whole{version, input};
  const SectionPtr section = minecraft::inbound::SectionReader{}.read(whole);
  minecraft::inbound::Packet packed{version, input};
  const minecraft::inbound::PackedStates states = read_section(packed);
  if (!whole.ok()) {
    return;
  }
  expect(packed.ok() && packed.rest().size() == whole.rest().size());
  for (std::size_t cell = 0; cell < Section::volume; cell += 195) {
    const std::int32_t state = states.bits == 0 ? states.palette->front() : *states.state(cell);
    expect(version.blocks().name(state) == section->block(cell));
  }
}

Seeds section_seeds() {
  Seeds seeds;
  for (const minecraft::Version& version : minecraft::Version::all()) {
    for (const Bytes& section : each_section(testing::Packets{version.protocol()})) {
      seeds.push_back(testing::fields(byte_of(version), section));
    }
  }
  return seeds;
}

/// The server moves the player to a world that is one section tall.
std::vector<Bytes> to_a_low_world(const testing::Packets& packets) {
  using testing::Configuration;
  minecraft::PacketWriter type;
  minecraft::NbtCompound{type}.integer("min_y", -16).integer("height", 16);
  return {server_sends(packets.packet(testing::Play::start_configuration)),
          server_sends(packets.packet(Configuration::registry_data, "minecraft:dimension_type", 1,
                                      "low", true, type.take())),
          server_sends(packets.packet(Configuration::finish_configuration)),
          server_sends(packets.login("low")), server_sends(packets.position({0.5, 0, 0.5}))};
}

Seeds ground_seeds() {
  using testing::I32;
  using testing::I64;
  using testing::Play;
  Seeds seeds;
  for (const minecraft::Version& version : minecraft::Version::all()) {
    const testing::Packets packets{version.protocol()};
    const int chest = packets.state("chest");
    const Bytes air = testing::repeated(packets.section_of("air"), 23);
    const Bytes light =
        testing::fields(1, I64{2}, 0, 0, 1, I64{2}, 1, testing::sized(Bytes(2048)), 0);
    const std::vector<Bytes> changes{
        packets.packet(Play::block_change, BlockPos{1, -1, 1}, chest),
        packets.packet(Play::multi_block_change, I64{0}, 2, chest << 12 | 0x111, 0x222),
        packets.packet(Play::tile_entity_data, BlockPos{1, -1, 1}, 1, Bytes{10, 0}),
        packets.packet(Play::update_light, 0, 0, light),
        packets.packet(Play::chunk_biomes, 1, I32{0}, I32{0}, testing::sized(Bytes(48))),
        packets.packet(Play::update_view_position, 1, 0),
        packets.packet(Play::unload_chunk, I32{0}, I32{0}),
        packets.respawn("minecraft:the_nether", 1),
        packets.chunk(0, 0, testing::fields(packets.section_of("stone"), air))};
    for (const Bytes& change : changes) {
      seeds.push_back(visit_of(packets, {server_sends(change)}));
      seeds.push_back(
          long_visit_of(packets, {server_sends(changes.front()), server_sends(change)}));
    }
    for (const Bytes& section : each_section(packets)) {
      std::vector<Bytes> pieces = to_a_low_world(packets);
      pieces.push_back(server_sends(packets.chunk(0, 0, section)));
      seeds.push_back(long_visit_of(packets, pieces));
    }
  }
  return seeds;
}

}  // namespace

Target chunks() {
  return {{check_section, section_seeds}, {check_visit, ground_seeds}};
}

}  // namespace afterimage::fuzz
