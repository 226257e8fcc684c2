#include "crew.hpp"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "studio.hpp"
#include "viewing/programme.hpp"

namespace afterimage {

Crew::~Crew() {
  while (!services_.empty()) {
    services_.pop_back();
  }
}

void Crew::add(ServicePtr service) {
  services_.push_back(std::move(service));
}

void Crew::close() {
  spdlog::info("closing");
  enter(Phase::closing);
  std::ranges::for_each(services_, &Service::close);
}

void Crew::enter(Phase phase) {
  phase_ = phase;
  ticks_left_ = grace / Service::period;
}

bool Crew::tick() {
  const net::Clock::time_point start = net::Clock::now();
  std::ranges::for_each(services_, &Service::tick);
  if (venue_->studio) {
    venue_->studio->tick();
  }
  venue_->vitals.viewers = venue_->programme.watching();
  tick_times_.add(net::Clock::now() - start);
  return phase_ == Phase::serving || wind_down();
}

bool Crew::wind_down() {
  Studio* studio = venue_->studio;
  const bool is_done =
      phase_ == Phase::closing ? std::ranges::all_of(services_, &Service::closed) : studio->idle();
  if (!is_done && --ticks_left_ > 0) {
    return true;
  }
  if (!is_done) {
    spdlog::warn(phase_ == Phase::closing ? "some connections did not close in time"
                                          : "some captures are still being saved");
  }
  if (phase_ == Phase::saving || !studio) {
    return false;
  }
  studio->flush();
  enter(Phase::saving);
  return true;
}

}  // namespace afterimage
