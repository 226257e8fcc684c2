#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "minecraft/inbound/body.hpp"
#include "minecraft/inbound/items.hpp"

namespace afterimage::minecraft::inbound {

/// What a player carries, kept for the part of it that shows on their body. Window 0 is their own.
class Inventory {
 public:
  /// As a slot of any window, what the mouse holds.
  static constexpr std::int16_t cursor = -1;

  /// What a click leaves in a slot.
  struct Change {
    std::int16_t slot = 0;
    Stack stack;
    /// A click tells us that an item is dyed, say, but not how.
    bool hides_looks = false;
  };

  /// A container's window has `size` slots, and ends in the player's pack and hotbar.
  void open(std::int32_t window, std::size_t size);
  void set(std::int32_t window, std::int64_t slot, Stack stack);
  /// As the game numbers an inventory outside any window: hotbar, pack, armour, off hand.
  void set(std::int64_t index, Stack stack);
  /// An item whose looks are hidden has those of its like from another slot of the same click.
  void click(std::int32_t window, std::span<Change> changes);
  void hold(std::int32_t slot);
  /// Takes one item from the main hand, or all.
  void drop(bool whole_stack);

  Equipment equipment() const;

 private:
  static constexpr std::int64_t hotbar = 9;
  static constexpr std::int64_t feet = 36;
  static constexpr std::int64_t off_hand = 40;

  // Null for a slot that is not kept.
  Stack* at(std::int64_t index);
  Stack* at(std::int32_t window, std::int64_t slot);

  std::array<Stack, off_hand + 1> stacks_;
  Stack cursor_;
  std::size_t held_ = 0;
  std::int32_t container_ = 0;
  std::vector<Stack> contents_;  // Of the container alone.
};

}  // namespace afterimage::minecraft::inbound
