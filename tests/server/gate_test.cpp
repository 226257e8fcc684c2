#include "login/gate.hpp"

#include <algorithm>
#include <list>
#include <vector>

#include <sys/resource.h>

#include "offline_uuid.hpp"
#include "server/bare_venue.hpp"
#include "server/wires.hpp"

namespace afterimage::login {
namespace {

using testing::Ear;
using testing::must;
using testing::run_until;

struct Entrance {
  explicit Entrance(const Settings& settings = {.listen = {"127.0.0.1", 0}}) : venue{settings} {}

  /// A client's first two packets.
  Bytes opening(std::string_view name) {
    minecraft::PacketWriter start;
    start.start(0);
    start.string(name, 100);
    start.uuid({});
    minecraft::FrameWriter out{venue.zlib};
    must(out.write(minecraft::handshake_packet({775, "mc.test", 25565})));
    must(out.write(start.view()));
    return {out.view().begin(), out.view().end()};
  }

  Ear& call(ByteView saying) {
    Ear& ear = callers.emplace_back(venue.loop, gate->address());
    ear.socket.send(saying);
    return ear;
  }

  bool is_told(const Ear& ear, std::string_view words) {
    run_until(venue.loop, [&] { return ear.closed; });
    return ear.has_heard(words) && arrivals.empty();
  }

  testing::BareVenue venue;
  std::vector<Arrival> arrivals;
  std::unique_ptr<Gate> gate =
      must(Gate::open(venue, [this](Arrival arrival) { arrivals.push_back(std::move(arrival)); }));
  std::list<Ear> callers;
};

Settings behind_velocity(const std::string& host = "127.0.0.1") {
  return {.listen = {host, 0}, .login = {.mode = LoginSettings::Mode::velocity, .secret = "s"}};
}

TEST_CASE("an arrival comes with its identity, and with what was sent behind its login") {
  Entrance entrance;
  Bytes bytes = entrance.opening("Ann");
  bytes.insert(bytes.end(), {1, 3});
  entrance.call(bytes);
  run_until(entrance.venue.loop, [&] { return !entrance.arrivals.empty(); });

  const Arrival& arrival = entrance.arrivals.front();
  CHECK(arrival.handshake.host == "mc.test");
  CHECK(arrival.identity == Identity{offline_uuid("Ann"), "Ann", "127.0.0.1"});
  CHECK(arrival.unread == Bytes{1, 3});
}

TEST_CASE("a name that no player could have is refused") {
  Entrance entrance;
  for (const char* name : {"", "two words", "line\nbreak", "§4red", "seventeen_letters"}) {
    CHECK(entrance.is_told(entrance.call(entrance.opening(name)), "A name has"));
  }
  CHECK(entrance.venue.vitals.logins_refused == 5);
}

TEST_CASE("a client that has been asked a question") {
  Entrance entrance{behind_velocity()};
  Ear& ear = entrance.call(entrance.opening("Ann"));
  run_until(entrance.venue.loop, [&] { return ear.has_heard("velocity:player_info"); });

  SECTION("has thirty seconds") {
    for (int tick = 0; tick < 600; ++tick) {
      entrance.gate->tick();
    }
    CHECK(entrance.is_told(ear, "took too long"));
  }
  SECTION("is told when the gate closes, however long it has left") {
    for (int tick = 0; tick < 599; ++tick) {
      entrance.gate->tick();
    }
    entrance.gate->close();
    CHECK_FALSE(entrance.gate->closed());
    CHECK(entrance.is_told(ear, "closing"));
    run_until(entrance.venue.loop, [&] {
      entrance.gate->tick();
      return entrance.gate->closed();
    });
  }
  SECTION("cannot make the gate hold a large packet") {
    ear.socket.send(Bytes{0x81, 0x80, 0x04});
    CHECK(entrance.is_told(ear, "over the limit"));
  }
}

TEST_CASE("connections that say nothing cannot keep a player out") {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  if (files.rlim_max < 4096 || ::setrlimit(RLIMIT_NOFILE, &files) != 0) {
    WARN("skipped: this needs 4,096 descriptors");
    return;
  }

  Entrance entrance;
  for (int i = 0; i < 1024; ++i) {
    const Ear& ear = entrance.call({});
    if (i % 64 == 0) {
      run_until(entrance.venue.loop, [&] { return !ear.socket.peer().empty(); });
    }
  }
  entrance.call(entrance.opening("Ann"));
  run_until(entrance.venue.loop,
            [&] { return !entrance.arrivals.empty() && entrance.callers.front().closed; });
  CHECK(std::ranges::count(entrance.callers, true, &Ear::closed) == 1);
}

TEST_CASE("the gate listens beyond loopback only if names are checked, or need not be") {
  const auto opens = [](const Settings& settings) {
    testing::BareVenue venue{settings};
    return Gate::open(venue, {}).has_value();
  };
  CHECK_FALSE(opens({.listen = {"0.0.0.0", 0}}));
  CHECK(opens({.listen = {"0.0.0.0", 0}, .offline_mode = true}));
  CHECK(opens(behind_velocity("0.0.0.0")));
}

TEST_CASE("a subnet has the addresses that start with its bits") {
  const auto has = [](std::string_view subnet, std::string_view ip) {
    return Subnet::parse(subnet).value().contains(ip);
  };
  CHECK(has("10.0.0.5", "10.0.0.5"));
  CHECK_FALSE(has("10.0.0.5", "10.0.0.4"));
  CHECK(has("172.16.0.0/12", "172.31.255.1"));
  CHECK_FALSE(has("172.16.0.0/12", "172.32.0.1"));
  CHECK(has("fd00::/8", "fd12::1"));
  CHECK_FALSE(has("0.0.0.0/0", "::1"));
  CHECK_FALSE(has("0.0.0.0/0", ""));
  for (const char* text : {"", "10.0.0", "10.0.0.0/", "10.0.0.0/33", "10.0.0.0/8x", "::/129"}) {
    CHECK_FALSE(Subnet::parse(text));
  }
}

TEST_CASE("a listed name is an account's in any case, and an offline player's only in its own") {
  const Uuid account = *Uuid::parse("5f0c1a52-7d3e-4b1f-9a60-0c2d4e6f8a01");
  CHECK(is_listed({"ANN"}, account, "Ann"));
  CHECK(is_listed({"Ann"}, offline_uuid("Ann"), "Ann"));
  CHECK_FALSE(is_listed({"Ann"}, offline_uuid("ann"), "ann"));
  CHECK(is_listed({"Bob", account.to_string()}, account, "Renamed"));
  CHECK_FALSE(is_listed({account.to_string()}, offline_uuid("Ann"), "Ann"));
}

}  // namespace
}  // namespace afterimage::login
