#include "minecraft/outbound/hotbar.hpp"

#include <utility>

#include "minecraft/outbound/stack.hpp"

namespace afterimage::minecraft {

void Hotbar::offer(std::span<const Button> buttons) {
  buttons_ = buttons;
  chosen_ = 0;
  enter();
}

void Hotbar::hold(std::string_view main_hand, std::string_view off_hand) {
  if (!held_ || held_->front() != main_hand || held_->back() != off_hand) {
    held_ = {std::string{main_hand}, std::string{off_hand}};
    items_sent_ = false;
  }
}

void Hotbar::put_down() {
  items_sent_ = items_sent_ && !held_;
  held_.reset();
}

void Hotbar::hear(serverbound::Play packet, PacketReader in) {
  using serverbound::Play;
  switch (packet) {
    case Play::held_item_slot:
      if (const auto slot = in.fixed<std::uint16_t>(); in.ok() && slot < slots) {
        chosen_ = slot;
      }
      break;
    case Play::block_place:
    case Play::use_entity:
    case Play::use_item:
      items_sent_ = items_sent_ && !held_;
      break;
    case Play::block_dig:
    case Play::close_window:
    case Play::window_click:
      items_sent_ = false;
      break;
    default:
      break;
  }
}

void Hotbar::send_changes() {
  if (!std::exchange(items_sent_, true)) {
    send_items();
  }
  if (!std::exchange(choice_sent_, true)) {
    outlet_->send(clientbound::Play::held_item_slot, [&](PacketWriter& out) {
      out.count(chosen_);  // A byte before 769, which is the same.
    });
  }
}

void Hotbar::send_items() const {
  constexpr std::size_t slots_before = 36;  // For crafting, armour and the backpack.
  outlet_->send(clientbound::Play::window_items, [&](PacketWriter& out) {
    out.byte(0);    // Their own window,
    out.varint(0);  // and its state, which the client only repeats.
    out.count(slots_before + slots + 1);
    out.raw(std::array<std::uint8_t, slots_before>{});
    for (std::size_t slot = 0; slot < slots; ++slot) {
      const Button button = slot < buttons_.size() ? buttons_[slot] : Button{};
      const Button shown = held_ ? Button{held_->front()} : button;
      write_stack(out, *lexicon_, shown.item, shown.label);
    }
    write_stack(out, *lexicon_, held_ ? held_->back() : std::string_view{});
    out.byte(0);  // Nothing is on the cursor.
  });
}

}  // namespace afterimage::minecraft
