#pragma once

// How a viewer is told where a playback is.

#include <string>
#include <string_view>

#include <afterimage/sink.hpp>

#include "minecraft/outbound/bars.hpp"

namespace afterimage::viewing {

class Performance;

/// Puts in `{state}`, `{time}`, `{length}`, `{speed}`, `{scene}`, `{scenes}` and `{following}`. All
/// else stays as it is.
std::string fill_in(std::string_view text, const Performance& performance, const Camera& camera);

void show_bars(minecraft::Bars& bars, const Performance& performance, const Camera& camera);

/// For chat: `Paused at 1:29.5 of 2:00.0 (tick 1790), speed 1`.
std::string status_line(const Performance& performance, const Camera& camera);

}  // namespace afterimage::viewing
