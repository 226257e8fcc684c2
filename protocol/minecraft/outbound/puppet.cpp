#include "minecraft/outbound/puppet.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <boost/algorithm/string/erase.hpp>

#include "minecraft/text.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Play;

constexpr double grid_steps = 4096;
constexpr std::string_view player_kind = "minecraft:player";
constexpr std::int32_t dying_pose = 7;

/// The indices that are the same for every kind that has them.
namespace key {
constexpr std::uint8_t flags = 0;
constexpr std::uint8_t name = 2;
constexpr std::uint8_t no_gravity = 5;
constexpr std::uint8_t pose = 6;
constexpr std::uint8_t hands = 8;
constexpr std::uint8_t health = 9;
constexpr std::uint8_t end = 0xFF;
}  // namespace key

std::array<std::int64_t, 3> to_grid(Vec3 point) {
  return {std::llrint(point.x * grid_steps), std::llrint(point.y * grid_steps),
          std::llrint(point.z * grid_steps)};
}

std::uint8_t bits(std::initializer_list<std::pair<bool, int>> flags) {
  int sum = 0;
  for (const auto& [is_set, bit] : flags) {
    sum |= is_set ? bit : 0;
  }
  return static_cast<std::uint8_t>(sum);
}

/// Starts a metadata entry, and gives the writer for its value.
PacketWriter& entry(PacketWriter& out, const Version& version, std::uint8_t index,
                    Serializer serializer) {
  out.byte(index);
  out.varint(version.id(serializer));
  return out;
}

void write_stack(PacketWriter& out, std::optional<std::int32_t> item) {
  out.varint(item ? 1 : 0);
  if (item) {
    out.varint(*item);
    out.count(0);  // Components added,
    out.count(0);  // and removed.
  }
}

}  // namespace

Puppet::Puppet(Outlet& outlet, Lexicon& lexicon, std::int32_t id, Uuid uuid, const Actor& actor,
               const Sample& sample)
    : outlet_{&outlet},
      kind_{&lexicon.kind(actor.is_player() ? player_kind : actor.kind)},
      id_{id},
      uuid_{uuid},
      grid_{to_grid(sample.position)},
      look_{look_of(sample)} {
  if (kind_->name == player_kind) {
    introduce(actor);
  }
  send_spawn(actor, lexicon);
  send_identity(actor, lexicon);
  move(sample, false);
}

Puppet::Look Puppet::look_of(const Sample& sample) {
  return {PacketWriter::angle_steps(sample.yaw), PacketWriter::angle_steps(sample.pitch),
          PacketWriter::angle_steps(sample.head_yaw.value_or(sample.yaw))};
}

Puppet::Appearance Puppet::appearance_of(const Sample& sample) const {
  constexpr std::array<std::int32_t, 7> poses{0, 5, 3, 2, 1, 4, dying_pose};
  const Flags flags = sample.flags;
  Appearance appearance{.flags = bits({{flags.burning, 0x01},
                                       {sample.pose == Pose::sneaking, 0x02},
                                       {flags.sprinting, 0x08},
                                       {flags.invisible, 0x20},
                                       {flags.glowing, 0x40},
                                       {sample.pose == Pose::gliding, 0x80}})};
  if (living()) {
    appearance.pose = poses[static_cast<std::size_t>(sample.pose)];
    appearance.hands = bits(
        {{flags.hand_raised, 0x01}, {flags.off_hand, 0x02}, {sample.pose == Pose::riptide, 0x04}});
    // At no health the client would tip it over for good, and a seek could not stand it up.
    appearance.health = std::max(sample.health, 0.01F);
  }
  return appearance;
}

Vec3 Puppet::position() const {
  return BlockPos{grid_[0], grid_[1], grid_[2]}.corner() * (1 / grid_steps);
}

void Puppet::introduce(const Actor& actor) {
  outlet_->bundle(Play::player_info, [&](PacketWriter& out) {
    out.byte(0x01);  // Add a player, and leave them out of the tab list.
    out.count(1);
    out.uuid(uuid_);
    out.string(boost::erase_all_copy(actor.name, "§"), 16);
    const bool has_skin = !actor.skin.empty() && !actor.skin_signature.empty();
    out.count(has_skin ? 1 : 0);
    if (has_skin) {
      out.string("textures");
      out.string(actor.skin);
      out.boolean(true);
      out.string(actor.skin_signature, 1024);
    }
  });
}

void Puppet::send_spawn(const Actor& actor, Lexicon& lexicon) {
  std::int32_t data = 0;
  if (kind_->name == "minecraft:falling_block") {
    data = lexicon.block(actor.block.empty() ? "sand" : actor.block);
  } else if (kind_->name == "minecraft:painting") {
    data = 2;  // North. Zero would be downwards, which is an error for a painting.
  }
  outlet_->bundle(Play::spawn_entity, [&](PacketWriter& out) {
    const bool packed_velocity = outlet_->since(773);
    out.varint(id_);
    out.uuid(uuid_);
    out.varint(kind_->id);
    out.vec3(position());
    if (packed_velocity) {
      out.byte(0);
    }
    out.raw(std::array{look_.pitch, look_.yaw, look_.head});
    out.varint(data);
    if (!packed_velocity) {
      out.raw(std::array<std::uint8_t, 6>{});
    }
  });
}

