#pragma once

// The hotbar on a stage. Each button is a command.

#include <span>

#include "minecraft/outbound/playhouse.hpp"

namespace afterimage::viewing {

class Viewer;

std::span<const minecraft::Button> buttons();

/// Does what they have pressed since the last call. It tells them only what their bars will not.
void obey_gestures(Viewer& viewer);

}  // namespace afterimage::viewing
