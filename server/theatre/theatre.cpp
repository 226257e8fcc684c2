#include "theatre/theatre.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "theatre/session.hpp"

namespace afterimage::theatre {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t max_backlog = std::size_t{4} << 20;
/// Ground can wait, so none is sent to a client that is this far behind.
constexpr std::size_t backlog_for_chunks = std::size_t{128} << 10;
constexpr auto max_stall = 10s;
constexpr std::int64_t max_lingering_ticks = 1s / Service::period;
constexpr std::ptrdiff_t most_status_connections = 256;

// A chunk takes about as long as a hundred bodies' moves, so a crowd that joins at once shares
// them.
constexpr std::size_t chunks_a_viewer = 24;
constexpr std::size_t chunks_a_tick = 96;

/// A socket, and the session on it.
class Connection {
 public:
  Connection(House& house, login::Arrival arrival)
      : vitals_{&house.venue.vitals},
        asks_status_{arrival.handshake.intent == login::Handshake::Intent::status},
        socket_{std::move(arrival.socket)},
        session_{house, arrival.handshake, std::move(arrival.identity)} {
    socket_.start({[this](ByteView bytes) { receive(bytes); }});
    receive(arrival.unread);
  }

  bool is_open() const { return socket_.is_open(); }
  bool asks_status() const { return asks_status_ && is_open(); }

  std::size_t tick(std::size_t most_chunks) {
    const std::size_t sent = session_.tick(backlog() < backlog_for_chunks ? most_chunks : 0);
    if (backlog() > max_backlog || socket_.stalled_for() > max_stall) {
      ++vitals_->connections_dropped;
      session_.end("Your client stopped reading.");
      socket_.close();
    } else if (session_.ended() && ++lingering_ticks_ > max_lingering_ticks) {
      socket_.close();
    } else {
      flush();
    }
    return sent;
  }

  void end(std::string_view reason) { session_.end(reason); }

 private:
  std::size_t backlog() { return session_.outbox().size() + socket_.backlog(); }

  void receive(ByteView bytes) {
    session_.receive(bytes);
    if (!session_.playing()) {
      flush();
    }
  }

  void flush() {
    socket_.send(session_.outbox().view());
    session_.outbox().clear();
    if (session_.ended()) {
      socket_.finish();
    }
  }

  Vitals* vitals_;
  bool asks_status_;
  net::Socket socket_;
  Session session_;
  std::int64_t lingering_ticks_ = 0;
};

class Theatre final : public login::Host {
 public:
  explicit Theatre(Venue& venue) : house_{venue} {}

  void admit(login::Arrival arrival) override {
    connections_.push_back(std::make_unique<Connection>(house_, std::move(arrival)));
    // Anybody can ask for the status, and they must not take the viewers' places at the gate.
    if (std::ranges::count_if(connections_, &Connection::asks_status) > most_status_connections) {
      connections_.erase(std::ranges::find_if(connections_, &Connection::asks_status));
    }
  }

  void tick() override {
    sweep();
    house_.venue.programme.tick();
    std::size_t chunks = chunks_a_tick;
    ++turn_;
    for (std::size_t i = 0; i < connections_.size(); ++i) {
      chunks -=
          connections_[(turn_ + i) % connections_.size()]->tick(std::min(chunks, chunks_a_viewer));
    }
    sweep();  // Somebody who has just been dropped must no longer be counted as here.
  }

  void close() override {
    for (const auto& connection : connections_) {
      connection->end("The theatre is closing.");
    }
  }

  bool closed() const override { return connections_.empty(); }

 private:
  void sweep() {
    std::erase_if(connections_, [](const auto& connection) { return !connection->is_open(); });
  }

  House house_;
  std::vector<std::unique_ptr<Connection>> connections_;
  std::size_t turn_ = 0;
};

}  // namespace

std::unique_ptr<login::Host> open(Venue& venue) {
  return std::make_unique<Theatre>(venue);
}

}  // namespace afterimage::theatre
