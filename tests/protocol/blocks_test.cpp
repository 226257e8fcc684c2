#include "minecraft/blocks.hpp"

#include <set>
#include <utility>
#include <vector>

#include "minecraft/version.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

std::optional<std::string> canonical(std::string_view state) {
  const BlockStates& blocks = Version::newest().blocks();
  const auto id = blocks.id(state);
  return id ? blocks.name(*id) : std::nullopt;
}

TEST_CASE("each version has as many block states as ViaVersion counts") {
  std::vector<std::size_t> sizes;
  for (const Version& version : Version::all()) {
    sizes.push_back(version.blocks().size());
    CHECK(version.blocks().global_palette_bits() == 15);
  }
  CHECK(sizes == std::vector<std::size_t>{26'684, 27'318, 27'866, 27'914, 27'946, 27'946, 29'671,
                                          29'671, 29'873});
}

TEST_CASE("every block state of every version round-trips") {
  for (const Version& version : Version::all()) {
    const BlockStates& blocks = version.blocks();
    std::size_t id = 0;
    while (const auto name = blocks.name(static_cast<std::int32_t>(id))) {
      if (blocks.id(*name) != static_cast<std::int32_t>(id++)) {
        FAIL(*name << " in " << version.protocol());
      }
    }
    CHECK(id == blocks.size());
    CHECK_FALSE(blocks.name(-1));
  }
}

TEST_CASE("block states have the game's ids") {
  const BlockStates& blocks = Version::oldest().blocks();
  CHECK(blocks.id("air") == BlockStates::air);
  CHECK(blocks.id("grass_block") == 9);
  CHECK(blocks.id("bedrock") == 79);
  CHECK(blocks.name(81) == "minecraft:water[level=1]");
  CHECK(blocks.name(2874) ==
        "minecraft:oak_stairs[facing=north,half=top,shape=straight,waterlogged=true]");
}

TEST_CASE("a property that is missing or unknown is as in the default state") {
  const std::string_view state =
      GENERATE("oak_stairs[half=top,facing=east]", "minecraft:oak_stairs[facing = east, half=top ]",
               "oak_stairs[facing=east,colour=red,half=top,shape=round]",
               "oak_stairs[facing=west,facing=east,,=,half=top");
  CHECK(canonical(state) ==
        "minecraft:oak_stairs[facing=east,half=top,shape=straight,waterlogged=false]");
  CHECK(canonical("stone[]") == "minecraft:stone");
}

TEST_CASE("a block that a version lacks has no id") {
  CHECK_FALSE(Version::oldest().blocks().id("pale_oak_log[axis=y]"));
  CHECK(canonical("pale_oak_log") == "minecraft:pale_oak_log[axis=y]");
  CHECK_FALSE(canonical("other:stone"));
  CHECK_FALSE(canonical("[axis=y]"));
  CHECK_FALSE(canonical(""));
}

TEST_CASE("states are told apart as air, fluid and solid") {
  const BlockStates& blocks = Version::newest().blocks();
  const auto traits = [&](std::int32_t id) {
    return std::string{blocks.is_air(id) ? "air " : ""} + (blocks.holds_fluid(id) ? "fluid " : "") +
           (blocks.collides(id) ? "solid " : "");
  };
  CHECK(traits(*blocks.id("cave_air")) == "air ");
  CHECK(traits(*blocks.id("lava[level=3]")) == "fluid ");
  CHECK(traits(*blocks.id("kelp")) == "fluid ");
  CHECK(traits(*blocks.id("oak_slab")) == "solid ");
  CHECK(traits(*blocks.id("oak_slab[waterlogged=true]")) == "fluid solid ");
  CHECK(traits(*blocks.id("torch")).empty());
  CHECK(traits(-1).empty());
}

TEST_CASE("a block's sound group has a break sound in that version") {
  for (const Version& version : Version::all()) {
    const BlockStates& blocks = version.blocks();
    std::set<std::string_view> groups;
    for (std::int32_t state = 0; std::cmp_less(state, blocks.size()); ++state) {
      groups.insert(blocks.sound_group(state));
    }
    groups.erase("");
    CHECK(groups.size() > 90);
    for (const std::string_view group : groups) {
      CAPTURE(version.protocol(), group);
      CHECK(version.sounds().id("block." + std::string{group} + ".break"));
    }
    CHECK(blocks.sound_group(*blocks.id("crimson_stairs")) == "nether_wood");
    CHECK(blocks.sound_group(*blocks.id("iron_block")) ==
          (version.protocol() < 770 ? "metal" : "iron"));
    CHECK(blocks.sound_group(*blocks.id("water")).empty());
  }
}

}  // namespace
}  // namespace afterimage::minecraft
