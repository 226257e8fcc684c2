#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "minecraft/outbound/outlet.hpp"
#include "minecraft/outbound/setting.hpp"
#include "minecraft/registry_ids.hpp"

namespace afterimage::minecraft {

/// Whom a stage is for.
struct Guest {
  static constexpr std::int32_t furthest_view = 8;

  Uuid uuid;
  std::string name;
  /// What another server's login called them. With none, the stage logs them in itself.
  std::optional<std::int32_t> entity_id;
  std::int32_t view_distance = furthest_view;  ///< In chunks.
};

/// The client's own player, who flies through a world that nobody else is in.
class Spectator {
 public:
  static constexpr std::uint8_t game_mode = 3;
  /// Its teleports have the ids from this on, which no server's count will reach.
  static constexpr std::int32_t first_teleport = 0x7A00'0000;
  static constexpr std::int32_t teleports = 1'000'000;

  /// `outlet` and `ids` must outlive it.
  Spectator(Outlet& outlet, const RegistryIds& ids, Guest guest)
      : outlet_{&outlet}, ids_{&ids}, guest_{std::move(guest)} {}

  std::int32_t entity_id() const { return guest_.entity_id.value_or(1); }
  std::int32_t view_distance() const { return guest_.view_distance; }

  /// Puts them in a new, empty world.
  void enter(const Dimension& dimension, const Viewpoint& viewpoint);
  void teleport(const Viewpoint& viewpoint);
  /// Looks through an entity's eyes; `entity_id` is their own.
  void look_through(std::int32_t entity);

  // What the client says. Moves that it made before it heard of a teleport do not count.
  void confirm_teleport(std::int32_t id);
  void report_position(Vec3 position);

  Vec3 position() const { return position_; }

 private:
  std::string world_name(std::uint64_t number) const;
  void write_world(PacketWriter& out, const Dimension& dimension) const;
  void send_login(const Dimension& dimension);
  void send_noon();

  Outlet* outlet_;
  const RegistryIds* ids_;
  Guest guest_;
  std::uint64_t worlds_ = 0;
  Vec3 position_;
  std::int32_t camera_ = entity_id();
  std::int32_t last_teleport_ = 0;  // Counted from the first.
  bool teleporting_ = false;
};

/// Puts the client's own player there, at rest. It confirms with `id`.
void send_position(Outlet& outlet, const Viewpoint& viewpoint, std::int32_t id);
/// Tells a client that has just entered a world to wait for the chunk that it is in.
void send_chunks_follow(Outlet& outlet);

/// Whether an `entity_action` or a `player_input` says that the sneak key is down.
bool is_sneak(const Version& version, serverbound::Play packet, PacketReader& in);

}  // namespace afterimage::minecraft
