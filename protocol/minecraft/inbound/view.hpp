#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <afterimage/feed.hpp>

#include "minecraft/inbound/blows.hpp"
#include "minecraft/inbound/bodies.hpp"
#include "minecraft/inbound/ground.hpp"
#include "minecraft/inbound/registries.hpp"
#include "minecraft/inbound/sections.hpp"

namespace afterimage::minecraft::inbound {

enum class Phase : std::uint8_t { login, configuration, play };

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
  explicit View(Feed& target) : feed{target}, bodies{target}, ground{target} {}

  void mark(Mark mark) const { feed.mark(std::move(mark), world); }

  /// Gives a player's body its name, skin and game mode, as far as the list has them.
  void dress(Body& body) const;
  /// Each does nothing to a body that is dead, or alive, already.
  void kill(Body& body);
  void revive(Body& body);

  /// Drops every entity and chunk, as a client does between worlds.
  void leave_world();
  void enter_world(const World& next, Heights heights);
  /// Notes where the player arrived in this world, unless that is known.
  void arrive(Vec3 at);

  void end_tick();

  Feed& feed;
  Phase phase = Phase::login;
  bool in_bundle = false;
  Registries registries;

  std::map<Uuid, Profile> players;
  std::vector<Uuid> unlisted;  ///< Taken off the player list in this tick.

  EntityId self = 0;
  Vec3 self_position;  ///< Where the server last put the player.

  std::optional<std::string> world_name;  ///< Absent between worlds.
  WorldId world{};
  std::uint64_t visit = 0;  ///< How many times a world has been entered.
  std::optional<BlockPos> arrival;

  Bodies bodies;
  Ground ground;
  SectionReader sections;
  Blows blows;
};

}  // namespace afterimage::minecraft::inbound
