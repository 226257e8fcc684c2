#include "minecraft/outbound/lexicon.hpp"

#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

TEST_CASE("a block that the version lacks is stone, or air if bodies pass through it") {
  Lexicon lexicon{Version::oldest(), RegistryIds::ours(Version::oldest())};
  const auto drawn = [&](std::string_view state) {
    return Version::oldest().blocks().name(lexicon.block(state));
  };

  CHECK(drawn("minecraft:dirt") == "minecraft:dirt");
  CHECK(drawn("minecraft:pale_oak_log[axis=x]") == "minecraft:stone");
  CHECK(drawn("minecraft:tall_dry_grass") == "minecraft:air");
  CHECK(drawn("mod:reactor") == "minecraft:stone");
  CHECK(lexicon.stand_ins() == std::set<std::string, std::less<>>{"minecraft:pale_oak_log",
                                                                  "minecraft:tall_dry_grass",
                                                                  "mod:reactor"});
}

TEST_CASE("an item, a kind and a sound that the version lacks each have a stand-in") {
  const Version& version = Version::oldest();
  Lexicon lexicon{version, RegistryIds::ours(version)};

  CHECK(lexicon.item("minecraft:iron_spear") == version.items().id("barrier"));
  CHECK(lexicon.kind("minecraft:happy_ghast").name == "minecraft:armor_stand");
  CHECK_FALSE(lexicon.sound("minecraft:entity.creaking.sway"));
  CHECK(lexicon.stand_ins().size() == 3);
}

}  // namespace
}  // namespace afterimage::minecraft
