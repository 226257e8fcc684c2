#pragma once

#include <memory>

#include "login/gate.hpp"
#include "venue.hpp"

namespace afterimage::proxy {

/// Relays each arrival to the upstream server, and feeds the venue's studio with what passes.
std::unique_ptr<login::Host> open(Venue& venue);

}  // namespace afterimage::proxy
