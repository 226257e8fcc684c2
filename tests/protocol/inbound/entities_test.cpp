#include "connection.hpp"
#include "minecraft/inbound/items.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

/// Half of a recording's step.
Approx near(double value) {
  return Approx(value).margin(0.0005);
}

}  // namespace

TEST_CASE("a player has the name and skin of their listing") {
  Connection client{GENERATE(range(767, 776))};
  client.add_player(1, "Ann", {1.5, 64, -2});
  client.send(client.metadata(
      1, client.entry(2, Serializer::optional_component, fields(true, Text{"Nickname"}))));

  CHECK(client.unread().empty());
  CHECK(client.actor(1) == Actor{.uuid = uuid_of(1),
                                 .name = "Ann",
                                 .skin = "skin",
                                 .skin_signature = "signature",
                                 .first_hand = false});
  CHECK(client.sample(1, 0).value().position == Vec3{1.5, 64, -2});
}

TEST_CASE("a spectator is not there") {
  Connection client{770};
  client.add_player(1, "Ann");
  for (const int game_mode : {3, 0}) {
    client.tick();
    client.send(Play::player_info, U8{0x04}, 1, uuid_of(1), game_mode);
  }

  CHECK(client.sample(1, 0));
  CHECK(!client.sample(1, 1));
  CHECK(client.sample(1, 2));
}

TEST_CASE("an orb's own packet and a falling block's state are read") {
  Connection client{769};
  client.send(client.spawn(1, "falling_block", {}, client.state("red_sand")));
  client.tick();
  client.send(Play::spawn_entity_experience_orb, 2, Vec3{1, 2, 3}, I16{5});
  client.send(Play::spawn_entity_experience_orb, 3, Vec3{1, 2, 3}, I16{5});

  CHECK(client.actor(1).block == "minecraft:red_sand");
  REQUIRE(client.replay().actors().size() == 3);
  CHECK(client.replay().actors().back().kind == "minecraft:experience_orb");
}

TEST_CASE("a packed velocity is passed over, however long") {
  Connection client{773};
  const Bytes velocity = GENERATE(Bytes{1, 2, 3, 4, 5, 6}, Bytes{5, 2, 3, 4, 5, 6, 0x80, 1});
  const int arrow = client.version().entities().find("arrow")->id;
  client.send(Play::spawn_entity, 1, uuid_of(1), arrow, Vec3{}, velocity, U8{32}, U8{64}, U8{0}, 0);

  CHECK(client.sample(1, 0).value().pitch == 45);
  CHECK(client.sample(1, 0).value().yaw == 90);
}

TEST_CASE("a spawn replaces the entity with its id, and gives way to one with its UUID") {
  Connection client{770};
  const int pig = client.version().entities().find("pig")->id;
  client.send(client.spawn(1, "cow"));
  client.tick();
  client.send(Play::spawn_entity, 1, uuid_of(2), pig, Vec3{}, zeros(10));
  client.send(Play::spawn_entity, 3, uuid_of(2), pig, Vec3{5, 5, 5}, zeros(10));

  CHECK(!client.sample(1, 1));
  CHECK(client.sample(2, 1).value().position == Vec3{});
}

TEST_CASE("one who is spawned again within a tick has lost their gear, and did not walk there") {
  Connection client{770};
  client.add_player(1, "Ann");
  client.send(Play::entity_equipment, 1, U8{0}, client.item("bow"));
  client.tick();
  client.send(Play::entity_destroy, 1, 1);
  client.send(client.spawn(1, "player", {3, 0, 0}));

  CHECK(client.track(1, tracks::main_hand, 1).empty());
  CHECK(client.mark_kinds() == Kinds{"teleport"});
}

TEST_CASE("a name is kept as valid UTF-8, and cut to a length that a recording holds") {
  Connection client{770};
  const std::string endless(5000, 'o');
  client.add_player(1, "Ann\xFF");
  client.send(client.spawn(2, "cow"));
  client.send(client.metadata(
      2, client.entry(2, Serializer::optional_component, fields(true, Text{endless}))));

  CHECK(client.actor(1).name == "Ann\uFFFD");
  CHECK(client.actor(2).name == endless.substr(0, 256));
}

TEST_CASE("a relative move rounds only the axes that move") {
  Connection client{770};
  // This is 1.58 mm, and 1.46 mm once on the grid, so a recording tells the two apart.
  const double off_grid = 6.49 / 4096;
  client.send(client.spawn(1, "cow", {off_grid, off_grid, 0}));
  client.send(client.step(1, 4096));

  CHECK(client.sample(1, 0).value().position.x == Approx(1.001));
  CHECK(client.sample(1, 0).value().position.y == Approx(0.002));
}

