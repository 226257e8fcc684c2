#include <limits>
#include <random>

#include "connection.hpp"
#include "testing.hpp"

namespace afterimage::testing {

TEST_CASE("the player arrives where the server first puts them") {
  Connection client{GENERATE(range(767, 776))};
  client.send(client.position({100, 70, 100}));

  CHECK(client.decoder().arrival()->anchor.at == BlockPos{0, 64, 0});
  CHECK(client.unread().empty());
  CHECK(client.replay().actors().empty());
}

TEST_CASE("a respawn in the same world keeps entities and chunks") {
  Connection client{GENERATE(767, 775)};
  client.send(client.spawn(1, "cow"));
  client.send(client.chunk(0, 0, repeated(client.section_of("stone"), 24)));
  client.send(client.respawn("minecraft:overworld", 0));

  CHECK(client.decoder().arrival()->visit == 1);
  CHECK(client.block_at({}) == "minecraft:stone");
  CHECK(client.sample(1, 0));
}

TEST_CASE("a respawn elsewhere clears the world, and the player arrives with their position") {
  Connection client{GENERATE(767, 775)};
  const WorldId overworld = client.decoder().arrival()->anchor.world;
  client.send(client.spawn(1, "cow"));
  client.tick();
  client.send(client.respawn("minecraft:the_nether", 1));
  CHECK(!client.decoder().arrival());

  constexpr int relative_y = 0x02;
  client.send(client.position({-8.5, 6, 3}, relative_y));
  CHECK(client.decoder().arrival()->anchor.at == BlockPos{-9, 70, 3});
  CHECK(client.decoder().arrival()->anchor.world != overworld);
  CHECK(!client.sample(1, 1));
}

TEST_CASE("configuring again with no registry keeps them, but clears the world and the players") {
  Connection client{GENERATE(767, 775)};
  client.add_player(1, "Ann");
  client.send(client.listing(2, "Bob"));
  client.send(client.chunk(0, 0, repeated(client.section_of("stone"), 24)));
  client.tick();

  client.send(Play::start_configuration);
  client.send(Configuration::finish_configuration);
  client.send(client.login("minecraft:overworld", 1));
  client.send(client.position({}));
  client.send(client.spawn(2, "player"));
  client.send(client.chunk(1, 0, repeated(client.section_of("netherrack"), 16)));

  CHECK(client.unread().empty());
  CHECK(client.decoder().arrival()->visit == 2);
  CHECK(client.block_at({}) == "none");
  CHECK(client.block_at({16, 255, 0}) == "minecraft:netherrack");
  CHECK(!client.sample(1, 1));
  CHECK(client.actor(2).name.empty());
}

TEST_CASE("configuring again with any registry forgets those that are not sent again") {
  Connection client{GENERATE(767, 775)};
  const char* sent = GENERATE("minecraft:chat_type", "minecraft:wolf_variant");
  client.send(Play::start_configuration);
  client.send(client.registry(sent, {"arena:only"}));
  client.send(Configuration::finish_configuration);
  client.send(client.login("minecraft:overworld", 1));  // That type was the nether.
  client.send(client.position({}));
  client.send(client.chunk(0, 0, repeated(client.section_of("stone"), 24)));

  CHECK(client.unread().empty());
  CHECK(client.block_at({0, -64, 0}) == "minecraft:stone");
}

TEST_CASE("a packet that cannot be read is counted by kind and changes nothing") {
  Connection client{GENERATE(767, 775)};
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  client.send(client.spawn(1, "cow", {1, 2, 3}));

  client.send(Play::rel_entity_move, 1, I16{4096});
  client.send(fields(client.step(1, 4096), U8{0}));
  client.send(client.teleport(1, {nan, 0, 0}));
  client.send(client.spawn(2, "cow", {0, 0, 2e9}));
  client.send(fields(client.metadata(1, client.entry(9, Serializer::float32, fields(0.0F))), 7));
  client.send(Play::entity_destroy, 2, 1);
  client.send(client.respawn("minecraft:the_end", 9));
  client.send(fields(999));
  client.send(Bytes{});

  CHECK(client.unread() == Unread{{"entity_destroy", 1},
                                  {"entity_metadata", 1},
                                  {"entity_teleport", 1},
                                  {"rel_entity_move", 2},
                                  {"respawn", 1},
                                  {"spawn_entity", 1},
                                  {"unknown", 2}});
  CHECK(client.replay().actors().size() == 1);
  CHECK(client.sample(1, 0).value().position == Vec3{1, 2, 3});
}

TEST_CASE("a packet that we do not use is counted apart") {
  Connection client{770};
  const std::uint64_t joining = client.decoder().tally().packets;
  client.send(Play::keep_alive, I64{7});

  CHECK(client.decoder().tally().packets == joining + 1);
  CHECK(client.decoder().tally().unused == 1);
  CHECK(client.unread().empty());
}

TEST_CASE("garbled packets never make the feed refuse a write") {
  Connection client{GENERATE(767, 770, 775)};
  const Bytes name = client.component("custom_name", fields(Text{"Edge"}));
  const std::vector<Bytes> sound{
      client.listing(1, "Ann"),
      client.spawn(1, "player"),
      client.spawn(2, "item"),
      client.step(1, 5),
      client.teleport(1, {20, 0, 0}),
      client.metadata(1, client.entry(9, Serializer::float32, fields(1.0F))),
      client.metadata(2, client.entry(8, Serializer::item_stack, client.item("bow", name))),
      client.packet(Play::entity_equipment, 1, U8{0}, client.item("bow", name)),
      client.packet(Play::set_passengers, 1, 1, 2),
      client.packet(Play::set_passengers, 2, 1, 1),
      client.packet(Play::damage_event, 1, 0, 3, 3, false),
      client.packet(Play::entity_destroy, 1, 2),
      client.packet(Play::block_change, BlockPos{}, 1),
      client.chunk(0, 0, repeated(client.section_of("dirt"), 24)),
  };

  std::mt19937 random{1};
  for (int round = 0; round < 500; ++round) {
    for (Bytes bytes : sound) {
      // The id stays, so that the connection stays in play.
      bytes[1 + random() % (bytes.size() - 1)] ^= static_cast<U8>(1U << random() % 12);
      client.send(bytes);
    }
    client.tick();
  }
  CHECK(client.unread().size() > 5);
  CHECK(client.replay().ticks() == 501);
}

}  // namespace afterimage::testing
