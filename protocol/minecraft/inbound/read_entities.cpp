// The packets that say which entities there are, and what each looks like.

#include <array>
#include <optional>
#include <string>
#include <utility>

#include "minecraft/inbound/items.hpp"
#include "minecraft/inbound/metadata.hpp"
#include "minecraft/inbound/motion.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

void greet_player(Body& body, View& view) {
  view.revive(body);
  const auto listed = view.players.find(body.actor.uuid);
  if (listed != view.players.end() && listed->second.latency && body.speaks()) {
    view.realm.feed.set(body.id, tracks::ping, static_cast<double>(*listed->second.latency));
  }
}

void spawn(Body body, Vec3 velocity, Packet& in, View& view) {
  in.require(body.kind != nullptr && !view.bodies.full());
  if (!in.done() || view.is_own(body.entity)) {
    return;
  }
  body.actor.kind = body.kind->name;
  body.actor.first_hand = false;
  body.world = view.world;
  body.base = body.sample.position;
  view.dress(body);

  // A server places the player before it shows them anything, so this decides only in a capture
  // that was made without a player. The player's own body can come too early to be in its place.
  if (body.entity != view.own_id || !view.ground.empty()) {
    view.arrive(body.sample.position);
  }
  Body* added = view.bodies.add(std::move(body));
  if (added && added->actor.is_player()) {
    greet_player(*added, view);
  } else if (added) {
    view.missiles.launch(*added, velocity, in.version().blocks());
  }
}

void apply_looks(const Metadata& metadata, Body& body) {
  Flags& flags = body.sample.flags;
  if (const auto bits = metadata.flags) {
    flags.burning = (*bits & 0x01) != 0;
    flags.sprinting = (*bits & 0x08) != 0;
    body.invisible = (*bits & 0x20) != 0;
    flags.glowing = (*bits & 0x40) != 0;
  }
  if (const auto bits = metadata.hand_flags) {
    flags.hand_raised = (*bits & 0x01) != 0;
    flags.off_hand = (*bits & 0x03) == 0x03;
  }
  if (const auto bits = metadata.stand_flags) {
    body.marker = (*bits & 0x10) != 0;
  }
  body.weightless = metadata.weightless.value_or(body.weightless);
  body.stuck = metadata.stuck.value_or(body.stuck);
  body.sample.pose = metadata.pose.value_or(body.sample.pose);
}

void apply_identity(const Metadata& metadata, Body& body) {
  if (!metadata.name && !metadata.baby && !metadata.item && !metadata.block) {
    return;
  }
  Actor& actor = body.actor;
  if (!actor.is_player()) {
    actor.name = metadata.name.value_or(actor.name);
  }
  actor.baby = metadata.baby.value_or(actor.baby);
  // A stack is emptied as it is picked up, and a recording keeps only the last description.
  if (metadata.item && !metadata.item->empty()) {
    actor.item = *metadata.item;
  }
  actor.block = metadata.block.value_or(actor.block);
  body.redescribed = true;
}

}  // namespace

void spawn_entity(Packet& in, View& view) {
  Body body{.entity = in.varint()};
  body.actor.uuid = in.uuid();
  body.kind = in.version().entities().find(in.varint());
  body.sample.position = in.point();
  Vec3 velocity = in.since(773) ? read_velocity(in) : Vec3{};
  body.sample.pitch = in.angle();
  body.sample.yaw = in.angle();
  const float head_yaw = in.angle();
  const std::int32_t data = in.varint();
  if (!in.since(773)) {
    velocity = read_velocity(in);
  }

  if (body.kind && body.kind->living) {
    body.sample.head_yaw = head_yaw;
  } else if (body.kind && body.kind->name == "minecraft:falling_block") {
    body.actor.block = in.known(in.version().blocks().name(data));
  }
  spawn(std::move(body), velocity, in, view);
}

void spawn_entity_experience_orb(Packet& in, View& view) {
  Body body{.entity = in.varint(), .kind = in.version().entities().find("experience_orb")};
  body.sample.position = in.point();
  in.skip(2);  // What it is worth.
  spawn(std::move(body), {}, in, view);
}

void entity_destroy(Packet& in, View& view) {
  const auto entities = in.list(Bodies::max_bodies, [&] { return in.varint(); });
  if (in.done()) {
    for (const EntityId entity : entities) {
      if (!view.is_own(entity)) {
        view.bodies.remove(entity);
      }
    }
  }
}

void entity_metadata(Packet& in, View& view) {
  static const EntityKind unknown;
  Body* body = view.bodies.edit(in.varint());
  const Metadata metadata = read_metadata(in, body ? *body->kind : unknown, view.registries);
  if (!body || !(in.done() || in.rest_hidden())) {
    return;
  }
  apply_looks(metadata, *body);
  apply_identity(metadata, *body);
  if (metadata.health) {
    view.heal(*body, *metadata.health);
  }
}

void entity_equipment(Packet& in, View& view) {
  Body* body = view.bodies.edit(in.varint());
  // The slots after ours are an animal's armour and its saddle.
  std::array<std::optional<std::string>, 8> items;
  for (bool more = true; more && in.ok();) {
    const std::uint8_t header = in.byte();
    const std::size_t slot = header & 0x7FU;
    more = (header & 0x80) != 0;
    if (in.require(slot < items.size())) {
      items[slot] = read_item(in, view.registries);
    }
  }
  if (!body || !(in.done() || in.rest_hidden())) {
    return;
  }
  for (std::size_t slot = 0; slot < body->equipment.size(); ++slot) {
    body->equipment[slot] = items[slot].value_or(body->equipment[slot]);
  }
}

void set_passengers(Packet& in, View& view) {
  const EntityId vehicle = in.varint();
  const auto riders = in.list(Bodies::max_riders, [&] { return in.varint(); });
  if (in.done()) {
    view.bodies.seat(vehicle, riders);
  }
}

}  // namespace afterimage::minecraft::inbound::readers
