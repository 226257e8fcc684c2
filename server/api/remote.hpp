#pragma once

// A plugin's way of pressing a playback's controls.

#include <span>

#include "api/refusal.hpp"
#include "viewing/performance.hpp"

namespace afterimage::api {

/// Any control but those that say who watches. One of the camera is for each of `viewers` who can
/// take it, and fails if none can.
Outcome<> press(const plugin::Control& control, viewing::Performance& performance,
                std::span<viewing::Viewer* const> viewers);

}  // namespace afterimage::api
