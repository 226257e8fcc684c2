#include "minecraft/outbound/sky.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "minecraft/weather.hpp"

namespace afterimage::minecraft {
namespace {

/// A time that no client can be given becomes one with the same sun and moon.
std::int64_t clock_reading(double time) {
  constexpr double lunar_month = 8 * 24'000;
  const bool fits = time >= 0 && time < 0x1p53;
  const double within = std::fmod(time, lunar_month);
  return static_cast<std::int64_t>(fits ? time : within + (within < 0 ? lunar_month : 0));
}

}  // namespace

void Sky::track(std::string_view name, const Value<ActorIndex>& value) {
  const double* number = std::get_if<double>(&value);
  const bool recorded = number != nullptr && std::isfinite(*number);
  const auto level = static_cast<float>(recorded ? std::clamp(*number, 0.0, 1.0) : 0);
  if (name == tracks::time) {
    wanted_.time = recorded ? clock_reading(*number) : noon;
  } else if (name == tracks::rain) {
    wanted_.rain = level;
  } else if (name == tracks::thunder) {
    wanted_.thunder = level;
  }
}

void Sky::enter() {
  sent_ = Outlook{};
  age_ = 0;
}

void Sky::send_changes() {
  if (!sent_) {
    return;
  }
  const Outlook was = std::exchange(*sent_, wanted_);
  if (wanted_.time != was.time) {
    send_time();
  }
  if ((wanted_.rain > 0) != (was.rain > 0)) {
    send_event(wanted_.rain > 0 ? weather::rain_starts : weather::rain_stops);
  }
  if (wanted_.rain != was.rain) {
    send_event(weather::rain_level, wanted_.rain);
  }
  if (wanted_.thunder != was.thunder) {
    send_event(weather::thunder_level, wanted_.thunder);
  }
}

void Sky::send_time() const {
  const std::int64_t time = *wanted_.time;
  outlet_->bundle(clientbound::Play::update_time, [&](PacketWriter& out) {
    out.fixed(age_);
    if (const auto clock = ids_->overworld_clock()) {
      out.count(1);
      out.varint(*clock);
      out.varlong(time);
      out.fixed(0.0F);  // The part of a tick,
      out.fixed(0.0F);  // and the rate.
    } else if (outlet_->since(775)) {
      out.count(0);
    } else if (outlet_->since(768)) {
      out.fixed(time);
      out.boolean(false);
    } else {
      out.fixed(-std::max<std::int64_t>(time, 1));  // Only a negative time stands still.
    }
  });
}

void Sky::send_event(std::uint8_t event, float level) const {
  outlet_->bundle(clientbound::Play::game_state_change, [&](PacketWriter& out) {
    out.byte(event);
    out.fixed(level);
  });
}

}  // namespace afterimage::minecraft