TEST_CASE("a teleport resets the base of relative moves only before 768") {
  Connection client{GENERATE(767, 768, 775)};
  client.send(client.spawn(1, "cow"));
  client.send(client.teleport(1, {5, 0, 0}));
  client.tick();
  client.send(client.step(1, 4096));

  CHECK(client.sample(1, 0).value().position.x == near(5));
  CHECK(client.sample(1, 1).value().position.x == near(client.since(768) ? 1 : 6));
}

TEST_CASE("a position sync resets the base, and only a long one is a teleport") {
  Connection client{768};
  client.send(client.spawn(1, "cow"));
  for (const double x : {5.0, 50.0}) {
    client.tick();
    client.send(Play::sync_entity_position, 1, Vec3{x, 0, 0}, Vec3{}, 450.0F, 0.0F, true);
    client.send(client.step(1, -2048));
  }

  CHECK(client.sample(1, 2).value().position.x == near(49.5));
  CHECK(client.sample(1, 2).value().yaw == 90);
  REQUIRE(client.mark_kinds() == Kinds{"teleport"});
  CHECK(client.marks()[0].tick == Tick{2});
}

TEST_CASE("a teleport adds its relative parts") {
  Connection client{768};
  constexpr int x_and_yaw = 0x09;
  client.send(client.spawn(1, "cow", {10, 20, 30}));
  client.send(Play::entity_look, 1, U8{32}, U8{32}, true);
  client.send(Play::entity_head_rotation, 1, U8{16});
  client.send(Play::entity_teleport, 1, Vec3{1, 2, 3}, Vec3{}, 45.0F, 0.0F, I32{x_and_yaw}, false);

  const Sample cow = client.sample(1, 0).value();
  CHECK(cow.position == Vec3{11, 2, 3});
  CHECK(cow.yaw == 90);
  CHECK(cow.pitch == 0);
  CHECK(cow.head_yaw == 22.5F);
}

TEST_CASE("a minecart ends at its last step") {
  Connection client{768};
  const auto step = [](double x) { return fields(Vec3{x, 0, 0}, Vec3{}, U8{64}, U8{0}, 1.0F); };
  client.send(client.spawn(1, "minecart"));
  client.send(Play::move_minecart, 1, 2, step(1), step(2));

  CHECK(client.sample(1, 0).value().position.x == 2);
  CHECK(client.sample(1, 0).value().yaw == 90);
}

TEST_CASE("riders move with what carries them, until they get off") {
  Connection client{770};
  client.send(client.spawn(1, "horse"));
  client.send(client.spawn(2, "zombie"));
  client.send(client.spawn(3, "chicken"));
  client.send(Play::set_passengers, 2, 1, 3);
  client.tick();
  client.send(Play::set_passengers, 1, 1, 2);
  client.send(Play::set_passengers, 3, 1, 1);  // A ring, which the client refuses.
  client.tick();
  client.send(client.step(1, 4096));
  client.tick();
  client.send(Play::set_passengers, 1, 0);
  client.send(client.step(1, 4096));

  CHECK(client.sample(3, 2).value().position.x == 1);
  CHECK(client.sample(2, 3).value().position.x == 1);
  CHECK(client.track(3, tracks::mount, 0) == "actor");
  CHECK(client.track(2, tracks::mount, 3).empty());
  CHECK(client.mark_kinds() == Kinds{"mount", "dismount"});
}

TEST_CASE("metadata gives flags, pose, health, name and age, past entries that we do not use") {
  Connection client{GENERATE(range(767, 776))};
  const Bytes swirl = fields(client.particle("entity_effect"), I32{0x7F00FF00});
  client.send(client.spawn(1, "zombie"));
  client.send(client.metadata(
      1, client.entry(10, Serializer::particles, fields(2, swirl, swirl)),
      client.entry(14, Serializer::optional_block_pos, fields(true, BlockPos{})),
      client.entry(0, Serializer::byte, Bytes{0x49}),
      client.entry(2, Serializer::optional_component, fields(true, Text{"§cFred"})),
      client.entry(6, Serializer::pose, fields(5)), client.entry(8, Serializer::byte, Bytes{0x03}),
      client.entry(9, Serializer::float32, fields(7.5F)),
      client.entry(16, Serializer::boolean, fields(true))));

  const Sample zombie = client.sample(1, 0).value();
  CHECK(zombie.flags == Flags{.sprinting = true,
                              .burning = true,
                              .glowing = true,
                              .hand_raised = true,
                              .off_hand = true});
  CHECK(zombie.pose == Pose::sneaking);
  CHECK(zombie.health == 7.5F);
  CHECK(client.actor(1).name == "Fred");
  CHECK(client.actor(1).baby);
}

