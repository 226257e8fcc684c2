#include "minecraft/live/chunk_packet.hpp"

#include <utility>

#include <afterimage/section.hpp>

#include "minecraft/inbound/layout.hpp"

namespace afterimage::minecraft::live {

ChunkPacket::ChunkPacket(const Version& version, Heights heights, Bytes packet)
    : packet_{std::move(packet)}, min_section_{heights.min_section()} {
  using namespace inbound::layout;
  inbound::Packet in{version, packet_};
  varint(in);  // The packet's id.
  inbound::read_chunk_position(in);

  inbound::Packet data = inbound::read_chunk_data(in);
  for (std::int32_t left = heights.sections(); left > 0; --left) {
    if (inbound::PackedStates states = inbound::read_section(data); data.ok()) {
      sections_.push_back(std::move(states));
    }
  }

  in.each([&] {
    const std::uint8_t across = in.byte();
    const BlockPos at{across >> 4, in.fixed<std::int16_t>(), across & 15};
    const ByteView from = in.rest();
    all<varint, nbt>(in);
    if (in.ok()) {
      block_entities_[cell_of(at)] = in.read_of(from);
    }
  });
}

std::optional<std::int32_t> ChunkPacket::state(BlockPos at) const {
  const auto index = static_cast<std::size_t>(SectionPos::containing(at).y - min_section_);
  return index < sections_.size() ? sections_[index].state(Section::cell_of(at)) : std::nullopt;
}

ByteView ChunkPacket::block_entity(BlockPos at) const {
  const auto found = block_entities_.find(cell_of(at));
  return found == block_entities_.end() ? ByteView{} : found->second;
}

}  // namespace afterimage::minecraft::live
