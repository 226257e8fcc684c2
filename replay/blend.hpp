#pragma once

// What lies between two samples: the same for playback, rewinding, ghosts and netcode.

#include <cstdint>

#include <afterimage/mark.hpp>
#include <afterimage/model.hpp>

namespace afterimage {

/// Position and angles go `fraction` of the way to `to`, the short way round. The rest is `from`'s.
Sample blend(const Sample& from, const Sample& to, double fraction);

/// Whether a mark says that its actor did not travel into its tick.
template <class Who>
bool is_teleport(const BasicMark<Who>& mark) {
  return mark.kind == marks::teleport || mark.kind == marks::respawn;
}

/// Blocks a tick. A rocket-driven elytra makes less than half of it.
inline constexpr double fastest_motion = 8;

/// Whether no body could have gone from one place to the other in that many ticks.
bool is_leap(Vec3 from, Vec3 to, std::int64_t ticks, double max_step = fastest_motion);

}  // namespace afterimage
