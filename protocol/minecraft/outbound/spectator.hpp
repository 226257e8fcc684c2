#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "minecraft/outbound/outlet.hpp"
#include "minecraft/outbound/setting.hpp"
#include "minecraft/registries.hpp"

namespace afterimage::minecraft {

/// The client's own player, who flies through a world that nobody else is in.
class Spectator {
 public:
  static constexpr std::int32_t entity_id = 1;

  /// `outlet` must outlive it.
  Spectator(Outlet& outlet, Uuid uuid, std::string_view name)
      : outlet_{&outlet}, uuid_{uuid}, name_{name} {}

  /// Puts them in a new, empty world. The first time, this is the login.
  void enter(const Dimension& dimension, const Viewpoint& viewpoint);
  void teleport(const Viewpoint& viewpoint);
  /// Looks through an entity's eyes; `entity_id` is their own.
  void look_through(std::int32_t entity);

  // What the client says. Moves that it made before it heard of a teleport do not count.
  void confirm_teleport(std::int32_t id);
  void report_position(Vec3 position);

  Vec3 position() const { return position_; }

 private:
  void write_world(PacketWriter& out, const Dimension& dimension) const;
  void send_login(const Dimension& dimension);
  void send_noon();

  Outlet* outlet_;
  Uuid uuid_;
  std::string name_;
  std::uint64_t worlds_ = 0;
  Vec3 position_;
  std::int32_t camera_ = entity_id;
  std::int32_t last_teleport_ = 0;
  bool teleporting_ = false;
};

/// Whether an `entity_action` or a `player_input` says that the sneak key is down.
bool is_sneak(const Version& version, serverbound::Play packet, PacketReader& in);

}  // namespace afterimage::minecraft
