#include "minecraft/outbound/spectator.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "limits.hpp"

namespace afterimage::minecraft {

using clientbound::Play;

/// A client forgets its chunks and entities only when the world's name changes. The server that
/// logged a guest in may itself be a theatre.
std::string Spectator::world_name(std::uint64_t number) const {
  return (guest_.entity_id ? "afterimage:aside_" : "afterimage:stage_") +
         std::to_string(number % 2);
}

void Spectator::write_world(PacketWriter& out, const Dimension& dimension) const {
  out.varint(dimension.id);
  out.string(world_name(worlds_));
  out.fixed<std::int64_t>(0);  // The seed.
  out.byte(game_mode);
  out.fixed<std::int8_t>(-1);  // No mode before.
  out.boolean(false);          // Not a debug world,
  out.boolean(true);           // but flat, so the sky is not dark below sea level.
  out.boolean(false);          // No place of death.
  out.varint(0);               // The portal cooldown.
  if (outlet_->since(768)) {
    out.varint(63);  // Sea level.
  }
}

void Spectator::send_login(const Dimension& dimension) {
  outlet_->send(Play::login, [&](PacketWriter& out) {
    out.fixed(entity_id());
    out.boolean(false);  // Not hardcore.
    out.count(2);
    out.string(world_name(0));
    out.string(world_name(1));
    out.varint(1);                // The most players, which the client ignores.
    out.varint(view_distance());  // To draw,
    out.varint(view_distance());  // and to simulate.
    out.boolean(false);           // The full debug screen,
    out.boolean(true);            // the death screen,
    out.boolean(false);           // and free crafting.
    write_world(out, dimension);
    out.boolean(true);  // Nobody chats here, so spare the warning that chat is not signed.
  });
  outlet_->send(Play::player_info, [&](PacketWriter& out) {
    out.byte(0x01 | 0x04 | 0x08);  // Add a player, with a game mode, in the tab list.
    out.count(1);
    out.uuid(guest_.uuid);
    out.string(guest_.name, 16);
    out.count(0);
    out.varint(game_mode);
    out.boolean(true);
  });
}

void Spectator::send_noon() {
  constexpr std::int64_t noon = 6000;
  outlet_->send(Play::update_time, [&](PacketWriter& out) {
    out.fixed<std::int64_t>(0);
    if (const auto clock = ids_->overworld_clock()) {
      out.count(1);
      out.varint(*clock);
      out.varlong(noon);
      out.fixed(0.0F);  // The part of a tick,
      out.fixed(0.0F);  // and the rate.
    } else if (outlet_->since(775)) {
      out.count(0);
    } else if (outlet_->since(768)) {
      out.fixed(noon);
      out.boolean(false);
    } else {
      out.fixed(-noon);  // A negative time stands still.
    }
  });
}

void Spectator::enter(const Dimension& dimension, const Viewpoint& viewpoint) {
  if (worlds_++ == 0 && !guest_.entity_id) {
    send_login(dimension);
  } else {
    outlet_->send(Play::respawn, [&](PacketWriter& out) {
      write_world(out, dimension);
      out.byte(0);  // Keep nothing.
    });
  }
  camera_ = entity_id();

  outlet_->send(Play::abilities, [](PacketWriter& out) {
    out.byte(0x01 | 0x02 | 0x04);  // Cannot be hurt, is flying, may fly.
    out.fixed(0.05F);
    out.fixed(0.1F);
  });
  teleport(viewpoint);
  send_noon();
  outlet_->send(Play::update_health, [](PacketWriter& out) {
    out.fixed(20.0F);
    out.varint(20);
    out.fixed(5.0F);
  });
  send_chunks_follow(*outlet_);
}

void Spectator::teleport(const Viewpoint& viewpoint) {
  position_ = viewpoint.position;
  teleporting_ = true;
  last_teleport_ = (last_teleport_ + 1) % teleports;
  send_position(*outlet_, viewpoint, first_teleport + last_teleport_);
}

void Spectator::look_through(std::int32_t entity) {
  if (std::exchange(camera_, entity) != entity) {
    outlet_->bundle(Play::camera, [&](PacketWriter& out) { out.varint(entity); });
  }
}

void Spectator::confirm_teleport(std::int32_t id) {
  teleporting_ = teleporting_ && id != first_teleport + last_teleport_;
}

void Spectator::report_position(Vec3 position) {
  if (!teleporting_ && in_range(position)) {
    position_ = position;
  }
}

void send_position(Outlet& outlet, const Viewpoint& viewpoint, std::int32_t id) {
  outlet.send(Play::position, [&](PacketWriter& out) {
    if (outlet.since(768)) {
      out.varint(id);
      out.vec3(viewpoint.position);
      out.vec3({});
      out.fixed(viewpoint.yaw);
      out.fixed(viewpoint.pitch);
      out.fixed<std::int32_t>(0);  // Nothing is relative.
    } else {
      out.vec3(viewpoint.position);
      out.fixed(viewpoint.yaw);
      out.fixed(viewpoint.pitch);
      out.byte(0);
      out.varint(id);
    }
  });
}

void send_chunks_follow(Outlet& outlet) {
  outlet.send(Play::game_state_change, [](PacketWriter& out) {
    out.byte(13);
    out.fixed(0.0F);
  });
}

bool is_sneak(const Version& version, serverbound::Play packet, PacketReader& in) {
  if (packet == serverbound::Play::player_input) {
    return (in.byte() & 0x20) != 0;
  }
  in.varint();  // Their own entity id.
  return in.varint() == 0 && version.protocol() < 771;
}

}  // namespace afterimage::minecraft
