#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include <afterimage/model.hpp>

#include "minecraft/outbound/puppet.hpp"

namespace afterimage::minecraft {

/// The bodies that one client sees. Each has an entity id and a UUID that the client has not met,
/// so a viewer can watch themself.
class Troupe {
 public:
  struct Role {
    Actor actor;
    Sample sample;
    std::array<std::optional<std::int32_t>, tracks::equipment.size()> equipment;
    std::optional<ActorIndex> mount;
    std::optional<Puppet> puppet;  ///< Absent from a fall to the end of its tick.
  };

  /// `outlet` and `lexicon` must outlive it. Entity ids count up from `first_id`.
  Troupe(Outlet& outlet, Lexicon& lexicon, std::int32_t first_id, std::uint64_t seed)
      : outlet_{&outlet}, lexicon_{&lexicon}, next_id_{first_id}, random_{seed} {}

  void spawn(ActorIndex index, const Actor& actor, const Sample& sample);
  void move(ActorIndex index, const Sample& sample, bool teleported);
  void track(ActorIndex index, std::string_view name, const Value<ActorIndex>& value);
  void despawn(ActorIndex index);

  /// Its body falls over, and is gone a second later.
  void kill(ActorIndex index);
  void clear_corpses();
  void end_tick();

  // Null if it is not on show.
  const Role* role(std::optional<ActorIndex> index) const;
  Puppet* puppet(std::optional<ActorIndex> index);

 private:
  struct Corpse {
    Puppet puppet;
    int ticks_left;
  };

  void embody(Role& role);
  void reseat(std::optional<ActorIndex> vehicle);

  Outlet* outlet_;
  Lexicon* lexicon_;
  std::int32_t next_id_;
  std::mt19937_64 random_;
  std::map<ActorIndex, Role> roles_;
  std::vector<ActorIndex> fallen_;
  std::vector<Corpse> corpses_;
};

}  // namespace afterimage::minecraft