void Puppet::send_identity(const Actor& actor, Lexicon& lexicon) {
  const Version& version = outlet_->version();
  outlet_->bundle(Play::entity_metadata, [&](PacketWriter& out) {
    out.varint(id_);
    // The client moves items and arrows by itself between packets, and they would sink.
    entry(out, version, key::no_gravity, Serializer::boolean).boolean(true);
    if (kind_->name != player_kind && !actor.name.empty()) {
      entry(out, version, key::name, Serializer::optional_component).boolean(true);
      write_text(out, actor.name);
    }
    if (kind_->skin_parts) {
      entry(out, version, *kind_->skin_parts, Serializer::byte).byte(0x7F);
    }
    if (kind_->baby && actor.baby) {
      entry(out, version, *kind_->baby, Serializer::boolean).boolean(true);
    }
    if (kind_->item && !actor.item.empty()) {
      write_stack(entry(out, version, *kind_->item, Serializer::item_stack),
                  lexicon.item(actor.item));
    }
    out.byte(key::end);
  });
}

void Puppet::send_appearance(const Appearance& appearance) {
  const Appearance was = std::exchange(appearance_, appearance);
  if (appearance == was) {
    return;
  }
  const Version& version = outlet_->version();
  outlet_->bundle(Play::entity_metadata, [&](PacketWriter& out) {
    out.varint(id_);
    if (appearance.flags != was.flags) {
      entry(out, version, key::flags, Serializer::byte).byte(appearance.flags);
    }
    if (appearance.pose != was.pose) {
      entry(out, version, key::pose, Serializer::pose).varint(appearance.pose);
    }
    if (appearance.hands != was.hands) {
      entry(out, version, key::hands, Serializer::byte).byte(appearance.hands);
    }
    if (appearance.health != was.health) {
      entry(out, version, key::health, Serializer::float32).fixed(appearance.health);
    }
    out.byte(key::end);
  });
}

void Puppet::move(const Sample& sample, bool teleported) {
  const Grid from = std::exchange(grid_, to_grid(sample.position));
  const Look looked = std::exchange(look_, look_of(sample));
  const bool landed_or_left = std::exchange(on_ground_, bool{sample.flags.on_ground}) != on_ground_;

  const Grid step{grid_[0] - from[0], grid_[1] - from[1], grid_[2] - from[2]};
  const bool fits =
      std::ranges::all_of(step, [](auto n) { return std::in_range<std::int16_t>(n); });
  const bool turned = look_.yaw != looked.yaw || look_.pitch != looked.pitch;
  if (step != Grid{} && (teleported || !fits)) {
    send_teleport();
  } else if (step != Grid{} || turned || landed_or_left) {
    send_step(step, turned);
  }
  if (living() && look_.head != looked.head) {
    outlet_->bundle(Play::entity_head_rotation, [&](PacketWriter& out) {
      out.varint(id_);
      out.byte(look_.head);
    });
  }
  send_appearance(appearance_of(sample));
}

void Puppet::send_teleport() {
  const bool syncs = outlet_->since(768);
  outlet_->bundle(
      syncs ? Play::sync_entity_position : Play::entity_teleport, [&](PacketWriter& out) {
        out.varint(id_);
        out.vec3(position());
        if (syncs) {
          out.vec3({});
          out.fixed(static_cast<float>(static_cast<std::int8_t>(look_.yaw)) * (360.0F / 256));
          out.fixed(static_cast<float>(static_cast<std::int8_t>(look_.pitch)) * (360.0F / 256));
        } else {
          out.raw(std::array{look_.yaw, look_.pitch});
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
      out.raw(std::array{look_.yaw, look_.pitch});
    }
    out.boolean(on_ground_);
  });
}

void Puppet::equip(std::size_t slot, std::optional<std::int32_t> item) {
  if (living()) {
    outlet_->bundle(Play::entity_equipment, [&](PacketWriter& out) {
      out.varint(id_);
      out.byte(static_cast<std::uint8_t>(slot));
      write_stack(out, item);
    });
  }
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
  constexpr std::int8_t death_cry = 3;
  signal(death_cry);
  send_appearance({.flags = appearance_.flags, .pose = dying_pose, .health = 0});
}

void Puppet::remove() {
  outlet_->bundle(Play::entity_destroy, [&](PacketWriter& out) {
    out.count(1);
    out.varint(id_);
  });
  if (kind_->name == player_kind) {
    outlet_->bundle(Play::player_remove, [&](PacketWriter& out) {
      out.count(1);
      out.uuid(uuid_);
    });
  }
}

}  // namespace afterimage::minecraft
