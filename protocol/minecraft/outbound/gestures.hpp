#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// One press of a key or a mouse button.
struct Gesture {
  enum class Kind { use, hit, swap_hands, drop, sneak };

  Kind kind = Kind::use;
  std::size_t slot = 0;                ///< Of the hotbar, that was in hand.
  std::optional<std::int32_t> entity;  ///< What the click was on.
};

/// Works out what a player pressed from what their client sends.
///
/// One click is several packets. Using is offered to the block or entity in sight, then to the
/// item, and then all again for the off hand. A swing is a click of its own only if it does not
/// follow a use, an attack or a drop.
class Gestures {
 public:
  /// `outlet` must outlive it.
  explicit Gestures(Outlet& outlet) : outlet_{&outlet} {}

  void hear(serverbound::Play packet, PacketReader in, std::size_t slot);
  /// A client that is told to swing says that it has, which is no click.
  void expect_swing();
  /// Those since the last call, up to the first few.
  std::vector<Gesture> take();
  /// Every 50 ms. It has the client take back what it foresaw of a click, such as an open door.
  void end_tick();

 private:
  void hear_use_of_block(PacketReader& in, std::size_t slot);
  void hear_use_of_entity(PacketReader& in, std::size_t slot);
  void hear_action(PacketReader& in, std::size_t slot);
  void hear_swing(std::size_t slot);
  /// Each counts only if it is the first that is heard of its click.
  void go_on(const Gesture& gesture);
  void finish(const Gesture& gesture);
  void add(const Gesture& gesture);

  Outlet* outlet_;
  std::vector<Gesture> made_;
  int ticks_of_click_ = 0;  // For which more of the last click may come.
  bool sneaking_ = false;
  int swings_expected_ = 0;
  int ticks_for_swings_ = 0;  // After which they are expected no longer.
  std::optional<std::int32_t> unacknowledged_;
};

}  // namespace afterimage::minecraft
