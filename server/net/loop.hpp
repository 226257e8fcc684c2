#pragma once

// Sockets and timers for the one thread that serves. No other file knows of Asio.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include <afterimage/result.hpp>

#include "address.hpp"
#include "bytes.hpp"

namespace afterimage::net {

using Clock = std::chrono::steady_clock;

/// One end of a stream. Destroying it closes it. Its handlers run only from the loop, never from
/// inside a call, and may destroy it; once it is closed or destroyed they do not run again.
class Socket {
 public:
  struct Handlers {
    std::function<void(ByteView bytes)> on_bytes;  ///< The view lasts only for the call.
    std::function<void()> on_close;                ///< By the peer, or by a fault.
  };
  /// Changes bytes in place.
  using Cipher = std::function<void(std::span<std::uint8_t> bytes)>;
  class State;

  explicit Socket(std::shared_ptr<State> state) : state_{std::move(state)} {}
  Socket(Socket&&) noexcept = default;
  Socket& operator=(Socket&& other) noexcept;
  ~Socket();

  /// Starts to read. Called again, it hands the socket to new handlers.
  void start(Handlers handlers);
  /// For all that is read or sent from now on.
  void encrypt(Cipher incoming, Cipher outgoing);

  /// Never waits: what the kernel will not take is queued, so watch `backlog`.
  void send(ByteView bytes);
  std::size_t backlog() const;
  /// How long the peer has taken none of the backlog.
  Clock::duration stalled_for() const;

  /// Sends the backlog and hangs up, but goes on reading: closing with bytes unread would reset
  /// the connection, and could lose the last message.
  void finish();
  void close();
  bool is_open() const;

  /// The peer's IP address. Empty on a Unix socket.
  const std::string& peer() const;

 private:
  std::shared_ptr<State> state_;
};

/// Destroying it stops listening.
class Listener {
 public:
  class State;

  explicit Listener(std::shared_ptr<State> state) : state_{std::move(state)} {}
  Listener(Listener&&) noexcept = default;
  Listener& operator=(Listener&& other) noexcept;
  ~Listener();

  /// `HOST:PORT` with the port that it got, or a path.
  const std::string& address() const;
  /// Whether only this host can reach it.
  bool is_local() const;

  /// While `most` of its sockets are open, or descriptors have run out, callers wait in the
  /// kernel's queue.
  void accept(std::size_t most, std::function<void(Socket)> on_socket);

 private:
  std::shared_ptr<State> state_;
};

/// It must outlive its sockets and listeners.
class Loop {
 public:
  /// From here on, SIGINT and SIGTERM are held for `run`.
  Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();

  /// Port 0 picks a free one.
  [[nodiscard]] Result<Listener> listen(const Address& address);
  /// A Unix socket. Nothing may be at `path`, and the file is the caller's to remove.
  [[nodiscard]] Result<Listener> listen_at(const std::filesystem::path& path);

  /// The socket can be started and sent to at once. If nobody answers it closes, and `on_failure`
  /// hears why before `on_close` runs.
  Socket connect(const Address& address, std::function<void(const std::string& why)> on_failure);

  /// Runs `work` on the loop's thread. Any thread may call this one.
  void post(std::function<void()> work);

  /// Calls `tick` every `period` until it returns false, and `on_signal` at the first SIGINT or
  /// SIGTERM.
  void run(Clock::duration period, const std::function<bool()>& tick,
           const std::function<void()>& on_signal);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace afterimage::net
