#include "minecraft/live/chunk_packet.hpp"

#include <algorithm>
#include <utility>

#include <afterimage/section.hpp>

#include "minecraft/inbound/layout.hpp"

namespace afterimage::minecraft::live {
namespace {

constexpr std::size_t biome_cells = 64;

}  // namespace

ChunkPacket::ChunkPacket(const Version& version, Heights heights, Bytes packet)
    : packet_{std::move(packet)}, min_section_{heights.min_section()} {
  using namespace inbound::layout;
  inbound::Packet in{version, packet_};
  all<varint, i32, i32, changed<770, nbt, list<varint, list<i64>>>>(in);  // As far as its heights.

  inbound::Packet data{version, in.sized()};
  for (std::int32_t left = heights.sections(); left > 0; --left) {
    data.skip(data.since(775) ? 4 : 2);  // How many blocks it has, and then how many fluids.
    Container blocks = read_container(data, Section::volume);
    if (data.ok()) {
      sections_.push_back(std::move(blocks));
    }
    read_container(data, biome_cells);
  }

  in.each([&] {
    const std::uint8_t across = in.byte();
    const BlockPos at{across >> 4, in.fixed<std::int16_t>(), across & 15};
    const ByteView from = in.rest();
    all<varint, nbt>(in);
    if (in.ok()) {
      block_entities_[cell_of(at)] = from.first(from.size() - in.rest().size());
    }
  });
}

ChunkPacket::Container ChunkPacket::read_container(inbound::Packet& in, std::size_t cells) {
  const bool blocks = cells == Section::volume;
  Container container{.bits = in.byte()};
  if (container.bits == 0) {
    container.palette = {in.varint()};
  } else if (container.bits <= (blocks ? 8U : 3U)) {
    container.palette = in.list(256, [&] { return in.varint(); });
    container.bits = std::max<std::size_t>(container.bits, blocks ? 4 : 1);
  }
  if (in.require(container.bits <= 31)) {
    const std::size_t per_word = container.bits == 0 ? 0 : 64 / container.bits;
    const std::size_t words = per_word == 0 ? 0 : (cells + per_word - 1) / per_word;
    container.words = in.raw(8 * (in.since(770) ? words : in.count()));
    in.require(container.words.size() >= 8 * words);
  }
  return container;
}

std::optional<std::int32_t> ChunkPacket::state(BlockPos at) const {
  const auto index = static_cast<std::size_t>(SectionPos::containing(at).y - min_section_);
  if (index >= sections_.size()) {
    return std::nullopt;
  }
  const auto& [bits, palette, words] = sections_[index];
  std::uint64_t value = 0;
  if (bits > 0) {
    const std::size_t cell = Section::cell_of(at);
    const auto word = ByteReader{words.subspan(cell / (64 / bits) * 8)}.fixed<std::uint64_t>();
    value = word >> (cell % (64 / bits) * bits) & ((std::uint64_t{1} << bits) - 1);
  }
  if (palette.empty()) {
    return static_cast<std::int32_t>(value);
  }
  return value < palette.size() ? std::optional{palette[value]} : std::nullopt;
}

ByteView ChunkPacket::block_entity(BlockPos at) const {
  const auto found = block_entities_.find(cell_of(at));
  return found == block_entities_.end() ? ByteView{} : found->second;
}

}  // namespace afterimage::minecraft::live
