#pragma once

// The program that the crash tests kill and starve: a game server in small.
//
//   crash_victim DATA NAME fast|real MATCHES [FAULT NTH]
//
// For each match it opens a store, journals one recording, saves another and closes the store. Ann
// is at x = tick. It tells what it has been promised, a line at a time:
//
//   fed LABEL TICK       the tick is committed, and the journal has reported no error
//   synced LABEL TICK    the journal says that the tick is on the disk
//   whole LABEL DIGEST   a receipt
//   error MESSAGE        an error or a warning
//
// `crash_victim FOLDER flood` journals 80 MiB of marks to a disk that hangs, then tells `flooded`.

#include <array>
#include <cstdint>

namespace afterimage::testing {

inline constexpr int ticks_a_second = 20;
inline constexpr int ticks_a_match = 50;
inline constexpr std::array<std::uint8_t, 3> victim_key{'k', 'e', 'y'};

}  // namespace afterimage::testing
