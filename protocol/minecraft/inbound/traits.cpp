#include "minecraft/inbound/traits.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "minecraft/names.hpp"

namespace afterimage::minecraft::inbound {
namespace {

struct TrackedAttribute {
  std::string_view name;
  std::string_view track;
  double usual;
  double least;
  double most;

  /// The game's modifiers are floats, whose last digits are noise.
  void write(double value, Traits::Tracks& tracks) const {
    const double held = std::isnan(value) ? least : std::clamp(value, least, most);
    if (const double rounded = std::round(held * 10'000) / 10'000; rounded != usual) {
      tracks[std::string{track}] = rounded;
    } else {
      tracks.erase(std::string{track});
    }
  }
};

constexpr auto tracked_attributes = std::to_array<TrackedAttribute>({
    {"scale", tracks::scale, 1, 1.0 / 16, 16},
    {"entity_interaction_range", tracks::reach, 3, 0, 64},
    {"knockback_resistance", tracks::knockback_resistance, 0, 0, 1},
});

std::string track_of_effect(std::string_view name) {
  return std::string{tracks::effect}.append(name);
}

}  // namespace

void Traits::set_attribute(std::string_view name, double base, double modified) {
  for (const TrackedAttribute& attribute : tracked_attributes) {
    if (attribute.name == without_namespace(name)) {
      attribute.write(modified, tracks_);
      attribute.write(base, unmodified_);
    }
  }
}

void Traits::add_effect(std::string_view name, int level, std::int32_t ticks) {
  const std::string track = track_of_effect(name);
  tracks_[track] = level;
  if (ticks < 0) {
    countdowns_.erase(track);
  } else {
    countdowns_[track] = {ticks};
  }
}

void Traits::remove_effect(std::string_view name) {
  const std::string track = track_of_effect(name);
  tracks_.erase(track);
  countdowns_.erase(track);
}

bool Traits::run_to(Tick tick) {
  for (auto next = countdowns_.begin(); next != countdowns_.end();) {
    auto& [track, countdown] = *next;
    countdown.from = countdown.from.value_or(tick);
    if (tick - *countdown.from >= countdown.ticks) {
      tracks_.erase(track);
      next = countdowns_.erase(next);
    } else {
      ++next;
    }
  }
  return !countdowns_.empty();
}

void Traits::respawn(bool keeps_modifiers) {
  countdowns_.clear();
  if (keeps_modifiers) {
    std::erase_if(tracks_,
                  [](const auto& track) { return track.first.starts_with(tracks::effect); });
  } else {
    tracks_ = unmodified_;
  }
}

}  // namespace afterimage::minecraft::inbound
