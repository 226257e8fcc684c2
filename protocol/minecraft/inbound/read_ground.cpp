// The packets that carry blocks.

#include <algorithm>
#include <string>
#include <vector>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

/// As in the client, bytes after the last section are no fault: vanilla 1.21.5 pads them.
std::vector<SectionPtr> read_sections(Packet& in, View& view, ChunkPos at) {
  Packet data{in.version(), in.sized()};
  if (!view.ground.needs_blocks(at)) {
    return {};
  }
  std::vector<SectionPtr> sections(static_cast<std::size_t>(view.ground.heights().sections()));
  std::ranges::generate(sections, [&] { return view.realm.sections.read(data); });
  in.require(data.ok() && !sections.empty());
  return sections;
}

/// 22 bits of x, 22 of z and 20 of y.
SectionPos read_section_position(Packet& in) {
  const auto bits = in.fixed<std::int64_t>();
  return {.x = bits >> 42, .y = bits << 44 >> 44, .z = bits << 22 >> 42};
}

}  // namespace

void map_chunk(Packet& in, View& view) {
  using namespace layout;
  static constexpr Layout heightmaps = changed<770, nbt, list<varint, list<i64>>>;
  static constexpr Layout block_entities = list<bytes<3>, varint, nbt>;
  static constexpr Layout mask = list<i64>;
  static constexpr Layout light = all<mask, mask, mask, mask, list<string>, list<string>>;

  const ChunkPos at{in.fixed<std::int32_t>(), in.fixed<std::int32_t>()};
  in.require(in_range(SectionPos{at.x, 0, at.z}));
  heightmaps(in);
  const auto sections = read_sections(in, view, at);
  all<block_entities, light>(in);
  if (in.done()) {
    in.require(view.ground.load(at, sections));
  }
}

void unload_chunk(Packet& in, View& view) {
  const auto z = in.fixed<std::int32_t>();
  const auto x = in.fixed<std::int32_t>();
  if (in.done()) {
    view.ground.unload({x, z});
  }
}

void block_change(Packet& in, View& view) {
  const BlockPos at = in.position();
  const std::string became = in.known(in.version().blocks().name(in.varint()));
  if (in.done()) {
    view.ground.change(at, became);
  }
}

void multi_block_change(Packet& in, View& view) {
  const BlockPos corner = read_section_position(in).block();
  std::vector<BlockChange> changes(in.at_most(Section::volume));
  for (BlockChange& change : changes) {
    // The state, then four bits each of x, z and y.
    const std::int64_t bits = in.varlong();
    change.at = corner + BlockPos{.x = bits >> 8 & 15, .y = bits & 15, .z = bits >> 4 & 15};
    change.became = in.known(in.version().blocks().name(static_cast<std::int32_t>(bits >> 12)));
  }
  if (in.done()) {
    for (const BlockChange& change : changes) {
      view.ground.change(change.at, change.became);
    }
  }
}

}  // namespace afterimage::minecraft::inbound::readers
