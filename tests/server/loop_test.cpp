#include "net/loop.hpp"

#include <algorithm>
#include <csignal>
#include <list>
#include <optional>
#include <thread>

#include "server/wires.hpp"

namespace afterimage::net {
namespace {

using namespace std::chrono_literals;
using testing::Ear;
using testing::must;
using testing::run_until;

/// A listener, and the sockets that it has accepted and not started.
struct Exchange {
  explicit Exchange(std::size_t most = 10) {
    listener.accept(most, [this](Socket socket) { accepted.push_back(std::move(socket)); });
  }

  Socket take() {
    run_until(loop, [&] { return !accepted.empty(); });
    Socket socket = std::move(accepted.front());
    accepted.pop_front();
    return socket;
  }

  Loop loop;
  Listener listener = must(loop.listen({"127.0.0.1", 0}));
  std::list<Socket> accepted;
};

TEST_CASE("what the peer does not read waits, and all of it arrives before the hang-up") {
  Exchange exchange;
  std::string text(std::size_t{16} << 20, ' ');
  for (std::size_t i = 0; i < text.size(); i += 997) {
    text[i] = static_cast<char>(i);
  }
  Ear sender{exchange.loop, exchange.listener.address()};
  sender.socket.send(as_bytes(text));
  sender.socket.finish();
  sender.socket.send(as_bytes("too late"));

  Socket idle = exchange.take();
  CHECK(idle.peer() == "127.0.0.1");
  run_until(exchange.loop, [&] { return sender.socket.stalled_for() > 50ms; });
  CHECK(sender.socket.backlog() > 0);

  const Ear receiver{std::move(idle)};
  run_until(exchange.loop, [&] { return receiver.closed && sender.closed; });
  CHECK((receiver.heard == text));
}

TEST_CASE("a cipher applies from where it was set, though earlier bytes are still queued") {
  Exchange exchange;
  const auto shout = [](std::span<std::uint8_t> bytes) {
    std::ranges::for_each(bytes, [](std::uint8_t& byte) { byte ^= 0x20; });
  };
  Ear near{exchange.loop, exchange.listener.address()};
  near.socket.send(as_bytes("plain"));
  near.socket.encrypt(shout, shout);
  near.socket.send(as_bytes("secret"));

  Ear far{exchange.take()};
  far.socket.send(as_bytes("REPLY"));
  run_until(exchange.loop, [&] { return far.heard == "plainSECRET" && near.heard == "reply"; });
}

TEST_CASE("a handler may destroy its own socket, and then hears no more") {
  Exchange exchange;
  Ear caller{exchange.loop, exchange.listener.address()};
  caller.socket.send(Bytes(100'000));

  std::optional<Socket> socket = exchange.take();
  int calls = 0;
  const auto destroy = [&](auto... /*bytes*/) {
    socket.reset();
    ++calls;
  };
  socket->start({destroy, destroy});
  run_until(exchange.loop, [&] { return caller.closed; });
  CHECK(calls == 1);
}

TEST_CASE("a full listener takes the next caller when a socket closes") {
  Exchange exchange{1};
  const Ear first{exchange.loop, exchange.listener.address()};
  const Ear second{exchange.loop, exchange.listener.address()};
  Socket held = exchange.take();
  int turns = 0;
  run_until(exchange.loop, [&] { return ++turns > 100; });
  CHECK(exchange.accepted.empty());

  held.close();
  CHECK(exchange.take().is_open());
}

TEST_CASE("a taken port, and one where nobody answers, each say why") {
  Loop loop;
  std::optional<Listener> listener = must(loop.listen({"127.0.0.1", 0}));
  const std::string address = listener->address();
  CHECK(listener->is_local());
  CHECK(testing::fails_with(loop.listen(must(parse_address(address))), "in use"));

  const Ear caller{loop, address};
  listener.reset();
  run_until(loop, [&] { return caller.closed; });
  CHECK(caller.failure == "Connection refused");
}

TEST_CASE("posted work and a signal both reach the loop's thread") {
  Loop loop;
  std::thread::id worked_on;
  bool signalled = false;
  std::jthread{[&] { loop.post([&] { worked_on = std::this_thread::get_id(); }); }}.join();
  REQUIRE(std::raise(SIGTERM) == 0);
  loop.run(1ms, [&] { return !signalled; }, [&] { signalled = true; });
  CHECK(worked_on == std::this_thread::get_id());
}

}  // namespace
}  // namespace afterimage::net
