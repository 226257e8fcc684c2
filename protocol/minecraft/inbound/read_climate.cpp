// The packets that give the time of day and the weather. One of them changes the game mode too.

#include <algorithm>
#include <cmath>
#include <optional>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"
#include "minecraft/weather.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

constexpr std::uint8_t game_mode_event = 3;

/// Gives the clock that the sky follows, if the packet sets it.
std::optional<WorldClock> read_clocks(Packet& in, const View& view, std::int64_t age) {
  std::optional<WorldClock> found;
  in.each([&] {
    const std::int32_t id = in.varint();
    const WorldClock clock = WorldClock::read(in, age);
    if (without_namespace(view.registries.world_clock(id)) == "overworld") {
      found = clock;
    }
  });
  return found;
}

}  // namespace

void update_time(Packet& in, View& view) {
  const auto age = in.fixed<std::int64_t>();
  if (!in.require(in_range(Tick{age}))) {
    return;
  }
  Climate climate = view.climate;
  if (!in.since(775)) {
    const auto time = static_cast<double>(in.fixed<std::int64_t>());
    climate.time = in.since(768) ? time : std::abs(time);  // At first a minus said that it stood,
    layout::since<768, layout::boolean>(in);               // and now this does.
  } else if (const auto set = read_clocks(in, view, age); set || climate.clock) {
    climate.clock = set ? set : climate.clock;
    climate.time = std::floor(climate.clock->at(age));
  }
  if (!in.done()) {
    return;
  }
  view.climate = climate;
  if (view.self) {
    view.realm.listener->timed(age);
  }
}

void game_state_change(Packet& in, View& view) {
  const std::uint8_t event = in.byte();
  const double value = in.real();
  if (!in.done()) {
    return;
  }
  if (event == weather::rain_starts || event == weather::rain_stops) {
    view.climate.rain = event == weather::rain_stops ? 1 : 0;
  } else if (event == weather::rain_level) {
    view.climate.rain = std::clamp(value, 0.0, 1.0);
  } else if (event == weather::thunder_level) {
    view.climate.thunder = std::clamp(value, 0.0, 1.0);
  } else if (Body* body = view.own_body(); body && event == game_mode_event) {
    body->spectating = value == spectator_mode;
    view.self->game_mode =
        static_cast<std::uint8_t>(value >= 0 && value <= spectator_mode ? value : 0);
  }
}

}  // namespace afterimage::minecraft::inbound::readers
