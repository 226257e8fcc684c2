#pragma once

// What a client acts out by itself for a body, given only a number.

#include <cstdint>

namespace afterimage::minecraft {

// Of the `animation` packet.
inline constexpr std::uint8_t main_hand_swing = 0;
/// The game has not sent this since it has had damage events, but some other servers do.
inline constexpr std::uint8_t hurt_flinch = 1;
inline constexpr std::uint8_t off_hand_swing = 3;
inline constexpr std::uint8_t critical_sparks = 4;

// Of the `entity_status` packet. From 770 the game does not send the two of shields.
inline constexpr std::int8_t death_fall = 3;
inline constexpr std::int8_t shield_struck = 29;
inline constexpr std::int8_t shield_knocked_aside = 30;
inline constexpr std::int8_t totem_burst = 35;

}  // namespace afterimage::minecraft
