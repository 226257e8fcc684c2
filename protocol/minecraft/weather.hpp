#pragma once

#include <cstdint>

/// The events of `game_state_change` that are about the weather.
namespace afterimage::minecraft::weather {

/// Each says that a change begins, so the first leaves a client dry and the second in full rain.
inline constexpr std::uint8_t rain_starts = 1;
inline constexpr std::uint8_t rain_stops = 2;

inline constexpr std::uint8_t rain_level = 7;
inline constexpr std::uint8_t thunder_level = 8;

}  // namespace afterimage::minecraft::weather
