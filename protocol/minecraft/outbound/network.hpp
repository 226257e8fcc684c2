#pragma once

#include <string_view>

#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// Asks the network's proxy, BungeeCord or Velocity, to move the player to one of its servers. A
/// client that came without one takes no notice.
inline void send_to_server(Outlet& outlet, std::string_view server) {
  outlet.send(clientbound::Play::custom_payload, [&](PacketWriter& out) {
    out.string("bungeecord:main");
    for (const std::string_view text : {std::string_view{"Connect"}, server.substr(0, 1024)}) {
      out.fixed(static_cast<std::uint16_t>(text.size()));  // As Java's `writeUTF` has it.
      out.raw(as_bytes(text));
    }
  });
}

}  // namespace afterimage::minecraft
