#include "proxy/proxy.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include "proxy/relay.hpp"

namespace afterimage::proxy {
namespace {

class Proxy final : public login::Host {
 public:
  explicit Proxy(Venue& venue) : venue_{&venue} {}

  void admit(login::Arrival arrival) override { relays_.emplace_back(*venue_, std::move(arrival)); }

  void tick() override {
    std::ranges::for_each(relays_, &Relay::tick);
    relays_.remove_if([](const Relay& relay) { return relay.ended(); });
    venue_->vitals.players =
        static_cast<std::uint64_t>(std::ranges::count_if(relays_, &Relay::is_player));
  }

  void close() override {
    for (Relay& relay : relays_) {
      relay.dismiss("The server's proxy is stopping. Join again in a moment.");
    }
  }

  bool closed() const override { return relays_.empty(); }

 private:
  Venue* venue_;
  std::list<Relay> relays_;
};

}  // namespace

std::unique_ptr<login::Host> open(Venue& venue) {
  return std::make_unique<Proxy>(venue);
}

}  // namespace afterimage::proxy
