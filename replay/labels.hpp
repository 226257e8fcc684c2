#pragma once

// Telling the actors of a replay apart, for a person.

#include <string>
#include <vector>

#include <afterimage/replay.hpp>

namespace afterimage {

/// What to call each actor where no two may be alike: its name, or else its kind, and `#2` and so
/// on after those that repeat.
std::vector<std::string> labels_of(const Replay& replay);

}  // namespace afterimage