TEST_CASE("a marker stand is a hologram, and is left out") {
  Connection client{770};
  client.send(client.spawn(1, "armor_stand"));
  client.send(client.spawn(2, "armor_stand"));
  client.send(client.metadata(2, client.entry(15, Serializer::byte, Bytes{0x10})));

  REQUIRE(client.replay().actors().size() == 1);
  CHECK(client.sample(1, 0));
}

TEST_CASE("a dropped item stays what it was when its stack is emptied") {
  Connection client{770};
  client.send(client.spawn(1, "item"));
  client.send(client.metadata(1, client.entry(8, Serializer::item_stack, client.item("apple"))));
  client.tick();
  client.send(client.metadata(1, client.entry(8, Serializer::item_stack, fields(0))));

  CHECK(client.actor(1).item == "minecraft:apple");
}

TEST_CASE("equipment is marked only when it changes after the spawn") {
  Connection client{770};
  const Bytes worn = client.component("damage", fields(3));
  client.add_player(1, "Ann");
  client.send(Play::entity_equipment, 1, U8{0x80}, client.item("bow"), U8{5},
              client.item("iron_helmet"));
  client.tick();
  client.send(Play::entity_equipment, 1, U8{0x85}, client.item("iron_helmet", worn), U8{0}, 0);

  CHECK(client.track(1, tracks::main_hand, 0) == "minecraft:bow");
  CHECK(client.track(1, tracks::main_hand, 1).empty());
  CHECK(client.track(1, tracks::head, 1) == "minecraft:iron_helmet");
  CHECK(client.mark_kinds() == Kinds{"equip"});
}

TEST_CASE("an unknown component hides only the rest of its packet") {
  Connection client{770};
  client.add_player(1, "Ann");
  client.send(Play::entity_equipment, 1, U8{0x80}, client.item("bow"), U8{0x81},
              client.item("shield", fields(5000, "anything")), U8{5}, client.item("iron_helmet"));

  CHECK(client.unread() == Unread{{"entity_equipment", 1}});
  CHECK(client.track(1, tracks::main_hand, 0) == "minecraft:bow");
  CHECK(client.track(1, tracks::off_hand, 0) == "minecraft:shield");
  CHECK(client.track(1, tracks::head, 0).empty());
}

TEST_CASE("every item component of every version has a layout") {
  const Packets packets{GENERATE(range(767, 776))};
  const minecraft::Names& components = packets.version().item_components();
  for (int id = 0; std::cmp_less(id, components.size()); ++id) {
    const Bytes item = packets.item("stick", fields(id, zeros(64)));
    minecraft::inbound::Packet in{packets.version(), item};
    minecraft::inbound::read_item(in, {});
    INFO(*components.name(id));
    CHECK(in.ok());
  }
}

// minecraft-data has these wrong, so the interop tests cannot write them.
TEST_CASE("a potion, a written book and a tool of adventure mode are read to their end") {
  const Packets packets{GENERATE(767, 768, 770, 774)};
  const Bytes potion = fields(true, 5, false, 0, zeros(packets.since(768) ? 1 : 0));
  const Bytes book = fields("Title", false, "Ann", 0, 1, Text{"Page"}, true, Text{"P***"}, true);
  const Bytes breaks = fields(1, true, 2, 9, true, 1, "age", false, true, "1", false, false,
                              packets.since(770) ? fields(0, 0) : fields(true));
  const Bytes item = packets.item("stick", packets.component("potion_contents", potion),
                                  packets.component("written_book_content", book),
                                  packets.component("can_break", breaks));
  minecraft::inbound::Packet in{packets.version(), item};

  CHECK(minecraft::inbound::read_item(in, {}) == "minecraft:stick[potion=long_night_vision]");
  CHECK(in.done());
}

TEST_CASE("items inside items are read only so deep") {
  Connection client{770};
  const std::size_t depth = GENERATE(16U, 100'000U);
  const Bytes bundle = client.item("bundle", client.component("bundle_contents", fields(1)));
  client.send(Play::entity_equipment, 1, U8{0}, repeated(bundle, depth), client.item("apple"));

  CHECK(client.unread().empty() == (depth == 16));
}

}  // namespace afterimage::testing
