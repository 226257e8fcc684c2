#include "theatre/session.hpp"

#include <functional>
#include <string>

#include "server/bare_venue.hpp"
#include "support/games.hpp"
#include "testing.hpp"

namespace afterimage::theatre {
namespace {

using minecraft::PacketReader;
using minecraft::PacketWriter;
using testing::must;
namespace clientbound = minecraft::clientbound;
namespace serverbound = minecraft::serverbound;

/// A client that does only what it is told, so that a test can skip steps and let minutes pass.
struct Caller {
  explicit Caller(std::size_t seated = 0) : house{venue, seated} {
    must(venue.programme.add("walk", testing::walk(10)));
    out.start_compression(256);
  }

  void send(std::int32_t id, const std::function<void(PacketWriter&)>& fields = {}) {
    PacketWriter packet;
    packet.start(id);
    if (fields) {
      fields(packet);
    }
    must(out.write(packet.view()));
    session.receive(out.view());
    out.clear();
  }

  void join() {
    send(version.id(serverbound::Login::login_acknowledged));
    send(version.id(serverbound::Configuration::select_known_packs),
         [](PacketWriter& packet) { packet.count(0); });
    send(version.id(serverbound::Configuration::finish_configuration));
    REQUIRE(session.playing());
    session.outbox().clear();
  }

  /// Lets ticks pass, answering the keep-alives if `answering`. Says how many there were.
  int wait(int ticks, bool answering) {
    minecraft::FrameReader in{venue.zlib};
    in.start_compression();
    int keep_alives = 0;
    for (; ticks > 0; --ticks) {
      venue.programme.tick();
      session.tick(0);
      in.append(session.outbox().view());
      session.outbox().clear();
      while (const auto bytes = must(in.next())) {
        PacketReader packet{*bytes};
        if (packet.varint() == version.id(clientbound::Play::keep_alive)) {
          ++keep_alives;
          send(version.id(serverbound::Play::keep_alive), [&](PacketWriter& answer) {
            answer.fixed(packet.fixed<std::uint64_t>() + (answering ? 0 : 1));
          });
        }
      }
    }
    return keep_alives;
  }

  bool was_told(std::string_view words) {
    return session.ended() && as_text(session.outbox().view()).find(words) != std::string::npos;
  }

  const minecraft::Version& version = *minecraft::Version::find(775);
  testing::BareVenue venue;
  House house;
  Session session{house, {.protocol = 775}, {.name = "Ann"}};
  minecraft::FrameWriter out{venue.zlib};
};

TEST_CASE("a client has thirty seconds to get from the gate to the world") {
  Caller caller;
  caller.send(caller.version.id(serverbound::Login::login_acknowledged));
  for (int tick = 0; tick < 599; ++tick) {
    caller.session.tick(0);
  }
  CHECK_FALSE(caller.session.ended());
  caller.session.tick(0);
  CHECK(caller.was_told("took too long"));
}

TEST_CASE("a client that is dropped between two phases is told why, as the next one has it") {
  Caller caller;
  std::int32_t disconnect = caller.version.id(clientbound::Configuration::disconnect);
  if (GENERATE(false, true)) {
    caller.send(caller.version.id(serverbound::Login::login_acknowledged));
    caller.send(caller.version.id(serverbound::Configuration::select_known_packs),
                [](PacketWriter& packet) { packet.count(0); });
    disconnect = caller.version.id(clientbound::Play::kick_disconnect);
  }
  caller.session.outbox().clear();
  caller.session.end("The theatre is closing.");
  CHECK(caller.was_told("closing"));

  minecraft::FrameReader in{caller.venue.zlib};
  in.start_compression();
  in.append(caller.session.outbox().view());
  CHECK(PacketReader{must(in.next()).value()}.varint() == disconnect);
}

TEST_CASE("a client that answers its keep-alives stays, and one that guesses at them does not") {
  Caller caller;
  caller.join();
  CHECK(caller.wait(1200, true) == 6);
  CHECK(caller.wait(400, false) == 1);
  CHECK_FALSE(caller.session.ended());
  caller.session.tick(0);
  CHECK(caller.was_told("stopped answering"));
}

TEST_CASE("a full theatre says so") {
  Caller caller{House::seats};
  CHECK(caller.was_told("full"));
}

TEST_CASE("of those who log in together, only as many get in as there are seats") {
  Caller caller{House::seats - 1};
  caller.send(caller.version.id(serverbound::Login::login_acknowledged));
  caller.send(caller.version.id(serverbound::Configuration::select_known_packs),
              [](PacketWriter& packet) { packet.count(0); });
  const bool is_taken = GENERATE(false, true);
  caller.house.viewers += is_taken ? 1 : 0;
  caller.send(caller.version.id(serverbound::Configuration::finish_configuration));
  CHECK(caller.session.playing() == !is_taken);
  CHECK(caller.was_told("full") == is_taken);
  CHECK(caller.house.viewers == House::seats);
}

TEST_CASE("a client cannot skip a step of joining") {
  Caller caller;
  caller.send(caller.version.id(serverbound::Login::login_acknowledged));
  caller.send(caller.version.id(serverbound::Configuration::finish_configuration));
  CHECK(caller.was_told("out of turn"));
  CHECK(caller.house.viewers == 0);
}

TEST_CASE("a flood of commands, or a packet that is too large, ends the session") {
  Caller caller;
  caller.join();
  const auto command = caller.version.id(serverbound::Play::chat_command);
  SECTION("commands") {
    for (int n = 0; n <= 256; ++n) {
      CHECK_FALSE(caller.session.ended());
      caller.send(command, [](PacketWriter& packet) { packet.string("replay restart"); });
    }
    CHECK(caller.was_told("too many commands"));
  }
  SECTION("size") {
    caller.send(command, [](PacketWriter& packet) { packet.raw(Bytes(65'536)); });
    CHECK(caller.was_told("cannot be read"));
  }
}

}  // namespace
}  // namespace afterimage::theatre
