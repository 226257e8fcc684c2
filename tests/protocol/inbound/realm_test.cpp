#include "minecraft/inbound/realm.hpp"

#include <algorithm>
#include <limits>
#include <memory>
#include <set>

#include "connection.hpp"
#include "testing.hpp"

namespace afterimage::testing::live {
namespace {

using namespace std::chrono_literals;
using minecraft::Decoder;
using minecraft::Realm;
using minecraft::Testimony;
using Reply = minecraft::serverbound::Play;
using Calls = std::vector<std::string>;

constexpr int ann = 1;
constexpr int bob = 2;
constexpr int cat = 3;
constexpr int zombie = 10;
constexpr Vec3 start{0.5, 64, 0.5};

/// A live server's clients, and a recording of its overworld. Ticks count from 0.
class Server : public Packets, Realm::Listener {
 public:
  explicit Server(int protocol = 770) : Packets{protocol} {
    recorder_.emplace(feed_, Anchor{{}, overworld_});
    must(recorder_->watch(std::numeric_limits<double>::infinity()));
  }

  void join(int player, const char* name, std::chrono::milliseconds ping = {}) {
    clients_.try_emplace(player, version(), realm_);
    for (const Bytes& bytes : joining(start, player, name)) {
      send(player, bytes);
    }
    time += ping;
    reply(player, packet(Reply::teleport_confirm, 1));
  }

  void leave(int player) { clients_.erase(player); }
  void lose_contact(int player) { clients_.extract(player).mapped().lose_contact(); }
  void send(int to, const Bytes& bytes) { REQUIRE(clients_.at(to).read(bytes)); }
  void reply(int from, const Bytes& bytes) { REQUIRE(clients_.at(from).read_reply(bytes)); }
  void walk(int player, Vec3 to) { reply(player, packet(Reply::position, to, true)); }

  void broadcast(const Bytes& bytes) {
    for (const auto& [player, client] : clients_) {
      send(player, bytes);
    }
  }

  void show(int to, int player, const char* name) {
    send(to, listing(player, name));
    send(to, spawn(player, "player", start));
  }

  Bytes sound(int x) const {
    return packet(Play::sound_effect, 1, 7, I32{x}, I32{0}, I32{0}, 1.0F, 1.0F, I64{0});
  }

  void tick() {
    must(realm_.commit(tick_));
    ++tick_;
  }

  /// As after a stall, or behind a server that hurries.
  void skip(int ticks) { tick_ = tick_ + ticks; }

  const Replay& replay() {
    if (!replay_) {
      tick();
      replay_ = must(recorder_->stop());
    }
    return *replay_;
  }

  ActorIndex index(int entity) {
    const auto actors = replay().actors();
    REQUIRE(std::ranges::count(actors, uuid_of(entity), &Actor::uuid) == 1);
    return static_cast<ActorIndex>(std::ranges::find(actors, uuid_of(entity), &Actor::uuid) -
                                   actors.begin());
  }

  /// Absent while it is not there.
  std::optional<double> x(int entity, int tick) {
    const auto sample = must(replay().sample(index(entity), Tick{tick}));
    return sample ? std::optional{sample->position.x} : std::nullopt;
  }

  /// With no entity, of the world.
  std::optional<double> number_of(std::optional<int> entity, std::string_view track, int tick) {
    const auto owner = entity ? std::optional{index(*entity)} : std::nullopt;
    return number_in(replay(), owner, track, tick);
  }

  std::vector<RecordedMark> marks(std::string_view kind) {
    auto all = must(replay().marks(replay().first_tick(), replay().last_tick()));
    std::erase_if(all, [kind](const RecordedMark& mark) { return mark.kind != kind; });
    return all;
  }

  Testimony testimony(int entity) const {
    return {uuid_of(entity), realm_.statements(uuid_of(entity))};
  }

  std::string block_at(BlockPos at) const {
    return std::string{feed_.block_at(at, overworld_).value_or("none")};
  }

  Calls calls;
  std::set<std::string> names;  ///< Of those who were met.
  std::chrono::steady_clock::time_point time;

