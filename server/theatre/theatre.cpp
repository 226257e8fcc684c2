#include "theatre/theatre.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <memory>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "address.hpp"
#include "theatre/session.hpp"

namespace afterimage::theatre {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using asio::ip::tcp;
using boost::system::error_code;
using viewing::tick_length;

constexpr std::size_t max_connections = House::seats + 100;
constexpr std::size_t max_backlog = std::size_t{4} << 20;
/// Ground can wait, so none is sent to a client that is this far behind.
constexpr std::size_t backlog_for_chunks = std::size_t{128} << 10;
constexpr int socket_buffer_size = 256 << 10;
constexpr std::int64_t max_stalled_ticks = 10s / tick_length;
constexpr std::int64_t max_lingering_ticks = 1s / tick_length;

// A chunk takes about as long as a hundred bodies' moves, so a crowd that joins at once shares
// them.
constexpr std::size_t chunks_a_viewer = 24;
constexpr std::size_t chunks_a_tick = 96;

/// A socket, and the session on it.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, House& house) : socket_{std::move(socket)}, session_{house} {
    error_code ignored;
    std::ignore = socket_.set_option(tcp::no_delay{true}, ignored);
    std::ignore = socket_.set_option(tcp::socket::send_buffer_size{socket_buffer_size}, ignored);
  }

  bool is_open() const { return socket_.is_open(); }

  void read() {
    socket_.async_read_some(asio::buffer(received_),
                            [self = shared_from_this()](error_code error, std::size_t size) {
                              self->on_read(error, size);
                            });
  }

  std::size_t tick(std::size_t most_chunks) {
    const std::size_t sent = session_.tick(backlog() < backlog_for_chunks ? most_chunks : 0);
    if (backlog() > max_backlog || (writing() && ++stalled_ticks_ > max_stalled_ticks)) {
      session_.end("Your client stopped reading.");
      close();
    } else if (session_.ended() && ++lingering_ticks_ > max_lingering_ticks) {
      close();
    } else {
      flush();
    }
    return sent;
  }

  void end(std::string_view reason) { session_.end(reason); }

 private:
  bool writing() const { return written_ < sending_.size(); }
  std::size_t backlog() { return session_.outbox().size() + sending_.size() - written_; }

  void on_read(error_code error, std::size_t size) {
    if (error) {
      close();
      return;
    }
    session_.receive(std::span{received_}.first(size));
    if (!session_.playing()) {
      flush();
    }
    read();
  }

  void flush() {
    if (writing()) {
      return;
    }
    session_.outbox().hand_over(sending_);
    written_ = 0;
    if (writing()) {
      write();
    } else if (session_.ended()) {
      // Closing with bytes unread would reset the connection, and could lose the last message.
      error_code ignored;
      std::ignore = socket_.shutdown(tcp::socket::shutdown_send, ignored);
    }
  }

  void write() {
    stalled_ticks_ = 0;
    socket_.async_write_some(asio::buffer(sending_) + written_,
                             [self = shared_from_this()](error_code error, std::size_t size) {
                               self->on_written(error, size);
                             });
  }

  void on_written(error_code error, std::size_t size) {
    written_ += size;
    if (error) {
      close();
    } else if (writing()) {
      write();
    } else if (!session_.playing()) {
      flush();
    }
  }

  void close() {
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

  tcp::socket socket_;
  Session session_;
  std::array<std::uint8_t, 4096> received_{};
  Bytes sending_;
  std::size_t written_ = 0;
  std::int64_t stalled_ticks_ = 0;
  std::int64_t lingering_ticks_ = 0;
};

Result<tcp::endpoint> resolve(asio::io_context& context, const std::string& text) {
  const Result<Address> address = parse_address(text);
  if (!address) {
    return fail(address.error());
  }
  error_code error;
  const auto found = tcp::resolver{context}.resolve(address->host, "0", error);
  if (error || found.empty()) {
    return fail(Errc::io, error.message());
  }
  // Minecraft prefers IPv4, so `localhost` should mean that.
  const auto v4 = std::ranges::find_if(
      found, [](const auto& entry) { return entry.endpoint().address().is_v4(); });
  return tcp::endpoint{(v4 == found.end() ? found.begin() : v4)->endpoint().address(),
                       address->port};
}

class Theatre {
 public:
  explicit Theatre(viewing::Programme programme)
      : house_{std::move(programme), std::mt19937_64{std::random_device{}()}, minecraft::Zlib{}} {}

  /// Gives the address that it got.
  Result<std::string> listen(const Options& options) {
    return resolve(context_, options.address).and_then([&](const tcp::endpoint& endpoint) {
      return endpoint.address().is_loopback() || options.offline_mode
                 ? bind(endpoint)
                 : fail(Errc::invalid,
                        "anyone who can reach it could join under any name; add --offline-mode if "
                        "that is what you want");
    });
  }

  void run() {
    signals_.async_wait([this](error_code /*error*/, int /*signal*/) { close(); });
    timer_.expires_after(0s);
    tick();
    context_.run();
  }

 private:
  Result<std::string> bind(const tcp::endpoint& endpoint) {
    try {
      acceptor_ = tcp::acceptor{context_, endpoint};
    } catch (const boost::system::system_error& error) {
      return fail(Errc::io, error.code().message());
    }
    const std::string host = endpoint.address().to_string();
    return fmt::format("{}:{}", endpoint.address().is_v6() ? "[" + host + "]" : host,
                       acceptor_.local_endpoint().port());
  }

  /// When it is full, or out of descriptors, callers wait in the kernel's queue for the next tick.
  void accept() {
    if (accepting_ || !acceptor_.is_open() || connections_.size() >= max_connections) {
      return;
    }
    accepting_ = true;
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      accepting_ = false;
      if (!error && acceptor_.is_open()) {
        connections_.push_back(std::make_shared<Connection>(std::move(socket), house_));
        connections_.back()->read();
        accept();
      }
    });
  }

  void tick() {
    std::erase_if(connections_, [](const auto& connection) { return !connection->is_open(); });
    std::size_t chunks = chunks_a_tick;
    ++turn_;
    for (std::size_t i = 0; i < connections_.size(); ++i) {
      chunks -=
          connections_[(turn_ + i) % connections_.size()]->tick(std::min(chunks, chunks_a_viewer));
    }
    accept();

    if (acceptor_.is_open() || !connections_.empty()) {
      // A short delay is made up for, and a long one is not: a burst would look worse than a pause.
      timer_.expires_at(std::max(timer_.expiry() + tick_length,
                                 asio::steady_timer::clock_type::now() - 2 * tick_length));
      timer_.async_wait([this](error_code /*error*/) { tick(); });
    }
  }

  void close() {
    spdlog::info("closing");
    error_code ignored;
    std::ignore = acceptor_.close(ignored);
    for (const auto& connection : connections_) {
      connection->end("The theatre is closing.");
    }
  }

  House house_;
  asio::io_context context_{1};
  tcp::acceptor acceptor_{context_};
  asio::steady_timer timer_{context_};
  asio::signal_set signals_{context_, SIGINT, SIGTERM};
  std::vector<std::shared_ptr<Connection>> connections_;
  bool accepting_ = false;
  std::size_t turn_ = 0;
};

}  // namespace

Result<> serve(viewing::Programme programme, const Options& options) {
  Theatre theatre{std::move(programme)};
  const Result<std::string> address = theatre.listen(options);
  if (!address) {
    return fail(address.error().code,
                fmt::format("cannot listen on {}: {}", options.address, address.error().message));
  }
  options.on_listening(*address);
  theatre.run();
  return {};
}

}  // namespace afterimage::theatre
