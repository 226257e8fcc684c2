#include "proxy/proxy.hpp"

#include <algorithm>
#include <list>
#include <utility>

#include <spdlog/spdlog.h>

#include "minecraft/inbound/realm.hpp"
#include "proxy/relay.hpp"
#include "proxy/server_clock.hpp"
#include "proxy/tripwire.hpp"
#include "studio.hpp"
#include "viewing/programme.hpp"
#include "wording.hpp"

namespace afterimage::proxy {
namespace {

constexpr std::ptrdiff_t most_status_relays = 256;

class Proxy final : public login::Host, public minecraft::Realm::Listener {
 public:
  explicit Proxy(Venue& venue)
      : venue_{&venue},
        realm_{std::make_shared<minecraft::Realm>(venue.studio->feed(), *this,
                                                  venue.settings.system_messages)},
        tripwire_{venue.settings.triggers, *venue.studio, venue.vitals} {
    venue.studio->witness(realm_);
  }

  void admit(login::Arrival arrival) override {
    relays_.emplace_back(*venue_, *realm_, std::move(arrival));
    // Anybody can ask for the status, and they must not take the players' places at the gate.
    if (std::ranges::count_if(relays_, &Relay::asks_status) > most_status_relays) {
      relays_.erase(std::ranges::find_if(relays_, &Relay::asks_status));
    }
  }

  void tick() override {
    venue_->programme.tick();
    std::ranges::for_each(relays_, &Relay::tick);
    relays_.remove_if([](const Relay& relay) { return relay.ended(); });
    venue_->vitals.players =
        static_cast<std::uint64_t>(std::ranges::count_if(relays_, &Relay::is_playing));

    if (std::ranges::none_of(relays_, &Relay::is_read)) {
      clock_.lose_track(now());
    }
    if (const std::optional<Tick> tick = clock_.step(now())) {
      commit(*tick);
    }
  }

  void close() override {
    closing_ = true;
    commit(clock_.force_step());  // Waiting captures are cut next, and their cause may be in it.
    for (Relay& relay : relays_) {
      relay.dismiss("The server's proxy is stopping. Join again in a moment.");
    }
  }

  bool closed() const override { return relays_.empty(); }

  // As the realm's listener.

  net::Clock::time_point now() const override { return net::Clock::now(); }
  void timed(std::int64_t age) override { clock_.hear(age, now()); }

  void met(const Actor& player) override {
    venue_->studio->meet(player.uuid, player.name, player.first_hand);
  }

  void fought(const Uuid& attacker, const Uuid& victim) override {
    tripwire_.fought(attacker, victim, now());
  }

  void died(const Uuid& player) override { tripwire_.died(player, now()); }

  void commanded(const Actor& player, std::string_view line) override {
    tripwire_.commanded(player, line, now());
  }

  void left(const Uuid& player) override {
    if (!closing_) {
      tripwire_.left(player, now());
    }
  }

 private:
  void commit(Tick tick) {
    // Each second even if it is the same, since a world may have been added.
    if (const std::optional<double> tps = clock_.tps();
        tps != tps_ || (tps && tick.count % 20 == 0)) {
      tps_ = tps;
      venue_->studio->feed().mark(
          {.kind = marks::server, .numbers = tps ? std::vector{*tps} : std::vector<double>{}});
    }
    venue_->studio->prepare_tick();
    if (const Result<> committed = realm_->commit(tick);
        !committed && !std::exchange(warned_, true)) {
      spdlog::warn("some of what the server sends cannot be recorded, starting with this: {}",
                   printable(committed.error().message));
    }
  }

  Venue* venue_;
  std::shared_ptr<minecraft::Realm> realm_;
  ServerClock clock_{net::Clock::now()};
  Tripwire tripwire_;
  std::optional<double> tps_;
  bool warned_ = false;
  bool closing_ = false;
  std::list<Relay> relays_;
};

}  // namespace

std::unique_ptr<login::Host> open(Venue& venue) {
  return std::make_unique<Proxy>(venue);
}

}  // namespace afterimage::proxy
