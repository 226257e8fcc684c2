#include "minecraft/outbound/chunk.hpp"

#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "minecraft/block_entities.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

using PlacedBlocks = std::map<BlockPos, std::string_view>;

/// What a client reads in an overworld chunk of air and these blocks, besides its sections.
struct SentChunk {
  SentChunk(const Version& version, const PlacedBlocks& blocks) {
    Outlet outlet{version,
                  [&](ByteView packet) { read(PacketReader{packet}, version.protocol()); }};
    send_chunk(outlet, Registries::of(version).dimension("overworld"), {}, [&](std::int32_t y) {
      StateSection section;
      for (const auto& [at, block] : blocks) {
        if (SectionPos::containing(at).y == y) {
          section.cells[Section::cell_of(at)] = static_cast<std::uint16_t>(section.palette.size());
          section.palette.push_back(*version.blocks().id(block));
        }
      }
      return section;
    });
  }

  void read(PacketReader in, std::int32_t protocol) {
    using namespace std::string_view_literals;
    const std::string_view head =
        protocol >= 770 ? "\x01\x04\x25"sv : "\x0A\x0C\0\x0FMOTION_BLOCKING\0\0\0\x25"sv;
    in.varint();
    in.skip(8);
    REQUIRE(as_text(in.raw(head.size())) == head);
    for (std::uint64_t& packed : heightmap) {
      packed = in.fixed<std::uint64_t>();
    }
    REQUIRE((protocol >= 770 || in.byte() == 0));

    in.sized();
    for (std::size_t left = in.count(); left > 0; --left) {
      const int across = in.byte();
      const int y = in.fixed<std::int16_t>();
      block_entities += fmt::format("{} at {},{},{}; ", in.varint(), across >> 4, y, across & 15);
      CHECK(in.byte() == 0);
    }
    CHECK(in.ok());
  }

  /// The lowest height that the rain reaches.
  std::int64_t rain_stops(std::size_t x, std::size_t z) const {
    const std::size_t column = x + 16 * z;
    return static_cast<std::int64_t>(heightmap[column / 7] >> (column % 7 * 9) & 511) - 64;
  }

  std::array<std::uint64_t, 37> heightmap{};
  std::string block_entities;
};

TEST_CASE("a chunk says where the rain stops: on the highest solid block or fluid") {
  for (const int protocol : {767, 769, 770, 775}) {
    const SentChunk chunk{*Version::find(protocol),
                          {{{1, -64, 2}, "stone"},
                           {{3, 10, 4}, "stone"},
                           {{3, 70, 4}, "glass"},
                           {{3, 71, 4}, "torch"},
                           {{4, 15, 3}, "water"},
                           {{15, 319, 15}, "oak_leaves"}}};
    CHECK(chunk.rain_stops(0, 0) == -64);
    CHECK(chunk.rain_stops(1, 2) == -63);
    CHECK(chunk.rain_stops(3, 4) == 71);
    CHECK(chunk.rain_stops(4, 3) == 16);
    CHECK(chunk.rain_stops(15, 15) == 320);
  }
}

TEST_CASE("a chunk lists the blocks that a client draws from a block entity") {
  const PlacedBlocks blocks{{{1, -60, 2}, "chest[facing=east]"},
                            {{5, 64, 5}, "bedrock"},
                            {{15, 65, 0}, "red_bed[part=head]"}};
  CHECK(SentChunk{Version::oldest(), blocks}.block_entities == "1 at 1,-60,2; 24 at 15,65,0; ");
  CHECK(SentChunk{Version::newest(), blocks}.block_entities == "1 at 1,-60,2; 25 at 15,65,0; ");
}

TEST_CASE("a block has the type of block entity that the game gives it") {
  const auto type_of = [](std::string_view block) {
    return block_entity_of(Version::newest(), *Version::newest().blocks().id(block)).value_or(-1);
  };
  CHECK(type_of("waxed_copper_chest") == 1);
  CHECK(type_of("trapped_chest") == 2);
  CHECK(type_of("ender_chest") == 3);
  CHECK(type_of("oak_wall_sign") == 7);
  CHECK(type_of("oak_wall_hanging_sign") == 8);
  CHECK(type_of("end_portal") == 14);
  CHECK(type_of("player_wall_head") == 16);
  CHECK(type_of("decorated_pot") == 42);
  CHECK(type_of("exposed_copper_golem_statue") == 48);
  for (const std::string_view plain : {"air", "end_portal_frame", "piston_head", "flower_pot"}) {
    CHECK(type_of(plain) == -1);
  }
}

}  // namespace
}  // namespace afterimage::minecraft
