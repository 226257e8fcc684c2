#pragma once

// The fields of the packets that move and turn things, and what a client makes of them.

#include <cstdint>
#include <optional>

#include <afterimage/model.hpp>

#include "minecraft/inbound/packet.hpp"

namespace afterimage::minecraft::inbound {

struct Look {
  float yaw = 0;
  float pitch = 0;

  /// The game never wraps its angles, which grow as a body keeps turning one way.
  Look wrapped() const;
};

/// What one packet says of where a body is. Any part may be relative to how it was.
struct Placement {
  Vec3 position;
  Look look;
  std::uint32_t relative = 0;  ///< From the lowest bit: x, y, z, yaw, pitch.
  bool rebases = false;        ///< Steps count from `position` from now on.

  Vec3 position_from(Vec3 was) const;
  Look look_from(Look was) const;
};

/// A relative move, in 4,096ths of a block.
struct Step {
  std::int16_t x = 0;
  std::int16_t y = 0;
  std::int16_t z = 0;

  Vec3 from(Vec3 base) const;
};

/// The server's word on where the client's own player is.
struct OwnTeleport {
  std::int32_t id = 0;  ///< What the client confirms it with.
  Placement placement;
};

Look read_byte_look(Packet& in);
Look read_float_look(Packet& in);
Step read_step(Packet& in);
/// In blocks a tick.
Vec3 read_velocity(Packet& in);

// What follows the entity's id, up to any `on_ground`.
Placement read_entity_teleport(Packet& in);
Placement read_position_sync(Packet& in);
/// The last of a minecart's steps, if it has any.
std::optional<Placement> read_minecart_steps(Packet& in);

/// All of a `position`.
OwnTeleport read_own_teleport(Packet& in);

}  // namespace afterimage::minecraft::inbound
