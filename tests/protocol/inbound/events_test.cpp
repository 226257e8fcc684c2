#include "connection.hpp"
#include "testing.hpp"

namespace afterimage::testing {
namespace {

constexpr int ann = 1;
constexpr int bob = 2;
constexpr int melee = 0;
constexpr int arrow = 1;

/// Two players, a tick after they came into view.
class Duel : public Connection {
 public:
  explicit Duel(int protocol = 770) : Connection{protocol} {
    add_player(ann, "Ann");
    add_player(bob, "Bob");
    tick();
  }

  void damage(int victim, int type, int cause, int direct) {
    send(Play::damage_event, victim, type, cause + 1, direct + 1, false);
  }

  void health(int entity, float health) {
    send(metadata(entity, entry(9, Serializer::float32, fields(health))));
  }

  void status(int entity, U8 status) { send(Play::entity_status, I32{entity}, status); }

  void say(int sender, int chat_type, const char* message) {
    send(Play::player_chat, zeros(since(770) ? 1 : 0), uuid_of(sender), 0, true, zeros(256),
         message, I64{}, I64{}, 2, 7, 0, zeros(256), false, 0, chat_type + 1, Text{"Stranger"},
         false);
  }

  int sound_id(std::string_view name) const { return version().sounds().id(name).value() + 1; }
};

}  // namespace

TEST_CASE("the packets of one hit make one mark of each kind") {
  Duel duel;
  duel.send(Play::animation, ann, U8{0});
  duel.damage(bob, melee, ann, ann);
  duel.send(Play::hurt_animation, bob, 90.0F);
  duel.send(Play::animation, bob, U8{4});

  REQUIRE(duel.mark_kinds() == Kinds{"swing", "attack", "hurt"});
  const auto marks = duel.marks();
  CHECK(marks[1].actor == duel.index(ann));
  CHECK(marks[1].target == duel.index(bob));
  CHECK(marks[1].number(0) == marks::Hit::critical);
  CHECK(marks[2].actor == duel.index(bob));
  CHECK(marks[2].target == duel.index(ann));
  CHECK(marks[2].text == "minecraft:player_attack");
}

TEST_CASE("the sound of a sweep marks each hit of whoever is nearest to it") {
  Duel duel;
  duel.add_player(3, "Cat", {9, 0, 0});
  duel.damage(bob, melee, ann, ann);
  duel.damage(3, melee, ann, ann);
  duel.damage(ann, melee, 3, 3);
  duel.send(Play::sound_effect, duel.sound_id("entity.player.attack.sweep"), 7, I32{4}, I32{0},
            I32{0}, 1.0F, 1.0F, I64{});

  std::vector<double> hits;
  for (const RecordedMark& mark : duel.marks()) {
    if (mark.kind == marks::attack) {
      hits.push_back(mark.number(0));
    }
  }
  CHECK(hits == std::vector<double>{marks::Hit::sweep, marks::Hit::sweep, 0});
}

TEST_CASE("an arrow hurts, and is no attack") {
  Duel duel;
  duel.damage(bob, arrow, ann, 77);

  REQUIRE(duel.mark_kinds() == Kinds{"hurt"});
  CHECK(duel.marks()[0].target == duel.index(ann));
}

TEST_CASE("a hit by the connection's own player has no actor") {
  Duel duel;
  duel.damage(bob, melee, Packets::self, Packets::self);

  REQUIRE(duel.mark_kinds() == Kinds{"hurt"});
  CHECK(!duel.marks()[0].target);
}

TEST_CASE("a player dies once, and respawns on returning") {
  Duel duel;
  duel.damage(bob, arrow, ann, 77);
  duel.status(bob, 3);
  duel.tick();
  duel.health(bob, 0);
  duel.tick();
  duel.send(Play::entity_destroy, 1, bob);
  duel.tick();
  duel.send(duel.spawn(bob, "player"));
  duel.health(bob, 20);

  REQUIRE(duel.mark_kinds() == Kinds{"hurt", "death", "respawn"});
  CHECK(duel.marks()[1].target == duel.index(ann));
  CHECK(!duel.sample(bob, 1));
  CHECK(duel.sample(bob, 4));
}

TEST_CASE("neither a corpse that comes into view nor a snowball's puff is a death") {
  Duel duel;
  duel.send(duel.spawn(3, "cow"));
  duel.health(3, 0);
  duel.send(duel.spawn(4, "snowball"));
  duel.status(4, 3);

  CHECK(duel.mark_kinds().empty());
  CHECK(duel.sample(4, 1));
}

TEST_CASE("shields, totems, pickups and mining are marked") {
  Duel duel{769};
  duel.status(ann, 29);
  duel.tick();
  duel.status(ann, 30);
  duel.status(ann, 35);
  duel.send(duel.spawn(3, "item"));
  duel.send(Play::collect, 3, bob, 16);
  duel.send(Play::block_break_animation, bob, BlockPos{1, 2, -3}, U8{0xFF});

  REQUIRE(duel.mark_kinds() == Kinds{"attack", "shield_disabled", "totem", "pickup", "breaking"});
  const auto marks = duel.marks();
  CHECK(marks[0].number(0) == marks::Hit::on_shield);
  CHECK(marks[3].target == duel.index(3));
  CHECK(marks[3].number(0) == 16);
  CHECK(marks[4].place == Vec3{1.5, 2.5, -2.5});
  CHECK(marks[4].number(0) == -1);
}

TEST_CASE("a change of latency is a ping") {
  Duel duel;
  for (const int latency : {40, 40, -1}) {
    duel.send(Play::player_info, U8{0x10}, 1, uuid_of(ann), latency);
  }

  REQUIRE(duel.mark_kinds() == Kinds{"ping"});
  CHECK(duel.marks()[0].number(0) == 40);
}

TEST_CASE("a player quits by leaving both the world and the list") {
  Duel duel;
  duel.send(Play::entity_destroy, 1, ann);
  duel.send(Play::player_remove, 2, uuid_of(ann), uuid_of(bob));

  REQUIRE(duel.mark_kinds() == Kinds{"quit"});
  CHECK(duel.marks()[0].actor == duel.index(ann));
  CHECK(duel.actor(bob).name == "Bob");
}

TEST_CASE("only public chat is kept") {
  Duel duel{GENERATE(767, 775)};
  duel.say(ann, 0, "gg");
  duel.say(ann, 1, "a whisper");
  duel.say(9, 0, "hello");
  duel.send(Play::system_chat, Text{"Your code is 1234"}, false);

  CHECK(duel.unread().empty());
  REQUIRE(duel.mark_kinds() == Kinds{"chat", "chat"});
  CHECK(duel.marks()[0].actor == duel.index(ann));
  CHECK(duel.marks()[0].text == "gg");
  CHECK(duel.marks()[1].text == "<Stranger> hello");
}

TEST_CASE("sounds are kept by name, but for those of the master and UI categories") {
  Duel duel{771};
  const int oink = duel.sound_id("entity.pig.ambient");
  for (const int category : {0, 6, 10}) {
    duel.send(Play::sound_effect, oink, category, I32{12}, I32{8}, I32{-4}, 0.5F, 2.0F, I64{});
  }
  duel.send(Play::entity_sound_effect, 0, "arena:horn", true, 16.0F, 7, ann, 1.0F, 1.0F, I64{});

  REQUIRE(duel.mark_kinds() == Kinds{"sound", "sound"});
  const auto marks = duel.marks();
  CHECK(marks[0].text == "minecraft:entity.pig.ambient");
  CHECK(marks[0].place == Vec3{1.5, 1, -0.5});
  CHECK(marks[0].numbers == std::vector<double>{0.5, 2, 6});
  CHECK(marks[1].text == "arena:horn");
  CHECK(marks[1].actor == duel.index(ann));
}

TEST_CASE("the event of a broken block names the block") {
  Duel duel;
  duel.send(Play::world_event, I32{2001}, BlockPos{}, I32{duel.state("glass")}, false);

  REQUIRE(duel.mark_kinds() == Kinds{"world_event"});
  CHECK(duel.marks()[0].text == "minecraft:glass");
}

TEST_CASE("an explosion in 767 clears the blocks that it lists, if it destroys") {
  Duel duel{767};
  const bool destroys = GENERATE(true, false);
  const int puff = duel.particle("explosion");
  duel.send(duel.chunk(0, 0, repeated(duel.section_of("stone"), 24)));
  duel.send(Play::explosion, Vec3{4.5, 4.5, 4.5}, 3.0F, 1, Bytes{1, 0xFF, 0}, zeros(12),
            destroys ? 1 : 3, puff, puff, duel.sound_id("entity.generic.explode"));

  CHECK(duel.block_at({5, 3, 4}) == (destroys ? "minecraft:air" : "minecraft:stone"));
  REQUIRE(duel.mark_kinds() == Kinds{destroys ? "explosion" : "blast"});
  CHECK(duel.marks()[0].number(0) == 3);
}

TEST_CASE("from 768 a wind charge is told from an explosion by its sound") {
  Duel duel{GENERATE(768, 772, 773, 775)};
  const int puff = duel.particle("explosion");
  const Bytes power = duel.since(773) ? fields(4.0F, I32{20}) : Bytes{};
  const Bytes debris = duel.since(773) ? fields(1, puff, 1.0F, 1.0F, 1) : Bytes{};
  for (const char* sound : {"entity.generic.explode", "entity.wind_charge.wind_burst"}) {
    duel.send(Play::explosion, Vec3{}, power, true, Vec3{}, puff, duel.sound_id(sound), debris);
  }

  CHECK(duel.mark_kinds() == Kinds{"explosion", "blast"});
  CHECK(duel.marks().back().text == "minecraft:entity.wind_charge.wind_burst");
}

}  // namespace afterimage::testing
