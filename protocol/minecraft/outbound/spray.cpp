#include "minecraft/outbound/spray.hpp"

namespace afterimage::minecraft {

void send_spray(Outlet& outlet, const Spray& spray) {
  outlet.bundle(clientbound::Play::world_particles, [&](PacketWriter& out) {
    out.boolean(true);  // Seen from afar,
    if (outlet.since(769)) {
      out.boolean(true);  // and whatever the particle setting.
    }
    out.vec3(spray.place);
    for (const float number : {spray.spread, spray.spread, spray.spread, spray.speed}) {
      out.fixed(number);
    }
    out.fixed(spray.count);
    out.varint(*outlet.version().particles().id(spray.particle));
    if (spray.block) {
      out.varint(*spray.block);
    }
    if (spray.colour) {
      out.fixed(*spray.colour | 0xFF00'0000U);
    }
  });
}

}  // namespace afterimage::minecraft
