// What the interop tests cannot bring about: damage, long waits, floods and nonsense.

#include "viewing/seat.hpp"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <random>
#include <ranges>
#include <vector>

#include <malloc.h>

#include "minecraft/outbound/stage.hpp"
#include "reel.hpp"
#include "server/bare_venue.hpp"
#include "support/folder.hpp"
#include "support/games.hpp"
#include "testing.hpp"
#include "viewing/hall.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::viewing {
namespace {

using minecraft::PacketReader;
using minecraft::PacketWriter;
using minecraft::clientbound::Play;
using testing::fails_with;
using testing::must;
using Sent = minecraft::serverbound::Play;

constexpr Placement::Way stage = Placement::Way::stage;

/// A player behind the proxy. Their server is our own theatre's lobby, which calls them entity 1.
struct Player {
  explicit Player(std::int32_t protocol = 775) : version{*minecraft::Version::find(protocol)} {
    lobby.show_lobby();
    lobby.end_tick(9);
  }

  Viewer& viewer() { return *venue.programme.viewer(uuid); }

  Ticket watch(const Replay& replay, const Placement& placement) {
    Ticket ticket{must(make_show("show", replay)), placement};
    must(ticket.admit(viewer()));
    must(ticket.performance().draw());
    return ticket;
  }

  void wait(int ticks) {
    for (; ticks > 0; --ticks) {
      venue.programme.tick();
      seat->tick();
    }
  }

  /// The fields of the last such packet to reach the client.
  PacketReader last(Play kind) const {
    const auto newest_first = std::views::reverse(screen);
    const auto found = std::ranges::find_if(newest_first, [&](const Bytes& packet) {
      return PacketReader{packet}.varint() == version.id(kind);
    });
    REQUIRE(found != newest_first.end());
    PacketReader in{*found};
    in.varint();
    return in;
  }

  bool is_back() const {
    PacketReader respawn = last(Play::respawn);
    respawn.varint();
    return respawn.string() == "afterimage:stage_1";
  }

  std::size_t count(Play kind) const {
    return static_cast<std::size_t>(std::ranges::count_if(screen, [&](const Bytes& packet) {
      return PacketReader{packet}.varint() == version.id(kind);
    }));
  }

  /// What the server has heard since this was last asked.
  std::vector<Sent> take_heard() {
    std::vector<Sent> kinds;
    for (const Bytes& packet : std::exchange(heard, {})) {
      kinds.push_back(*version.named<Sent>(PacketReader{packet}.varint()));
    }
    return kinds;
  }

  void teleport(Vec3 to) { minecraft::send_position(server, {to}, 5); }
  void confirm() {
    client.send(Sent::teleport_confirm, [](PacketWriter& out) { out.varint(5); });
  }

  void move(Vec3 to, bool on_ground) {
    client.send(Sent::position, [&](PacketWriter& out) {
      out.vec3(to);
      out.boolean(on_ground);
    });
  }

  /// Puts them on the lobby's floor, in survival mode.
  void land() {
    server.send(Play::game_state_change, [](PacketWriter& out) { out.raw(Bytes{3, 0, 0, 0, 0}); });
    teleport({0.5, 64, 0.5});
    confirm();
    move({0.5, 64, 0.5}, true);
    heard.clear();
  }

  void set_block(BlockPos at, std::string_view block) {
    server.send(Play::block_change, [&](PacketWriter& out) {
      out.position(at);
      out.varint(*version.blocks().id(block));
    });
  }

  /// Its UUID starts with its id.
  void spawn(std::uint8_t id, std::string_view kind, Vec3 at) {
    server.send(Play::spawn_entity, [&](PacketWriter& out) {
      out.varint(id);
      out.uuid({{id}});
      out.varint(version.entities().find(kind)->id);
      out.vec3(at);
      out.raw(Bytes(server.since(773) ? 5 : 10));
    });
  }

  void seat_on(std::uint8_t vehicle, std::uint8_t rider) {
    server.send(Play::set_passengers,
                [&](PacketWriter& out) { out.raw(Bytes{vehicle, 1, rider}); });
  }

