#include "minecraft/outbound/puppet.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "minecraft/outbound/entries.hpp"
#include "minecraft/outbound/stack.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Play;

constexpr double grid_steps = 4096;
constexpr std::string_view player_kind = "minecraft:player";
constexpr std::int32_t dying_pose = 7;

std::array<std::int64_t, 3> to_grid(Vec3 point) {
  return {std::llrint(point.x * grid_steps), std::llrint(point.y * grid_steps),
          std::llrint(point.z * grid_steps)};
}

Vec3 from_grid(const std::array<std::int64_t, 3>& grid) {
  return BlockPos{grid[0], grid[1], grid[2]}.corner() * (1 / grid_steps);
}

std::uint8_t bits(std::initializer_list<std::pair<bool, int>> flags) {
  int sum = 0;
  for (const auto& [is_set, bit] : flags) {
    sum |= is_set ? bit : 0;
  }
  return static_cast<std::uint8_t>(sum);
}

/// The place in `tracks::equipment` of the hand that these flags raise. A client notes what the
/// hand holds only as it goes up, and draws it lowered whenever it holds anything else.
std::optional<std::size_t> slot_in_use(std::uint8_t hands) {
  return (hands & 0x01) != 0 ? std::optional<std::size_t>{hands >> 1 & 1} : std::nullopt;
}

}  // namespace

Puppet::Puppet(Outlet& outlet, Lexicon& lexicon, std::int32_t id, Uuid uuid, const Actor& actor,
               const Sample& sample)
    : outlet_{&outlet},
      lexicon_{&lexicon},
      kind_{&lexicon.kind(actor.is_player() ? player_kind : actor.kind)},
      id_{id},
      uuid_{uuid},
      grid_{to_grid(sample.position)},
      facing_{Facing::of(sample)},
      flight_{Flight::of(outlet, *kind_, id)} {
  send_entrance(outlet, lexicon, {id, uuid, kind_, position(), facing_}, actor);
  move(sample, true, false);
}

Puppet::Appearance Puppet::appearance_of(const Sample& sample) const {
  constexpr std::array<std::int32_t, 7> poses{0, 5, 3, 2, 1, 4, dying_pose};
  const Flags flags = sample.flags;
  Appearance appearance{.flags = bits({{flags.burning, 0x01},
                                       {sample.pose == Pose::sneaking, 0x02},
                                       {flags.sprinting, 0x08},
                                       {flags.invisible, 0x20},
                                       {flags.glowing, 0x40},
                                       {sample.pose == Pose::gliding, 0x80}}),
                        .silent = appearance_.silent};
  if (living()) {
    appearance.pose = poses[static_cast<std::size_t>(sample.pose)];
    appearance.hands = bits(
        {{flags.hand_raised, 0x01}, {flags.off_hand, 0x02}, {sample.pose == Pose::riptide, 0x04}});
    // At no health the client would tip it over for good, and a seek could not stand it up.
    appearance.health = std::max(sample.health, 0.01F);
  }
  return appearance;
}

/// A game that leaves an arrow's angles at zero has not said where it points.
Facing Puppet::facing_of(const Sample& sample, std::optional<Vec3> way) const {
  if (flight_ && flight_->is_pointed() && sample.yaw == 0 && sample.pitch == 0) {
    return way ? facing_along(*way) : facing_;
  }
  return Facing::of(sample);
}

Vec3 Puppet::position() const {
  return from_grid(grid_);
}

void Puppet::send_appearance(const Appearance& appearance) {
  const Appearance was = std::exchange(appearance_, appearance);
  if (appearance == was) {
    return;
  }
  const auto in_use = slot_in_use(appearance.hands);
  const auto was_in_use = slot_in_use(was.hands);
  if (in_use && was_in_use && in_use != was_in_use) {
    send_hands(0);
  }

  Entries entries{outlet_->version(), *kind_};
  if (appearance.flags != was.flags) {
    entries.byte("shared_flags", appearance.flags);
  }
  if (appearance.silent != was.silent) {
    entries.boolean("silent", appearance.silent);
  }
  if (appearance.pose != was.pose) {
    entries.number("pose", appearance.pose, Serializer::pose);
  }
  if (appearance.hands != was.hands) {
    entries.byte("living_entity_flags", appearance.hands);
  }
  if (in_use.has_value() != was_in_use.has_value()) {
    entries.byte("mob_flags", in_use ? 0x04 : 0);  // A skeleton aims its bow only when it is angry.
  }
  if (appearance.health != was.health) {
    entries.real("health", appearance.health);
  }
  entries.send(*outlet_, id_);
}

void Puppet::send_hands(std::uint8_t hands) {
  Entries entries{outlet_->version(), *kind_};
  entries.byte("living_entity_flags", hands);
  entries.send(*outlet_, id_);
}

void Puppet::move(const Sample& sample, bool teleported, bool backwards) {
  const Grid from = std::exchange(grid_, to_grid(sample.position));
  const Grid step{grid_[0] - from[0], grid_[1] - from[1], grid_[2] - from[2]};
  const bool moved = step != Grid{};
  const auto glide = moved && !teleported ? std::optional{from_grid(step)} : std::nullopt;

  const Facing faced =
      std::exchange(facing_, facing_of(sample, glide && backwards ? *glide * -1 : glide));
  const bool on_ground = sample.flags.on_ground;
  const bool landed_or_left = std::exchange(on_ground_, on_ground) != on_ground;
  const bool fits =
      std::ranges::all_of(step, [](auto n) { return std::in_range<std::int16_t>(n); });
  const bool turned = facing_.yaw != faced.yaw || facing_.pitch != faced.pitch;
  if (moved && (teleported || !fits)) {
    send_teleport();
  } else if (moved || turned || landed_or_left) {
    send_step(step, turned || flight_);
  }
  if (flight_ && (moved || turned || teleported)) {
    flight_->follow(glide, facing_, backwards);
  }
  if (living() && facing_.head != faced.head) {
    outlet_->bundle(Play::entity_head_rotation, [&](PacketWriter& out) {
      out.varint(id_);
      out.byte(facing_.head);
    });
  }
  send_appearance(appearance_of(sample));
}

