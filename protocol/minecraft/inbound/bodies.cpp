#include "minecraft/inbound/bodies.hpp"

#include <algorithm>
#include <utility>

namespace afterimage::minecraft::inbound {
namespace {

/// Keeps the work for one packet small, whatever it says.
constexpr int max_stack = 32;

/// The lowest of the stack that `body` is in. Riders are sent no moves, so they are where it is.
const Body& carrier_of(const Body& body) {
  const Body* carrier = &body;
  for (int steps = 0; carrier->vehicle && steps < max_stack; ++steps) {
    carrier = carrier->vehicle;
  }
  return *carrier;
}

Sample sample_of(const Body& body) {
  Sample sample = body.sample;
  sample.flags.invisible = body.invisible || body.marker;
  if (body.spectating) {
    sample.presence = Presence::spectating;
  } else if (body.dead) {
    sample.presence = Presence::dead;
  }
  return sample;
}

/// To the feed, one who is removed and spawned again within a tick has never left.
void start_afresh(Feed& feed, ActorId id) {
  for (const std::string_view slot : tracks::equipment) {
    feed.set(id, slot, {});
  }
  feed.set(id, tracks::mount, {});
  feed.mark({.kind = marks::teleport, .actor = id});
}

}  // namespace

Body* Bodies::add(Body body, WorldId world) {
  remove(body.entity);
  const Uuid uuid = body.actor.uuid;
  if (uuid != Uuid{} && !by_uuid_.try_emplace(uuid, body.entity).second) {
    return nullptr;
  }

  body.id = feed_->add(body.actor, sample_of(body), world);
  if (uuid != Uuid{} && departed_.erase(uuid) > 0) {
    start_afresh(*feed_, body.id);
  }
  Body& added = bodies_[body.entity];
  added = std::move(body);
  touch(added);
  return &added;
}

void Bodies::remove(EntityId entity) {
  const auto found = bodies_.find(entity);
  if (found == bodies_.end()) {
    return;
  }
  Body& body = found->second;
  while (!body.riders.empty()) {
    dismount(*body.riders.back());
  }
  if (body.vehicle) {
    std::erase(body.vehicle->riders, &body);
  }
  feed_->remove(body.id);
  by_uuid_.erase(body.actor.uuid);
  departed_[body.actor.uuid] = body.id;
  bodies_.erase(found);
}

void Bodies::clear() {
  for (const auto& [entity, body] : bodies_) {
    feed_->remove(body.id);
    departed_[body.actor.uuid] = body.id;
  }
  bodies_.clear();
  by_uuid_.clear();
}

const Body* Bodies::find(EntityId entity) const {
  const auto found = bodies_.find(entity);
  return found != bodies_.end() ? &found->second : nullptr;
}

const Body* Bodies::find(const Uuid& uuid) const {
  const auto found = by_uuid_.find(uuid);
  return found != by_uuid_.end() ? find(found->second) : nullptr;
}

std::optional<ActorId> Bodies::actor(EntityId entity) const {
  const Body* body = find(entity);
  return body ? std::optional{body->id} : std::nullopt;
}

std::optional<ActorId> Bodies::departed(const Uuid& uuid) const {
  const auto found = departed_.find(uuid);
  return found != departed_.end() ? std::optional{found->second} : std::nullopt;
}

Body* Bodies::edit(EntityId entity) {
  const auto found = bodies_.find(entity);
  if (found == bodies_.end()) {
    return nullptr;
  }
  touch(found->second);
  return &found->second;
}

Body* Bodies::edit(const Uuid& uuid) {
  const auto found = by_uuid_.find(uuid);
  return found != by_uuid_.end() ? edit(found->second) : nullptr;
}

void Bodies::seat(EntityId vehicle, std::span<const EntityId> riders) {
  Body* carrier = edit(vehicle);
  if (!carrier) {
    return;
  }
  for (Body* rider : std::vector{carrier->riders}) {
    if (std::ranges::find(riders, rider->entity) == riders.end()) {
      dismount(*rider);
    }
  }
  for (const EntityId entity : riders) {
    if (Body* rider = edit(entity); rider && rider->vehicle != carrier) {
      mount(*rider, *carrier);
    }
  }
}

void Bodies::end_tick() {
  // NOLINTNEXTLINE(modernize-loop-convert): riders join the list as their vehicles are met.
  for (std::size_t i = 0; i < changed_.size(); ++i) {
    if (Body* body = edit(changed_[i])) {
      body->sample.position = carrier_of(*body).sample.position;
      feed_->update(body->id, sample_of(*body));
      std::ranges::for_each(body->riders, [&](Body* rider) { touch(*rider); });
    }
  }
  for (const EntityId entity : changed_) {
    if (const auto found = bodies_.find(entity); found != bodies_.end()) {
      found->second.changed = false;
      found->second.fresh = false;
    }
  }
  changed_.clear();
  departed_.clear();
}

void Bodies::touch(Body& body) {
  if (!std::exchange(body.changed, true)) {
    changed_.push_back(body.entity);
  }
}

void Bodies::mount(Body& rider, Body& vehicle) {
  if (rider.vehicle) {
    dismount(rider);
  }
  if (const Body& carrier = carrier_of(vehicle); &carrier == &rider || carrier.vehicle) {
    return;  // It would carry itself, or the stack is too high.
  }
  rider.vehicle = &vehicle;
  vehicle.riders.push_back(&rider);
  if (rider.fresh || vehicle.fresh) {
    feed_->set(rider.id, tracks::mount, vehicle.id);
  } else {
    feed_->mark({.kind = marks::mount, .actor = rider.id, .target = vehicle.id});
  }
}

void Bodies::dismount(Body& rider) {
  std::erase(rider.vehicle->riders, &rider);
  rider.vehicle = nullptr;
  feed_->mark({.kind = marks::dismount, .actor = rider.id});
}

}  // namespace afterimage::minecraft::inbound
