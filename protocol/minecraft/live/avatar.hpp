#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

#include "minecraft/live/notes.hpp"
#include "minecraft/outbound/setting.hpp"

namespace afterimage::minecraft::live {

/// The client's own player as the server has them, going by what each has told the other. `now`
/// counts ticks of 50 ms.
class Avatar {
 public:
  struct Mount {
    std::int32_t id = 0;
    Vec3 position;

    friend bool operator==(const Mount&, const Mount&) = default;
  };

  /// Both outlets must outlive it.
  Avatar(Outlet& to_client, Outlet& to_server) : client_{&to_client}, server_{&to_server} {}

  void log_in(std::int32_t id);
  /// The client makes itself a new player.
  void respawn(std::uint8_t mode, std::uint8_t previous_mode);

  void see(FromServer& in, std::int64_t now);
  /// Takes a packet that reaches the server.
  void hear(FromClient& in);
  /// Every 50 ms, with what they ride on. A passenger's client never says where it is.
  void ride(std::optional<Mount> mount);

  std::int32_t id() const { return id_; }
  std::uint8_t mode() const { return life_.mode; }
  std::uint8_t previous_mode() const { return life_.previous_mode; }
  const Viewpoint& viewpoint() const { return viewpoint_; }
  float health() const { return life_.health; }
  /// Whether the server has said where they are since they last respawned.
  bool placed() const { return life_.placed; }
  /// How many times the server has said so since they logged in.
  std::uint32_t teleports() const { return teleports_; }
  bool may_fly() const;
  /// Whether they have said, since they were last teleported, that they are on the ground.
  bool on_ground() const { return life_.on_ground; }
  /// Whether it is their client that has been moving their mount.
  bool drives() const { return life_.ticks_since_driving.has_value(); }

  /// Tells the server that they have let go of their keys, their oars and what they were using, and
  /// closed their window, if it needs telling.
  void stand_still();
  /// Tells the server where they are, if it has had no move since a teleport that is confirmed.
  /// Until then it takes them to be floating if they were before.
  void report_position();
  /// The server may have taken no notice of their moves so far.
  void doubt_moves() { life_.has_moved = false; }
  /// Tells the server that they have had its latest teleport, if it waits to hear that.
  void confirm_teleport();
  /// Tells the server that they have closed the window that it has opened, if any.
  void close_window();
  void take_effects_away() const;

  void send_abilities() const;
  /// Health, experience, effects, inventory, cooldowns, operator level and camera.
  void send_belongings(std::int64_t now) const;
  /// A client foresees what its clicks do, and the server then says nothing. If there were any,
  /// this has the server send the whole inventory.
  void refresh_inventory(bool regardless = false);

  std::size_t memory() const;

 private:
  struct Effect {
    std::int32_t amplifier = 0;
    std::optional<std::int64_t> ends;
    std::uint8_t flags = 0;
  };

  struct Abilities {
    std::uint8_t flags = 0;
    float flying_speed = 0;
    float walking_speed = 0;
  };

  /// What a respawn puts an end to.
  struct Life {
    std::uint8_t mode = 0;
    std::uint8_t previous_mode = 0;
    bool placed = false;
    bool has_moved = false;  // Since the last teleport.
    bool on_ground = false;
    std::optional<Mount> mount;
    std::optional<std::int64_t> ticks_since_driving;
    std::optional<std::int32_t> hand_in_use;
    float health = 20;
    std::optional<Abilities> abilities;
    std::map<std::int32_t, Effect> effects;
    std::map<Bytes, std::int64_t> cooldowns;  // When each ends, by its name as it was written.
    Notes notes;
    Notes inventory;
    bool inventory_in_doubt = false;
    std::optional<std::int32_t> window;
  };

  void see_teleport(FromServer& in);
  void see_turn(FromServer& in);
  void see_effect(FromServer& in, std::int64_t now);
  void see_cooldown(FromServer& in, std::int64_t now);
  void see_inventory(FromServer& in);
  void hear_move(FromClient& in);
  void hear_action(FromClient& in);
  void lower_hand();
  void send_action(std::int32_t action) const;

  Outlet* client_;
  Outlet* server_;
  std::int32_t id_ = 0;
  Life life_;
  Viewpoint viewpoint_;
  std::optional<std::int32_t> teleport_;  // That the server waits to have confirmed.
  std::uint32_t teleports_ = 0;
  std::int32_t held_slot_ = 0;
  bool keys_down_ = false;
  bool steering_ = false;
  bool rowing_ = false;
  bool sneaking_ = false;
  bool sprinting_ = false;
};

}  // namespace afterimage::minecraft::live
