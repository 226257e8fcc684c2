#include "minecraft/outbound/entrance.hpp"

#include <array>
#include <cstdlib>

#include <boost/algorithm/string/erase.hpp>

#include "minecraft/outbound/entries.hpp"
#include "minecraft/outbound/stack.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Play;

void introduce(Outlet& outlet, Uuid uuid, const Actor& player) {
  outlet.bundle(Play::player_info, [&](PacketWriter& out) {
    out.byte(0x01);  // Add a player, and leave them out of the tab list.
    out.count(1);
    out.uuid(uuid);
    out.string(boost::erase_all_copy(player.name, "§"), 16);
    const bool has_skin = !player.skin.empty() && !player.skin_signature.empty();
    out.count(has_skin ? 1 : 0);
    if (has_skin) {
      out.string("textures");
      out.string(player.skin);
      out.boolean(true);
      out.string(player.skin_signature, 1024);
    }
  });
}

/// The game numbers directions down, up, north, south, west and east.
std::int32_t wall_direction(Facing facing) {
  constexpr std::array from_south_clockwise{3, 4, 2, 5};
  return from_south_clockwise[(facing.yaw + 32U) / 64 % 4];
}

/// The number that a spawn packet has for whatever its kind needs.
std::int32_t spawn_data(Lexicon& lexicon, const Entrance& entrance, const Actor& actor) {
  const std::string_view kind = without_namespace(entrance.kind->name);
  if (kind == "falling_block") {
    return lexicon.block(actor.block.empty() ? "sand" : actor.block);
  }
  const bool is_frame = kind.ends_with("item_frame");
  if (const auto pitch = static_cast<std::int8_t>(entrance.facing.pitch);
      is_frame && std::abs(pitch) > 32) {
    return pitch < 0 ? 1 : 0;
  }
  return is_frame || kind == "painting" ? wall_direction(entrance.facing) : 0;
}

void send_spawn(Outlet& outlet, const Entrance& entrance, std::int32_t data) {
  outlet.bundle(Play::spawn_entity, [&](PacketWriter& out) {
    const bool packed_velocity = outlet.since(773);
    out.varint(entrance.id);
    out.uuid(entrance.uuid);
    out.varint(entrance.kind->id);
    out.vec3(entrance.position);
    if (packed_velocity) {
      out.byte(0);
    }
    out.raw(std::array{entrance.facing.pitch, entrance.facing.yaw, entrance.facing.head});
    out.varint(data);
    if (!packed_velocity) {
      out.raw(std::array<std::uint8_t, 6>{});
    }
  });
}

/// A client moves what is not alive by itself, unless it is given no reason to.
void add_stillness(Entries& entries) {
  entries.boolean("no_gravity", true);
  entries.boolean("shot_at_angle", true);  // Or a rocket climbs.
  entries.byte("pierce_level", 127);       // Or an arrow ends at the first player that it grazes.
}

void add_identity(Entries& entries, Lexicon& lexicon, const EntityKind& kind, const Actor& actor) {
  if (!actor.is_player() && !actor.name.empty()) {
    entries.name(actor.name);
  }
  if (actor.baby) {
    entries.boolean("baby", true);
  }
  if (kind.item && !actor.item.empty()) {
    write_stack(entries.add(*kind.item, Serializer::item_stack), lexicon, actor.item);
  }
  if (kind.block_state && !actor.block.empty()) {
    entries.add(*kind.block_state, Serializer::block_state).varint(lexicon.block(actor.block));
  }
  entries.byte("player_mode_customisation", 0x7F);  // Every layer of the skin.
  entries.boolean("show_bottom", false);            // A crystal that a player places has no base.
}

}  // namespace

Facing Facing::of(const Sample& sample) {
  return {PacketWriter::angle_steps(sample.yaw), PacketWriter::angle_steps(sample.pitch),
          PacketWriter::angle_steps(sample.head_yaw.value_or(sample.yaw))};
}

void send_entrance(Outlet& outlet, Lexicon& lexicon, const Entrance& entrance, const Actor& actor) {
  if (actor.is_player()) {
    introduce(outlet, entrance.uuid, actor);
  }
  send_spawn(outlet, entrance, spawn_data(lexicon, entrance, actor));

  Entries entries{outlet.version(), *entrance.kind};
  add_stillness(entries);
  add_identity(entries, lexicon, *entrance.kind, actor);
  entries.send(outlet, entrance.id);
}

}  // namespace afterimage::minecraft
