#include "net/loop.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <tuple>
#include <utility>
#include <vector>

#include <boost/asio/basic_socket_acceptor.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <netinet/tcp.h>

#include "slack.hpp"

namespace afterimage::net {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using asio::ip::tcp;
using boost::system::error_code;
using Stream = asio::generic::stream_protocol;

constexpr int kernel_buffer_size = 256 << 10;
constexpr auto accept_retry = 50ms;

bool is_tcp(const Stream::endpoint& endpoint) {
  return endpoint.protocol().family() != AF_UNIX;
}

tcp::endpoint as_tcp(const Stream::endpoint& endpoint) {
  tcp::endpoint converted;
  std::memcpy(converted.data(), endpoint.data(), std::min(endpoint.size(), converted.capacity()));
  return converted;
}

/// An IPv4 caller of an IPv6 socket is named as IPv4.
std::string ip_text(const asio::ip::address& ip) {
  return ip.is_v6() && ip.to_v6().is_v4_mapped()
             ? make_address_v4(asio::ip::v4_mapped, ip.to_v6()).to_string()
             : ip.to_string();
}

/// Minecraft prefers IPv4, so `localhost` should mean that.
std::vector<Stream::endpoint> ipv4_first(const tcp::resolver::results_type& found) {
  std::vector<Stream::endpoint> endpoints;
  for (const auto& entry : found) {
    endpoints.emplace_back(entry.endpoint());
  }
  std::ranges::stable_partition(endpoints,
                                [](const auto& e) { return e.protocol().family() == AF_INET; });
  return endpoints;
}

}  // namespace

class Socket::State : public std::enable_shared_from_this<State> {
 public:
  /// It is open from the start, and carries bytes once `connected` is called. A listener counts its
  /// sockets by the copies of `ticket`.
  explicit State(Stream::socket socket, std::shared_ptr<void> ticket = {})
      : socket_{std::move(socket)}, ticket_{std::move(ticket)} {}

  void connected() {
    error_code ignored;
    std::ignore = socket_.non_blocking(true, ignored);
    if (const Stream::endpoint remote = socket_.remote_endpoint(ignored); is_tcp(remote)) {
      peer_ = ip_text(as_tcp(remote).address());
      std::ignore = socket_.set_option(tcp::no_delay{true}, ignored);
      // A host that vanishes from a quiet connection is given up after about a minute.
      std::ignore = socket_.set_option(tcp::socket::keep_alive{true}, ignored);
      for (const auto& [option, value] :
           {std::pair{TCP_KEEPIDLE, 30}, std::pair{TCP_KEEPINTVL, 10}, std::pair{TCP_KEEPCNT, 3}}) {
        ::setsockopt(socket_.native_handle(), IPPROTO_TCP, option, &value, sizeof value);
      }
      std::ignore = socket_.set_option(tcp::socket::send_buffer_size{kernel_buffer_size}, ignored);
    }
    connected_ = true;
    read();
    write();
  }

  void connect(const Address& address, std::function<void(const std::string&)> on_failure) {
    auto arrive = [self = shared_from_this(), on_failure = std::move(on_failure)](
                      error_code error, const Stream::endpoint& /*endpoint*/) {
      if (self->open_ && error) {
        on_failure(error.message());
        self->lose();
      } else if (self->open_) {
        self->connected();
      }
    };
    const auto resolver = std::make_shared<tcp::resolver>(socket_.get_executor());
    resolver->async_resolve(address.host, std::to_string(address.port),
                            tcp::resolver::numeric_service,
                            [self = shared_from_this(), resolver, arrive = std::move(arrive)](
                                error_code error, const tcp::resolver::results_type& found) {
                              if (error || !self->open_) {
                                arrive(error, {});
                              } else {
                                asio::async_connect(self->socket_, ipv4_first(found), arrive);
                              }
                            });
  }

  void start(Handlers handlers) {
    handlers_ = std::make_shared<const Handlers>(std::move(handlers));
    read();
  }

  void encrypt(Cipher incoming, Cipher outgoing) {
    incoming_ = std::move(incoming);
    outgoing_ = std::move(outgoing);
  }

