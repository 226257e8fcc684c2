#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <string_view>

#include "login/arrival.hpp"
#include "login/session_server.hpp"
#include "minecraft/frames.hpp"
#include "minecraft/login/encryption.hpp"
#include "venue.hpp"

namespace afterimage::login {

/// What all of a gate's callers share.
struct Porch {
  Venue& venue;
  std::function<void(Arrival)> on_arrival;
  // Both are there in online mode only.
  std::optional<minecraft::ServerKey> key;
  std::optional<SessionServer> session_server;
};

/// One connection, from its first byte until it is let through or turned away.
class Caller {
 public:
  /// `porch` must outlive it.
  Caller(Porch& porch, net::Socket socket);
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller() = default;

  /// Every 50 ms.
  void tick();
  /// Tells the client why, if it can be told.
  void turn_away(std::string_view reason);
  /// There is nothing more to do for it.
  bool gone() const { return awaiting_ == Awaiting::nothing; }

 private:
  static constexpr std::chrono::seconds deadline{30};

  enum class Awaiting { handshake, login_start, forwarding, secret, verdict, hang_up, nothing };

  void receive(ByteView bytes);
  void send(ByteView packet);

  // One for each thing that it awaits.
  void read_handshake(ByteView packet);
  void read_login_start(ByteView packet);
  void read_forwarding(ByteView packet);
  void read_secret(ByteView packet);
  void read_verdict(const SessionServer::Verdict& verdict);

  void take_word_of_proxy(Result<Identity> identity);
  /// The `cause` is for the log alone.
  void refuse(std::string_view reason, std::string_view cause);
  void let_through();

  Porch* porch_;
  Arrival arrival_;
  Awaiting awaiting_ = Awaiting::handshake;
  std::int64_t ticks_left_ = deadline / Service::period;
  minecraft::FrameReader inbox_;

  std::int32_t question_id_ = 0;
  std::optional<minecraft::Challenge> challenge_;
  std::future<SessionServer::Verdict> verdict_;
};

}  // namespace afterimage::login
