#pragma once

#include <cstdint>

#include "minecraft/outbound/setting.hpp"

namespace afterimage::minecraft::live {

/// Where a teleport leads. `relative` says what counts from `was`: from its lowest bit, x, y, z,
/// yaw and pitch.
inline Viewpoint teleported(const Viewpoint& was, const Viewpoint& to, std::uint32_t relative) {
  const auto part = [relative]<class T>(int bit, T value) {
    return (relative >> bit & 1) != 0 ? value : T{0};
  };
  const Vec3 from = was.position;
  return {to.position + Vec3{part(0, from.x), part(1, from.y), part(2, from.z)},
          to.yaw + part(3, was.yaw), to.pitch + part(4, was.pitch)};
}

}  // namespace afterimage::minecraft::live
