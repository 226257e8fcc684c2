#pragma once

#include "api/game.hpp"
#include "api/refusal.hpp"

namespace afterimage::api {

/// Writes all that makes sense of a push, and closes its tick. The error is that of the first part
/// that was left out.
Outcome<> apply(const plugin::Push& push, Game& game, Game::Member from);

}  // namespace afterimage::api
