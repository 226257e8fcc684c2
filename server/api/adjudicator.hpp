#pragma once

#include "api/game.hpp"
#include "api/refusal.hpp"

namespace afterimage::api {

/// The verdict on a `validate_ray` or a `validate_melee`, by Minecraft's rules where it gives none.
Outcome<plugin::Response> validate(const plugin::Request& request, Game& game);

}  // namespace afterimage::api
