// The packets that say what a body did, or had done to it.

#include <algorithm>
#include <array>
#include <vector>

#include "minecraft/animations.hpp"
#include "minecraft/inbound/layout.hpp"
#include "minecraft/inbound/readers.hpp"

namespace afterimage::minecraft::inbound::readers {
namespace {

/// Thorns and a creeper's blast also come straight from their cause, but are not attacks.
bool is_melee(std::string_view damage_type) {
  constexpr auto types = std::to_array<std::string_view>(
      {"player_attack", "mob_attack", "mob_attack_no_aggro", "mace_smash", "spear", "sting"});
  return std::ranges::find(types, without_namespace(damage_type)) != types.end();
}

/// Sent as one more than the id, so that zero is nobody.
std::optional<EntityId> read_optional_entity(Packet& in) {
  const std::int32_t id = in.varint();
  return id > 0 ? std::optional{id - 1} : std::nullopt;
}

/// The client that has lately asked to attack this body. Each asking is good for one hit.
View* claim_attack(const Body& victim, Realm::State& realm) {
  constexpr std::int64_t ticks_to_land = 10;
  View* attacker = nullptr;
  Tick latest = realm.open - ticks_to_land;
  for (View* view : realm.views) {
    const Body* body = view->bodies.find(victim.entity);
    if (body && body->figure == victim.figure && body->clicked > latest && view->own_body()) {
      attacker = view;
      latest = *body->clicked;
    }
  }
  if (attacker) {
    attacker->bodies.edit(victim.entity)->clicked.reset();
  }
  return attacker;
}

/// A hurt with no damage event names no attacker, and the victim's own client is not sent it. So
/// the first of the others tells the one that speaks for the victim.
void note_bare_hurt(const Body& seen, Realm::State& realm) {
  const std::vector<Body*>& bodies = seen.figure->bodies;
  const auto witness = std::ranges::find_if_not(bodies, &Body::is_own);
  if (witness == bodies.end() || *witness != &seen || !seen.kind->living) {
    return;
  }
  Body& victim = *bodies.front();
  View& speaker = **std::ranges::find_if(
      realm.views, [&](const View* view) { return view->bodies.find(victim.entity) == &victim; });
  View* attacker = claim_attack(seen, realm);
  if (attacker == nullptr) {
    speaker.blows.flinch(victim.id);
    return;
  }
  const Body& culprit = *attacker->own_body();
  victim.last_attacker = culprit.entity;
  speaker.blows.damage(victim.id, culprit.id, "minecraft:player_attack", culprit.sample.position);
  if (victim.actor.is_player()) {
    realm.listener->fought(culprit.actor.uuid, victim.actor.uuid);
  }
}

}  // namespace

void animation(Packet& in, View& view) {
  const Body* body = view.bodies.find(in.varint());
  const std::uint8_t shown = in.byte();
  if (!in.done() || body == nullptr || (shown != hurt_flinch && !body->speaks())) {
    return;
  }
  const ActorId actor = body->id;
  switch (shown) {
    case hurt_flinch:
      note_bare_hurt(*body, view.realm);
      break;
    case main_hand_swing:
      view.mark({.kind = marks::swing, .actor = actor});
      break;
    case off_hand_swing:
      view.mark({.kind = marks::swing, .actor = actor, .numbers = {1}});
      break;
    case critical_sparks:
      view.blows.qualify(actor, marks::Hit::critical);
      break;
    default:
      break;
  }
}

void entity_status(Packet& in, View& view) {
  Body* body = view.bodies.edit(in.fixed<EntityId>());
  const auto status = in.fixed<std::int8_t>();
  // To other things the numbers mean something else: 3 is also a snowball's puff.
  if (!in.done() || !body || !body->kind->living) {
    return;
  }
  if (status == death_fall) {
    view.kill(*body);
  }
  if (!body->speaks()) {
    return;
  }
  switch (status) {
    case shield_struck:
      view.blows.qualify(body->id, marks::Hit::on_shield);
      break;
    case shield_knocked_aside:
      view.mark({.kind = marks::shield_disabled, .actor = body->id});
      break;
    case totem_burst:
      view.mark({.kind = marks::totem, .actor = body->id});
      break;
    default:
      break;
  }
}

void damage_event(Packet& in, View& view) {
  const EntityId victim = in.varint();
  const std::string_view type = view.registries.damage_type(in.varint());
  const auto cause = read_optional_entity(in);
  const auto direct = read_optional_entity(in);
  layout::maybe<layout::vec3>(in);
  if (!in.done()) {
    return;
  }
  Body* body = view.bodies.edit(victim);
  const Body* culprit = cause ? view.bodies.find(*cause) : nullptr;
  if (body) {
    body->last_attacker = cause;
  }
  if (body ? !body->speaks() : view.self.has_value()) {
    return;
  }
  const bool by_hand = culprit != nullptr && cause == direct && (type.empty() || is_melee(type));
  view.blows.damage(view.bodies.actor(victim), cause ? view.bodies.actor(*cause) : std::nullopt,
                    type, by_hand ? std::optional{culprit->sample.position} : std::nullopt);
  if (view.self && body && culprit && culprit != body && body->actor.is_player() &&
      culprit->actor.is_player()) {
    view.realm.listener->fought(culprit->actor.uuid, body->actor.uuid);
  }
}

void hurt_animation(Packet& in, View& view) {
  const auto actor = view.bodies.spoken_for(in.varint());
  layout::f32(in);  // Which way it came from.
  if (in.done() && actor) {
    view.blows.flinch(*actor);
  }
}

void collect(Packet& in, View& view) {
  const auto thing = view.bodies.actor(in.varint());
  const auto collector = view.bodies.spoken_for(in.varint());
  const double count = in.varint();
  if (in.done() && collector) {
    view.mark({.kind = marks::pickup, .actor = collector, .target = thing, .numbers = {count}});
  }
}

void block_break_animation(Packet& in, View& view) {
  const auto miner = view.bodies.actor(in.varint());
  const BlockPos at = in.position();
  const int stage = in.byte();
  if (in.done()) {
    view.overhear({.kind = marks::breaking,
                   .actor = miner,
                   .place = centre_of(at),
                   .numbers = {stage <= 9 ? stage : -1.0}});
  }
}

}  // namespace afterimage::minecraft::inbound::readers