  void send(ByteView bytes) {
    if (!open_ || finishing_ || bytes.empty()) {
      return;
    }
    if (backlog() == 0) {
      progress_at_ = Clock::now();
    }
    queue_.insert(queue_.end(), bytes.begin(), bytes.end());
    if (outgoing_) {
      outgoing_(std::span{queue_}.last(bytes.size()));
    }
    write();
  }

  std::size_t backlog() const { return queue_.size() - written_; }
  Clock::duration stalled_for() const { return backlog() == 0 ? 0s : Clock::now() - progress_at_; }

  void finish() {
    finishing_ = true;
    write();
  }

  void close() {
    open_ = false;
    handlers_ = nullptr;
    ticket_ = nullptr;
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

  bool is_open() const { return open_; }
  const std::string& peer() const { return peer_; }

 private:
  void lose() {
    const auto handlers = handlers_;
    close();
    if (handlers && handlers->on_close) {
      handlers->on_close();
    }
  }

  void read() {
    if (!connected_ || !handlers_ || std::exchange(reading_, true)) {
      return;
    }
    socket_.async_read_some(asio::buffer(received_),
                            [self = shared_from_this()](error_code error, std::size_t size) {
                              self->on_read(error, size);
                            });
  }

  void on_read(error_code error, std::size_t size) {
    if (error || !open_) {
      lose();
      return;
    }
    const auto bytes = std::span{received_}.first(size);
    if (incoming_) {
      incoming_(bytes);
    }
    // The copy lets a handler replace itself.
    const auto handlers = handlers_;
    handlers->on_bytes(bytes);
    reading_ = false;
    read();
  }

  void write() {
    if (!open_ || !connected_ || waiting_to_write_) {
      return;
    }
    error_code error;
    while (backlog() > 0 && !error) {
      const std::size_t size = socket_.write_some(asio::buffer(queue_) + written_, error);
      written_ += size;
      progress_at_ = size > 0 ? Clock::now() : progress_at_;
    }
    if (error && error != asio::error::would_block) {
      // The peer is gone. Reading finds that out, after what it said last.
      written_ = queue_.size();
      finishing_ = true;
    }
    if (written_ >= backlog()) {
      queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(written_));
      written_ = 0;
      give_back_slack(queue_);
    }

    if (backlog() > 0) {
      waiting_to_write_ = true;
      socket_.async_wait(Stream::socket::wait_write, [self = shared_from_this()](error_code) {
        self->waiting_to_write_ = false;
        self->write();
      });
    } else if (finishing_) {
      std::ignore = socket_.shutdown(Stream::socket::shutdown_send, error);
    }
  }

  Stream::socket socket_;
  std::shared_ptr<void> ticket_;
  std::shared_ptr<const Handlers> handlers_;
  Cipher incoming_;
  Cipher outgoing_;
  std::string peer_;

  Bytes queue_;
  std::size_t written_ = 0;  // Of the front of `queue_`.
  Clock::time_point progress_at_;

  bool open_ = true;
  bool connected_ = false;
  bool reading_ = false;
  bool waiting_to_write_ = false;
  bool finishing_ = false;

  std::array<std::uint8_t, 16 << 10> received_{};  // Last, so that the rest share cache lines.
};

Socket& Socket::operator=(Socket&& other) noexcept {
  Socket{std::move(other)}.state_.swap(state_);
  return *this;
}

Socket::~Socket() {
  if (state_) {
    state_->close();
  }
}

void Socket::start(Handlers handlers) {
  state_->start(std::move(handlers));
}

void Socket::encrypt(Cipher incoming, Cipher outgoing) {
  state_->encrypt(std::move(incoming), std::move(outgoing));
}

void Socket::send(ByteView bytes) {
  state_->send(bytes);
}

std::size_t Socket::backlog() const {
  return state_->backlog();
}

Clock::duration Socket::stalled_for() const {
  return state_->stalled_for();
}

void Socket::finish() {
  state_->finish();
}

void Socket::close() {
  state_->close();
}

bool Socket::is_open() const {
  return state_->is_open();
}

const std::string& Socket::peer() const {
  return state_->peer();
}

