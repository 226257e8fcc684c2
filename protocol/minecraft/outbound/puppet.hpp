#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <afterimage/model.hpp>

#include "minecraft/outbound/lexicon.hpp"
#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// One entity on one client, and what that client was last told of it.
class Puppet {
 public:
  /// Spawns it. `outlet` must outlive it.
  Puppet(Outlet& outlet, Lexicon& lexicon, std::int32_t id, Uuid uuid, const Actor& actor,
         const Sample& sample);

  std::int32_t id() const { return id_; }
  bool living() const { return kind_->living; }

  /// Sends what differs.
  void move(const Sample& sample, bool teleported);
  /// `slot` is a place in `tracks::equipment`.
  void equip(std::size_t slot, std::optional<std::int32_t> item);
  void seat(std::span<const std::int32_t> riders);
  void animate(std::uint8_t animation);
  void signal(std::int8_t status);
  /// The client takes a second to tip it over, and it cannot stand again.
  void fall();
  void remove();

 private:
  /// Positions are kept on the wire's own grid, so that relative moves never drift.
  using Grid = std::array<std::int64_t, 3>;

  struct Look {
    std::uint8_t yaw = 0;
    std::uint8_t pitch = 0;
    std::uint8_t head = 0;
  };

  /// The metadata that changes, as a client assumes it at first.
  struct Appearance {
    std::uint8_t flags = 0;
    std::int32_t pose = 0;
    std::uint8_t hands = 0;
    float health = 1;

    friend bool operator==(const Appearance&, const Appearance&) = default;
  };

  static Look look_of(const Sample& sample);
  Appearance appearance_of(const Sample& sample) const;
  Vec3 position() const;

  void introduce(const Actor& actor);
  void send_spawn(const Actor& actor, Lexicon& lexicon);
  void send_identity(const Actor& actor, Lexicon& lexicon);
  void send_appearance(const Appearance& appearance);
  void send_teleport();
  void send_step(const Grid& step, bool turned);

  Outlet* outlet_;
  const EntityKind* kind_;
  std::int32_t id_;
  Uuid uuid_;
  Grid grid_;
  Look look_;
  bool on_ground_ = false;
  Appearance appearance_;
};

}  // namespace afterimage::minecraft
