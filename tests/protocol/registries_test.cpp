#include "minecraft/registries.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "hex.hpp"
#include "minecraft/nbt.hpp"
#include "minecraft/registry_ids.hpp"
#include "testing.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Configuration;
using testing::hex;
using List = std::vector<std::string_view>;

/// What a client learns from the packets, which must all be whole. Names lose their namespace.
struct Received {
  std::map<std::string_view, List> entries;
  std::map<std::string_view, std::vector<Nbt>> data;
  std::map<std::string_view, std::map<std::string_view, std::vector<std::size_t>>> tags;

  Received(const Version& version, RegistryForm form) {
    for (const Bytes& packet : Registries::of(version).packets(form)) {
      REQUIRE(tags.empty());
      PacketReader in{packet};
      if (version.named<Configuration>(in.varint()) == Configuration::registry_data) {
        read_registry(in);
      } else {
        REQUIRE(packet.front() == version.id(Configuration::tags));
        read_tags(in);
      }
      REQUIRE(in.done());
    }
  }

  bool has(std::string_view registry, std::string_view entry) const {
    return entries.contains(registry) && std::ranges::count(entries.at(registry), entry) == 1;
  }

  std::string_view name(std::string_view registry, std::int32_t id) const {
    return entries.at(registry).at(static_cast<std::size_t>(id));
  }

 private:
  void read_registry(PacketReader& in) {
    const std::string_view registry = without_namespace(in.string());
    REQUIRE_FALSE(entries.contains(registry));
    for (std::size_t left = in.count(); left > 0; --left) {
      entries[registry].push_back(without_namespace(in.string()));
      data[registry].push_back(in.boolean() ? Nbt::read(in) : Nbt{});
    }
  }

