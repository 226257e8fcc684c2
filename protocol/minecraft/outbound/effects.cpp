#include "minecraft/outbound/effects.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <string>

#include "geometry.hpp"
#include "minecraft/animations.hpp"
#include "minecraft/outbound/numbers.hpp"
#include "minecraft/outbound/spray.hpp"
#include "minecraft/outbound/velocity.hpp"
#include "minecraft/text.hpp"
#include "minecraft/world_events.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Play;
using Source = Soundtrack::Source;

constexpr double degrees_a_radian = 180 / std::numbers::pi;
constexpr Vec3 half_a_block{0.5, 0.5, 0.5};

Vec3 waist_of(const Troupe::Role& role) {
  return role.sample.position + Vec3{0, 0.9 * std::clamp(role.scale, 0.0, 16.0), 0};
}

/// Where a blow came from, as the victim has it: 0 is their left, and 90 is ahead.
float hurt_direction(const Sample& victim, Vec3 source) {
  const Vec3 way = source - victim.position;
  return static_cast<float>(
      std::remainder(std::atan2(way.z, way.x) * degrees_a_radian - victim.yaw, 360));
}

std::string_view explosion_particle(const RecordedMark& mark) {
  if (is_gust(mark)) {
    return "gust_emitter_small";
  }
  return power_of(mark) < 2 ? "explosion" : "explosion_emitter";
}

}  // namespace

void Effects::show(const RecordedMark& mark, std::optional<Vec3> place) {
  if (mark.kind == marks::attack) {
    attack(mark);
  }
  if (place) {
    show_at_place(*place, mark);
  }
  if (Puppet* body = troupe_->puppet(mark.actor); body && body->living()) {
    show_on_body(*body, mark);
  }
}

void Effects::show_on_body(Puppet& body, const RecordedMark& mark) {
  if (mark.kind == marks::swing) {
    body.animate(mark.number(0) == 1 ? off_hand_swing : main_hand_swing);
  } else if (mark.kind == marks::hurt) {
    hurt(body, mark);
  } else if (mark.kind == marks::knockback) {
    // It moves no body but a client's own. It is for those who read an export.
    send_velocity(*outlet_, body.id(), {mark.number(0), mark.number(1), mark.number(2)});
  } else if (mark.kind == marks::shield_disabled && !outlet_->since(770)) {
    body.signal(shield_knocked_aside);
  } else if (mark.kind == marks::totem) {
    totem(body, mark);
  } else if (mark.kind == marks::pickup) {
    pickup(body, mark);
  } else if (mark.kind == marks::death) {
    troupe_->kill(*mark.actor);
  }
}

void Effects::show_at_place(Vec3 place, const RecordedMark& mark) {
  if (mark.kind == marks::explosion || mark.kind == marks::blast) {
    send_spray(*outlet_, {explosion_particle(mark), place});
  } else if (mark.kind == marks::breaking) {
    crack(BlockPos::containing(place), mark);
  } else if (mark.kind == marks::block && mark.number(0) != 1) {
    crumble(BlockPos::containing(place), WorldEvent::block_broken, mark);
  } else if (mark.kind == marks::world_event) {
    world_event(BlockPos::containing(place), mark);
  }
}

void Effects::chat(const Actor* speaker, std::string_view text) {
  outlet_->bundle(Play::system_chat, [&](PacketWriter& out) {
    std::string line = speaker ? "[replay] <" + speaker->name + "> " : "[replay] ";
    line += text;
    std::ranges::replace(line, '\n', ' ');  // A line of its own could pass for one of ours.
    write_text(out, line, "gray");
    out.boolean(false);
  });
}

void Effects::attack(const RecordedMark& mark) {
  if (Puppet* victim = troupe_->puppet(mark.target); victim && victim->living()) {
    if (is_hit(mark, marks::Hit::critical)) {
      victim->animate(critical_sparks);
    }
    if (is_hit(mark, marks::Hit::on_shield) && !outlet_->since(770)) {
      victim->signal(shield_struck);
    }
  }
  const Troupe::Role* attacker = troupe_->role(mark.actor);
  if (attacker == nullptr || !is_hit(mark, marks::Hit::sweep)) {
    return;
  }
  if (const std::pair sweep{*mark.actor, mark.tick}; std::exchange(last_sweep_, sweep) != sweep) {
    const Vec3 ahead = gaze(attacker->sample.yaw, 0);
    send_spray(*outlet_, {"sweep_attack", waist_of(*attacker) + ahead});
  }
}

