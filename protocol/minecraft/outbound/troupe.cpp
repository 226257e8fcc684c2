#include "minecraft/outbound/troupe.hpp"

#include <algorithm>
#include <utility>

#include "geometry.hpp"

namespace afterimage::minecraft {
namespace {

constexpr int ticks_to_fall = 20;
constexpr std::int8_t puff_of_smoke = 60;
/// The client gives the ids after a dragon's own to its parts.
constexpr std::int32_t ids_of_a_dragon = 9;

/// The hash is the exclusive or of a UUID's four 32-bit words.
std::uint8_t java_hash_byte(const Uuid& uuid, std::size_t lane) {
  const auto& bytes = uuid.bytes;
  return bytes[lane] ^ bytes[lane + 4] ^ bytes[lane + 8] ^ bytes[lane + 12];
}

}  // namespace

Uuid Troupe::uuid_for(const Actor& actor) {
  if (naming_.keeps_uuids) {
    // A client takes no second body with the same UUID.
    const auto corpse = std::ranges::find(corpses_, actor.uuid,
                                          [](const Corpse& one) { return one.puppet.uuid(); });
    if (corpse != corpses_.end()) {
      corpse->puppet.remove();
      corpses_.erase(corpse);
    }
    return actor.uuid;
  }
  Uuid uuid;
  std::ranges::generate(uuid.bytes, [this] { return static_cast<std::uint8_t>(random_()); });
  // Version 2 is what servers give to bodies that are not real players.
  uuid.bytes[6] = static_cast<std::uint8_t>((uuid.bytes[6] & 0x0F) | 0x20);
  uuid.bytes[8] = static_cast<std::uint8_t>((uuid.bytes[8] & 0x3F) | 0x80);
  // A client chooses a default skin by Java's hash of the UUID, so that must be the actor's.
  for (std::size_t lane = 0; lane < 4; ++lane) {
    uuid.bytes[lane] ^= java_hash_byte(uuid, lane);
    uuid.bytes[lane] ^= java_hash_byte(actor.uuid, lane);
  }
  return uuid;
}

void Troupe::embody(Role& role) {
  while (naming_.taken && naming_.taken(next_id_)) {
    ++next_id_;
  }
  Puppet& body = role.puppet.emplace(*outlet_, *lexicon_, next_id_, uuid_for(role.actor),
                                     role.actor, role.sample);
  if (naming_.keeps_uuids) {
    body.stay_listed();
  }
  next_id_ += role.actor.kind.ends_with("ender_dragon") ? ids_of_a_dragon : 1;
  for (std::size_t slot = 0; slot < role.equipment.size(); ++slot) {
    if (!role.equipment[slot].empty()) {
      body.equip(slot, role.equipment[slot]);
    }
  }
  if (role.scale != 1) {
    body.resize(role.scale);
  }
  body.silence(silent_);
}

void Troupe::embody_again(ActorIndex index, Role& role) {
  embody(role);
  reseat(role.mount);
  if (std::ranges::any_of(roles_, [&](const auto& other) { return other.second.mount == index; })) {
    reseat(index);
  }
}

void Troupe::spawn(ActorIndex index, const Actor& actor, const Sample& sample) {
  Role& role = roles_[index] = {.sample = sample, .actor = actor, .arrived = pace_->tick};
  // A client thunders for each bolt that it is shown.
  if (!actor.kind.ends_with("lightning_bolt") || (pace_->is_live() && !silent_)) {
    embody(role);
  }
  if (!role.puppet || !role.puppet->living()) {
    lifeless_.insert(index);
  }
}

void Troupe::move(ActorIndex index, const Sample& sample, bool teleported) {
  Role& role = roles_.at(index);
  role.sample = sample;
  if (role.puppet) {
    role.puppet->move(sample, teleported, pace_->backwards);
  }
}

void Troupe::track(ActorIndex index, std::string_view name, const Value<ActorIndex>& value) {
  Role& role = roles_.at(index);
  const auto slot = static_cast<std::size_t>(std::ranges::find(tracks::equipment, name) -
                                             tracks::equipment.begin());
  if (slot < role.equipment.size()) {
    const auto* item = std::get_if<std::string_view>(&value);
    role.equipment[slot] = item ? *item : std::string_view{};
    if (role.puppet) {
      role.puppet->equip(slot, role.equipment[slot]);
    }
  } else if (name == tracks::scale) {
    const auto* scale = std::get_if<double>(&value);
    role.scale = scale ? *scale : 1;
    if (role.puppet) {
      role.puppet->resize(role.scale);
    }
  } else if (name == tracks::mount) {
    const auto* vehicle = std::get_if<ActorIndex>(&value);
    reseat(std::exchange(role.mount, vehicle ? std::optional{*vehicle} : std::nullopt));
    reseat(role.mount);
  }
}

void Troupe::reseat(std::optional<ActorIndex> vehicle) {
  if (Puppet* seats = puppet(vehicle)) {
    std::vector<std::int32_t> riders;
    for (const auto& [index, role] : roles_) {
      if (role.mount == vehicle && role.puppet && index != vehicle) {
        riders.push_back(role.puppet->id());
      }
    }
    seats->seat(riders);
  }
}

void Troupe::despawn(ActorIndex index) {
  if (Puppet* body = puppet(index)) {
    body->remove();
  }
  roles_.erase(index);
  lifeless_.erase(index);
}

void Troupe::kill(ActorIndex index) {
  if (Puppet* body = puppet(index); body && body->living()) {
    body->fall();
    corpses_.push_back({*body, ticks_to_fall});
    lose(index);
  }
}

void Troupe::lose(ActorIndex index) {
  roles_.at(index).puppet.reset();
  lost_.push_back(index);
}

void Troupe::silence(bool silent) {
  silent_ = silent;
  for (auto& [index, role] : roles_) {
    if (role.puppet) {
      role.puppet->silence(silent);
    }
  }
}

void Troupe::clear_corpses() {
  for (Corpse& corpse : corpses_) {
    corpse.puppet.remove();
  }
  corpses_.clear();
}

void Troupe::hide(const std::function<bool(const Role&)>& is_hidden) {
  for (auto& [index, role] : roles_) {
    const bool was_hidden = std::exchange(role.hidden, is_hidden(role));
    if (role.hidden && role.puppet) {
      role.puppet->remove();
      role.puppet.reset();
    } else if (was_hidden && !role.hidden && !role.puppet) {
      embody_again(index, role);
    }
  }
}

void Troupe::vacate(std::int32_t id) {
  clear_corpses();
  for (auto& [index, role] : roles_) {
    if (role.puppet && role.puppet->id() == id) {
      role.puppet->remove();
      embody_again(index, role);
    }
  }
}

void Troupe::end_tick() {
  // One that is still there came back to life at once, or was picked up only in part.
  for (const ActorIndex index : std::exchange(lost_, {})) {
    const auto role = roles_.find(index);
    if (role != roles_.end() && !role->second.puppet && !role->second.hidden) {
      embody_again(index, role->second);
    }
  }
  for (const ActorIndex index : lifeless_) {
    if (Role& role = roles_.at(index); role.puppet) {
      role.puppet->end_tick(pace_->tick - role.arrived, block_at_);
    }
  }

  for (Corpse& corpse : corpses_) {
    if (corpse.ticks_left-- == 0) {
      corpse.puppet.signal(puff_of_smoke);
      corpse.puppet.remove();
    }
  }
  std::erase_if(corpses_, [](const Corpse& corpse) { return corpse.ticks_left < 0; });
}

const Troupe::Role* Troupe::role(std::optional<ActorIndex> index) const {
  const auto found = index ? roles_.find(*index) : roles_.end();
  return found == roles_.end() ? nullptr : &found->second;
}

Troupe::Role* Troupe::role(std::optional<ActorIndex> index) {
  const auto found = index ? roles_.find(*index) : roles_.end();
  return found == roles_.end() ? nullptr : &found->second;
}

Puppet* Troupe::puppet(std::optional<ActorIndex> index) {
  Role* found = role(index);
  return found && found->puppet ? &*found->puppet : nullptr;
}

std::optional<ActorIndex> Troupe::nearest_living(Vec3 place, double within) const {
  std::optional<ActorIndex> nearest;
  for (const auto& [index, role] : roles_) {
    const Vec3 way = role.sample.position - place;
    const double distance = length(way);
    if (distance <= within && role.puppet && role.puppet->living()) {
      nearest = index;
      within = distance;
    }
  }
  return nearest;
}

}  // namespace afterimage::minecraft
