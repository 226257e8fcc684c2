#pragma once

// `/replay ghost`, which needs a live server.

#include <string_view>

#include "viewing/commands.hpp"
#include "viewing/words.hpp"

namespace afterimage::viewing {

/// Takes `ID [NAME] [here]`, `restart` or `stop [NAME]`.
Result<Reply> ghost(Viewer& viewer, std::string_view words);

/// For completions, from what the catalog last told this viewer.
Words ghost_choices(Viewer& viewer);

}  // namespace afterimage::viewing
