#pragma once

#include <memory>

#include "login/gate.hpp"
#include "venue.hpp"

namespace afterimage::theatre {

/// Gives each arrival a world of their own, in which to watch the venue's programme.
std::unique_ptr<login::Host> open(Venue& venue);

}  // namespace afterimage::theatre