  void read_tags(PacketReader& in) {
    for (std::size_t registries = in.count(); registries > 0; --registries) {
      auto& registry = tags[without_namespace(in.string())];
      for (std::size_t left = in.count(); left > 0; --left) {
        auto& members = registry[without_namespace(in.string())];
        members.resize(in.count());
        std::ranges::generate(members, [&] { return in.at_most(10'000); });
      }
    }
  }
};

TEST_CASE("the core pack is offered under each release's name") {
  CHECK(testing::copy_of(Registries::of(Version::oldest()).offer()) ==
        hex("0e 02   09 'minecraft' 04 'core' 04 '1.21'   09 'minecraft' 04 'core' 06 '1.21.1'"));
}

TEST_CASE("names alone go only to a client that has a pack we offered") {
  const auto form = [](std::string_view answer) {
    const Bytes bytes = hex(answer);
    PacketReader in{bytes};
    const RegistryForm chosen = Registries::of(Version::oldest()).read_answer(in);
    return in.done() ? std::optional{chosen} : std::nullopt;
  };
  CHECK(form("01 09 'minecraft' 04 'core' 06 '1.21.1'") == RegistryForm::named);
  CHECK(form("01 09 'minecraft' 04 'core' 06 '1.21.4'") == RegistryForm::described);
  CHECK(form("01 05 'other' 04 'core' 06 '1.21.1'") == RegistryForm::described);
  CHECK(form("00") == RegistryForm::described);
  CHECK_FALSE(form("02 09 'minecraft' 04 'core' 06 '1.21.1'"));
  CHECK_FALSE(form("41" + std::string(std::size_t{65} * 6, '0')));
}

TEST_CASE("the retail client is sent what it needs, once each, and nothing from a later version") {
  struct Need {
    int since;
    std::string_view registry;
    std::string_view entry;
  };
  const std::vector<Need> needs{
      {767, "worldgen/biome", "plains"},
      {767, "worldgen/biome", "taiga"},
      {767, "wolf_variant", "pale"},
      {767, "painting_variant", "kebab"},
      {768, "damage_type", "mace_smash"},
      {770, "frog_variant", "temperate"},
      {770, "wolf_sound_variant", "classic"},
      {774, "damage_type", "spear"},
      {774, "zombie_nautilus_variant", "temperate"},
      {774, "timeline", "day"},
      {775, "world_clock", "the_end"},
      {775, "instrument", "ponder_goat_horn"},
  };
  for (const Version& version : Version::all()) {
    const Received received{version, RegistryForm::named};
    for (const auto& [since, registry, entry] : needs) {
      CAPTURE(version.protocol(), registry, entry);
      CHECK(received.has(registry, entry) == (version.protocol() >= since));
    }
    for (const auto& [registry, names] : received.entries) {
      CHECK(std::set(names.begin(), names.end()).size() == names.size());
      CHECK(std::ranges::none_of(received.data.at(registry), &Nbt::operator bool));
    }
  }
}

TEST_CASE("tags hold the ids of entries that the client has") {
  const Received received{Version::newest(), RegistryForm::named};
  CHECK(received.tags.at("fluid").at("water") == std::vector<std::size_t>{2, 1});
  CHECK(received.tags.at("fluid").at("lava") == std::vector<std::size_t>{4, 3});
  CHECK(received.tags.at("damage_type").contains("is_fire"));

  List sky;
  for (const std::size_t id : received.tags.at("timeline").at("in_overworld")) {
    sky.push_back(received.entries.at("timeline").at(id));
  }
  CHECK(sky == List{"villager_schedule", "day", "moon", "early_game"});
}

TEST_CASE("leather and spears have the tags that a client draws them by") {
  const auto is_tagged = [](int protocol, std::string_view tag, std::string_view item) {
    const Version& version = *Version::find(protocol);
    const Received received{version, RegistryForm::named};
    const std::vector<std::size_t>& ids = received.tags.at("item").at(tag);
    return std::ranges::count(ids, static_cast<std::size_t>(*version.items().id(item))) == 1;
  };
  for (const int protocol : {767, 768, 769, 770}) {
    CHECK(is_tagged(protocol, "dyeable", "leather_chestplate"));
    CHECK_FALSE(is_tagged(protocol, "dyeable", "iron_chestplate"));
  }
  CHECK(is_tagged(774, "spears", "copper_spear"));
  CHECK(is_tagged(775, "spears", "netherite_spear"));
}

TEST_CASE("the ids that we use are places in what was sent, in both forms") {
  const RegistryForm form = GENERATE(RegistryForm::named, RegistryForm::described);
  for (const Version& version : Version::all()) {
    const RegistryIds& ids = RegistryIds::ours(version);
    const Received received{version, form};

    CHECK(received.name("worldgen/biome", ids.dimension("overworld").biome) == "plains");
    CHECK(received.name("damage_type", *ids.damage_type("minecraft:thorns")) == "thorns");
    CHECK(received.name("damage_type", *ids.damage_type("arena:lasers")) == "generic");

    const Dimension nether = ids.dimension("minecraft:the_nether");
    CHECK(received.name("dimension_type", nether.id) == "the_nether");
    CHECK(received.name("worldgen/biome", nether.biome) == "nether_wastes");
    CHECK(ids.overworld_clock().has_value() == (version.protocol() >= 775));
  }
}

TEST_CASE("another server's own dimension type is drawn as that server describes it") {
  PacketWriter registry;
  registry.string("minecraft:dimension_type");
  registry.count(2);
  registry.string("arena:tall");
  registry.boolean(true);
  NbtCompound{registry}
      .integer("min_y", -512)
      .integer("height", 2048)
      .boolean("has_skylight", false);
  registry.string("minecraft:overworld");
  registry.boolean(false);
  RegistryIds ids{Version::newest()};
  PacketReader in{registry.view()};
  ids.read(in);
  REQUIRE(in.done());

  CHECK(ids.dimension("arena:tall").heights == Heights{-512, 2048});
  CHECK_FALSE(ids.dimension("arena:tall").has_sky_light);
  CHECK(ids.dimension("minecraft:the_end").id == 1);
  CHECK_FALSE(ids.damage_type("generic"));
}

TEST_CASE("a bot is sent the same entries and tags as the retail client, each entry with NBT") {
  for (const Version& version : Version::all()) {
    const Received named{version, RegistryForm::named};
    const Received described{version, RegistryForm::described};
    CHECK(described.entries == named.entries);
    CHECK(described.tags == named.tags);
    for (const auto& [registry, data] : described.data) {
      CHECK(std::ranges::all_of(data, &Nbt::operator bool));
    }
  }
}

TEST_CASE("a bot is told each dimension's heights") {
  for (const Version& version : Version::all()) {
    const Received received{version, RegistryForm::described};
    for (const Dimension& dimension : Registries::of(version).dimensions()) {
      const Nbt& type =
          received.data.at("dimension_type").at(static_cast<std::size_t>(dimension.id));
      CHECK(type["min_y"].integer() == (dimension.name == "minecraft:overworld" ? -64 : 0));
      CHECK(type["height"].integer() == (dimension.name == "minecraft:overworld" ? 384 : 256));
    }
  }
}

TEST_CASE("an unknown dimension is drawn as the overworld, but its heights are not guessed") {
  CHECK(Registries::of(Version::newest()).dimension("arena:lobby").name == "minecraft:overworld");
  CHECK_FALSE(vanilla_heights("arena:lobby"));
  CHECK(vanilla_heights("overworld_caves")->min_section() == -4);
  CHECK(vanilla_heights("minecraft:the_end")->sections() == 16);
}

TEST_CASE("the End has sky light from 773") {
  CHECK_FALSE(Registries::of(*Version::find(772)).dimension("the_end").has_sky_light);
  CHECK(Registries::of(*Version::find(773)).dimension("the_end").has_sky_light);
}

}  // namespace
}  // namespace afterimage::minecraft
