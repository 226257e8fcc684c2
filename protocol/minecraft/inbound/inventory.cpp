#include "minecraft/inbound/inventory.hpp"

#include <algorithm>
#include <utility>

#include "minecraft/item.hpp"

namespace afterimage::minecraft::inbound {

void Inventory::open(std::int32_t window, std::size_t size) {
  if (window != 0) {
    const bool shows_pack = std::cmp_greater_equal(size, feet);
    container_ = shows_pack ? window : 0;
    contents_.assign(shows_pack ? size - feet : 0, {});
  }
}

Stack* Inventory::at(std::int64_t index) {
  return index >= 0 && index <= off_hand ? &stacks_[static_cast<std::size_t>(index)] : nullptr;
}

Stack* Inventory::at(std::int32_t window, std::int64_t slot) {
  if (slot == cursor) {
    return &cursor_;
  }
  if (slot < 0 || (window != 0 && window != container_)) {
    return nullptr;
  }
  // The player's own window has the head at 5 and the feet at 8, and ends in the off hand.
  const std::int64_t pack = window == 0 ? 9 : std::ssize(contents_);
  if (slot < pack && window != 0) {
    return &contents_[static_cast<std::size_t>(slot)];
  }
  if (slot < pack) {
    return slot >= 5 ? at(feet + 8 - slot) : nullptr;
  }
  if (slot < pack + feet) {
    return at((slot - pack + hotbar) % feet);
  }
  return window == 0 && slot == pack + feet ? at(off_hand) : nullptr;
}

void Inventory::set(std::int32_t window, std::int64_t slot, Stack stack) {
  if (Stack* kept = at(window, slot)) {
    *kept = std::move(stack);
  }
}

void Inventory::set(std::int64_t index, Stack stack) {
  if (Stack* kept = at(index)) {
    *kept = std::move(stack);
  }
}

void Inventory::click(std::int32_t window, std::span<Change> changes) {
  for (Change& change : changes) {
    const std::string_view name = Item::parse(change.stack.item).name;
    const auto held_its_like = [&](const Change& other) {
      const Stack* was = at(window, other.slot);
      return was != nullptr && was->item != name && without_properties(was->item) == name;
    };
    if (!change.hides_looks) {
      continue;
    }
    // Its own slot comes last: two potions that change places are both only potions.
    const auto source = std::ranges::find_if(
        changes, [&](const Change& other) { return &other != &change && held_its_like(other); });
    if (source != changes.end() || held_its_like(change)) {
      change.stack.item = at(window, source != changes.end() ? source->slot : change.slot)->item;
    }
  }
  for (Change& change : changes) {
    set(window, change.slot, std::move(change.stack));
  }
}

void Inventory::hold(std::int32_t slot) {
  if (slot >= 0 && slot < hotbar) {
    held_ = static_cast<std::size_t>(slot);
  }
}

void Inventory::drop(bool whole_stack) {
  if (Stack& held = stacks_[held_]; whole_stack || held.count <= 1) {
    held = {};
  } else {
    --held.count;
  }
}

Equipment Inventory::equipment() const {
  return {stacks_[held_].item,    stacks_[off_hand].item, stacks_[feet].item,
          stacks_[feet + 1].item, stacks_[feet + 2].item, stacks_[feet + 3].item};
}

}  // namespace afterimage::minecraft::inbound
