// The packets that move and turn things.

#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

/// What one packet says of where a body is. Any part may be relative to how it was.
struct Placement {
  Vec3 position;
  Look look;
  std::uint32_t relative = 0;  ///< From the lowest bit: x, y, z, yaw, pitch.

  Vec3 position_from(Vec3 was) const {
    return position + Vec3{part(0, was.x), part(1, was.y), part(2, was.z)};
  }

  Look look_from(const Sample& was) const {
    return {look.yaw + part(3, was.yaw), look.pitch + part(4, was.pitch)};
  }

  template <class T>
  T part(int bit, T value) const {
    return (relative >> bit & 1) != 0 ? value : 0;
  }
};

/// In 4,096ths of a block.
using Step = std::array<std::int16_t, 3>;

Step read_step(Packet& in) {
  return {in.fixed<std::int16_t>(), in.fixed<std::int16_t>(), in.fixed<std::int16_t>()};
}

Look read_byte_look(Packet& in) {
  return {in.angle(), in.angle()};
}

/// The form that 768 brought: position, velocity and look.
Placement read_placement(Packet& in) {
  const Vec3 position = in.point();
  layout::vec3(in);
  return {position, read_float_look(in)};
}

/// The client's own sum. An axis that moves is first rounded to the grid, halves going up, and one
/// that does not keeps its exact value.
double advance(double base, std::int16_t step) {
  constexpr double grid = 4096;
  return step == 0 ? base : (std::floor(base * grid + 0.5) + step) / grid;
}

void turn(Body& body, Look look) {
  body.sample.yaw = look.yaw;
  body.sample.pitch = look.pitch;
}

/// Reads the `on_ground` that ends most of these packets, and gives the body to move, if any.
Body* finish(Packet& in, EntityId entity, View& view) {
  const bool on_ground = in.boolean();
  Body* body = in.done() && !view.is_own(entity) ? view.bodies.edit(entity) : nullptr;
  if (body) {
    body->sample.flags.on_ground = on_ground;
  }
  return body;
}

void walk(Body& body, Step step) {
  const Vec3 from = body.base;
  body.base = {advance(from.x, step[0]), advance(from.y, step[1]), advance(from.z, step[2])};
  body.sample.position = body.base;
}

/// Servers also send whole positions in the course of ordinary motion, so a teleport is known only
/// by its length: further than a step can go. Arrows, which are sent seldom, fly that far.
void place(Body& body, const Placement& placement, View& view) {
  constexpr double longest_step = 8;
  const Vec3 to = placement.position_from(body.sample.position);
  const Vec3 way = to - body.sample.position;
  if (body.kind->living && !body.fresh && body.speaks() &&
      std::hypot(way.x, way.y, way.z) > longest_step) {
    view.mark({.kind = marks::teleport, .actor = body.id});
  }
  turn(body, placement.look_from(body.sample));
  body.sample.position = to;
}

/// The server's word on the client's own player, which overrules whatever they have sent.
void place_own(Body& body, Vec3 at, Look look, View& view) {
  if (std::exchange(body.adrift, false)) {
    view.revive(body);
  }
  if (!body.fresh && (at != body.sample.position || view.world != body.world)) {
    view.mark({.kind = marks::teleport, .actor = body.id});
  }
  body.world = view.world;
  body.sample.position = at;
  turn(body, look);
}

}  // namespace

/// The game never wraps its angles, which grow as a body keeps turning one way.
Look read_float_look(Packet& in) {
  return {std::remainder(in.real(), 360.0F), std::remainder(in.real(), 360.0F)};
}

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
  Body* body = view.bodies.edit(in.varint());
  const float head_yaw = in.angle();
  if (in.done() && body && body->kind->living && !body->is_own()) {
    body->sample.head_yaw = head_yaw;
  }
}

void entity_teleport(Packet& in, View& view) {
  const EntityId entity = in.varint();
  Placement placement;
  if (in.since(768)) {
    placement = read_placement(in);
    placement.relative = in.fixed<std::uint32_t>();
  } else {
    placement = {in.point(), read_byte_look(in)};
  }
  if (Body* body = finish(in, entity, view)) {
    place(*body, placement, view);
    // From 768 only `sync_entity_position` does this.
    if (!in.since(768)) {
      body->base = placement.position;
    }
  }
}

void sync_entity_position(Packet& in, View& view) {
  const EntityId entity = in.varint();
  const Placement placement = read_placement(in);
  if (Body* body = finish(in, entity, view)) {
    place(*body, placement, view);
    body->base = placement.position;
  }
}

void move_minecart(Packet& in, View& view) {
  Body* body = view.bodies.edit(in.varint());
  std::optional<Placement> last;
  in.each([&] {
    const Vec3 position = in.point();
    layout::vec3(in);
    last = {position, read_byte_look(in)};
    layout::f32(in);  // This step's share of the time.
  });
  if (in.done() && body && last) {
    place(*body, *last, view);
  }
}

void position(Packet& in, View& view) {
  Placement placement;
  std::int32_t teleport = 0;
  if (in.since(768)) {
    teleport = in.varint();
    placement = read_placement(in);
    placement.relative = in.fixed<std::uint32_t>();
  } else {
    placement = {in.point(), read_float_look(in), in.byte()};
    teleport = in.varint();
  }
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
    view.self->waiting.reset();
    place_own(*own, at, placement.look_from(own->sample), view);
  }
}

}  // namespace afterimage::minecraft::inbound::readers
