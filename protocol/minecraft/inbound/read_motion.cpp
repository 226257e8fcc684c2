// The packets that move and turn things.

#include <optional>
#include <utility>

#include "geometry.hpp"
#include "minecraft/inbound/motion.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

void turn(Body& body, Look look) {
  body.sample.yaw = look.yaw;
  body.sample.pitch = look.pitch;
}

void turn(Body& body, const Placement& placement) {
  turn(body, placement.look_from({body.sample.yaw, body.sample.pitch}).wrapped());
}

/// Reads the `on_ground` that ends most of these packets, and gives the body to move, if any.
Body* finish(Packet& in, EntityId entity, View& view) {
  const bool on_ground = in.boolean();
  Body* body = in.done() && !view.is_own(entity) ? view.bodies.steer(entity) : nullptr;
  if (body) {
    body->sample.flags.on_ground = on_ground;
    body->placed = view.realm.open;
  }
  return body;
}

void walk(Body& body, Step step) {
  body.base = step.from(body.base);
  body.sample.position = body.base;
}

/// Servers also send whole positions in the course of ordinary motion, so a teleport is known only
/// by its length: further than a step can go. Arrows, which are sent seldom, fly that far.
void place(Body& body, const Placement& placement, View& view) {
  constexpr double longest_step = 8;
  const Vec3 to = placement.position_from(body.sample.position);
  const Vec3 way = to - body.sample.position;
  if (body.kind->living && !body.fresh && body.speaks() && length(way) > longest_step) {
    view.mark({.kind = marks::teleport, .actor = body.id});
  }
  turn(body, placement);
  body.sample.position = to;
  body.base = placement.rebases ? to : body.base;
}

/// The server's word on the client's own player, which overrules whatever they have sent.
void place_own(Body& body, Vec3 at, View& view) {
  if (std::exchange(body.adrift, false)) {
    view.revive(body);
  }
  if (!body.fresh && (at != body.sample.position || view.world != body.world)) {
    view.mark({.kind = marks::teleport, .actor = body.id});
  }
  body.world = view.world;
  body.sample.position = at;
}

}  // namespace

void rel_entity_move(Packet& in, View& view) {
  const EntityId entity = in.varint();
  const Step step = read_step(in);
  if (Body* body = finish(in, entity, view)) {
    walk(*body, step);
  }
}

void entity_move_look(Packet& in, View& view) {
  const EntityId entity = in.varint();
  const Step step = read_step(in);
  const Look look = read_byte_look(in);
  if (Body* body = finish(in, entity, view)) {
    walk(*body, step);
    turn(*body, look);
  }
}

void entity_look(Packet& in, View& view) {
  const EntityId entity = in.varint();
  const Look look = read_byte_look(in);
  if (Body* body = finish(in, entity, view)) {
    turn(*body, look);
  }
}

void entity_head_rotation(Packet& in, View& view) {
  Body* body = view.bodies.steer(in.varint());
  const float head_yaw = in.angle();
  if (in.done() && body && body->kind->living && !view.is_own(body->entity)) {
    body->sample.head_yaw = head_yaw;
  }
}

void entity_teleport(Packet& in, View& view) {
  const EntityId entity = in.varint();
  const Placement placement = read_entity_teleport(in);
  if (Body* body = finish(in, entity, view)) {
    place(*body, placement, view);
  }
}

void sync_entity_position(Packet& in, View& view) {
  const EntityId entity = in.varint();
  const Placement placement = read_position_sync(in);
  if (Body* body = finish(in, entity, view)) {
    place(*body, placement, view);
  }
}

void entity_velocity(Packet& in, View& view) {
  const Body* body = view.bodies.find(in.varint());
  const Vec3 velocity = read_velocity(in);
  if (!in.done() || body == nullptr) {
    return;
  }
  if (!body->kind->living) {
    view.missiles.launch(*body, velocity, in.version().blocks());
  } else if (body->speaks()) {
    view.knocks.set_velocity(body->id, velocity);
  }
}

void move_minecart(Packet& in, View& view) {
  Body* body = view.bodies.steer(in.varint());
  const std::optional<Placement> last = read_minecart_steps(in);
  if (in.done() && body && last) {
    place(*body, *last, view);
  }
}

void position(Packet& in, View& view) {
  const auto [teleport, placement] = read_own_teleport(in);
  Body* own = view.own_body();
  const Vec3 at = placement.position_from(own ? own->sample.position : view.own_position);
  in.require(in_range(at));
  if (!in.done()) {
    return;
  }
  view.own_position = at;
  view.arrive(at);
  if (own) {
    view.self->teleport = teleport;
    view.self->stopwatch.ask(Stopwatch::Kind::teleport, teleport, view.realm.listener->now());
    view.self->waiting.reset();
    place_own(*own, at, view);
    turn(*own, placement);
  }
}

}  // namespace afterimage::minecraft::inbound::readers
