#include "sightings.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "blend.hpp"

namespace afterimage::netcode {
namespace {

double time_of(Tick tick) {
  return static_cast<double>(tick.count);
}

Sample sample_of(const Sighting& sighting) {
  return to_sample(sighting.frame, {}, sighting.who->look_steps);
}

/// Whether one body went from the first to the second by the way between.
bool travelled(const Sighting& from, const Sighting& to) {
  return from.who && to.who && to.leapt <= from.tick && from.held < to.tick;
}

}  // namespace

const Sighting* Sightings::find(Tick tick) const {
  const auto found = std::ranges::lower_bound(heard_, tick, {}, &Sighting::tick);
  return found != heard_.end() && found->tick == tick ? &*found : nullptr;
}

void Sightings::add(Incoming update, std::size_t most) {
  const auto place_of = [this](Tick tick) {
    return std::ranges::lower_bound(heard_, tick, {}, &Sighting::tick);
  };
  const Tick tick = update.sighting.tick;
  if (find(tick) == nullptr) {
    heard_.insert(place_of(tick), std::move(update.sighting));
  }
  auto sighting = place_of(update.rest ? update.rest->baseline : tick);
  if (update.rest) {
    sighting->held = std::max(sighting->held, update.rest->held);
  }
  // A rest is true of every sighting within it, whichever of the two came first.
  for (sighting = std::max(sighting, std::next(heard_.begin())); sighting != heard_.end();
       ++sighting) {
    sighting->held = std::max(sighting->held, std::prev(sighting)->held);
  }
  if (heard_.size() > most) {
    heard_.pop_front();
  }
}

std::optional<Replica> Sightings::show(double time, double lookahead) {
  const auto next = std::ranges::upper_bound(
      heard_, time, {}, [](const Sighting& sighting) { return time_of(sighting.tick); });
  if (next == heard_.begin() || !std::prev(next)->who) {
    shown_leap_.reset();
    return std::nullopt;
  }
  const Sighting& last = *std::prev(next);
  const double since = time - time_of(last.held);

  if (next == heard_.end()) {
    Replica replica = replica_of(last);
    extrapolate(replica, std::min(since, lookahead));
    return replica;
  }
  if (next->who && next->leapt > last.tick && time >= time_of(next->leapt)) {
    // The snapshot of the leap itself is missing.
    return replica_of(*next);
  }
  Replica replica = replica_of(last);
  if (since > 0 && travelled(last, *next)) {
    const double fraction = since / static_cast<double>(next->tick - last.held);
    replica.sample = blend(replica.sample, sample_of(*next), fraction);
  }
  return replica;
}

Replica Sightings::replica_of(const Sighting& sighting) {
  return {.id = sighting.who->id,
          .kind = sighting.who->kind,
          .sample = sample_of(sighting),
          .teleported = std::exchange(shown_leap_, sighting.leapt) != sighting.leapt};
}

// Only the position: a guessed turn is more often wrong than right.
void Sightings::extrapolate(Replica& replica, double ticks) const {
  const Sighting& last = heard_.back();
  if (ticks <= 0 || last.still || heard_.size() < 2) {
    return;
  }
  if (const Sighting& before = heard_[heard_.size() - 2]; travelled(before, last)) {
    Vec3& position = replica.sample.position;
    const Vec3 way = position - sample_of(before).position;
    position = position + way * (ticks / static_cast<double>(last.tick - before.held));
    replica.extrapolated = true;
  }
}

}  // namespace afterimage::netcode
