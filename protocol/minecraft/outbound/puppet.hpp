#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include <afterimage/model.hpp>

#include "minecraft/outbound/entrance.hpp"
#include "minecraft/outbound/flight.hpp"
#include "minecraft/outbound/lexicon.hpp"
#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// The state of the block that a client sees at a place. Absent if it has none there.
using BlockAt = std::function<std::optional<std::int32_t>(BlockPos)>;

/// One entity on one client, and what that client was last told of it.
class Puppet {
 public:
  /// Spawns it. `outlet` and `lexicon` must outlive it.
  Puppet(Outlet& outlet, Lexicon& lexicon, std::int32_t id, Uuid uuid, const Actor& actor,
         const Sample& sample);

  std::int32_t id() const { return id_; }
  const Uuid& uuid() const { return uuid_; }
  bool living() const { return kind_->living; }

  /// Sends what differs.
  void move(const Sample& sample, bool teleported, bool backwards);
  /// Undoes what the client has done to it unasked. `age` is in the recording's ticks.
  void end_tick(std::int64_t age, const BlockAt& block_at);

  /// `slot` is a place in `tracks::equipment`.
  void equip(std::size_t slot, std::string_view item);
  void resize(double scale);
  /// Stops the noises that a client makes for a body by itself, such as a minecart's.
  void silence(bool silent);
  void seat(std::span<const std::int32_t> riders);
  void animate(std::uint8_t animation);
  void signal(std::int8_t status);
  /// The client takes a second to tip it over, and it cannot stand again.
  void fall();
  /// A player's entry in the tab list goes too, unless it is to stay.
  void remove();
  void stay_listed() { stays_listed_ = true; }

 private:
  /// Positions are kept on the wire's own grid, so that relative moves never drift.
  using Grid = std::array<std::int64_t, 3>;

  /// The metadata that changes, as a client assumes it at first.
  struct Appearance {
    std::uint8_t flags = 0;
    std::int32_t pose = 0;
    std::uint8_t hands = 0;
    float health = 1;
    bool silent = false;

    friend bool operator==(const Appearance&, const Appearance&) = default;
  };

  Appearance appearance_of(const Sample& sample) const;
  Facing facing_of(const Sample& sample, std::optional<Vec3> way) const;
  Vec3 position() const;

  void burn_fuse(std::int64_t age);
  void send_appearance(const Appearance& appearance);
  void send_hands(std::uint8_t hands);
  void send_teleport();
  void send_step(const Grid& step, bool turned);

  Outlet* outlet_;
  Lexicon* lexicon_;
  const EntityKind* kind_;
  std::int32_t id_;
  Uuid uuid_;
  Grid grid_;
  Facing facing_;
  bool on_ground_ = false;
  bool stays_listed_ = false;
  Appearance appearance_;
  std::optional<Flight> flight_;
  std::int32_t fuse_ = 0;  // As far as the client has counted it down.
};

}  // namespace afterimage::minecraft
