#pragma once

// `/replay list`.

#include <string_view>

#include "viewing/commands.hpp"
#include "viewing/words.hpp"

namespace afterimage::viewing {

/// Takes a player, a page, or both in that order. With a catalog, it answers on a later tick.
Result<Reply> list(Viewer& viewer, std::string_view words);

/// For completions, from what the catalog last told this viewer.
Words all_players(Viewer& viewer);

}  // namespace afterimage::viewing
