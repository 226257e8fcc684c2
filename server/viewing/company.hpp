#pragma once

// The commands for watching together.

#include <string_view>

#include "viewing/commands.hpp"
#include "viewing/words.hpp"

namespace afterimage::viewing {

Result<Reply> invite(Viewer& viewer, std::string_view player);
/// Takes an invitation, and the right to watch that recording.
Result<Reply> join(Viewer& viewer, std::string_view host);

// For completions.
Words invitable(Viewer& viewer);
Words inviters(Viewer& viewer);

}  // namespace afterimage::viewing
