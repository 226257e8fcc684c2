#pragma once

#include <cstdint>

namespace afterimage::minecraft {

// The game's numbers, in every version.
inline constexpr std::uint8_t creative_mode = 1;
inline constexpr std::uint8_t adventure_mode = 2;
inline constexpr std::uint8_t spectator_mode = 3;

}  // namespace afterimage::minecraft
