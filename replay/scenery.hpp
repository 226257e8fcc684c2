#pragma once

#include <afterimage/model.hpp>

namespace afterimage {

/// Whether an actor is only decoration, which is left out unless it is asked for by name.
bool is_scenery(const Actor& actor, Flags flags);

}  // namespace afterimage
