#include "minecraft/outbound/foley.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include "minecraft/outbound/numbers.hpp"

namespace afterimage::minecraft {
namespace {

using Category = Sound::Category;

/// Blocks between two footsteps.
constexpr double stride_length = 1 / 0.6;

using Synonym = std::pair<std::string_view, std::string_view>;

std::string_view look_up(std::span<const Synonym> pairs, std::string_view key,
                         std::string_view otherwise) {
  const auto found = std::ranges::find(pairs, key, &Synonym::first);
  return found == pairs.end() ? otherwise : found->second;
}

/// The middle of the names of a body's sounds.
std::string_view voice_of(const Actor& actor) {
  constexpr auto borrowed = std::to_array<Synonym>({{"cave_spider", "spider"},
                                                    {"mooshroom", "cow"},
                                                    {"pufferfish", "puffer_fish"},
                                                    {"trader_llama", "llama"}});
  const std::string_view kind = without_namespace(actor.kind);
  return actor.is_player() ? "player" : look_up(borrowed, kind, kind);
}

std::string_view hurt_by(std::string_view damage_type) {
  constexpr auto special = std::to_array<Synonym>({{"campfire", "hurt_on_fire"},
                                                   {"drown", "hurt_drown"},
                                                   {"freeze", "hurt_freeze"},
                                                   {"hot_floor", "hurt_on_fire"},
                                                   {"in_fire", "hurt_on_fire"},
                                                   {"lava", "hurt_on_fire"},
                                                   {"on_fire", "hurt_on_fire"},
                                                   {"sweet_berry_bush", "hurt_sweet_berry_bush"}});
  return look_up(special, without_namespace(damage_type), "hurt");
}

std::string_view attack_sound(const RecordedMark& attack) {
  if (is_hit(attack, marks::Hit::critical)) {
    return "entity.player.attack.crit";
  }
  if (is_hit(attack, marks::Hit::sweep)) {
    return "entity.player.attack.sweep";
  }
  return is_hit(attack, marks::Hit::knockback) ? "entity.player.attack.knockback"
                                               : "entity.player.attack.strong";
}

bool holds_crossbow(const Troupe::Role& role) {
  return std::ranges::any_of(std::span{role.equipment}.first(2), [](std::string_view item) {
    return without_namespace(item).starts_with("crossbow");
  });
}

/// A song would play on through a pause or a seek, and after the viewer has left.
bool is_song(std::string_view sound) {
  sound = without_namespace(sound);
  return sound.starts_with("music.") || sound.starts_with("music_disc.");
}

/// Absent for a kind that nobody shoots or throws. It is yet to be given a place.
std::optional<Sound> launch_sound(std::string_view kind) {
  if (kind.ends_with("arrow")) {
    return Sound{"entity.arrow.shoot"};
  }
  if (kind == "trident") {
    return Sound{"item.trident.throw"};
  }
  constexpr auto thrown =
      std::to_array<Synonym>({{"egg", "entity.egg.throw"},
                              {"ender_pearl", "entity.ender_pearl.throw"},
                              {"experience_bottle", "entity.experience_bottle.throw"},
                              {"lingering_potion", "entity.lingering_potion.throw"},
                              {"potion", "entity.splash_potion.throw"},
                              {"snowball", "entity.snowball.throw"},
                              {"splash_potion", "entity.splash_potion.throw"},
                              {"wind_charge", "entity.wind_charge.throw"}});
  const std::string_view name = look_up(thrown, kind, {});
  return name.empty() ? std::nullopt
                      : std::optional{Sound{std::string{name}, {}, Category::players, 0.5, 0.5}};
}

/// Metal has stone's sounds, only higher.
double pitch_of(std::string_view sound_group) {
  return sound_group == "metal" ? 1.5 : 1;
}

bool is_on_foot(const Troupe::Role& role) {
  return role.puppet && role.puppet->living() && !role.mount;
}

}  // namespace

void Foley::arrive(ActorIndex index) {
  const Troupe::Role* role = troupe_->role(index);
  if (role == nullptr || soundtrack_->muted() || (role->puppet && role->puppet->living())) {
    return;
  }
  const std::string_view kind = without_namespace(role->actor.kind);
  const Vec3 place = role->sample.position;
  if (kind == "tnt") {
    soundtrack_->cue({"entity.tnt.primed", place, Category::blocks});
    return;
  }
  std::optional<Sound> sound = launch_sound(kind);
  // With nobody near, it was launched out of sight. It may have flown for a tick already.
  if (const auto* thrower = sound ? troupe_->role(troupe_->nearest_living(place, 5)) : nullptr) {
    sound->place = thrower->sample.position;
    if (kind.ends_with("arrow") && holds_crossbow(*thrower)) {
      sound->name = "item.crossbow.shoot";
    }
    soundtrack_->cue(std::move(*sound));
  }
}

void Foley::despawn(ActorIndex index) {
  const Troupe::Role* role = troupe_->role(index);
  if (role == nullptr || !pace_->is_live()) {
    return;
  }
  const std::string_view kind = without_namespace(role->actor.kind);
  if (kind == "ender_pearl") {
    soundtrack_->cue({"entity.player.teleport", role->sample.position});
  } else if (kind.ends_with("potion") || kind == "experience_bottle") {
    soundtrack_->cue({"entity.splash_potion.break", role->sample.position, Category::mobs});
  }
}

void Foley::move(ActorIndex index, const Sample& sample, bool teleported) {
  Troupe::Role& role = *troupe_->role(index);
  if (teleported || !pace_->is_live() || soundtrack_->muted() || !is_on_foot(role)) {
    return;
  }
  const Vec3 way = sample.position - role.sample.position;
  role.walked += std::sqrt(way.x * way.x + way.z * way.z);
  if (role.walked >= stride_length && sample.flags.on_ground && sample.pose == Pose::standing) {
    role.walked = std::fmod(role.walked, stride_length);
    step(role.actor, sample.position);
  }
}

void Foley::step(const Actor& actor, Vec3 feet) {
  if (actor.kind.ends_with("armor_stand")) {
    return;
  }
  const BlockStates& states = lexicon_->version().blocks();
  // Just under the feet is a carpet or a slab. A fence reaches half a block above its own.
  for (const double depth : {0.01, 0.6}) {
    const std::optional<std::int32_t> block =
        block_at_(BlockPos::containing(feet - Vec3{0, depth, 0}));
    const std::string_view group = block ? states.sound_group(*block) : std::string_view{};
    if (block && (states.collides(*block) || group == "snow")) {
      const std::string own = fmt::format("entity.{}.step", voice_of(actor));
      std::string name =
          first_known({own, fmt::format("block.{}.step", group), "block.grass.step"});
      const double pitch = name == own ? 1 : pitch_of(group);
      soundtrack_->cue({std::move(name), feet,
                        actor.is_player() ? Category::players : Category::mobs, 0.15, pitch});
      return;
    }
  }
}

void Foley::mark(const RecordedMark& mark, std::optional<Vec3> place) {
  if (soundtrack_->muted()) {
    return;
  }
  const Troupe::Role* role = troupe_->role(mark.actor);
  if (mark.kind == marks::attack) {
    attack(mark);
  } else if (role && mark.kind == marks::hurt) {
    cry(*role, role->actor.is_player() ? hurt_by(mark.text) : "hurt");
  } else if (role && mark.kind == marks::death) {
    cry(*role, "death");
  } else if (role && mark.kind == marks::shield_disabled) {
    soundtrack_->cue({"item.shield.break", role->sample.position, Category::players, 0.8});
  } else if (place && mark.kind == marks::sound) {
    replay_sound(mark, *place);
  } else if (place && (mark.kind == marks::explosion || mark.kind == marks::blast)) {
    explode(mark, *place);
  } else if (place && mark.kind == marks::block && mark.number(0) == 1) {
    place_block(mark.text, *place);
  }
}

void Foley::replay_sound(const RecordedMark& mark, Vec3 place) {
  const double category = mark.number(2, static_cast<double>(Category::players));
  if (category < static_cast<double>(Category::music) ||
      category > static_cast<double>(Category::voice) || is_song(mark.text) ||
      !lexicon_->sound(mark.text)) {
    return;
  }
  soundtrack_->play({mark.text, place, static_cast<Category>(static_cast<int>(category)),
                     mark.number(0, 1), mark.number(1, 1)});
  // A body whose steps the server tells of gets none of ours, until one is overdue.
  if (const auto walker =
          mark.text.ends_with(".step") ? troupe_->nearest_living(place, 2) : std::nullopt) {
    troupe_->role(walker)->walked = -stride_length;
  }
}

void Foley::attack(const RecordedMark& mark) {
  const Troupe::Role* attacker = troupe_->role(mark.actor);
  const Troupe::Role* victim = troupe_->role(mark.target);
  if (victim && is_hit(mark, marks::Hit::on_shield)) {
    soundtrack_->cue({"item.shield.block", victim->sample.position});
  } else if (attacker && attacker->actor.is_player()) {
    soundtrack_->cue({std::string{attack_sound(mark)}, attacker->sample.position});
  } else if (victim && !attacker) {
    soundtrack_->cue({std::string{attack_sound(mark)}, victim->sample.position});
  }
}

void Foley::cry(const Troupe::Role& role, std::string_view what) {
  if (role.puppet && role.puppet->living()) {
    soundtrack_->cue({first_known({fmt::format("entity.{}.{}", voice_of(role.actor), what),
                                   fmt::format("entity.generic.{}", what)}),
                      role.sample.position,
                      role.actor.is_player() ? Category::players : Category::mobs, 1,
                      role.actor.baby ? 1.5 : 1});
  }
}

/// TNT, with a power of 4, sounds as it does in the game. More is deeper, and carries further.
void Foley::explode(const RecordedMark& mark, Vec3 place) {
  if (is_gust(mark)) {
    soundtrack_->cue({first_known({mark.text, "entity.wind_charge.wind_burst"}), place,
                      Category::blocks, 4, 0.7});
    return;
  }
  const double power = power_of(mark);
  soundtrack_->cue({"entity.generic.explode", place, Category::blocks, std::clamp(power, 0.5, 8.0),
                    std::clamp(1.1 - power / 10, 0.5, 1.1)});
}

void Foley::place_block(std::string_view block, Vec3 place) {
  const std::string_view group = lexicon_->version().blocks().sound_group(lexicon_->block(block));
  if (!group.empty()) {
    soundtrack_->cue(
        {first_known({fmt::format("block.{}.place", group), fmt::format("item.{}.plant", group)}),
         BlockPos::containing(place).corner() + Vec3{0.5, 0.5, 0.5}, Category::blocks, 1,
         0.8 * pitch_of(group)});
  }
}

std::string Foley::first_known(std::initializer_list<std::string> sounds) const {
  const Names& known = lexicon_->version().sounds();
  const auto* found = std::ranges::find_if(
      sounds, [&](const std::string& name) { return known.id(name).has_value(); });
  return found == sounds.end() ? std::string{} : *found;
}

}  // namespace afterimage::minecraft
