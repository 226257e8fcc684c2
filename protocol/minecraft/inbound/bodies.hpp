#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include <boost/unordered_map.hpp>

#include "minecraft/inbound/body.hpp"
#include "minecraft/inbound/figures.hpp"
#include "minecraft/inbound/sightline.hpp"

namespace afterimage::minecraft::inbound {

/// The entities that one client has. A pointer to one lasts until it is removed.
class Bodies {
 public:
  static constexpr std::size_t max_bodies = 65'536;
  static constexpr std::size_t max_riders = 256;

  explicit Bodies(Figures& figures) : figures_{&figures} {}
  Bodies(const Bodies&) = delete;
  Bodies& operator=(const Bodies&) = delete;
  ~Bodies() { clear(); }

  /// Notes there each body that comes or goes. There must be none yet.
  void report_to(Sightline& sightline) { sightline_ = &sightline; }

  /// As in the client, it replaces a body that has its id, and gives way to one that has its UUID.
  /// Null if it was not added.
  Body* add(Body body);
  void remove(EntityId entity);
  void clear(const Body* but = nullptr);
  bool full() const { return bodies_.size() >= max_bodies; }

  /// Null if there is none.
  const Body* find(EntityId entity) const;
  const Body* find(const Uuid& uuid) const;
  std::optional<ActorId> actor(EntityId entity) const;
  /// Its actor only if this client speaks for it, so that what it does is marked once.
  std::optional<ActorId> spoken_for(EntityId entity) const;

  /// Finds a body in order to change it.
  Body* edit(EntityId entity);
  Body* edit(const Uuid& uuid);
  /// The same, to move or turn it and no more. That is cheap if another client speaks for it.
  Body* steer(EntityId entity);

  /// These are now all of the vehicle's riders, of whom there are at most `max_riders`.
  void seat(EntityId vehicle, std::span<const EntityId> riders);

  /// Brings riders to their vehicles. The figures' tick ends after this.
  void end_tick();

 private:
  void touch(Body& body);
  void mount(Body& rider, Body& vehicle);
  void dismount(Body& rider);

  Figures* figures_;
  Sightline* sightline_ = nullptr;
  boost::unordered_map<EntityId, Body> bodies_;  // A search misses the cache less than in std's.
  std::map<Uuid, EntityId> by_uuid_;
  std::vector<EntityId> changed_;
};

}  // namespace afterimage::minecraft::inbound
