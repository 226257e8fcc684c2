#pragma once

#include <cstdint>

#include <afterimage/model.hpp>

#include "minecraft/outbound/lexicon.hpp"
#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// Which way a body faces, in 256ths of a turn.
struct Facing {
  std::uint8_t yaw = 0;
  std::uint8_t pitch = 0;
  std::uint8_t head = 0;

  static Facing of(const Sample& sample);
};

/// A body as it first comes on.
struct Entrance {
  std::int32_t id = 0;
  Uuid uuid;
  const EntityKind* kind = nullptr;
  Vec3 position;
  Facing facing;
};

/// Spawns it, with all that never changes about it: its name, skin, age, item or block.
void send_entrance(Outlet& outlet, Lexicon& lexicon, const Entrance& entrance, const Actor& actor);

}  // namespace afterimage::minecraft