void Effects::hurt(const Puppet& victim, const RecordedMark& mark) {
  const Puppet* cause = troupe_->puppet(mark.target);
  if (const auto type = lexicon_->ids().damage_type(mark.text)) {
    outlet_->bundle(Play::damage_event, [&](PacketWriter& out) {
      out.varint(victim.id());
      out.varint(*type);
      out.varint(cause ? cause->id() + 1 : 0);  // Who is to blame,
      out.varint(cause ? cause->id() + 1 : 0);  // and what struck.
      out.boolean(false);
    });
  }
  // A camera in the victim's eyes tilts by this.
  const Troupe::Role* culprit = troupe_->role(mark.target);
  outlet_->bundle(Play::hurt_animation, [&](PacketWriter& out) {
    out.varint(victim.id());
    out.fixed(culprit ? hurt_direction(troupe_->role(mark.actor)->sample, culprit->sample.position)
                      : 0.0F);
  });
}

void Effects::totem(Puppet& body, const RecordedMark& mark) {
  const Vec3 place = waist_of(*troupe_->role(mark.actor));
  if (soundtrack_->admits(Source::derived, "item.totem.use", place)) {
    body.signal(totem_burst);
  } else {
    send_spray(*outlet_, {"totem_of_undying", place, 100, 0.3F, 0.5F});
  }
}

/// The client flies the thing to the collector and removes it, whatever it is but an orb. Whoever
/// else reads the packets waits to be told, as a server would tell them.
void Effects::pickup(const Puppet& collector, const RecordedMark& mark) {
  Puppet* thing = troupe_->puppet(mark.target);
  if (thing == nullptr || thing->living()) {
    return;
  }
  const Troupe::Role& role = *troupe_->role(mark.target);
  if (!soundtrack_->admits(Source::derived, "entity.item.pickup", role.sample.position)) {
    return;
  }
  outlet_->bundle(Play::collect, [&](PacketWriter& out) {
    out.varint(thing->id());
    out.varint(collector.id());
    out.varint(whole_number(mark, 0, 1, 99));
  });
  if (!role.actor.kind.ends_with("experience_orb")) {
    thing->remove();
    troupe_->lose(*mark.target);
  }
}

void Effects::crack(BlockPos at, const RecordedMark& mark) {
  const Puppet* miner = troupe_->puppet(mark.actor);
  if (const std::int32_t stage = whole_number(mark, 0, -1, 9); stage >= 0 && mark.place) {
    cracks_->show(miner ? std::optional{Cracks::Miner{*mark.actor, miner->id()}} : std::nullopt, at,
                  stage);
  } else if (miner) {
    cracks_->mend(*mark.actor);
  } else {
    cracks_->mend(at);
  }
}

void Effects::world_event(BlockPos at, const RecordedMark& mark) {
  using Sort = WorldEvent::Sort;
  constexpr std::int32_t most = std::numeric_limits<std::int32_t>::max();
  const std::int32_t id = whole_number(mark, 0, 0, most);
  const WorldEvent* event = WorldEvent::find(id);
  if (event == nullptr) {
    return;
  }
  if (event->sort == Sort::crumble) {
    crumble(at, id, mark);
  } else if (event->sort == Sort::splash) {
    const Vec3 place = at.corner() + half_a_block;
    const std::int32_t colour = whole_number(mark, 1, -most, most);
    if (soundtrack_->admits(Source::recorded, "entity.splash_potion.break", place)) {
      send_event(at, id, colour);
    } else {
      send_spray(*outlet_,
                 {"entity_effect", place, 60, 0.8F, 1, {}, static_cast<std::uint32_t>(colour)});
    }
  } else if (event->sort == Sort::quiet || !soundtrack_->muted()) {
    send_event(at, id, whole_number(mark, 1, 0, event->most_data), event->sort == Sort::global);
  }
}

/// The client knows each block's own sound for this.
void Effects::crumble(BlockPos at, std::int32_t event, const RecordedMark& mark) {
  cracks_->mend(at);
  const std::int32_t block = lexicon_->block(mark.text);
  if (outlet_->version().blocks().is_air(block)) {
    return;
  }
  const Vec3 middle = at.corner() + half_a_block;
  const Source source = mark.kind == marks::block ? Source::derived : Source::recorded;
  if (soundtrack_->admits(source, "block.stone.break", middle)) {
    send_event(at, event, block);
  } else {
    send_spray(*outlet_, {"block", middle, 32, 0.25F, 0.1F, block});
  }
}

void Effects::send_event(BlockPos at, std::int32_t event, std::int32_t data, bool global) {
  outlet_->bundle(Play::world_event, [&](PacketWriter& out) {
    out.fixed(event);
    out.position(at);
    out.fixed(data);
    out.boolean(global);
  });
}

}  // namespace afterimage::minecraft
