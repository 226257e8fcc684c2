#pragma once

#include <cstdint>
#include <optional>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "minecraft/outbound/land.hpp"

namespace afterimage::minecraft {

/// Where a viewer is, and which way they look.
struct Viewpoint {
  Vec3 position;
  float yaw = 0;
  float pitch = 0;
};

/// What a stage needs to know of a scene beyond what a playback tells it. In the scene's own
/// coordinates.
struct Setting {
  Viewpoint viewpoint;
  /// The top of the plain floor, for a scene that has no ground.
  std::optional<std::int64_t> floor;
  Vec3 subject;  ///< What the viewpoint is for looking at.
};

/// Looks at a few stretches of the scene, however long it is.
Result<Setting> survey(const Replay& replay, const Scene& scene);

/// An anchor at which the replay fits in a Minecraft world: its own, unless it has no ground and is
/// too high, too low or too far out.
BlockPos stage_anchor(const Scene& first_scene, const Setting& setting);

/// The scene's ground or floor, moved by `shift`, which is whole sections. `scene` is one of
/// `replay`'s. A section that cannot be read is a hole, and `on_hole` hears why.
Land::Ground ground_of(Replay replay, const Scene& scene, const Setting& setting, BlockPos shift,
                       std::function<void(const Error&)> on_hole);
/// A plain floor whose top is at `top`.
Land::Ground plain_floor(std::int64_t top);

}  // namespace afterimage::minecraft
