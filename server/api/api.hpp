#pragma once

#include <afterimage/result.hpp>

#include "venue.hpp"

namespace afterimage::api {

/// Listens for plugins. The venue must have a store.
[[nodiscard]] Result<ServicePtr> open(Venue& venue);

}  // namespace afterimage::api
