#include "api/api.hpp"

#include <list>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "api/backstage.hpp"
#include "api/caller.hpp"
#include "api/rendezvous.hpp"

namespace afterimage::api {
namespace {

constexpr std::size_t max_connections = 256;

class Api final : public Service {
 public:
  Api(Venue& venue, std::string token, std::vector<ListenerPtr> listeners)
      : backstage_{venue, std::move(token)}, listeners_{std::move(listeners)} {
    for (const ListenerPtr& listener : listeners_) {
      listener->accept(max_connections, [this](net::Socket socket) {
        callers_.emplace_back(backstage_, std::move(socket), Game::Member{++arrivals_});
      });
    }
  }

  void tick() override {
    backstage_.games.tick();
    backstage_.errands.tick();
    for (Caller& caller : callers_) {
      caller.tick();
    }
    callers_.remove_if([](const Caller& caller) { return caller.has_ended(); });
  }

  void close() override {
    listeners_.clear();
    backstage_.games.flush();
    for (Caller& caller : callers_) {
      caller.close();
    }
  }

  bool closed() const override {
    return listeners_.empty() && callers_.empty() && backstage_.errands.empty() &&
           backstage_.games.empty();
  }

 private:
  Backstage backstage_;
  std::list<Caller> callers_;
  std::vector<ListenerPtr> listeners_;
  std::uint64_t arrivals_ = 0;
};

Result<std::vector<ListenerPtr>> listen(const Settings& settings, net::Loop& loop) {
  if (!settings.api) {
    return listen_in(settings.store.data, settings.listen.port, loop);
  }
  Result<net::Listener> listener = loop.listen(*settings.api);
  if (!listener) {
    return fail(Errc::io, fmt::format("cannot listen for plugins at {}: {}",
                                      settings.api->to_string(), listener.error().message));
  }
  spdlog::info("plugin API at {}", listener->address());
  if (!listener->is_local()) {
    spdlog::warn("the plugin API is not encrypted: keep its port to a network that you trust");
  }
  return std::vector{std::make_shared<net::Listener>(*std::move(listener))};
}

}  // namespace

Result<ServicePtr> open(Venue& venue) {
  return ensure_token(venue.settings.store.data).and_then([&](std::string&& token) {
    return listen(venue.settings, venue.loop).map([&](std::vector<ListenerPtr>&& listeners) {
      return ServicePtr{std::make_unique<Api>(venue, std::move(token), std::move(listeners))};
    });
  });
}

}  // namespace afterimage::api