void Puppet::end_tick(std::int64_t age, const BlockAt& block_at) {
  if (!flight_) {
    return;
  }
  const auto is_afloat = [&] {
    const std::optional<std::int32_t> block = block_at(BlockPos::containing(position()));
    return block && outlet_->version().blocks().holds_fluid(*block);
  };
  if (flight_->end_tick(facing_, is_afloat)) {
    send_step({}, true);
  }
  if (kind_->name == "minecraft:tnt") {
    burn_fuse(age);
  }
}

/// A client counts a fuse down in its own time, flashes by it, and drops the TNT at zero. So the
/// fuse is one that never runs out, and is set back whenever it would flash out of step.
void Puppet::burn_fuse(std::int64_t age) {
  constexpr std::int32_t long_fuse = 1'000'000;
  constexpr std::int32_t ticks_a_flash = 5;
  const auto is_white = [](std::int64_t fuse) { return (fuse - 1) / ticks_a_flash % 2 == 0; };
  const bool white = is_white(long_fuse - age % (std::int64_t{2} * ticks_a_flash));
  if (fuse_ < long_fuse / 2 || is_white(fuse_) != white) {
    fuse_ = white ? long_fuse - ticks_a_flash : long_fuse;
    Entries entries{outlet_->version(), *kind_};
    entries.number("fuse", fuse_);
    entries.send(*outlet_, id_);
  }
  --fuse_;
}

void Puppet::send_teleport() {
  const bool syncs = outlet_->since(768);
  outlet_->bundle(
      syncs ? Play::sync_entity_position : Play::entity_teleport, [&](PacketWriter& out) {
        out.varint(id_);
        out.vec3(position());
        if (syncs) {
          out.vec3({});
          out.fixed(static_cast<float>(static_cast<std::int8_t>(facing_.yaw)) * (360.0F / 256));
          out.fixed(static_cast<float>(static_cast<std::int8_t>(facing_.pitch)) * (360.0F / 256));
        } else {
          out.raw(std::array{facing_.yaw, facing_.pitch});
        }
        out.boolean(on_ground_);
      });
}

void Puppet::send_step(const Grid& step, bool turned) {
  outlet_->bundle(turned ? Play::entity_move_look : Play::rel_entity_move, [&](PacketWriter& out) {
    out.varint(id_);
    for (const std::int64_t along : step) {
      out.fixed(static_cast<std::int16_t>(along));
    }
    if (turned) {
      out.raw(std::array{facing_.yaw, facing_.pitch});
    }
    out.boolean(on_ground_);
  });
}

void Puppet::equip(std::size_t slot, std::string_view item) {
  if (living()) {
    outlet_->bundle(Play::entity_equipment, [&](PacketWriter& out) {
      out.varint(id_);
      out.byte(static_cast<std::uint8_t>(slot));
      write_stack(out, *lexicon_, item);
    });
  }
  if (slot_in_use(appearance_.hands) == slot) {
    send_hands(0);
    send_hands(appearance_.hands);
  }
}

void Puppet::resize(double scale) {
  if (living()) {
    outlet_->bundle(Play::entity_update_attributes, [&](PacketWriter& out) {
      out.varint(id_);
      out.count(1);
      out.varint(*outlet_->version().attributes().id("scale"));
      out.fixed(std::clamp(scale, 1.0 / 16, 16.0));
      out.count(0);  // No modifiers.
    });
  }
}

void Puppet::silence(bool silent) {
  Appearance appearance = appearance_;
  appearance.silent = silent;
  send_appearance(appearance);
}

void Puppet::seat(std::span<const std::int32_t> riders) {
  outlet_->bundle(Play::set_passengers, [&](PacketWriter& out) {
    out.varint(id_);
    out.count(riders.size());
    for (const std::int32_t rider : riders) {
      out.varint(rider);
    }
  });
}

void Puppet::animate(std::uint8_t animation) {
  if (living()) {
    outlet_->bundle(Play::animation, [&](PacketWriter& out) {
      out.varint(id_);
      out.byte(animation);
    });
  }
}

void Puppet::signal(std::int8_t status) {
  outlet_->bundle(Play::entity_status, [&](PacketWriter& out) {
    out.fixed(id_);
    out.fixed(status);
  });
}

void Puppet::fall() {
  constexpr std::int8_t death = 3;
  signal(death);
  send_appearance(
      {.flags = appearance_.flags, .pose = dying_pose, .health = 0, .silent = appearance_.silent});
}

void Puppet::remove() {
  outlet_->bundle(Play::entity_destroy, [&](PacketWriter& out) {
    out.count(1);
    out.varint(id_);
  });
  if (kind_->name == player_kind && !stays_listed_) {
    outlet_->bundle(Play::player_remove, [&](PacketWriter& out) {
      out.count(1);
      out.uuid(uuid_);
    });
  }
}

}  // namespace afterimage::minecraft
