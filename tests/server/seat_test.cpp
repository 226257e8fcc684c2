// What the interop tests cannot bring about: damage, long waits, floods and nonsense.

#include "viewing/seat.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <random>
#include <ranges>
#include <vector>

#include "minecraft/outbound/stage.hpp"
#include "reel.hpp"
#include "server/bare_venue.hpp"
#include "support/games.hpp"
#include "testing.hpp"
#include "viewing/viewer.hpp"

namespace afterimage::viewing {
namespace {

using minecraft::PacketReader;
using minecraft::PacketWriter;
using minecraft::clientbound::Play;
using testing::fails_with;
using testing::must;

constexpr Placement::Way stage = Placement::Way::stage;

/// A player behind the proxy. Their server is our own theatre's lobby, which calls them entity 1.
struct Player {
  explicit Player(std::int32_t protocol = 775) : version{*minecraft::Version::find(protocol)} {
    lobby.show_lobby();
    lobby.end_tick(9);
  }

  Viewer& viewer() { return *venue.programme.viewer(uuid); }

  Ticket watch(const Replay& replay, const Placement& placement) {
    return must(viewer().book(must(make_show("show", replay)), placement));
  }

  void wait(int ticks) const {
    for (; ticks > 0; --ticks) {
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

  void show(ByteView packet) { screen.emplace_back(packet.begin(), packet.end()); }

  const minecraft::Version& version;
  const Uuid uuid{{7}};
  std::vector<Bytes> screen;
  testing::BareVenue venue;
  std::unique_ptr<Seat> seat = Seat::make(
      venue, version, {uuid, "Ann"}, uuid,
      {[this](ByteView packet) { show(packet); }, [](ByteView) {}, [] { return false; }});
  minecraft::Outlet server{version, [this](ByteView packet) {
                             if (seat->from_server(Seat::Phase::play, packet)) {
                               show(packet);
                             }
                           }};
  minecraft::Stage lobby{server, minecraft::RegistryIds::ours(version), {uuid, "Ann"}, 1};
};

Exit exit_of(Ticket& ticket) {
  const std::vector<Event> events = ticket.take_events();
  REQUIRE(ticket.viewer() == nullptr);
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
                     : sound.reel().archive().segment(index);
    }
    Result<std::vector<LoggedChange>> block_changes() const override {
      return sound.reel().archive().block_changes();
    }
    Result<SectionPtr> section(std::size_t index) const override {
      return sound.reel().archive().section(index);
    }

    Replay sound;
    const bool* broken;
  };
  return Replay{std::make_shared<const Reel>(sound.reel().contents(),
                                             std::make_unique<Fragile>(sound, broken))};
}

TEST_CASE("a player is returned from a playback that fails") {
  const Replay sound = testing::random_game(3, 5, 3000).replay;
  REQUIRE(sound.scenes().size() > 1);
  bool broken = false;
  Player player;
  Ticket ticket = player.watch(fragile(sound, broken), {stage});
  must(player.viewer().control([&](Playback& p) { return p.seek(sound.scenes().front().last); }));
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
    Ticket ticket = player.watch(testing::walk(100), {stage});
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
    CHECK(second.viewer() != nullptr);
  }
}

TEST_CASE("the last frame is held only if that is asked for") {
  const bool hold = GENERATE(false, true);
  Player player;
  Ticket ticket = player.watch(testing::walk(10), {.hold = hold});
  player.wait(30);
  CHECK(std::holds_alternative<Ended>(ticket.take_events().at(0)));
  player.wait(30);
  CHECK((hold ? ticket.viewer() != nullptr : exit_of(ticket) == Exit::finished));
}

TEST_CASE("anchors that do not fit are refused, and what is on show goes on") {
  Player player;
  const Ticket ticket = player.watch(testing::walk(100), {});
  const ShowPtr show = must(make_show("other", testing::walk(10)));
  CHECK(fails_with(player.viewer().watch(show, {.anchors = {{1}, {2}}}), "has 1 scene"));
  CHECK(fails_with(player.viewer().watch(show, {.anchors = {{0, 0, 1LL << 40}}}), "too far out"));
  CHECK(ticket.viewer() != nullptr);
}

TEST_CASE("somebody who stays dead is not waited for for ever") {
  Player player;
  player.server.send(Play::update_health, [](PacketWriter& out) { out.raw(Bytes(9)); });
  Ticket ticket = player.watch(testing::walk(100), {stage});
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
  Ticket ticket = player.watch(testing::walk(10), {.way = stage, .hold = true});
  const Bytes megabyte(1 << 20);
  for (std::int32_t slot = 0; slot < 64; ++slot) {
    CHECK(ticket.viewer() != nullptr);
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
    const bool went_on = player.seat->from_server(Seat::Phase::play, packet);
    const bool came_on = player.seat->from_client(Seat::Phase::play, nonsense(70));
    REQUIRE((watching || (went_on && came_on)));
    if (watching && n % 500 == 0) {
      PacketWriter confirm;
      confirm.start(0);
      confirm.varint(minecraft::Spectator::first_teleport + minecraft::Spectator::teleports);
      std::ignore = player.seat->from_client(Seat::Phase::play, confirm.view());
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
