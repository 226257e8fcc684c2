#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <afterimage/feed.hpp>

#include "minecraft/entities.hpp"

namespace afterimage::minecraft::inbound {

/// The number that a server gives an entity.
using EntityId = std::int32_t;

/// One entity, as a client has it.
struct Body {
  EntityId entity = 0;
  const EntityKind* kind = nullptr;
  Actor actor;
  Sample sample;  ///< Its presence and invisibility follow from the fields below.
  Vec3 base;      ///< What relative moves count from, which is not always where it is.

  bool dead = false;
  bool spectating = false;
  bool invisible = false;
  bool marker = false;  ///< An armour stand with no size, such as holds up a hologram.

  std::array<std::string_view, tracks::equipment.size()> equipment;
  std::optional<EntityId> last_attacker;

  // `Bodies` keeps these.
  ActorId id;
  Body* vehicle = nullptr;
  std::vector<Body*> riders;
  bool fresh = true;  ///< Spawned in this tick: what we hear of it is how it is, not an event.
  bool changed = false;
};

/// The entities that one client has, each an actor of the feed. A body changes many times in a
/// tick, and the feed hears of it once. A pointer to one lasts until it is removed.
class Bodies {
 public:
  static constexpr std::size_t max_bodies = 65'536;
  static constexpr std::size_t max_riders = 256;

  explicit Bodies(Feed& feed) : feed_{&feed} {}
  Bodies(const Bodies&) = delete;
  Bodies& operator=(const Bodies&) = delete;

  /// As in the client, it replaces a body that has its id, and gives way to one that has its UUID.
  /// Null if it was not added.
  Body* add(Body body, WorldId world);
  void remove(EntityId entity);
  void clear();
  bool full() const { return bodies_.size() >= max_bodies; }

  /// Null if there is none.
  const Body* find(EntityId entity) const;
  const Body* find(const Uuid& uuid) const;
  std::optional<ActorId> actor(EntityId entity) const;
  /// The actor of one who was removed in this tick, and has not come back.
  std::optional<ActorId> departed(const Uuid& uuid) const;

  /// Finds a body in order to change it.
  Body* edit(EntityId entity);
  Body* edit(const Uuid& uuid);

  /// These are now all of the vehicle's riders, of whom there are at most `max_riders`.
  void seat(EntityId vehicle, std::span<const EntityId> riders);

  /// Writes what changed to the feed.
  void end_tick();

 private:
  void touch(Body& body);
  void mount(Body& rider, Body& vehicle);
  void dismount(Body& rider);

  Feed* feed_;
  std::unordered_map<EntityId, Body> bodies_;
  std::map<Uuid, EntityId> by_uuid_;
  std::map<Uuid, ActorId> departed_;
  std::vector<EntityId> changed_;
};

}  // namespace afterimage::minecraft::inbound
