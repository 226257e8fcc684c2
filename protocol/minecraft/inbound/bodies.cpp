#include "minecraft/inbound/bodies.hpp"

#include <algorithm>
#include <utility>

#include "made_up_uuid.hpp"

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

}  // namespace

Body* Bodies::add(Body body) {
  remove(body.entity);
  if (body.actor.uuid == Uuid{}) {
    // From its id, so that all clients still mean the same.
    body.actor.uuid = made_up_uuid(UuidMaker::decoder, static_cast<std::uint32_t>(body.entity));
  }
  if (!by_uuid_.try_emplace(body.actor.uuid, body.entity).second) {
    return nullptr;
  }
  Body& added = bodies_[body.entity];
  added = std::move(body);
  figures_->join(added);
  touch(added);
  if (sightline_) {
    sightline_->gain(added.actor.uuid);
  }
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
    dismount(body);
  }
  if (sightline_) {
    sightline_->lose(body.actor.uuid);
  }
  figures_->leave(body);
  by_uuid_.erase(body.actor.uuid);
  bodies_.erase(found);
}

void Bodies::clear(const Body* but) {
  for (auto next = bodies_.begin(); next != bodies_.end();) {
    if (const Body& body = (next++)->second; &body != but) {
      remove(body.entity);
    }
  }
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

std::optional<ActorId> Bodies::spoken_for(EntityId entity) const {
  const Body* body = find(entity);
  return body && body->speaks() ? std::optional{body->id} : std::nullopt;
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

Body* Bodies::steer(EntityId entity) {
  const auto found = bodies_.find(entity);
  if (found == bodies_.end()) {
    return nullptr;
  }
  Body& body = found->second;
  if (body.speaks() || body.vehicle || !body.riders.empty()) {
    touch(body);
  }
  return &body;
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
}

void Bodies::touch(Body& body) {
  if (!std::exchange(body.changed, true)) {
    changed_.push_back(body.entity);
    figures_->touch(*body.figure);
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
}

void Bodies::dismount(Body& rider) {
  std::erase(rider.vehicle->riders, &rider);
  rider.vehicle = nullptr;
  touch(rider);
}

}  // namespace afterimage::minecraft::inbound
