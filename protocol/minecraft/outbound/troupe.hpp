#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <afterimage/model.hpp>

#include "minecraft/outbound/pace.hpp"
#include "minecraft/outbound/puppet.hpp"

namespace afterimage::minecraft {

/// The bodies that one client sees. Each has an entity id and a UUID that the client has not met,
/// so a viewer can watch themself.
class Troupe {
 public:
  /// What each move reads comes first, and so shares a few cache lines.
  struct Role {
    Sample sample;
    std::optional<ActorIndex> mount;
    double walked = 0;  ///< Since its last footstep. The foley keeps it.
    /// Absent while hidden, and from a fall or a pickup to the end of its tick.
    std::optional<Puppet> puppet;

    Actor actor;
    Tick arrived;
    std::array<std::string, tracks::equipment.size()> equipment;  ///< Empty for no item.
    double scale = 1;
    bool hidden = false;
  };

  /// Where entity ids and UUIDs come from.
  struct Naming {
    std::int32_t first_id = 0;  ///< They count up from it.
    std::uint64_t seed = 0;
    std::function<bool(std::int32_t id)> taken;  ///< By somebody else's entity. It may be empty.
    /// Bodies have their actors' own, for a client that is none of them. Players then stay listed
    /// when their bodies go, since to be unlisted is to have quit.
    bool keeps_uuids = false;
  };

  /// `outlet`, `lexicon` and `pace` must outlive it.
  Troupe(Outlet& outlet, Lexicon& lexicon, const Pace& pace, BlockAt block_at, Naming naming)
      : outlet_{&outlet},
        lexicon_{&lexicon},
        pace_{&pace},
        block_at_{std::move(block_at)},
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
  /// The client has taken this body away by itself.
  void lose(ActorIndex index);
  void silence(bool silent);
  /// Takes away the bodies of these roles, and gives the others theirs back.
  void hide(const std::function<bool(const Role&)>& is_hidden);
  void end_tick();

  /// Whether it has ever given out this id, or passed it over.
  bool has_reached(std::int32_t id) const { return naming_.first_id <= id && id < next_id_; }
  /// Somebody else is about to use an id, so a body that has it gets another.
  void vacate(std::int32_t id);

  // Null if it is not on show.
  const Role* role(std::optional<ActorIndex> index) const;
  Role* role(std::optional<ActorIndex> index);
  Puppet* puppet(std::optional<ActorIndex> index);
  /// The living body whose feet are nearest to `place`, if that is no further than `within`.
  std::optional<ActorIndex> nearest_living(Vec3 place, double within) const;

 private:
  struct Corpse {
    Puppet puppet;
    int ticks_left;
  };

  Uuid uuid_for(const Actor& actor);
  void embody(Role& role);
  void embody_again(ActorIndex index, Role& role);
  void reseat(std::optional<ActorIndex> vehicle);

  Outlet* outlet_;
  Lexicon* lexicon_;
  const Pace* pace_;
  BlockAt block_at_;
  Naming naming_;
  std::int32_t next_id_;
  std::mt19937_64 random_;
  std::map<ActorIndex, Role> roles_;
  std::set<ActorIndex> lifeless_;  // Only these can do anything unasked on a client.
  std::vector<ActorIndex> lost_;
  std::vector<Corpse> corpses_;
  bool silent_ = false;
};

}  // namespace afterimage::minecraft
