#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <boost/unordered_map.hpp>

#include "minecraft/inbound/motion.hpp"
#include "minecraft/live/notes.hpp"
#include "minecraft/live/roster.hpp"

namespace afterimage::minecraft::live {

/// The entities that a server has shown one client. Motion is followed, and the rest is kept as it
/// came. The client's own is among them, and is never spawned.
class Entities {
 public:
  /// Both must outlive it.
  Entities(Outlet& outlet, Roster& roster) : outlet_{&outlet}, roster_{&roster} {}

  /// Forgets them all.
  void reset(std::int32_t own);
  /// What a respawn does. `kept` is its last field.
  void respawn(bool new_world, std::uint8_t kept);

  void see(FromServer& in);

  bool has(std::int32_t id) const { return position(id).has_value(); }
  std::optional<Vec3> position(std::int32_t id) const;
  /// The lowest of the stack that the client's own player rides on, if they do.
  std::optional<std::int32_t> mount() const;

  /// Removes them all from the client, and keeps them.
  void take_away() const;
  void send() const;

  std::size_t memory() const;

 private:
  struct Entity {
    Vec3 position;
    Vec3 base;  ///< What the next relative move is added to.
    float yaw = 0;
    float pitch = 0;
    float head_yaw = 0;
    bool on_ground = false;
    Bytes spawn;
    Uuid uuid;
    Roster::Profile profile;   ///< A player's, as it was when they were spawned.
    std::int32_t boarded = 0;  ///< What it last got on, and may have left since.
    Notes notes;
    Notes ties;  ///< Riders and leashes, which need both ends to be there.
  };

  std::optional<std::int32_t> vehicle_of(std::int32_t rider) const;

  void see_passengers(Entity& vehicle, std::int32_t id, FromServer& in);
  void see_spawn(FromServer& in);
  void see_about(Entity& entity, std::int32_t id, FromServer& in);
  static void see_step(Entity& entity, FromServer& in);
  static void see_placement(Entity& entity, FromServer& in);
  static void see_minecart(Entity& entity, FromServer& in);
  static void place(Entity& entity, const inbound::Placement& placement);

  // Each keeps its packet's entries apart, so that a later packet can replace only some.
  void see_metadata(Entity& entity, std::int32_t id, FromServer& in);
  void see_equipment(Entity& entity, std::int32_t id, FromServer& in);
  void see_attributes(Entity& entity, std::int32_t id, FromServer& in);
  PacketWriter& start_note(const FromServer& in, std::int32_t id);

  void send_spawn(const Entity& entity) const;
  void send_motion(std::int32_t id, const Entity& entity) const;

  Outlet* outlet_;
  Roster* roster_;
  std::int32_t own_ = 0;
  bool has_ridden_ = false;  // Until then, no tick need look for their mount.
  boost::unordered_map<std::int32_t, Entity> entities_;
  PacketWriter scratch_;
};

}  // namespace afterimage::minecraft::live