class Listener::State : public std::enable_shared_from_this<State> {
 public:
  /// Throws if it cannot listen there.
  State(asio::io_context& context, const Stream::endpoint& endpoint)
      : acceptor_{context, endpoint}, retry_{context} {
    if (is_tcp(endpoint)) {
      const tcp::endpoint bound = as_tcp(acceptor_.local_endpoint());
      address = Address{bound.address().to_string(), bound.port()}.to_string();
      is_local = bound.address().is_loopback();
    }
  }

  void accept() {
    if (!acceptor_.is_open()) {
      return;
    }
    if (std::cmp_greater(ticket_.use_count(), most)) {
      accept_later();
      return;
    }
    acceptor_.async_accept([self = shared_from_this()](error_code error, Stream::socket accepted) {
      if (error || !self->acceptor_.is_open()) {
        self->accept_later();
        return;
      }
      auto socket = std::make_shared<Socket::State>(std::move(accepted), self->ticket_);
      socket->connected();
      self->on_socket(Socket{std::move(socket)});
      self->accept();
    });
  }

  void close() {
    error_code ignored;
    std::ignore = acceptor_.close(ignored);
  }

  std::string address;
  bool is_local = true;
  std::size_t most = 0;
  std::function<void(Socket)> on_socket;

 private:
  void accept_later() {
    retry_.expires_after(accept_retry);
    retry_.async_wait([self = shared_from_this()](error_code) { self->accept(); });
  }

  asio::basic_socket_acceptor<Stream> acceptor_;
  asio::steady_timer retry_;
  std::shared_ptr<void> ticket_ = std::make_shared<char>();
};

Listener& Listener::operator=(Listener&& other) noexcept {
  Listener{std::move(other)}.state_.swap(state_);
  return *this;
}

Listener::~Listener() {
  if (state_) {
    state_->close();
  }
}

const std::string& Listener::address() const {
  return state_->address;
}

bool Listener::is_local() const {
  return state_->is_local;
}

void Listener::accept(std::size_t most, std::function<void(Socket)> on_socket) {
  state_->most = most;
  state_->on_socket = std::move(on_socket);
  state_->accept();
}

struct Loop::State {
  asio::io_context context{1};
  asio::signal_set signals{context, SIGINT, SIGTERM};
};

Loop::Loop() : state_{std::make_unique<State>()} {}

Loop::~Loop() = default;

Result<Listener> Loop::listen(const Address& address) {
  try {
    const auto found = tcp::resolver{state_->context}.resolve(
        address.host, std::to_string(address.port), tcp::resolver::numeric_service);
    return Listener{std::make_shared<Listener::State>(state_->context, ipv4_first(found).at(0))};
  } catch (const boost::system::system_error& error) {
    return fail(Errc::io, error.code().message());
  }
}

Result<Listener> Loop::listen_at(const std::filesystem::path& path) {
  try {
    const asio::local::stream_protocol::endpoint endpoint{path.string()};
    auto listener = std::make_shared<Listener::State>(state_->context, endpoint);
    listener->address = path.string();
    return Listener{std::move(listener)};
  } catch (const boost::system::system_error& error) {
    return fail(Errc::io, error.code().message());
  }
}

Socket Loop::connect(const Address& address,
                     std::function<void(const std::string& why)> on_failure) {
  auto socket = std::make_shared<Socket::State>(Stream::socket{state_->context});
  socket->connect(address, std::move(on_failure));
  return Socket{std::move(socket)};
}

void Loop::post(std::function<void()> work) {
  asio::post(state_->context, std::move(work));
}

void Loop::run(Clock::duration period, const std::function<bool()>& tick,
               const std::function<void()>& on_signal) {
  state_->signals.async_wait([on_signal](error_code error, int /*signal*/) {
    if (!error) {
      on_signal();
    }
  });
  const auto keep_waiting = asio::make_work_guard(state_->context);
  for (Clock::time_point due = Clock::now(); tick();) {
    // A short delay is made up for, and a long one is not: a burst would look worse than a pause.
    due = std::max(due + period, Clock::now() - 2 * period);
    // Sockets get a turn even when the tick is late.
    state_->context.run_until(std::max(due, Clock::now() + period / 10));
  }
  state_->signals.cancel();
}

}  // namespace afterimage::net
