#pragma once

#include <cstdint>

#include <afterimage/model.hpp>

#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// In blocks a tick. More than every version can take keeps only its direction.
void send_velocity(Outlet& outlet, std::int32_t entity, Vec3 velocity);

}  // namespace afterimage::minecraft
