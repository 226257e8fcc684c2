#pragma once

// The commands that choose what to watch. Those that ask the catalog answer on a later tick.

#include <functional>
#include <string>
#include <string_view>

#include "viewing/commands.hpp"
#include "viewing/programme.hpp"
#include "viewing/words.hpp"

namespace afterimage::viewing {

/// Answers with `then(show)`, now or on a later tick, if `id` is a recording that they may watch.
using WithShow = std::function<Result<Reply>(const ShowPtr&)>;
Result<Reply> with_show(Viewer& viewer, std::string_view id, const WithShow& then);

/// What somebody is told as they begin to watch: `text`, and the show's warning if it has one.
Reply announce(const Show& show, std::string text);

/// On a live server, the id may be followed by `stage`, `here` or `at X Y Z`.
Result<Reply> watch(Viewer& viewer, std::string_view id);
Result<Reply> leave(Viewer& viewer, std::string_view nothing);
Result<Reply> capture(Viewer& viewer, std::string_view player);
Result<Reply> pin(Viewer& viewer, std::string_view id);
Result<Reply> share(Viewer& viewer, std::string_view id);

// For completions, from what the catalog last told this viewer.
Words show_ids(Viewer& viewer);
/// For staff alone, since some may be vanished.
Words players_present(Viewer& viewer);

}  // namespace afterimage::viewing