  void hear(ByteView packet) { heard.emplace_back(packet.begin(), packet.end()); }
  void show(ByteView packet) { screen.emplace_back(packet.begin(), packet.end()); }

  const minecraft::Version& version;
  const Uuid uuid{{7}};
  std::vector<Bytes> screen;
  std::vector<Bytes> heard;
  testing::BareVenue venue;
  std::unique_ptr<Seat> seat =
      Seat::make(venue, version, {uuid, "Ann"}, uuid,
                 {[this](ByteView packet) { show(packet); },
                  [this](ByteView packet) { hear(packet); }, [] { return false; }});
  minecraft::Outlet server{version, [this](ByteView packet) {
                             if (seat->from_server(minecraft::Phase::play, packet)) {
                               show(packet);
                             }
                           }};
  minecraft::Outlet client{version, [this](ByteView packet) {
                             if (seat->from_client(minecraft::Phase::play, packet)) {
                               hear(packet);
                             }
                           }};
  minecraft::Stage lobby{server, minecraft::RegistryIds::ours(version), {uuid, "Ann"}, 1};
};

bool is_on(const Ticket& ticket) {
  return !ticket.performance().viewers().empty();
}

Exit exit_of(const Ticket& ticket) {
  const std::vector<Event> events = ticket.performance().take_events();
  REQUIRE_FALSE(is_on(ticket));
  REQUIRE_FALSE(events.empty());
  return std::get<Left>(events.back()).why;
}

/// A replay whose segments cannot be read once `broken` is set.
Replay fragile(const Replay& sound, const bool& broken) {
  struct Fragile final : Archive {
    Fragile(Replay sound_replay, const bool& is_broken)
        : sound{std::move(sound_replay)}, broken{&is_broken} {}

    Result<Bytes> segment(std::size_t index) const override {
      return *broken ? fail(Errc::corrupt, "a block is damaged")
                     : Reel::of(sound).archive().segment(index);
    }
    Result<std::vector<LoggedChange>> block_changes() const override {
      return Reel::of(sound).archive().block_changes();
    }
    Result<SectionPtr> section(std::size_t index) const override {
      return Reel::of(sound).archive().section(index);
    }

    Replay sound;
    const bool* broken;
  };
  return Reel::make(Reel::of(sound).contents(), std::make_unique<Fragile>(sound, broken));
}

TEST_CASE("a player is returned from a playback that fails") {
  const Replay sound = testing::random_game(3, 5, 3000).replay;
  REQUIRE(sound.scenes().size() > 1);
  bool broken = false;
  Player player;
  const Ticket ticket = player.watch(fragile(sound, broken), {stage});
  Performance& performance = ticket.performance();
  must(performance.control(
      [&] { return performance.playback().seek(sound.scenes().front().last); }));
  CHECK_FALSE(player.is_back());
  broken = true;
  player.wait(30);
  CHECK(exit_of(ticket) == Exit::failed);
  CHECK(player.is_back());
}

TEST_CASE("a ticket and its viewer may go in either order") {
  Player player;
  SECTION("the ticket") {
    player.watch(testing::walk(100), {stage});
    CHECK(player.is_back());
    CHECK(player.venue.programme.watching() == 0);
  }
  SECTION("the viewer") {
    const Ticket ticket = player.watch(testing::walk(100), {stage});
    CHECK(player.venue.programme.watching() == 1);
    player.seat.reset();
    CHECK(exit_of(ticket) == Exit::quit);
    CHECK(player.venue.programme.viewer(player.uuid) == nullptr);
  }
  SECTION("a ticket that was replaced leaves the next show alone") {
    std::optional<Ticket> first = player.watch(testing::walk(100), {stage});
    const Ticket second = player.watch(testing::walk(100), {stage});
    CHECK(exit_of(*first) == Exit::replaced);
    first.reset();
    CHECK(is_on(second));
  }
}

TEST_CASE("the last frame is held only if that is asked for") {
  const bool hold = GENERATE(false, true);
  Player player;
  const Ticket ticket = player.watch(testing::walk(10), {.hold = hold});
  player.wait(30);
  CHECK(std::holds_alternative<Ended>(ticket.performance().take_events().at(0)));
  player.wait(30);
  CHECK((hold ? is_on(ticket) : exit_of(ticket) == Exit::finished));
}

TEST_CASE("the bars are sent every four ticks, and taken away before the client is reconfigured") {
  Player player;
  const Ticket ticket = player.watch(testing::walk(100), {stage});
  player.wait(40);
  CHECK(player.count(Play::action_bar) == 10);
  player.server.send(Play::start_configuration, [](PacketWriter&) {});
  PacketReader bar = player.last(Play::boss_bar);
  bar.uuid();
  CHECK(bar.varint() == 1);
  CHECK(PacketReader{player.screen.back()}.varint() ==
        player.version.id(Play::start_configuration));
}

TEST_CASE("a performance waits a little for a straggler, and not at all for a latecomer") {
  Player prompt;
  const Ticket ticket = prompt.watch(testing::walk(1000), {Placement::Way::in_place});
  const Playback& playback = ticket.performance().playback();
  const bool is_late = GENERATE(false, true);
  prompt.wait(is_late ? 1 : 0);

  // Nobody sends them their ground, so they are never ready.
  minecraft::Outlet outlet{prompt.version, [](ByteView) {}};
  Hall hall{outlet, {.name = "Bo"}, 1};
  Viewer slow{outlet, prompt.venue.programme, hall, {.name = "Bo"}};
  must(slow.join(prompt.viewer().performance(), {stage}));
  must(ticket.performance().draw());
  prompt.wait(69);
  CHECK(playback.tick() - playback.replay().first_tick() == (is_late ? 69 : 10));
}

TEST_CASE("a swing that the client was told to make presses no button when it comes back") {
  const Replay replay = testing::walk(100, [](Feed& feed, Recorder&, ActorId ann, int n) {
    if (n == 51) {
      feed.mark({.kind = marks::swing, .actor = ann});
    }
  });
  Player player;
  const Ticket ticket = player.watch(replay, {stage});
  for (const char* line :
       {"replay follow Ann", "replay frame 50", "replay frame", "replay follow"}) {
    must(run_command(player.viewer(), line));
  }
  const auto swing = [&] {
    player.client.send(Sent::arm_animation, [](PacketWriter& out) { out.varint(0); });
    player.wait(1);
  };
  swing();
  CHECK(ticket.performance().playback().paused());
  swing();
  CHECK_FALSE(ticket.performance().playback().paused());
}

TEST_CASE("anchors that do not fit are refused, and what is on show goes on") {
  Player player;
  const Ticket ticket = player.watch(testing::walk(100), {});
  const ShowPtr show = must(make_show("other", testing::walk(10)));
  CHECK(fails_with(player.viewer().watch(show, {.anchors = {{1}, {2}}}), "has 1 scene"));
  CHECK(fails_with(player.viewer().watch(show, {.anchors = {{0, 0, 1LL << 40}}}), "too far out"));
  CHECK(is_on(ticket));
}

TEST_CASE("somebody who stays dead is not waited for for ever") {
  Player player;
  player.server.send(Play::update_health, [](PacketWriter& out) { out.raw(Bytes(9)); });
  const Ticket ticket = player.watch(testing::walk(100), {stage});
  player.wait(600);
  CHECK_FALSE(player.viewer().drawing());
  player.wait(1);
  CHECK(exit_of(ticket) == Exit::failed);
}

TEST_CASE("what runs out, or runs on, has done so by the time that a player is back") {
  Player player{GENERATE(767, 775)};
  const std::int64_t per_tick = player.server.since(774) ? 1 : 50;
  player.server.send(Play::entity_effect,
                     [](PacketWriter& out) { out.raw(Bytes{1, 9, 0, 120, 0}); });
  player.server.send(Play::world_border_lerp_size, [&](PacketWriter& out) {
    out.fixed(1000.0);
    out.fixed(600.0);
    out.varlong(400 * per_tick);
  });
  const auto send_time = [&](std::int64_t age, bool with_clock) {
    player.server.send(Play::update_time, [&](PacketWriter& out) {
      out.fixed(age);
      out.count(with_clock ? 1 : 0);
      if (with_clock) {
        out.raw(Bytes{0, 100});
        out.fixed(0.0F);
        out.fixed(2.0F);
      }
    });
  };
  if (player.server.since(775)) {
    send_time(1000, true);
    send_time(1300, false);
  }
  {
    const Ticket ticket = player.watch(testing::walk(10), {.way = stage, .hold = true});
    player.wait(100);
  }

  CHECK(std::ranges::equal(player.last(Play::entity_effect).rest(), Bytes{1, 9, 0, 20, 0}));
  PacketReader border = player.last(Play::world_border_lerp_size);
  CHECK(border.fixed<double>() == 900);
  CHECK(border.fixed<double>() == 600);
  CHECK(border.varlong() == 300 * per_tick);
  if (player.server.since(775)) {
    PacketReader time = player.last(Play::update_time);
    time.skip(10);
    CHECK(time.varlong() == 700);
  }
}

TEST_CASE("a world that outgrows its limit is given back, and then let go") {
  Player player;
  const Ticket ticket = player.watch(testing::walk(10), {.way = stage, .hold = true});
  const Bytes megabyte(1 << 20);
  for (std::int32_t slot = 0; slot < 64; ++slot) {
    CHECK(is_on(ticket));
    player.server.send(Play::set_player_inventory, [&](PacketWriter& out) {
      out.varint(slot);
      out.raw(megabyte);
    });
    player.wait(1);
  }
  CHECK(exit_of(ticket) == Exit::disturbed);
  CHECK(player.is_back());
  CHECK(player.last(Play::set_player_inventory).varint() == 63);

  const ShowPtr show = must(make_show("again", testing::walk(10)));
  CHECK(fails_with(player.viewer().watch(show, {}), "too large"));
  player.lobby.show_lobby();
  must(player.viewer().watch(show, {}));
}

TEST_CASE("a game mode that was listed while the world was let go is given back after a stage") {
  constexpr std::int32_t creative = 1;
  Player player;
  const Bytes megabyte(1 << 20);
  for (std::int32_t slot = 0; slot < 64; ++slot) {
    player.server.send(Play::set_player_inventory, [&](PacketWriter& out) {
      out.varint(slot);
      out.raw(megabyte);
    });
    player.wait(1);
  }
  REQUIRE(fails_with(player.viewer().watch(must(make_show("show", testing::walk(10))), {}),
                     "too large"));
  player.server.send(Play::player_info, [&](PacketWriter& out) {
    out.raw(Bytes{0x04, 1});
    out.uuid(player.uuid);
    out.varint(creative);
  });
  const Bytes listing = player.screen.back();
  player.lobby.show_lobby();
  player.screen.clear();

  player.watch(testing::walk(100), {stage});
  CHECK(std::ranges::count(player.screen, listing) == 1);
}

TEST_CASE("the server hears a move after a teleport, so that it does not think a body floats") {
  Player player{GENERATE(767, 775)};
  player.land();
  player.move({0.5, 65.2, 0.5}, false);
  player.teleport({4.5, 64, 4.5});
  const bool confirmed_first = GENERATE(false, true);
  if (confirmed_first) {
    player.confirm();
  }
  const Ticket ticket = player.watch(testing::walk(100), {stage});
  if (!confirmed_first) {
    player.confirm();
  }
  player.wait(5);
  CHECK(player.viewer().drawing());
  CHECK(PacketReader{ByteView{player.heard.back()}.subspan(1)}.vec3() == Vec3{4.5, 64, 4.5});
  CHECK(player.take_heard() ==
        std::vector{Sent::position, Sent::teleport_confirm, Sent::position_look});
}

TEST_CASE("a stage waits for somebody who was teleported off the ground") {
  Player player;
  player.land();
  player.teleport({0.5, 70, 0.5});
  player.confirm();
  const Ticket ticket = player.watch(testing::walk(100), {stage});
  CHECK_FALSE(player.viewer().drawing());
}

TEST_CASE("a stage waits for a driver's mount to land, and the oars are then let go") {
  Player player{767};
  player.land();
  player.spawn(9, "boat", {0.5, 64, 0.5});
  player.seat_on(9, 1);
  const auto drive = [&](double y) {
    player.client.send(Sent::vehicle_move, [&](PacketWriter& out) {
      out.vec3({0.5, y, 0.5});
      out.raw(Bytes(8));
    });
    player.wait(1);
  };
  player.client.send(Sent::steer_boat, [](PacketWriter& out) { out.raw(Bytes{1, 0}); });
  player.client.send(Sent::steer_vehicle, [](PacketWriter& out) { out.raw(Bytes(9, 1)); });
  drive(67);
  const Ticket ticket = player.watch(testing::walk(100), {stage});
  CHECK_FALSE(player.viewer().drawing());
  player.heard.clear();
  drive(64);
  CHECK(player.viewer().drawing());
  CHECK(std::ranges::equal(ByteView{player.heard.back()}.subspan(1), Bytes{0, 0}));
  CHECK(player.take_heard() ==
        std::vector{Sent::vehicle_move, Sent::steer_vehicle, Sent::steer_boat});
}

TEST_CASE("a passenger comes back to where they have been carried") {
  Player player;
  player.land();
  player.spawn(8, "minecart", {0.5, 64, 0.5});
  player.spawn(9, "pig", {0.5, 64, 0.5});
  player.seat_on(8, 9);
  player.seat_on(9, 1);
  {
    const Ticket ticket = player.watch(testing::walk(100), {stage});
    player.server.send(Play::sync_entity_position, [](PacketWriter& out) {
      out.varint(8);
      out.vec3({12, 70, 3});
      out.raw(Bytes(33));
    });
    player.wait(2);
    CHECK(player.viewer().drawing());
  }
  PacketReader position = player.last(Play::position);
  position.varint();
  CHECK(position.vec3() == Vec3{12, 70, 3});
}

TEST_CASE("what a player was using is put down as they go to a stage") {
  Player player;
  player.land();
  const auto use = [&](std::uint8_t hand) {
    player.client.send(Sent::use_item, [&](PacketWriter& out) {
      out.varint(hand);
      out.raw(Bytes(9));
    });
    player.heard.clear();
    player.watch(testing::walk(100), {stage});
  };
  SECTION("in the main hand, without shooting it") {
    use(0);
    CHECK(player.heard.at(0).back() == 1);
    CHECK(player.heard.at(1).back() == 0);
    CHECK(player.take_heard() == std::vector{Sent::held_item_slot, Sent::held_item_slot});
  }
  SECTION("in the off hand") {
    use(1);
    CHECK(player.heard.at(0).at(1) == 5);
    CHECK(player.take_heard() == std::vector{Sent::block_dig});
  }
}

TEST_CASE("a player comes back holding the last slot that their client took") {
  Player player;
  for (const std::int32_t slot : {3, 9, -1}) {
    player.server.send(Play::held_item_slot, [&](PacketWriter& out) { out.varint(slot); });
  }
  player.watch(testing::walk(100), {stage});
  REQUIRE(player.is_back());
  PacketReader held = player.last(Play::held_item_slot);
  CHECK(held.varint() == 3);
  CHECK(held.done());
}

TEST_CASE("a stage ends when the body would fall") {
  Player player;
  player.land();
  player.move({0.9, 64, 0.5}, true);
  const Ticket ticket = player.watch(testing::walk(10), {.way = stage, .hold = true});
  player.set_block({0, 63, 0}, "air");
  player.wait(50);
  REQUIRE(is_on(ticket));  // They are on the edge of the next block.
  SECTION("its ground is dug away") {
    player.set_block({1, 63, 0}, "air");
  }
  SECTION("it is teleported into the air") {
    player.teleport({0.5, 80, 0.5});
  }
  SECTION("it is teleported to a chunk that never comes") {
    player.teleport({900, 64, 900});
    player.wait(39);
    CHECK(is_on(ticket));
  }
  player.wait(1);
  CHECK(exit_of(ticket) == Exit::disturbed);
  CHECK(player.is_back());
}

TEST_CASE("an explosion ends a stage if it throws the body") {
  Player player{GENERATE(767, 769, 775)};
  player.land();
  const Ticket ticket = player.watch(testing::walk(100), {stage});
  const auto explode = [&](float push) {
    player.server.send(Play::explosion, [&](PacketWriter& out) {
      out.vec3({3, 64, 3});
      if (player.server.since(768)) {
        out.raw(Bytes(player.server.since(773) ? 8 : 0, 1));
        out.boolean(true);
        out.vec3({0, 0, push});
      } else {
        out.fixed(4.0F);
        out.raw(Bytes{1, 7, 7, 7});
        out.raw(Bytes(8));
        out.fixed(push);
      }
      out.raw(Bytes(8, 1));
    });
  };
  explode(0);
  CHECK(is_on(ticket));
  explode(0.5);
  CHECK(exit_of(ticket) == Exit::disturbed);
  CHECK(player.count(Play::explosion) == 1);
}

TEST_CASE("a player whose entry the server took away is introduced again, for a while") {
  Player player;
  const auto introduce = [&] {
    player.server.send(Play::player_info, [](PacketWriter& out) {
      out.raw(Bytes{0x01, 1});
      out.uuid({{9}});
      out.string("Shopkeeper");
      out.count(0);
    });
  };
  introduce();
  const Bytes introduction = player.screen.back();
  player.spawn(9, "player", {3, 64, 3});
  player.server.send(Play::player_remove, [](PacketWriter& out) {
    out.count(1);
    out.uuid({{9}});
  });
  const Bytes removal = player.screen.back();
  player.screen.clear();

  player.watch(testing::walk(100), {stage});
  const auto introduced = std::ranges::find(player.screen, introduction);
  REQUIRE(introduced != player.screen.end());
  CHECK(PacketReader{introduced[1]}.varint() == player.version.id(Play::spawn_entity));
  CHECK(std::ranges::count(player.screen, removal) == 0);

  const bool listed_again = GENERATE(false, true);
  if (listed_again) {
    introduce();
  }
  player.wait(60);
  CHECK(std::ranges::count(player.screen, removal) == (listed_again ? 0 : 1));
}

TEST_CASE("a body that could be stood on is not shown beside the viewer") {
  const std::string kind = GENERATE("oak_boat", "bamboo_raft", "shulker", "happy_ghast", "pig");
  const Replay replay = testing::walk(10, [&](Feed& feed, Recorder& recorder, ActorId, int n) {
    if (n == 0) {
      recorder.follow(feed.add(testing::entity(kind, "Thing"), testing::at(10, 64, 10)));
    }
  });
  Player player;
  player.land();
  const Ticket ticket = player.watch(replay, {Placement::Way::in_place});
  CHECK(player.count(Play::spawn_entity) == 2);
  CHECK(player.count(Play::entity_destroy) == 0);

  const std::size_t solid = kind == "pig" ? 0 : 1;
  player.move({8, 64, 10}, true);
  player.wait(2);
  CHECK(player.count(Play::entity_destroy) == solid);
  player.move({0.5, 64, 0.5}, true);
  player.wait(2);
  CHECK(player.count(Play::spawn_entity) == 2 + solid);
}

TEST_CASE("nothing is reached through a real wall that is drawn as air") {
  constexpr BlockPos wall{3, 65, 0};
  const Replay replay = testing::walk(10, [&](Feed& feed, Recorder& recorder, ActorId, int n) {
    recorder.watch(200);
    if (n == 1) {
      feed.block(wall, "air", "stone");
    }
  });
  Player player;
  player.land();
  player.set_block(wall, "stone");
  player.spawn(9, "zombie", {4.5, 64.3, 0.5});
  const Ticket ticket = player.watch(replay, {.way = Placement::Way::in_place, .hold = true});
  player.wait(5);
  const auto reach = [&] {
    player.client.send(Sent::attack, [](PacketWriter& out) { out.varint(9); });
    for (const BlockPos at : {BlockPos{4, 65, 0}, BlockPos{0, 65, 4}}) {
      player.client.send(Sent::block_dig, [&](PacketWriter& out) {
        out.varint(0);
        out.position(at);
        out.raw(Bytes{4, 1});
      });
    }
    return player.take_heard();
  };
  CHECK(reach() == std::vector{Sent::block_dig});
  player.set_block(wall, "air");
  CHECK(reach() == std::vector{Sent::attack, Sent::block_dig, Sent::block_dig});
}

TEST_CASE("a player who is not staff sees in place only what names their server and world") {
  const auto [server, world, at_home] = GENERATE(table<std::string, std::string, bool>(
      {{"", "afterimage:stage_1", true}, {"other", "afterimage:stage_1", false}, {"", "", false}}));
  const bool staff = GENERATE(false, true);
  Feed feed{20};
  const WorldId in = world.empty() ? WorldId{} : feed.world(world);
  Recorder recorder = feed.record({{}, in}, {.header = {.server = server}});
  recorder.follow(feed.add(testing::player("Bo"), testing::at(1, 64, 1), in));
  must(feed.commit(Tick{1}));

  Player player;
  must(player.venue.programme.add("duel", must(recorder.stop())));
  if (staff) {
    player.venue.programme.grant_staff(player.uuid);
  }
  player.viewer().prompter().obey("replay watch duel");
  REQUIRE(player.viewer().drawing());
  CHECK(player.viewer().on_stage() == (!staff && !at_home));
}

TEST_CASE("the controls and leave do not wait for the catalog") {
  Player player;
  must(player.venue.programme.add("next", testing::walk(100)));
  const Ticket ticket = player.watch(testing::walk(100), {stage});
  Viewer& viewer = player.viewer();
  std::promise<Result<>> slow;
  must(viewer.prompter().await(slow.get_future(), [] { return Result<Reply>{}; }));

  for (const char* line : {"replay list", "replay pause", "replay watch next", "replay resume"}) {
    REQUIRE(viewer.prompter().request(line));
  }
  player.wait(5);
  CHECK(viewer.performance()->playback().paused());  // The second control is for the next replay.

  REQUIRE(viewer.prompter().request("replay leave"));
  player.wait(1);
  CHECK(exit_of(ticket) == Exit::left);
  slow.set_value({});
  player.wait(5);
  CHECK(viewer.show() == nullptr);
}

TEST_CASE("leave calls off a replay that the catalog is looking for") {
  const testing::Folder folder;
  Store store = must(Store::open({.data = folder.path()}));
  const std::string id = must(store.save(testing::walk(100)).get()).id;
  Programme programme{Settings{}, &store};
  programme.grant_staff({});
  minecraft::Outlet outlet{minecraft::Version::newest(), [](ByteView) {}};
  Hall hall{outlet, {.name = "Ann"}, 1};
  Viewer viewer{outlet, programme, hall, {.name = "Ann"}};

  const bool leaves = GENERATE(false, true);
  REQUIRE(viewer.prompter().request("replay watch " + id));
  REQUIRE(viewer.prompter().request(leaves ? "replay leave" : "replay status"));
  bool started = false;
  for (int n = 0; n < 4; ++n) {
    programme.tick();
    started = started || viewer.show() != nullptr;
    must(store.find().get());  // The store works in order.
  }
  CHECK(started == !leaves);
}

/// Fails if `round` keeps a descriptor, or 256 bytes each time. The allocator's caches count as in
/// use, and grow by a fifth of that.
void check_for_leaks(const std::function<void()>& round) {
  constexpr int rounds = 150;
  const auto held_after = [&](int count) {
    for (int n = 0; n < count; ++n) {
      round();
    }
    const auto descriptors =
        std::distance(std::filesystem::directory_iterator{"/proc/self/fd"}, {});
    const struct mallinfo2 heap = ::mallinfo2();
    return std::pair{descriptors, heap.uordblks + heap.hblkhd};
  };
  const auto [descriptors_before, bytes_before] = held_after(rounds);
  const auto [descriptors, bytes] = held_after(rounds);
  CHECK(descriptors == descriptors_before);
  CHECK(bytes < bytes_before + std::size_t{256} * rounds);
}

void seek_about(Viewer& viewer) {
  REQUIRE(viewer.drawing());
  for (const char* line : {"replay seek 290t", "replay seek 10t", "replay step -1"}) {
    viewer.prompter().obey(line);
  }
}

TEST_CASE("watching, seeking and leaving on a live server many times leaks nothing") {
  const Placement::Way way = GENERATE(stage, Placement::Way::in_place);
  const Replay replay = testing::random_game(3, 5, 300).replay;
  Player player;
  player.land();
  check_for_leaks([&] {
    player.client.send(Sent::teleport_confirm, [](PacketWriter& out) {
      out.varint(minecraft::Spectator::first_teleport + minecraft::Spectator::teleports);
    });
    must(player.viewer().watch(must(make_show("show", replay)), {way}));
    seek_about(player.viewer());
    player.wait(1);
    player.viewer().leave(Exit::left);
    player.screen.clear();
    player.heard.clear();
  });
}

TEST_CASE("viewers who open the catalog's recordings, seek and quit leak nothing") {
  const testing::Folder folder;
  Store store = must(Store::open({.data = folder.path()}));
  const std::string id = must(store.save(testing::random_game(3, 5, 300).replay).get()).id;
  Programme programme{Settings{}, &store};
  programme.grant_staff({});
  minecraft::Outlet outlet{minecraft::Version::newest(), [](ByteView) {}};
  check_for_leaks([&] {
    Hall hall{outlet, {.name = "Ann"}, 1};
    Viewer viewer{outlet, programme, hall, {.name = "Ann"}};
    viewer.prompter().obey("replay watch " + id);
    for (int n = 0; n < 3; ++n) {
      must(store.find().get());  // The store works in order.
      programme.tick();
    }
    seek_about(viewer);
  });
}

TEST_CASE("players who were sent the same chunk share it") {
  minecraft::Zlib zlib;
  minecraft::live::ChunkPool pool;
  const Bytes chunk(50'000, 0xFF);
  const auto first = pool.pack(zlib, {1, 2}, chunk);
  CHECK(pool.pack(zlib, {1, 2}, chunk) == first);
  CHECK(pool.pack(zlib, {1, 2}, Bytes(50'000, 0xFE)) != first);
  CHECK(first->deflated.size() < 1000);
  CHECK(first->unpack(zlib) == chunk);
}

TEST_CASE(
    "nonsense from either side passes a player who is not watching, and strands none who is") {
  const std::int32_t protocol = GENERATE(767, 768, 773, 775);
  const bool watching = GENERATE(false, true);
  Player player{protocol};
  std::mt19937 random{static_cast<std::uint32_t>(protocol)};
  const ShowPtr show = must(make_show("show", testing::walk(10)));
  const auto nonsense = [&](std::uint32_t ids) {
    PacketWriter out;
    out.start(static_cast<std::int32_t>(random() % ids));
    for (auto left = random() % 80; left > 0; --left) {
      out.byte(static_cast<std::uint8_t>(random() % 3 == 0 ? random() : random() % 3));
    }
    return out.take();
  };
  const auto is = [&](const Bytes& packet, std::initializer_list<Play> kinds) {
    return std::ranges::count(kinds, player.version.named<Play>(PacketReader{packet}.varint())) > 0;
  };

  for (int n = 0; n < 5000; ++n) {
    const Bytes packet = nonsense(145);
    if (is(packet,
           {Play::login, Play::respawn, Play::start_configuration, Play::declare_commands})) {
      continue;
    }
    const bool went_on = player.seat->from_server(minecraft::Phase::play, packet);
    const bool came_on = player.seat->from_client(minecraft::Phase::play, nonsense(70));
    REQUIRE((watching || (went_on && came_on)));
    if (watching && n % 500 == 0) {
      PacketWriter confirm;
      confirm.start(0);
      confirm.varint(minecraft::Spectator::first_teleport + minecraft::Spectator::teleports);
      std::ignore = player.seat->from_client(minecraft::Phase::play, confirm.view());
      player.lobby.show_lobby();
      must(player.viewer().watch(show, {stage}));
    }
  }
  player.seat->stop_watching();
  CHECK(player.venue.programme.watching() == 0);
  if (watching) {
    PacketReader respawn = player.last(Play::respawn);
    respawn.varint();
    CHECK(respawn.string().starts_with("afterimage:stage_"));
  }
}

}  // namespace
}  // namespace afterimage::viewing
