#include "minecraft/live/avatar.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

#include "minecraft/game_mode.hpp"
#include "minecraft/inbound/items.hpp"
#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/motion.hpp"

namespace afterimage::minecraft::live {
namespace {

using clientbound::Play;
using Sent = serverbound::Play;

constexpr std::uint8_t is_flying = 0x02;
constexpr std::uint8_t can_fly = 0x04;
constexpr std::int32_t own_window = 0;
constexpr std::int32_t hotbar_size = 9;
constexpr std::int32_t main_hand = 0;
constexpr std::int32_t release_item = 5;  // What a `block_dig` may say.

// What an `entity_action` says, as numbered before 771. From then on the first two are gone.
constexpr std::int32_t start_sneaking = 0;
constexpr std::int32_t stop_sneaking = 1;
constexpr std::int32_t start_sprinting = 3;
constexpr std::int32_t stop_sprinting = 4;

/// The abilities that a client gives itself on entering a game mode.
std::uint8_t flags_for(std::uint8_t mode, std::uint8_t before) {
  constexpr std::uint8_t cannot_be_hurt = 0x01;
  constexpr std::uint8_t builds_freely = 0x08;
  if (mode == creative_mode) {
    return cannot_be_hurt | can_fly | builds_freely | (before & is_flying);
  }
  return mode == spectator_mode ? cannot_be_hurt | can_fly | is_flying : 0;
}

float degrees(double radians) {
  return static_cast<float>(radians * 180 / std::numbers::pi);
}

}  // namespace

void Avatar::log_in(std::int32_t id) {
  *this = {*client_, *server_};
  id_ = id;
}

void Avatar::respawn(std::uint8_t mode, std::uint8_t previous_mode) {
  life_ = {.mode = mode, .previous_mode = previous_mode};
}

void Avatar::see(FromServer& in, std::int64_t now) {
  switch (*in.kind) {
    case Play::position:
      see_teleport(in);
      break;
    case Play::player_rotation:
    case Play::face_player:
      see_turn(in);
      break;
    case Play::game_state_change:
      in.skip(1);
      life_.previous_mode =
          std::exchange(life_.mode, static_cast<std::uint8_t>(std::clamp(in.real(), 0.0F, 3.0F)));
      if (life_.abilities) {
        life_.abilities->flags = flags_for(life_.mode, life_.abilities->flags);
      }
      break;
    case Play::abilities:
      life_.abilities = {in.byte(), in.fixed<float>(), in.fixed<float>()};
      break;
    case Play::update_health:
      life_.health = in.real();
      life_.notes.keep(in);
      break;
    case Play::entity_effect:
    case Play::remove_entity_effect:
      see_effect(in, now);
      break;
    case Play::set_cooldown:
      see_cooldown(in, now);
      break;
    case Play::held_item_slot:
      // A VarInt from 769, which for a slot of the hotbar is the same byte. Clients ignore others.
      if (const std::uint8_t slot = in.byte(); slot < hotbar_size) {
        held_slot_ = slot;
      }
      break;
    case Play::open_window:
    case Play::open_horse_window:
      life_.window = inbound::read_window(in);
      life_.inventory_in_doubt = true;  // What happens to their items is now said of that window.
      break;
    case Play::close_window:
      life_.window.reset();
      break;
    case Play::window_items:
    case Play::set_slot:
    case Play::set_player_inventory:
    case Play::set_cursor_item:
      see_inventory(in);
      break;
    default:
      life_.notes.keep(in);
      break;
  }
}

void Avatar::see_teleport(FromServer& in) {
  const auto [id, placement] = inbound::read_own_teleport(in);
  const auto [yaw, pitch] = placement.look_from({viewpoint_.yaw, viewpoint_.pitch});
  const Viewpoint to{placement.position_from(viewpoint_.position), yaw, pitch};
  if (in.require(in_range(to.position))) {
    viewpoint_ = to;
    teleport_ = id;
    ++teleports_;
    life_.placed = true;
    life_.has_moved = life_.on_ground = false;
  }
}

void Avatar::see_turn(FromServer& in) {
  Viewpoint to = viewpoint_;
  if (in.kind == Play::player_rotation) {
    for (float* angle : {&to.yaw, &to.pitch}) {
      const float given = in.real();
      *angle = given + (in.since(773) && in.boolean() ? *angle : 0);
    }
  } else {
    const Vec3 from = to.position + Vec3{0, in.varint() == 0 ? 0 : 1.62, 0};  // Feet, or eyes.
    const Vec3 way = in.point() - from;
    to.yaw = degrees(std::atan2(-way.x, way.z));
    to.pitch = degrees(std::atan2(-way.y, std::hypot(way.x, way.z)));
  }
  if (in.ok()) {
    viewpoint_ = to;
  }
}

void Avatar::see_effect(FromServer& in, std::int64_t now) {
  in.varint();  // Their own id.
  const std::int32_t effect = in.varint();
  if (in.kind == Play::remove_entity_effect) {
    life_.effects.erase(effect);
    return;
  }
  const std::int32_t amplifier = in.varint();
  const std::int32_t ticks = in.varint();
  if (const std::uint8_t flags = in.byte(); in.ok()) {
    life_.effects[effect] = {amplifier, ticks < 0 ? std::nullopt : std::optional{now + ticks},
                             flags};
  }
}

void Avatar::see_cooldown(FromServer& in, std::int64_t now) {
  using namespace inbound::layout;
  const ByteView from = in.rest();
  changed<768, varint, string>(in);  // An item, or a group of them.
  const ByteView name = in.read_of(from);
  std::erase_if(life_.cooldowns, [now](const auto& entry) { return entry.second <= now; });
  if (const std::int32_t ticks = in.varint(); in.ok()) {
    life_.cooldowns[{name.begin(), name.end()}] = now + ticks;
  }
}

void Avatar::see_inventory(FromServer& in) {
  if (in.kind == Play::set_cursor_item) {
    life_.inventory.keep(in);
  } else if (in.kind == Play::set_player_inventory) {
    life_.inventory.keep(in, in.varint());
  } else if (const std::int32_t window = inbound::read_window(in); in.kind == Play::window_items) {
    if (window == own_window) {
      life_.inventory.clear();
      life_.inventory.keep(in);
      life_.inventory_in_doubt = false;
    }
  } else if (-2 <= window && window <= own_window) {
    // Before 768, -1 is the cursor, and -2 a slot.
    in.varint();
    life_.inventory.keep(in, window * 0x10000 + in.fixed<std::uint16_t>());
  }
}

void Avatar::hear(FromClient& in) {
  switch (*in.kind) {
    case Sent::teleport_confirm:
      if (in.varint() == teleport_) {
        teleport_.reset();
      }
      break;
    case Sent::position:
    case Sent::position_look:
    case Sent::look:
    case Sent::flying:
    case Sent::vehicle_move:
      hear_move(in);
      break;
    case Sent::abilities:
      if (auto& abilities = life_.abilities; abilities && (abilities->flags & can_fly) != 0) {
        abilities->flags =
            static_cast<std::uint8_t>((abilities->flags & ~is_flying) | (in.byte() & is_flying));
      }
      break;
    case Sent::held_item_slot:
      held_slot_ = std::clamp<std::int32_t>(in.fixed<std::int16_t>(), 0, hotbar_size - 1);
      break;
    case Sent::player_input:
      keys_down_ = in.byte() != 0;
      break;
    case Sent::steer_vehicle:
      steering_ = std::ranges::any_of(in.rest(), std::identity{});
      break;
    case Sent::steer_boat:
      rowing_ = std::ranges::any_of(in.rest(), std::identity{});
      break;
    case Sent::use_item:
      life_.hand_in_use = in.varint();
      break;
    case Sent::entity_action:
      hear_action(in);
      break;
    case Sent::window_click:
      life_.window = inbound::read_window(in);
      life_.inventory_in_doubt = true;
      break;
    case Sent::close_window:
      life_.window.reset();
      break;
    case Sent::block_dig: {
      const std::int32_t action = in.varint();  // 3 and 4 drop what they hold.
      life_.inventory_in_doubt = life_.inventory_in_doubt || action == 3 || action == 4;
      life_.hand_in_use = action == release_item ? std::nullopt : life_.hand_in_use;
      break;
    }
    case Sent::set_creative_slot:
    case Sent::pick_item:
      life_.inventory_in_doubt = true;
      break;
    default:
      break;
  }
}

/// The server takes no notice of moves that were made before its teleport arrived.
void Avatar::hear_move(FromClient& in) {
  const bool rides = in.kind == Sent::vehicle_move;
  Viewpoint to = viewpoint_;
  if (in.kind == Sent::position || in.kind == Sent::position_look || rides) {
    to.position = in.point();
  }
  if (in.kind == Sent::look || in.kind == Sent::position_look) {
    to.yaw = in.real();
    to.pitch = in.real();
  }
  const bool on_ground = !rides && (in.byte() & 1) != 0;
  if (!in.ok() || teleport_) {
    return;
  }
  viewpoint_ = to;
  life_.on_ground = on_ground;
  life_.has_moved = true;
  if (rides) {
    life_.ticks_since_driving = 0;
  }
}

void Avatar::ride(std::optional<Mount> mount) {
  constexpr std::int64_t ticks_to_let_go = 20;
  const std::optional<Mount> before = std::exchange(life_.mount, mount);
  auto& idle = life_.ticks_since_driving;
  if (!mount || (before && before->id != mount->id)) {
    idle.reset();
  }
  // What a driver says of their mount is newer than what the server does.
  const bool driven = idle && ++*idle <= ticks_to_let_go;
  if (mount && mount != before && !driven && in_range(mount->position)) {
    viewpoint_.position = mount->position;
  }
}

void Avatar::hear_action(FromClient& in) {
  in.varint();  // Their own id.
  const std::int32_t action = static_cast<std::int32_t>(in.at_most(16)) + (in.since(771) ? 2 : 0);
  if (action == start_sneaking || action == stop_sneaking) {
    sneaking_ = action == start_sneaking && in.ok();
  } else if (action == start_sprinting || action == stop_sprinting) {
    sprinting_ = action == start_sprinting;
  }
}

bool Avatar::may_fly() const {
  const std::uint8_t flags = life_.abilities ? life_.abilities->flags : flags_for(life_.mode, 0);
  return (flags & can_fly) != 0;
}

void Avatar::send_action(std::int32_t action) const {
  server_->send(Sent::entity_action, [&](PacketWriter& out) {
    out.varint(id_);
    out.varint(action - (server_->since(771) ? 2 : 0));
    out.varint(0);  // How high a horse is to jump.
  });
}

void Avatar::stand_still() {
  if (std::exchange(keys_down_, false)) {
    server_->send(Sent::player_input, [](PacketWriter& out) { out.byte(0); });
  }
  if (std::exchange(steering_, false)) {
    server_->send(Sent::steer_vehicle,
                  [](PacketWriter& out) { out.raw(std::array<std::uint8_t, 9>{}); });
  }
  if (std::exchange(rowing_, false)) {
    server_->send(Sent::steer_boat,
                  [](PacketWriter& out) { out.raw(std::array<std::uint8_t, 2>{}); });
  }
  if (std::exchange(sneaking_, false)) {
    send_action(stop_sneaking);
  }
  if (std::exchange(sprinting_, false)) {
    send_action(stop_sprinting);
  }
  lower_hand();
  close_window();
}

/// To let go of a bow would shoot it, and to change slots does not. The off hand has no such way.
void Avatar::lower_hand() {
  const std::optional<std::int32_t> hand = std::exchange(life_.hand_in_use, std::nullopt);
  if (hand == main_hand) {
    for (const std::int32_t slot : {(held_slot_ + 1) % hotbar_size, held_slot_}) {
      server_->send(Sent::held_item_slot,
                    [&](PacketWriter& out) { out.fixed(static_cast<std::int16_t>(slot)); });
    }
  } else if (hand) {
    server_->send(Sent::block_dig, [](PacketWriter& out) {
      out.varint(release_item);
      out.position({});
      out.byte(0);    // No face,
      out.varint(0);  // and nothing to acknowledge.
    });
  }
}

void Avatar::report_position() {
  if (teleport_ || std::exchange(life_.has_moved, true)) {
    return;
  }
  server_->send(Sent::position_look, [&](PacketWriter& out) {
    out.vec3(viewpoint_.position);
    out.fixed(viewpoint_.yaw);
    out.fixed(viewpoint_.pitch);
    out.byte(0);  // Off the ground, as a client says after any teleport.
  });
}

void Avatar::confirm_teleport() {
  if (const auto id = std::exchange(teleport_, std::nullopt)) {
    server_->send(Sent::teleport_confirm, [&](PacketWriter& out) { out.varint(*id); });
  }
}

void Avatar::close_window() {
  if (const auto window = std::exchange(life_.window, std::nullopt)) {
    server_->send(Sent::close_window, [&](PacketWriter& out) {
      if (server_->since(768)) {
        out.varint(*window);
      } else {
        out.byte(static_cast<std::uint8_t>(*window));
      }
    });
  }
}

void Avatar::take_effects_away() const {
  for (const auto& entry : life_.effects) {
    client_->send(Play::remove_entity_effect, [&](PacketWriter& out) {
      out.varint(id_);
      out.varint(entry.first);
    });
  }
}

void Avatar::send_abilities() const {
  const Abilities abilities =
      life_.abilities.value_or(Abilities{flags_for(life_.mode, 0), 0.05F, 0.1F});
  client_->send(Play::abilities, [&](PacketWriter& out) {
    out.byte(abilities.flags);
    out.fixed(abilities.flying_speed);
    out.fixed(abilities.walking_speed);
  });
}

void Avatar::send_belongings(std::int64_t now) const {
  life_.notes.send(*client_);
  life_.inventory.send(*client_);
  client_->send(Play::held_item_slot,
                [&](PacketWriter& out) { out.byte(static_cast<std::uint8_t>(held_slot_)); });
  for (const auto& entry : life_.effects) {
    client_->send(Play::entity_effect, [&](PacketWriter& out) {
      const auto& [amplifier, ends, flags] = entry.second;
      out.varint(id_);
      out.varint(entry.first);
      out.varint(amplifier);
      // It is the server that ends one, and it may be running slow.
      out.varint(ends ? static_cast<std::int32_t>(std::max<std::int64_t>(*ends - now, 1)) : -1);
      out.byte(flags);
    });
  }
  for (const auto& entry : life_.cooldowns) {
    if (entry.second > now) {
      client_->send(Play::set_cooldown, [&](PacketWriter& out) {
        out.raw(entry.first);
        out.varint(static_cast<std::int32_t>(entry.second - now));
      });
    }
  }
}

/// The click ends a drag that never began, so it does nothing. Its state is one that the server
/// never had, so the server puts the client right.
void Avatar::refresh_inventory(bool regardless) {
  if (!life_.inventory_in_doubt && !regardless) {
    return;
  }
  server_->send(Sent::window_click, [](PacketWriter& out) {
    out.varint(own_window);
    out.varint(-1);
    out.fixed<std::int16_t>(-999);  // No slot.
    out.byte(2);
    out.varint(5);
    out.count(0);  // No slots changed,
    out.byte(0);   // and nothing is on the cursor.
  });
}

std::size_t Avatar::memory() const {
  constexpr std::size_t tree_node = 80;
  std::size_t bytes = life_.notes.memory() + life_.inventory.memory();
  for (const auto& [name, ends] : life_.cooldowns) {
    bytes += tree_node + name.size();
  }
  return bytes + tree_node * life_.effects.size();
}

}  // namespace afterimage::minecraft::live
