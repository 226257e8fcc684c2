#include "minecraft/inbound/climate.hpp"

#include <cmath>

namespace afterimage::minecraft::inbound {
namespace {

/// Some plugins send the time in every tick. It is noted once a second, as vanilla sends it, unless
/// it leaps.
constexpr std::int64_t ticks_between_readings = 20;
constexpr double longest_creep = 100;

/// The game moves it by hundredths.
Value<ActorId> as_level(double level) {
  const double rounded = std::round(level * 100) / 100;
  return rounded > 0 ? Value<ActorId>{rounded} : Value<ActorId>{};
}

}  // namespace

void Climates::report(WorldId world, std::uint64_t client, const Climate& climate, Tick tick) {
  auto& [speaker, last] = stations_.try_emplace(world, Station{client}).first->second;
  if (speaker != client) {
    return;
  }
  feed_->set(world, tracks::rain, as_level(climate.rain));
  feed_->set(world, tracks::thunder, as_level(climate.thunder));

  if (!climate.time || (last && last->time == *climate.time)) {
    return;
  }
  if (!last || tick - last->taken >= ticks_between_readings ||
      std::abs(*climate.time - last->time) > longest_creep) {
    last = {*climate.time, tick};
    feed_->set(world, tracks::time, *climate.time);
  }
}

void Climates::leave(WorldId world, std::uint64_t client) {
  if (const auto station = stations_.find(world);
      station != stations_.end() && station->second.client == client) {
    stations_.erase(station);
  }
}

}  // namespace afterimage::minecraft::inbound
