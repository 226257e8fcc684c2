#pragma once

// How things are put to people, on a terminal and in chat alike.

#include <cstdint>
#include <string>
#include <string_view>

#include <afterimage/replay.hpp>

namespace afterimage {

/// `1:05.5`, or `1:02:05.5` from an hour on.
std::string clock_time(std::int64_t ticks, int tick_rate);

/// `2026-03-14T20:05:09Z`.
std::string iso_time(UtcTime time);

/// `1 actor`, `2 actors`.
std::string counted(std::uint64_t count, std::string_view noun);

/// Somebody's text, with each control character as `?`, so that it cannot start a line of its own
/// or command a terminal.
std::string printable(std::string_view text);

}  // namespace afterimage