 private:
  static std::string number(const Uuid& uuid) { return std::to_string(uuid.bytes[2]); }

  std::chrono::steady_clock::time_point now() const override { return time; }
  void timed(std::int64_t age) override { calls.push_back("timed " + std::to_string(age)); }
  void met(const Actor& player) override { names.insert(player.name); }
  void fought(const Uuid& attacker, const Uuid& victim) override {
    calls.push_back(number(attacker) + " hit " + number(victim));
  }
  void died(const Uuid& player) override { calls.push_back(number(player) + " died"); }
  void commanded(const Actor& player, std::string_view line) override {
    calls.push_back(player.name + " typed " + std::string{line});
  }
  void left(const Uuid& player) override { calls.push_back(number(player) + " left"); }

  Feed feed_;
  WorldId overworld_ = feed_.add_world({"minecraft:overworld", "minecraft:overworld"});
  Realm realm_{feed_, *this, false};
  std::map<int, Decoder> clients_;
  std::optional<Recorder> recorder_;
  std::optional<Replay> replay_;
  Tick tick_;
};

/// Ann and Bob, who see each other.
void pair_up(Server& server) {
  server.join(ann, "Ann");
  server.join(bob, "Bob");
  server.show(ann, bob, "Bob");
  server.show(bob, ann, "Ann");
  server.tick();
}

TEST_CASE("an entity that two clients see is one actor, and outlasts the first to lose it") {
  Server server;
  pair_up(server);
  server.broadcast(server.spawn(zombie, "zombie", {10, 64, 0}));
  server.tick();
  server.broadcast(server.step(zombie, 4096));
  server.broadcast(server.packet(Play::animation, zombie, U8{0}));
  server.tick();
  server.send(ann, server.packet(Play::entity_destroy, 1, zombie));
  server.send(bob, server.step(zombie, 4096));
  server.send(bob, server.packet(Play::animation, zombie, U8{0}));
  server.tick();
  server.send(bob, server.packet(Play::entity_destroy, 1, zombie));

  CHECK(server.x(zombie, 1) == 10);
  CHECK(server.x(zombie, 2) == 11);
  CHECK(server.x(zombie, 3) == 12);
  CHECK_FALSE(server.x(zombie, 4));
  CHECK(server.marks(marks::swing).size() == 2);
}

TEST_CASE("a player's own moves count for more than what others are sent") {
  Server server{GENERATE(767, 775)};
  pair_up(server);
  server.show(ann, cat, "Cat");
  server.walk(ann, {1.25, 64, 0});
  server.send(bob, server.step(ann, 100));
  server.tick();
  // Bob is told a tick after Ann has gone.
  server.leave(ann);
  server.tick();

  CHECK(server.x(ann, 1) == 1.25);
  CHECK(server.replay().actor(server.index(ann)).first_hand);
  CHECK_FALSE(server.replay().actor(server.index(cat)).first_hand);
}

TEST_CASE("a teleport overrules a player's moves until they confirm it") {
  Server server;
  pair_up(server);
  server.walk(ann, {3, 64, 0});
  server.tick();
  server.send(ann, server.position({-10, 0, 0}, 0b111));
  server.walk(ann, {4, 64, 0});
  server.reply(ann, server.packet(Reply::teleport_confirm, 99));
  server.walk(ann, {5, 64, 0});
  server.tick();
  server.reply(ann, server.packet(Reply::teleport_confirm, 1));
  server.walk(ann, {-6, 64, 0});

  CHECK(server.x(ann, 1) == 3);
  CHECK(server.x(ann, 2) == -7);
  CHECK(server.x(ann, 3) == -6);
  CHECK(server.marks(marks::teleport).size() == 1);
}

TEST_CASE("the second move in one tick waits for the next, and no longer") {
  Server server;
  pair_up(server);
  server.walk(ann, {1, 64, 0});
  server.walk(ann, {2, 64, 0});
  server.tick();
  server.tick();
  for (const double x : {3, 4, 5, 6}) {
    server.walk(ann, {x, 64, 0});
  }
  server.tick();

  CHECK(server.x(ann, 1) == 1);
  CHECK(server.x(ann, 2) == 2);
  CHECK(server.x(ann, 3) == 5);
  CHECK(server.x(ann, 4) == 6);
}

TEST_CASE("a blow and a death that everybody is told of happen once") {
  Server server;
  pair_up(server);
  server.broadcast(server.packet(Play::damage_event, bob, 0, ann + 1, ann + 1, false));
  server.send(bob, server.packet(Play::death_combat_event, bob, Text{"Bob was slain"}));
  server.tick();
  server.broadcast(server.packet(Play::entity_status, I32{bob}, U8{3}));
  server.send(bob, server.packet(Play::update_health, 0.0F, 20, 0.0F));
  server.tick();
  server.send(bob, server.respawn("minecraft:overworld", 0));
  server.tick();
  server.send(bob, server.position({20, 64, 0}));

  CHECK(server.calls == Calls{"1 hit 2", "2 died"});
  CHECK(server.marks(marks::attack).size() == 1);
  CHECK(server.marks(marks::respawn).size() == 1);
  const auto deaths = server.marks(marks::death);
  REQUIRE(deaths.size() == 1);
  CHECK(deaths[0].target == server.index(ann));
  CHECK(deaths[0].text == "Bob was slain");
  CHECK_FALSE(server.x(bob, 3));
  CHECK(server.x(bob, 4) == 20);
}

TEST_CASE("a sound is marked as often as it was made, however many hear it") {
  Server server;
  pair_up(server);
  server.send(ann, server.sound(8));
  server.send(ann, server.sound(8));
  server.tick();
  server.send(bob, server.sound(8));
  server.send(bob, server.sound(8));
  server.send(bob, server.sound(16));

  CHECK(server.marks(marks::sound).size() == 3);
}

TEST_CASE("a chunk stays until the last client drops it") {
  Server server;
  pair_up(server);
  const Bytes stone = server.chunk(0, 0, repeated(server.section_of("minecraft:stone"), 24));
  server.broadcast(stone);
  server.send(ann, server.packet(Play::unload_chunk, I32{0}, I32{0}));
  server.send(bob, server.packet(Play::block_change, BlockPos{1, 2, 3}, 0));
  CHECK(server.block_at({0, 0, 0}) == "minecraft:stone");
  CHECK(server.block_at({1, 2, 3}) == "minecraft:air");

  server.send(bob, server.respawn("minecraft:the_nether", 1));
  CHECK(server.block_at({0, 0, 0}) == "none");
}

TEST_CASE("a player alone holds what their inventory says, and in company what others see") {
  Server server{GENERATE(767, 770, 775)};
  server.join(ann, "Ann");
  server.tick();
  server.send(ann, server.packet(Play::set_slot, 0, 1, I16{37}, server.item("bow")));
  server.send(ann, server.packet(Play::set_slot, 0, 1, I16{5}, server.item("iron_helmet")));
  server.reply(ann, server.packet(Reply::held_item_slot, I16{1}));
  server.tick();
  server.join(bob, "Bob");
  server.show(bob, ann, "Ann");
  server.tick();
  server.send(bob, server.packet(Play::entity_equipment, ann, U8{0}, server.item("mace")));

  Calls equipped;
  for (const RecordedMark& mark : server.marks(marks::equip)) {
    equipped.push_back(std::to_string(static_cast<int>(mark.number(0))) + " " + mark.text);
  }
  CHECK(equipped == Calls{"0 minecraft:bow", "5 minecraft:iron_helmet", "0 minecraft:mace"});
}

TEST_CASE("window -2 is the inventory before 768, and window 254 is never taken for it") {
  const int protocol = GENERATE(767, 768);
  Server server{protocol};
  server.join(ann, "Ann");
  server.tick();
  const Bytes window = protocol == 767 ? fields(U8{254}) : fields(254);
  server.send(ann, server.packet(Play::set_slot, window, 1, I16{0}, server.item("bow")));
  CHECK(server.marks(marks::equip).size() == (protocol == 767 ? 1U : 0U));
}

TEST_CASE("two potions that a click swaps keep their looks, though it names only their hashes") {
  Server server{GENERATE(770, 775)};
  const auto potion = [&](int id) {
    return server.item("potion", server.component("potion_contents", fields(true, id, zeros(3))));
  };
  const Bytes hashed = fields(true, *server.version().items().id("potion"), 1, 1,
                              server.component("potion_contents", fields(I32{7})), 0);
  const auto click = [&](const Bytes& changes, const Bytes& cursor) {
    server.reply(ann, server.packet(Reply::window_click, 0, 1, zeros(3), 0, changes, cursor));
    server.tick();
  };
  server.join(ann, "Ann");
  server.tick();
  server.send(ann, server.packet(Play::set_slot, 0, 1, I16{36}, potion(24)));
  server.send(ann, server.packet(Play::set_slot, 0, 1, I16{20}, potion(13)));
  server.tick();
  click(fields(2, I16{36}, hashed, I16{20}, hashed), fields(false));
  click(fields(1, I16{20}, false), hashed);
  click(fields(1, I16{45}, hashed), fields(false));

  Calls equipped;
  for (const RecordedMark& mark : server.marks(marks::equip)) {
    equipped.push_back(std::to_string(static_cast<int>(mark.number(0))) + " " + mark.text);
  }
  CHECK(equipped == Calls{"0 minecraft:potion[potion=healing]",
                          "0 minecraft:potion[potion=swiftness]",
                          "1 minecraft:potion[potion=healing]"});
}

TEST_CASE("a click moves the dye that the server gave, and cannot make up another") {
  Server server{GENERATE(767, 769)};
  const auto dyed = [&](std::string_view item, int colour) {
    return server.item(item, server.component("dyed_color", fields(I32{colour}, true)));
  };
  const auto click = [&](const Bytes& changes) {
    server.reply(ann, server.packet(Reply::window_click, 0, 1, zeros(3), 0, changes, 0));
    server.tick();
  };
  server.join(ann, "Ann");
  server.tick();
  server.send(ann, server.packet(Play::set_slot, 0, 1, I16{20}, dyed("leather_boots", 0xff0000)));
  click(fields(2, I16{20}, 0, I16{8}, dyed("leather_boots", 0x123456)));
  click(fields(1, I16{5}, dyed("leather_helmet", 0x654321)));

  Calls equipped;
  for (const RecordedMark& mark : server.marks(marks::equip)) {
    equipped.push_back(mark.text);
  }
  CHECK(equipped == Calls{"minecraft:leather_boots[dye=ff0000]", "minecraft:leather_helmet"});
}

TEST_CASE("a hurt with no damage event is the attack of the client that asked for one") {
  Server server{GENERATE(767, 775)};
  pair_up(server);
  server.join(cat, "Cat");
  server.show(cat, bob, "Bob");
  server.reply(ann, server.since(775) ? server.packet(Reply::attack, bob)
                                      : server.packet(Reply::use_entity, bob, 1, false));
  for (int hurts = 0; hurts < 2; ++hurts) {
    server.tick();
    server.send(ann, server.packet(Play::animation, bob, U8{1}));
    server.send(cat, server.packet(Play::animation, bob, U8{1}));
  }

  const auto attacks = server.marks(marks::attack);
  REQUIRE(attacks.size() == 1);
  CHECK(attacks[0].actor == server.index(ann));
  CHECK(attacks[0].target == server.index(bob));
  CHECK(server.marks(marks::hurt).size() == 2);
  CHECK(std::ranges::count(server.calls, "1 hit 2") == 1);
}

TEST_CASE("a client that asks for an attack which it cannot make takes nobody's hit") {
  Server server;
  const auto attack = [&](int attacker) {
    server.reply(attacker, server.packet(Reply::use_entity, bob, 1, false));
    server.tick();
  };
  pair_up(server);
  server.join(cat, "Cat");
  server.show(cat, bob, "Bob");
  server.tick();
  attack(ann);

  SECTION("on its own player") {
    attack(bob);
  }
  SECTION("while it is dead") {
    server.send(cat, server.packet(Play::update_health, 0.0F, 0, 0.0F));
    attack(cat);
  }
  SECTION("while it is a spectator") {
    server.send(cat, server.packet(Play::game_state_change, U8{3}, 3.0F));
    attack(cat);
  }
  SECTION("on another body with the same id") {
    server.send(cat, server.packet(Play::entity_destroy, 1, bob));
    const int kind = server.version().entities().find("zombie")->id;
    server.send(cat,
                server.packet(Play::spawn_entity, bob, uuid_of(zombie), kind, start, zeros(10)));
    attack(cat);
  }
  server.send(ann, server.packet(Play::animation, bob, U8{1}));

  const auto attacks = server.marks(marks::attack);
  REQUIRE(attacks.size() == 1);
  CHECK(attacks[0].actor == server.index(ann));
}

TEST_CASE("the blocks that a player breaks and places are marked, if the server agrees") {
  Server server;
  const auto dig = [&](BlockPos at) {
    server.reply(ann, server.packet(Reply::block_dig, 2, at, U8{1}, 1));
  };
  server.join(ann, "Ann");
  server.send(ann, server.chunk(0, 0, repeated(server.section_of("stone"), 24)));
  dig({1, 63, 1});
  dig({2, 63, 2});
  server.tick();
  server.send(ann, server.packet(Play::block_change, BlockPos{1, 63, 1}, server.state("air")));
  server.tick();
  server.reply(ann, server.packet(Reply::block_place, 0, BlockPos{1, 62, 1}, 1, zeros(15)));
  server.send(ann, server.packet(Play::block_change, BlockPos{1, 63, 1}, server.state("obsidian")));

  const auto deeds = server.marks(marks::block);
  REQUIRE(deeds.size() == 2);
  CHECK((deeds[0].text == "minecraft:stone" && deeds[0].number(0) == 0));
  CHECK((deeds[1].text == "minecraft:obsidian" && deeds[1].number(0) == 1));
  CHECK(deeds[1].place == Vec3{1.5, 63.5, 1.5});
}

TEST_CASE("a client is not credited with a block that is out of its reach") {
  Server server;
  const auto [at, deeds] =
      GENERATE(std::pair{BlockPos{5, 63, 0}, 1U}, std::pair{BlockPos{15, 63, 0}, 0U});
  server.join(ann, "Ann");
  server.send(ann, server.chunk(0, 0, repeated(server.section_of("stone"), 24)));
  server.reply(ann, server.packet(Reply::block_dig, 2, at, U8{1}, 1));
  server.send(ann, server.packet(Play::block_change, at, server.state("air")));

  CHECK(server.marks(marks::block).size() == deeds);
}

TEST_CASE("ping is the time that a client takes to answer") {
  Server server;
  pair_up(server);
  server.send(ann, server.packet(Play::keep_alive, I64{7}));
  server.time += 30ms;
  server.reply(ann, server.packet(Reply::keep_alive, I64{8}));
  server.time += 12ms;
  server.reply(ann, server.packet(Reply::keep_alive, I64{7}));

  const auto ping = must(server.replay().last(tracks::ping, server.index(ann), Tick{1}));
  CHECK(ping == Value<ActorIndex>{42.0});
}

TEST_CASE("until the first keep-alive, ping is the quickest answer to a teleport or to chunks") {
  Server server{GENERATE(range(767, 776))};
  const auto ask = [&](const Bytes& question, std::chrono::milliseconds wait, const Bytes& answer) {
    server.send(ann, question);
    server.time += wait;
    server.reply(ann, answer);
    server.tick();
  };
  const Bytes batch = server.packet(Play::chunk_batch_finished, 9);
  const Bytes received = server.packet(Reply::chunk_batch_received, 9.0F);
  server.join(ann, "Ann", 300ms);
  server.tick();
  ask(batch, 60ms, received);
  ask(batch, 90ms, received);
  ask(server.packet(Play::keep_alive, I64{7}), 70ms, server.packet(Reply::keep_alive, I64{7}));
  ask(batch, 5ms, received);

  for (int tick = 0; const double ping : {300, 60, 60, 70, 70}) {
    CHECK(server.number_of(ann, tracks::ping, tick++) == ping);
  }
}

TEST_CASE("a respawn ends a player's effects, and their modifiers unless it says to keep them") {
  Server server{GENERATE(767, 775)};
  const bool keeps = GENERATE(false, true);
  const int reach = server.version().attributes().id("entity_interaction_range").value();
  pair_up(server);
  server.send(ann, server.packet(Play::entity_effect, ann, 0, 1, -1, U8{0}));
  server.send(ann, server.packet(Play::entity_update_attributes, ann, 1, reach, 4.0, 1,
                                 "minecraft:creative_mode_entity_range", 2.0, 0));
  server.tick();
  Bytes respawn = server.respawn("minecraft:overworld", 0);
  respawn.back() = keeps ? 1 : 0;
  server.send(ann, respawn);
  server.send(ann, server.position(start));

  CHECK(server.number_of(ann, "effect/minecraft:speed", 1) == 2);
  CHECK(server.number_of(ann, tracks::reach, 1) == 6);
  CHECK_FALSE(server.number_of(ann, "effect/minecraft:speed", 2));
  CHECK(server.number_of(ann, tracks::reach, 2) == (keeps ? 6 : 4));
}

TEST_CASE("a player's knockback is what they themselves were sent, and a blast's is theirs too") {
  Server server;
  pair_up(server);
  server.broadcast(server.packet(Play::damage_event, ann, 0, bob + 1, bob + 1, false));
  server.send(bob, server.packet(Play::entity_velocity, ann, I16{1}, I16{1}, I16{1}));
  server.send(ann, server.packet(Play::entity_velocity, ann, I16{4000}, I16{0}, I16{0}));
  server.tick();
  const int flash = server.particle("explosion");
  server.send(ann, server.packet(Play::explosion, start, true, Vec3{0, 1.5, 0}, flash, 1));
  server.send(bob, server.packet(Play::explosion, start, true, Vec3{}, flash, 1));

  const auto knocks = server.marks(marks::knockback);
  REQUIRE(knocks.size() == 2);
  CHECK(knocks[0].numbers == std::vector<double>{0.5, 0, 0});
  CHECK(knocks[1].numbers == std::vector<double>{0, 1.5, 0});
  CHECK(knocks[1].actor == server.index(ann));
}

TEST_CASE("a world has the sky of whoever came first, until they leave") {
  Server server;
  pair_up(server);
  server.send(ann, server.packet(Play::update_time, I64{0}, I64{1000}, true));
  server.send(bob, server.packet(Play::update_time, I64{0}, I64{18'000}, false));
  server.send(bob, server.packet(Play::game_state_change, U8{7}, 1.0F));
  server.tick();
  server.leave(ann);

  CHECK(server.number_of({}, tracks::time, 1) == 1000);
  CHECK_FALSE(server.number_of({}, tracks::rain, 1));
  CHECK(server.number_of({}, tracks::time, 2) == 18'000);
  CHECK(server.number_of({}, tracks::rain, 2) == 1);
}

TEST_CASE("a player who is kicked quits once, with the reason") {
  Server server;
  pair_up(server);
  server.reply(ann, server.packet(Reply::chat_command, "report Bob"));
  server.send(ann, server.packet(Play::kick_disconnect, Text{"Flying"}));
  server.leave(ann);
  server.tick();
  server.send(bob, server.packet(Play::entity_destroy, 1, ann));
  server.send(bob, server.packet(Play::player_remove, 1, uuid_of(ann)));

  CHECK(server.calls == Calls{"Ann typed report Bob", "1 left"});
  const auto quits = server.marks(marks::quit);
  REQUIRE(quits.size() == 1);
  CHECK(quits[0].text == "Flying");
}

TEST_CASE("a player's testimony has what they were sent, for as long as they had it") {
  Server server;
  pair_up(server);
  server.join(cat, "Cat");
  server.send(ann, server.spawn(zombie, "zombie"));
  server.send(ann, server.sound(8));
  server.send(bob, server.sound(16));
  server.tick();
  server.send(ann, server.packet(Play::entity_destroy, 1, zombie));
  server.tick();
  server.leave(ann);
  server.tick();

  const Testimony testimony = server.testimony(ann);
  CHECK(testimony.saw(uuid_of(bob), Tick{2}));
  CHECK_FALSE(testimony.saw(uuid_of(cat), Tick{1}));
  for (const int tick : {0, 1, 2}) {
    CHECK(testimony.saw(uuid_of(zombie), Tick{tick}) == (tick == 1));
  }
  for (const RecordedMark& sound : server.marks(marks::sound)) {
    const Mark mark{sound.kind, {}, {}, sound.place, sound.numbers, sound.text};
    CHECK(testimony.heard(mark, sound.tick) == (sound.place.value().x == 1));
    CHECK_FALSE(testimony.heard(mark, sound.tick + 100));
  }
}

TEST_CASE("what a player is sent belongs to the tick that commits it, however many are skipped") {
  Server server;
  pair_up(server);
  server.send(ann, server.spawn(zombie, "zombie"));
  server.send(ann, server.packet(Play::entity_destroy, 1, bob));
  server.send(ann, server.sound(8));
  server.skip(9);
  server.tick();
  server.send(bob, server.sound(8));
  server.skip(9);
  server.tick();

  const Testimony testimony = server.testimony(ann);
  for (const int tick : {1, 9, 10}) {
    CHECK(testimony.saw(uuid_of(zombie), Tick{tick}) == (tick == 10));
    CHECK(testimony.saw(uuid_of(bob), Tick{tick}) == (tick < 10));
  }
  const auto sounds = server.marks(marks::sound);
  REQUIRE(sounds.size() == 1);
  const Mark mark{sounds[0].kind, {}, {}, sounds[0].place, sounds[0].numbers, sounds[0].text};
  CHECK(sounds[0].tick == Tick{10});
  CHECK(testimony.heard(mark, Tick{10}));
  CHECK(server.testimony(bob).heard(mark, Tick{10}));
}

TEST_CASE("a player is met as they arrive, so that they can be named or hidden in that tick") {
  Server server;
  server.join(ann, "Ann");
  server.show(ann, bob, "Bob");
  CHECK(server.names == std::set<std::string>{"Ann", "Bob"});
}

TEST_CASE("a player whose connection stops being read has not left, and is seen by the others") {
  Server server;
  pair_up(server);
  server.lose_contact(ann);
  server.tick();
  server.send(bob, server.step(ann, 4096));
  server.send(bob, server.spawn(zombie, "zombie"));
  server.tick();

  const Testimony testimony = server.testimony(ann);
  CHECK(testimony.saw(uuid_of(bob), Tick{0}));
  CHECK(testimony.saw(uuid_of(zombie), Tick{2}));
  CHECK(server.calls.empty());
  CHECK(server.x(ann, 2) == 1.5);
}

TEST_CASE("a move to far beyond a client's own chunks is not believed") {
  Server server;
  pair_up(server);
  server.send(ann, server.chunk(0, 0, repeated(server.section_of("minecraft:stone"), 24)));
  server.walk(ann, {20, 64, 0});
  server.tick();
  server.walk(ann, {5000, 64, 0});

  CHECK(server.x(ann, 1) == 20);
  CHECK(server.x(ann, 2) == 20);
}

TEST_CASE("someone whose connection is not read was shown what all who see them were shown") {
  constexpr int stranger = 4;
  Server server;
  pair_up(server);
  server.join(cat, "Cat");  // She has vanished, and sees everything.
  server.show(cat, ann, "Ann");
  server.show(cat, stranger, "Stranger");
  server.show(ann, stranger, "Stranger");
  server.send(cat, server.spawn(zombie, "zombie"));
  server.tick();

  const Testimony testimony = server.testimony(stranger);
  CHECK(testimony.saw(uuid_of(ann), Tick{1}));
  CHECK_FALSE(testimony.saw(uuid_of(cat), Tick{1}));
  CHECK_FALSE(testimony.saw(uuid_of(zombie), Tick{1}));
}

}  // namespace
}  // namespace afterimage::testing::live
