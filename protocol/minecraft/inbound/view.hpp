#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <afterimage/feed.hpp>

#include "minecraft/inbound/blows.hpp"
#include "minecraft/inbound/bodies.hpp"
#include "minecraft/inbound/ground.hpp"
#include "minecraft/inbound/knocks.hpp"
#include "minecraft/inbound/missiles.hpp"
#include "minecraft/inbound/passage.hpp"
#include "minecraft/inbound/realm_state.hpp"
#include "minecraft/inbound/registries.hpp"
#include "minecraft/inbound/self.hpp"

namespace afterimage::minecraft::inbound {

/// An entry of the player list.
struct Profile {
  std::string name;
  std::string skin;
  std::string skin_signature;
  bool spectating = false;
  std::optional<std::int32_t> latency;
  bool fallen = false;  ///< We saw this player die, and have not seen them since.
};

/// All that one client has been told, of what a recording needs. Each packet's reader changes it.
struct View {
  explicit View(Realm::State& shared);
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View();

  /// For what a body did, if this client speaks for it.
  void mark(Mark mark) const { realm.feed.mark(std::move(mark), world); }
  /// For what other clients may be sent too. It is marked once.
  void overhear(Mark mark) const;

  /// The client's own player, to be changed. Null unless it is live and in a world.
  Body* own_body() { return self ? bodies.edit(own_id) : nullptr; }
  /// Whether packets about this entity would mean the client's own player.
  bool is_own(EntityId entity) const { return self && entity == own_id; }
  /// Takes a move of the client's own.
  void stride(const Stride& stride);
  /// Takes what a blast adds to the velocity of the client's own player.
  void knock_own(Vec3 push);

  /// Gives a player's body its name, skin and game mode, as far as the list has them.
  void dress(Body& body) const;
  /// Does nothing to a body that is dead already.
  void kill(Body& body);
  /// Marks a respawn only if we saw it dead, here or before it left our sight.
  void revive(Body& body);
  /// Sets its health, and kills or revives it to match.
  void heal(Body& body, float health);

  /// Drops every entity and chunk, as a client does between worlds.
  void leave_world(const Body* but = nullptr);
  void enter_world(const World& next, Heights heights, const Body* with = nullptr);
  /// Notes where the player arrived in this world, unless that is known.
  void arrive(Vec3 at);

  void end_tick(Tick tick);
  void open_tick();

  Realm::State& realm;
  const std::uint64_t serial;
  Phase phase = Phase::login;
  bool in_bundle = false;
  Registries registries;

  std::map<Uuid, Profile> players;
  std::vector<Uuid> unlisted;  ///< Taken off the player list in this tick.

  std::optional<Self> self;  ///< From the login of a live client on.
  EntityId own_id = 0;
  Vec3 own_position;  ///< Where the server last put the player.

  std::optional<std::string> world_name;  ///< Absent between worlds.
  WorldId world{};
  std::uint64_t visit = 0;  ///< How many times a world has been entered.
  std::optional<BlockPos> arrival;

  Bodies bodies;
  std::set<EntityId> affected;  ///< The bodies with an effect that will run out.
  Ground ground;
  Climate climate;
  Blows blows;
  Knocks knocks;
  Missiles missiles;
};

}  // namespace afterimage::minecraft::inbound
