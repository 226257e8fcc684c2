#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/model.hpp>

#include "minecraft/entities.hpp"
#include "minecraft/inbound/traits.hpp"

namespace afterimage::minecraft::inbound {

/// The number that a server gives an entity.
using EntityId = std::int32_t;
/// Item names, in the order of `tracks::equipment`. Empty for none.
using Equipment = std::array<std::string, tracks::equipment.size()>;

struct Figure;

/// One entity, as one client has it. What each move reads comes first, and so shares a few cache
/// lines.
struct Body {
  EntityId entity = 0;
  const EntityKind* kind = nullptr;
  Sample sample;               ///< Its presence and invisibility follow from the fields below.
  Vec3 base;                   ///< What relative moves count from, which is not always where it is.
  std::optional<Tick> placed;  ///< When the server last said where it is.

  // `Figures` keeps these.
  ActorId id;
  Figure* figure = nullptr;
  bool speaker = false;

  // `Bodies` keeps these.
  Body* vehicle = nullptr;
  std::vector<Body*> riders;
  bool fresh = true;  ///< Spawned in this tick: what we hear of it is how it is, not an event.
  bool changed = false;

  Actor actor;               ///< It is first-hand only if this is the client's own player.
  bool redescribed = false;  ///< Set it on changing `actor`.
  WorldId world{};

  bool dead = false;
  bool spectating = false;
  bool adrift = false;  ///< The client's own player, whom the server has yet to put anywhere.
  bool invisible = false;
  bool marker = false;  ///< An armour stand with no size, such as holds up a hologram.
  bool weightless = false;
  bool stuck = false;  ///< An arrow in a block.

  Equipment equipment;
  Traits traits;
  std::optional<EntityId> last_attacker;
  /// When this client last asked to attack it, unless that was seen to land.
  std::optional<Tick> clicked;

  bool is_own() const { return actor.first_hand; }
  /// Whether it is this client's word that counts for the entity.
  bool speaks() const { return speaker; }
};

}  // namespace afterimage::minecraft::inbound
