#pragma once

#include <cstdint>
#include <optional>

#include <afterimage/model.hpp>

#include "minecraft/outbound/entrance.hpp"
#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// A client does not smooth the way of an arrow, a pearl or a dropped item between two positions:
/// it flies them itself, by their velocity. So each is given one for as long as the playback moves
/// it on every tick, and is stopped as soon as that ends.
class Flight {
 public:
  /// Absent for a kind that a client only moves as it is told. `outlet` must outlive it.
  static std::optional<Flight> of(Outlet& outlet, const EntityKind& kind, std::int32_t id);

  /// Whether it is drawn pointing where it goes.
  bool is_pointed() const { return pointed_; }

  /// It has just been sent a position that is `step` on from the last. With no step, the way there
  /// is not to be drawn.
  void follow(std::optional<Vec3> step, Facing facing, bool backwards);

  /// Says whether the client has it somewhere else by now, so that it must be put back.
  /// `is_afloat()` says whether it lies in a fluid.
  template <class IsAfloat>
  bool end_tick(Facing facing, IsAfloat is_afloat) {
    idle_ticks_ = moved_ ? 0 : idle_ticks_ + 1;
    moved_ = false;
    const bool strayed = idle_ticks_ > 0 && (coasting_ || wanders() || (floats() && is_afloat()));
    if (strayed) {
      hold(facing);
    }
    return strayed;
  }

 private:
  Flight(Outlet& outlet, const EntityKind& kind, std::int32_t id);

  bool wanders() const;
  bool floats() const;
  void hold(Facing facing);
  void stick(bool stuck);

  Outlet* outlet_;
  const EntityKind* kind_;
  std::int32_t id_;
  bool pointed_;

  bool moved_ = false;           // In this tick.
  std::int64_t idle_ticks_ = 0;  // Before this one.
  bool coasting_ = false;
  bool stuck_ = false;
};

/// The facing of an arrow that flies this way. Its angles turn the other way from a living body's.
Facing facing_along(Vec3 way);

}  // namespace afterimage::minecraft
