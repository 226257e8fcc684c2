#pragma once

// The commands that press a playback's controls. Each needs a viewer who is watching, and is run
// within `Performance::move` if it may seek, or else `Performance::adjust`.

#include <cstdint>
#include <string_view>

#include <afterimage/result.hpp>

#include "viewing/words.hpp"

namespace afterimage::viewing {

class Viewer;

namespace steering {

// Of time, which is shared.
Result<> pause(Viewer& viewer, std::string_view nothing);
Result<> resume(Viewer& viewer, std::string_view nothing);
Result<> toggle(Viewer& viewer, std::string_view nothing);
Result<> speed(Viewer& viewer, std::string_view number);
Result<> faster(Viewer& viewer, std::string_view nothing);
Result<> slower(Viewer& viewer, std::string_view nothing);
Result<> seek(Viewer& viewer, std::string_view time);
Result<> skip(Viewer& viewer, std::string_view time);
Result<> frame(Viewer& viewer, std::string_view ticks);
Result<> next(Viewer& viewer, std::string_view kind);
Result<> previous(Viewer& viewer, std::string_view kind);
Result<> restart(Viewer& viewer, std::string_view nothing);
Result<> loop(Viewer& viewer, std::string_view nothing);

// Of their own camera.
Result<> follow(Viewer& viewer, std::string_view name);
Result<> cycle(Viewer& viewer, std::string_view nothing);
Result<> go_to(Viewer& viewer, std::string_view name);
Result<> highlight(Viewer& viewer, std::string_view name);
Result<> reveal(Viewer& viewer, std::string_view on_or_off);
Result<> sounds(Viewer& viewer, std::string_view on_or_off);

// For completions, at any time.
Words actor_labels(Viewer& viewer);
Words mark_kinds(Viewer& viewer);

}  // namespace steering

/// Reads `90` (seconds), `1:30` or `1800t` as a number of ticks. A minus may go before any.
Result<std::int64_t> parse_time(std::string_view text, int tick_rate);

}  // namespace afterimage::viewing
