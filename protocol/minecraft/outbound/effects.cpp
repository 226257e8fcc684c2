#include "minecraft/outbound/effects.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "minecraft/text.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Play;

constexpr std::uint8_t main_hand_swing = 0;
constexpr std::uint8_t off_hand_swing = 3;
constexpr std::uint8_t critical_sparks = 4;
constexpr std::int8_t totem_burst = 35;

/// Sound categories. Zero is the master and ten is the interface, and neither is ever played.
constexpr double blocks_category = 4;
constexpr double players_category = 7;
constexpr double last_category = 9;

/// A mark's numbers are the caller's, and may be anything finite.
template <class T>
T within(double number, double least, double most) {
  return static_cast<T>(std::clamp(number, least, most));
}

void play_sound(Outlet& outlet, std::int32_t sound, Vec3 place, double volume, double pitch,
                double category) {
  outlet.bundle(Play::sound_effect, [&](PacketWriter& out) {
    out.varint(sound + 1);
    out.varint(within<std::int32_t>(category, 1, last_category));
    for (const double coordinate : {place.x, place.y, place.z}) {
      out.fixed(within<std::int32_t>(std::round(coordinate * 8), -0x1p30, 0x1p30));
    }
    out.fixed(within<float>(volume, 0, 1000));
    out.fixed(within<float>(pitch, 0, 2));
    out.fixed(static_cast<std::int64_t>(place.x * 1000 + place.z));  // Picks among its variants.
  });
}

void play_explosion(Outlet& outlet, Lexicon& lexicon, Vec3 place, double power) {
  outlet.bundle(Play::world_particles, [&](PacketWriter& out) {
    out.boolean(true);  // Seen from afar,
    if (outlet.since(769)) {
      out.boolean(true);  // and whatever the particle setting.
    }
    out.vec3(place);
    out.raw(std::array<std::uint8_t, 16>{});  // No spread and no speed.
    out.fixed<std::int32_t>(1);
    out.varint(*outlet.version().particles().id(power < 2 ? "explosion" : "explosion_emitter"));
  });
  play_sound(outlet, *lexicon.sound("entity.generic.explode"), place, 4, 0.7, blocks_category);
}

void play_hurt(Outlet& outlet, const Puppet& victim, const Puppet* cause, std::int32_t type) {
  outlet.bundle(Play::damage_event, [&](PacketWriter& out) {
    out.varint(victim.id());
    out.varint(type);
    out.varint(cause ? cause->id() + 1 : 0);  // Who is to blame,
    out.varint(cause ? cause->id() + 1 : 0);  // and what struck.
    out.boolean(false);
  });
}

void play_chat(Outlet& outlet, const Troupe::Role* speaker, const std::string& text) {
  outlet.bundle(Play::system_chat, [&](PacketWriter& out) {
    std::string line = speaker ? "[replay] <" + speaker->actor.name + "> " : "[replay] ";
    line += text;
    std::ranges::replace(line, '\n', ' ');  // A line of its own could pass for one of ours.
    write_text(out, line, "gray");
    out.boolean(false);
  });
}

void play_on_body(Outlet& outlet, const RegistryIds& ids, Troupe& troupe, Puppet& body,
                  const RecordedMark& mark) {
  if (mark.kind == marks::swing) {
    body.animate(mark.number(0) == 1 ? off_hand_swing : main_hand_swing);
  } else if (mark.kind == marks::hurt) {
    if (const auto type = ids.damage_type(mark.text)) {
      play_hurt(outlet, body, troupe.puppet(mark.target), *type);
    }
  } else if (mark.kind == marks::totem) {
    body.signal(totem_burst);
  } else if (mark.kind == marks::death) {
    troupe.kill(*mark.actor);
  }
}

}  // namespace

void play_mark(Outlet& outlet, const RegistryIds& ids, Lexicon& lexicon, Troupe& troupe,
               const RecordedMark& mark, std::optional<Vec3> place) {
  if (mark.kind == marks::chat) {
    play_chat(outlet, troupe.role(mark.actor), mark.text);
  } else if (mark.kind == marks::attack) {
    const bool critical = (within<int>(mark.number(0), 0, 255) & marks::Hit::critical) != 0;
    if (Puppet* victim = troupe.puppet(mark.target); victim && critical) {
      victim->animate(critical_sparks);
    }
  } else if ((mark.kind == marks::explosion || mark.kind == marks::blast) && place) {
    play_explosion(outlet, lexicon, *place, mark.number(0));
  } else if (mark.kind == marks::sound && place) {
    if (const auto sound = lexicon.sound(mark.text)) {
      play_sound(outlet, *sound, *place, mark.number(0, 1), mark.number(1, 1),
                 mark.number(2, players_category));
    }
  } else if (Puppet* body = troupe.puppet(mark.actor); body && body->living()) {
    play_on_body(outlet, ids, troupe, *body, mark);
  }
}

}  // namespace afterimage::minecraft
