#include "minecraft/outbound/spectator.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "limits.hpp"
#include "minecraft/animations.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::uint8_t flying_flag = 0x02;

}  // namespace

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
  out.byte(guest_.game_mode);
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
    out.varint(guest_.game_mode);
    out.boolean(true);
  });
}

void Spectator::send_abilities() {
  flying_ = true;
  outlet_->send(Play::abilities, [](PacketWriter& out) {
    out.byte(0x01 | flying_flag | 0x04);  // They cannot be hurt, and may fly.
    out.fixed(0.05F);
    out.fixed(0.1F);
  });
}

void Spectator::send_health() const {
  outlet_->send(Play::update_health, [&](PacketWriter& out) {
    out.fixed(std::max(condition_.health, 0.01F));  // None would bring up the death screen.
    out.varint(20);                                 // Food,
    out.fixed(5.0F);                                // and saturation.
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
  ceiling_ = dimension.heights.min_y + dimension.heights.height;
  yaw_ = pitch_ = 0;
  condition_ = {};

  send_abilities();
  teleport(viewpoint);
  send_health();
  send_chunks_follow(*outlet_);
}

void Spectator::teleport(const Viewpoint& viewpoint) {
  position_ = viewpoint.position;
  teleporting_ = true;
  on_ground_ = hovering_ = false;
  last_teleport_ = (last_teleport_ + 1) % teleports;
  send_position(*outlet_, viewpoint, first_teleport + last_teleport_);
}

void Spectator::look_through(std::int32_t entity) {
  if (std::exchange(camera_, entity) != entity) {
    outlet_->bundle(Play::camera, [&](PacketWriter& out) { out.varint(entity); });
  }
}

void Spectator::hover_over(Vec3 point) {
  constexpr double leeway = 8;
  constexpr double headroom = 48;
  if (!hovering_ || std::hypot(point.x - position_.x, point.z - position_.z) > leeway) {
    // The hands are drawn askew by however far they have turned since the camera left them.
    teleport({{point.x, std::max(point.y, ceiling_) + headroom, point.z}, yaw_, pitch_});
    hovering_ = true;
  }
}

void Spectator::feel(const Condition& condition) {
  const Condition was = std::exchange(condition_, condition);
  if (condition.health != was.health) {
    send_health();
  }
  if (condition.burning != was.burning || condition.invisible != was.invisible) {
    outlet_->send(Play::entity_metadata, [&](PacketWriter& out) {
      out.varint(entity_id());
      out.byte(0);  // The flags.
      out.varint(outlet_->version().id(Serializer::byte));
      out.byte((condition.burning ? 0x01 : 0) | (condition.invisible ? 0x20 : 0));
      out.byte(0xFF);
    });
  }
}

void Spectator::swing(bool off_hand) {
  outlet_->bundle(Play::animation, [&](PacketWriter& out) {
    out.varint(entity_id());
    out.byte(off_hand ? off_hand_swing : main_hand_swing);
  });
}

void Spectator::raise_totem() {
  outlet_->bundle(Play::entity_status, [&](PacketWriter& out) {
    out.fixed(entity_id());
    out.fixed(totem_burst);
  });
}

void Spectator::hear(serverbound::Play packet, PacketReader in) {
  using Sent = serverbound::Play;
  if (packet == Sent::teleport_confirm) {
    teleporting_ = teleporting_ && in.varint() != first_teleport + last_teleport_;
  } else if (packet == Sent::abilities) {
    flying_ = (in.byte() & flying_flag) != 0;
  } else if (packet == Sent::position || packet == Sent::position_look || packet == Sent::look ||
             packet == Sent::flying) {
    hear_move(packet, in);
  }
}

void Spectator::hear_move(serverbound::Play packet, PacketReader& in) {
  using Sent = serverbound::Play;
  const bool moves = packet == Sent::position || packet == Sent::position_look;
  const bool turns = packet == Sent::look || packet == Sent::position_look;
  const Viewpoint to{moves ? in.vec3() : position_, turns ? in.fixed<float>() : yaw_,
                     turns ? in.fixed<float>() : pitch_};
  const bool on_ground = (in.byte() & 1) != 0;
  if (in.ok() && !teleporting_ && in_range(to.position) && std::isfinite(to.yaw + to.pitch)) {
    position_ = to.position;
    on_ground_ = on_ground;
    yaw_ = hovering_ ? yaw_ : to.yaw;
    pitch_ = hovering_ ? pitch_ : to.pitch;
  }
}

void Spectator::keep_aloft() {
  if (!flying_ && !on_ground_) {
    send_abilities();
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

}  // namespace afterimage::minecraft
