// The packets that carry blocks.

#include <algorithm>
#include <string>
#include <vector>

#include "minecraft/inbound/chunk_fields.hpp"
#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

std::vector<SectionPtr> read_sections(Packet& in, View& view, ChunkPos at) {
  Packet data = read_chunk_data(in);
  if (!view.ground.needs_blocks(at)) {
    return {};
  }
  std::vector<SectionPtr> sections(static_cast<std::size_t>(view.ground.heights().sections()));
  std::ranges::generate(sections, [&] { return view.realm.sections.read(data); });
  in.require(data.ok() && !sections.empty());
  return sections;
}

}  // namespace

void map_chunk(Packet& in, View& view) {
  using namespace layout;
  static constexpr Layout block_entities = list<bytes<3>, varint, nbt>;
  static constexpr Layout mask = list<i64>;
  static constexpr Layout light = all<mask, mask, mask, mask, list<string>, list<string>>;

  const ChunkPos at = read_chunk_position(in);
  in.require(in_range(SectionPos{at.x, 0, at.z}));
  const auto sections = read_sections(in, view, at);
  all<block_entities, light>(in);
  if (in.done()) {
    in.require(view.ground.load(at, sections));
  }
}

void unload_chunk(Packet& in, View& view) {
  const ChunkPos at = read_chunk_position_backwards(in);
  if (in.done()) {
    view.ground.unload(at);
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
  const SectionPos section = read_section_position(in);
  std::vector<BlockChange> changes(in.at_most(Section::volume));
  for (BlockChange& change : changes) {
    const auto [at, state] = read_state_change(in, section);
    change = {at, in.known(in.version().blocks().name(state))};
  }
  if (in.done()) {
    for (const BlockChange& change : changes) {
      view.ground.change(change.at, change.became);
    }
  }
}

}  // namespace afterimage::minecraft::inbound::readers
