#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <afterimage/model.hpp>

#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// Particles, which make no sound.
struct Spray {
  std::string_view particle;  ///< One that every version has.
  Vec3 place;
  std::int32_t count = 1;
  float spread = 0;
  float speed = 0;
  std::optional<std::int32_t> block;    ///< For `block`.
  std::optional<std::uint32_t> colour;  ///< For `entity_effect` and `dust`: 0xRRGGBB.
  std::optional<float> size;            ///< For `dust`: 0.01 to 4.
};

void send_spray(Outlet& outlet, const Spray& spray);

}  // namespace afterimage::minecraft
