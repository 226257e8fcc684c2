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
    if (spray.size && !outlet.since(768)) {
      for (const unsigned shift : {16U, 8U, 0U}) {
        out.fixed(static_cast<float>(*spray.colour >> shift & 0xFF) / 255);
      }
    } else if (spray.colour) {
      out.fixed(*spray.colour | 0xFF00'0000U);
    }
    if (spray.size) {
      out.fixed(*spray.size);
    }
  });
}

}  // namespace afterimage::minecraft
