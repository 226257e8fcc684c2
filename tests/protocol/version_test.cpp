#include "minecraft/version.hpp"

#include "testing.hpp"

// Expected ids are from the game's own data reports and from ViaVersion, not from minecraft-data.

namespace afterimage::minecraft {
namespace {

const Version& version(int protocol) {
  return *Version::find(protocol);
}

template <Numbered T>
void check_numbering(const Version& version) {
  std::int32_t id = 0;
  for (; version.named<T>(id); ++id) {
    CHECK(version.id(*version.named<T>(id)) == id);
  }
  CHECK(id >= 5);
  CHECK_FALSE(version.named<T>(-1));
}

TEST_CASE("protocols 767 to 775 are supported, and no others") {
  CHECK(Version::all().size() == 9);
  CHECK(Version::find(766) == nullptr);
  CHECK(Version::find(776) == nullptr);
  CHECK(version(769).releases().size() == 1);
  CHECK(version(773).release() == "1.21.10");
  CHECK(Version::supported() == "Minecraft Java 1.21 to 26.1.2 (protocols 767 to 775)");
}

TEST_CASE("packets have the ids that the game gives them") {
  CHECK(version(767).id(clientbound::Play::login) == 0x2b);
  CHECK(version(767).id(clientbound::Play::entity_teleport) == 0x70);
  CHECK(version(770).id(clientbound::Play::map_chunk) == 0x27);
  CHECK(version(775).id(serverbound::Play::arm_animation) == 0x3f);
  CHECK(version(775).id(clientbound::Configuration::select_known_packs) == 0x0e);
  CHECK(version(775).named<clientbound::Login>(3) == clientbound::Login::compress);

  // minecraft-data has these wrong.
  CHECK(version(770).id(serverbound::Play::spectate) == 0x3c);
  CHECK_FALSE(version(770).named<serverbound::Configuration>(8));
}

TEST_CASE("a version has only the packets of its time") {
  CHECK_FALSE(version(767).has(clientbound::Play::sync_entity_position));
  CHECK(version(768).has(clientbound::Play::sync_entity_position));
  CHECK_FALSE(version(768).has(serverbound::Play::player_loaded));
  CHECK(version(769).has(serverbound::Play::player_loaded));
  CHECK_FALSE(version(770).has(clientbound::Play::spawn_entity_experience_orb));
}

TEST_CASE("packets and serializers are numbered both ways in every version") {
  for (const Version& each : Version::all()) {
    check_numbering<clientbound::Login>(each);
    check_numbering<clientbound::Configuration>(each);
    check_numbering<clientbound::Play>(each);
    check_numbering<serverbound::Login>(each);
    check_numbering<serverbound::Configuration>(each);
    check_numbering<serverbound::Play>(each);
    check_numbering<Serializer>(each);
  }
}

TEST_CASE("the pose serializer moves at 773") {
  CHECK(version(772).id(Serializer::pose) == 21);
  CHECK(version(773).id(Serializer::pose) == 20);
  CHECK(version(775).id(Serializer::humanoid_arm) == 42);
}

TEST_CASE("every name of every registry round-trips") {
  for (const Version& each : Version::all()) {
    for (const Names* names : {&each.items(), &each.item_components(), &each.sounds(),
                               &each.particles(), &each.attributes()}) {
      const auto size = static_cast<std::int32_t>(names->size());
      for (std::int32_t id = 0; id < size; ++id) {
        REQUIRE(names->id(*names->name(id)) == id);
      }
      CHECK_FALSE(names->name(size));
      CHECK_FALSE(names->name(-1));
    }
  }
}

TEST_CASE("registries have the game's sizes and ids") {
  CHECK(version(767).items().size() == 1333);
  CHECK(version(767).item_components().size() == 57);
  CHECK(version(767).sounds().size() == 1611);
  CHECK(version(767).particles().size() == 109);
  CHECK(version(767).attributes().size() == 31);
  CHECK(version(767).entities().size() == 130);

  CHECK(version(767).items().id("diamond_sword") == 838);
  CHECK(version(775).items().id("diamond_sword") == 937);
  CHECK(version(770).sounds().id("entity.player.hurt") == 1149);
  CHECK(version(774).particles().id("crit") == 6);
  CHECK(version(773).item_components().id("dyed_color") == 35);
  CHECK(version(767).attributes().id("scale") == 24);
  CHECK(version(767).entities().find("player")->id == 128);
  CHECK(version(775).entities().find("player")->id == 155);
}

TEST_CASE("a name is found with or without its namespace, and never in another") {
  const Names& items = version(775).items();
  CHECK(items.id("stone") == 1);
  CHECK(items.id("minecraft:stone") == 1);
  CHECK(items.name(1) == "minecraft:stone");
  CHECK_FALSE(items.id("other:stone"));
  CHECK_FALSE(items.id(""));
}

TEST_CASE("what was renamed is found under either name in every version") {
  for (const Version& each : Version::all()) {
    REQUIRE(each.items().id("chain"));
    CHECK(each.items().id("chain") == each.items().id("iron_chain"));
    CHECK(each.blocks().id("chain[axis=x]") == each.blocks().id("iron_chain[axis=x]"));
    CHECK(each.sounds().id("item.lead.tied"));
  }
  CHECK(version(767).entities().find("birch_boat")->name == "minecraft:boat");
  CHECK(version(775).entities().find("boat")->name == "minecraft:oak_boat");
  CHECK(version(769).entities().find("lingering_potion")->name == "minecraft:potion");
  CHECK(version(770).entities().find("potion")->name == "minecraft:splash_potion");
  CHECK(version(767).entities().find("creaking") == nullptr);
}

TEST_CASE("metadata indices follow the kind and the version") {
  for (const Version& each : Version::all()) {
    const EntityKinds& kinds = each.entities();
    CHECK(kinds.find("player")->index_of("player_mode_customisation") ==
          (each.protocol() < 773 ? 17 : 16));
    CHECK(kinds.find("item_frame")->item == (each.protocol() < 771 ? 8 : 9));
    CHECK(kinds.find("item")->item == 8);
    CHECK(kinds.find("ender_pearl")->item == 8);
    CHECK(kinds.find("tnt")->block_state == 9);
    CHECK(kinds.find("zombie")->baby == 16);
    CHECK(kinds.find("piglin")->baby == 17);
    CHECK_FALSE(kinds.find("skeleton")->baby);
    CHECK(kinds.find("sheep")->index_of("wool") == (each.protocol() < 775 ? 17 : 18));
    CHECK(kinds.find("arrow")->key_at(6) == "pose");
    CHECK(kinds.find("arrow")->key_at(200).empty());
  }
}

TEST_CASE("what has health is living") {
  const EntityKinds& kinds = version(775).entities();
  CHECK(kinds.find("armor_stand")->living);
  CHECK(kinds.find("player")->key_at(9) == "health");
  CHECK_FALSE(kinds.find("end_crystal")->living);
  CHECK(kinds.find(-1) == nullptr);
  CHECK(kinds.find(static_cast<std::int32_t>(kinds.size())) == nullptr);
}

}  // namespace
}  // namespace afterimage::minecraft
