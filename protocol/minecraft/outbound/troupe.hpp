#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <utility>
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
    std::optional<Puppet> puppet;  ///< Absent from a fall to the end of its tick, and while hidden.
    bool hidden = false;
  };

  /// Where entity ids and UUIDs come from.
  struct Naming {
    std::int32_t first_id = 0;  ///< They count up from it.
    std::uint64_t seed = 0;
    std::function<bool(std::int32_t id)> taken;  ///< By somebody else's entity. It may be empty.
  };

  /// `outlet` and `lexicon` must outlive it.
  Troupe(Outlet& outlet, Lexicon& lexicon, Naming naming)
      : outlet_{&outlet},
        lexicon_{&lexicon},
        naming_{std::move(naming)},
        next_id_{naming_.first_id},
        random_{naming_.seed} {}

  void spawn(ActorIndex index, const Actor& actor, const Sample& sample);
  void move(ActorIndex index, const Sample& sample, bool teleported);
  void track(ActorIndex index, std::string_view name, const Value<ActorIndex>& value);
  void despawn(ActorIndex index);

  /// Its body falls over, and is gone a second later.
  void kill(ActorIndex index);
  void clear_corpses();
  /// Takes away the bodies of these roles, and gives the others theirs back.
  void hide(const std::function<bool(const Role&)>& is_hidden);
  void end_tick();

  /// Whether it has ever given out this id, or passed it over.
  bool has_reached(std::int32_t id) const { return naming_.first_id <= id && id < next_id_; }
  /// Somebody else is about to use an id, so a body that has it gets another.
  void vacate(std::int32_t id);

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
  Naming naming_;
  std::int32_t next_id_;
  std::mt19937_64 random_;
  std::map<ActorIndex, Role> roles_;
  std::vector<ActorIndex> fallen_;
  std::vector<Corpse> corpses_;
};

}  // namespace afterimage::minecraft
