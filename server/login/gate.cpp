#include "login/gate.hpp"

#include <list>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "login/caller.hpp"

namespace afterimage::login {
namespace {

using Mode = LoginSettings::Mode;

constexpr std::size_t max_connections = 4096;
/// Past this the oldest gives way, so that those who say nothing cannot keep players out.
constexpr std::size_t max_callers = 1024;

class ListeningGate final : public Gate {
 public:
  ListeningGate(Venue& venue, std::function<void(Arrival)> on_arrival)
      : porch_{venue, std::move(on_arrival)} {}

  Result<> start(net::Listener listener) {
    const Settings& settings = porch_.venue.settings;
    if (settings.login.mode == Mode::offline && !settings.offline_mode && !listener.is_local()) {
      return fail(Errc::invalid,
                  "anyone who can reach it could join under any name; set login.mode in the "
                  "config, or add --offline-mode (offline_mode = true) if that is what you want");
    }
    if (settings.login.mode == Mode::online) {
      Result<minecraft::ServerKey> key = minecraft::ServerKey::generate();
      if (!key) {
        return fail(key.error());
      }
      porch_.key = *std::move(key);
      porch_.session_server.emplace(settings.login.session_server);
    }
    address_ = listener.address();
    listener_ = std::move(listener);
    listener_->accept(max_connections, [this](net::Socket socket) { greet(std::move(socket)); });
    return {};
  }

  const std::string& address() const override { return address_; }

  void tick() override {
    for (Caller& caller : callers_) {
      caller.tick();
    }
    forget_the_gone();
  }

  void close() override {
    listener_.reset();
    for (Caller& caller : callers_) {
      caller.turn_away("The server is closing.");
    }
  }

  bool closed() const override { return !listener_ && callers_.empty(); }

 private:
  void greet(net::Socket socket) {
    if (callers_.size() == max_callers) {
      forget_the_gone();
    }
    if (callers_.size() == max_callers) {
      callers_.front().turn_away("Too many are logging in at once. Try again.");
      callers_.pop_front();
    }
    callers_.emplace_back(porch_, std::move(socket));
  }

  void forget_the_gone() {
    callers_.remove_if([](const Caller& caller) { return caller.gone(); });
  }

  Porch porch_;
  std::string address_;
  std::optional<net::Listener> listener_;
  std::list<Caller> callers_;  // Oldest first.
};

}  // namespace

Result<std::unique_ptr<Gate>> Gate::open(Venue& venue, std::function<void(Arrival)> on_arrival) {
  auto gate = std::make_unique<ListeningGate>(venue, std::move(on_arrival));
  const Address& address = venue.settings.listen;
  const Result<> started = venue.loop.listen(address).and_then(
      [&](net::Listener&& listener) { return gate->start(std::move(listener)); });
  if (!started) {
    return fail(started.error().code, fmt::format("cannot listen on {}: {}", address.to_string(),
                                                  started.error().message));
  }
  return gate;
}

}  // namespace afterimage::login
