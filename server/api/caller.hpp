#pragma once

#include <memory>
#include <optional>

#include "api/backstage.hpp"
#include "api/link.hpp"
#include "api/session.hpp"

namespace afterimage::api {

/// One connection's life: its hello, its session, and its goodbye or the lack of one.
class Caller {
 public:
  Caller(Backstage& backstage, net::Socket socket, Game::Member member);
  Caller(const Caller&) = delete;
  Caller& operator=(const Caller&) = delete;
  ~Caller() = default;

  /// Every 50 ms.
  void tick();
  /// Refuses new requests, answers those that it has, and hangs up.
  void close();
  bool has_ended() const { return link_->has_ended() && !session_; }

 private:
  void receive(plugin::Request& request);
  void greet(const plugin::Request& request, const Answer& answer);
  Outcome<std::shared_ptr<Game>> admit(const plugin::Request& request) const;
  void end(std::string_view how);
  std::size_t unanswered() const { return static_cast<std::size_t>(ticket_.use_count() - 1); }

  Backstage* backstage_;
  Game::Member member_;
  std::shared_ptr<Link> link_;
  std::shared_ptr<void> ticket_ = std::make_shared<char>();
  std::optional<Session> session_;
  std::optional<net::Clock::time_point> closing_since_;
};

}  // namespace afterimage::api
