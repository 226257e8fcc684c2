#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "minecraft/game_mode.hpp"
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
  std::uint8_t game_mode = spectator_mode;
  bool keeps_uuids = false;  ///< As in `Troupe::Naming`.
};

/// The client's own player, who flies through a world that nobody else is in.
class Spectator {
 public:
  /// What a client draws of its own player, wherever its camera is.
  struct Condition {
    float health = 20;
    bool burning = false;
    bool invisible = false;  ///< An empty hand is not drawn.
  };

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
  /// Puts the camera in an entity's eyes. `entity_id()` brings it back.
  void look_through(std::int32_t entity);

  /// While the camera is elsewhere, keeps them high above it. There no block or water covers their
  /// eyes and their own totem is out of earshot, yet the client draws the chunks around them.
  void hover_over(Vec3 point);

  /// Sends what differs.
  void feel(const Condition& condition);
  void swing(bool off_hand);
  void raise_totem();

  /// Takes any packet of the client's. Moves that it made before it heard of a teleport do not
  /// count.
  void hear(serverbound::Play packet, PacketReader in);
  /// Unless it is a spectator, a client stops flying when it lands. It may walk, but not fall.
  void keep_aloft();

  Vec3 position() const { return position_; }

 private:
  std::string world_name(std::uint64_t number) const;
  void write_world(PacketWriter& out, const Dimension& dimension) const;
  void send_login(const Dimension& dimension);
  void send_abilities();
  void send_health() const;
  void hear_move(serverbound::Play packet, PacketReader& in);

  Outlet* outlet_;
  const RegistryIds* ids_;
  Guest guest_;
  std::uint64_t worlds_ = 0;
  double ceiling_ = 0;  // The top of the world.
  Vec3 position_;
  float yaw_ = 0;  // As the client last said, with its own eyes.
  float pitch_ = 0;
  bool on_ground_ = false;
  bool flying_ = true;
  bool hovering_ = false;
  Condition condition_;
  std::int32_t camera_ = entity_id();
  std::int32_t last_teleport_ = 0;  // Counted from the first.
  bool teleporting_ = false;
};

/// Puts the client's own player there, at rest. It confirms with `id`.
void send_position(Outlet& outlet, const Viewpoint& viewpoint, std::int32_t id);
/// Tells a client that has just entered a world to wait for the chunk that it is in.
void send_chunks_follow(Outlet& outlet);

}  // namespace afterimage::minecraft
