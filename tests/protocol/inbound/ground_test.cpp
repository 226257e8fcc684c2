#include "connection.hpp"
#include "minecraft/inbound/sections.hpp"
#include "minecraft/nbt.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

/// Cells of `bits` each, all `rest` but for the last.
Bytes words(std::size_t bits, int rest, int last) {
  const std::size_t per_word = 64 / bits;
  std::vector<std::uint64_t> packed((Section::volume + per_word - 1) / per_word);
  for (std::size_t cell = 0; cell < Section::volume; ++cell) {
    const auto value = static_cast<std::uint64_t>(cell + 1 < Section::volume ? rest : last);
    packed[cell / per_word] |= value << (cell % per_word * bits);
  }
  minecraft::PacketWriter out;
  for (const std::uint64_t word : packed) {
    out.fixed(word);
  }
  return out.take();
}

/// A chunk of the overworld, with air above its lowest section.
Bytes chunk_on(const Packets& packets, const Bytes& lowest, const Bytes& padding = {}) {
  return packets.chunk(-1, 2, fields(lowest, repeated(packets.section_of("air"), 23), padding));
}

constexpr BlockPos first_cell{-16, -64, 32};
constexpr BlockPos last_cell{-1, -49, 47};

}  // namespace

TEST_CASE("a section is read with a palette of any width, or with none") {
  Connection client{GENERATE(767, 769, 770, 775)};
  const U8 bits = GENERATE(as<U8>{}, 1, 4, 5, 8, 15);
  const int stone = client.state("stone");
  const int log = client.state("oak_log[axis=x]");
  const Bytes section =
      bits <= 8 ? client.section(fields(bits, 2, log, stone), words(std::max<U8>(bits, 4), 1, 0))
                : client.section(fields(bits), words(bits, stone, log));
  client.send(chunk_on(client, section));

  CHECK(client.block_at(first_cell) == "minecraft:stone");
  CHECK(client.block_at(last_cell) == "minecraft:oak_log[axis=x]");
  CHECK(client.block_at({-1, 319, 32}) == "minecraft:air");
  CHECK(client.block_at({-1, 320, 32}) == "none");
}

TEST_CASE("sections of one block share one pointer, however they were sent") {
  const Packets packets{770};
  const Bytes bytes =
      fields(packets.section_of("stone"),
             packets.section(fields(U8{4}, 2, 0, packets.state("stone")), words(4, 1, 1)));
  minecraft::inbound::Packet in{packets.version(), bytes};
  minecraft::inbound::SectionReader sections;
  const SectionPtr first = sections.read(in);

  CHECK(sections.read(in) == first);
  CHECK(in.done());
}

TEST_CASE("padding after the last section is no fault") {
  Connection client{770};
  client.send(chunk_on(client, client.section_of("stone"), zeros(50)));

  CHECK(client.block_at(first_cell) == "minecraft:stone");
}

TEST_CASE("an unsound chunk is left out whole") {
  Connection client{GENERATE(767, 775)};
  client.send(client.chunk(-1, 2, repeated(client.section_of("stone"), 23)));
  client.send(chunk_on(client, client.section(fields(U8{4}, 1, 1), words(4, 0, 1))));
  client.send(chunk_on(client, client.section(fields(U8{0}, 1'000'000), {})));
  client.send(chunk_on(client, client.section(fields(U8{200}), {})));

  CHECK(client.unread() == Unread{{"map_chunk", 4}});
  CHECK(client.block_at(first_cell) == "none");
}

TEST_CASE("a dimension is as high as its registry says") {
  Connection client{770};
  const auto tall = [&](int height) {
    minecraft::PacketWriter nbt;
    minecraft::NbtCompound{nbt}.integer("min_y", -32).integer("height", height);
    return client.packet(Configuration::registry_data, "minecraft:dimension_type", 1, "arena:pit",
                         true, nbt.take());
  };
  client.send(Play::start_configuration);
  client.send(tall(1 << 30));
  client.send(tall(48));
  client.send(Configuration::finish_configuration);
  client.send(client.login("arena:pit", 0));
  client.send(client.position({}));
  client.send(client.chunk(0, 0, repeated(client.section_of("stone"), 3)));

  CHECK(client.unread() == Unread{{"registry_data", 1}});
  CHECK(client.block_at({0, -32, 0}) == "minecraft:stone");
  CHECK(client.block_at({0, 16, 0}) == "none");
}

TEST_CASE("blocks change one at a time or many, but only where a chunk is loaded") {
  Connection client{770};
  const int glass = client.state("glass");
  const auto section = I64{-1} << 42 | I64{2} << 20 | (-4 & 0xFFFFF);
  client.send(chunk_on(client, client.section_of("stone")));
  client.send(Play::block_change, last_cell, glass);
  client.send(Play::block_change, BlockPos{}, glass);
  client.send(Play::multi_block_change, section, 1, glass << 12 | 0x123);

  CHECK(client.block_at(last_cell) == "minecraft:glass");
  CHECK(client.block_at(first_cell + BlockPos{1, 3, 2}) == "minecraft:glass");
  CHECK(client.block_at({}) == "none");

  client.send(Play::unload_chunk, I32{2}, I32{-1});
  CHECK(client.block_at(last_cell) == "none");
  CHECK(client.unread().empty());
}

}  // namespace afterimage::testing
