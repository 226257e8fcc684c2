#include "minecraft/outbound/gestures.hpp"

#include <utility>

namespace afterimage::minecraft {
namespace {

constexpr std::size_t most_gestures = 8;
/// A click's packets are sent together, but may arrive on either side of a tick.
constexpr int longest_click = 2;
constexpr int longest_round_trip = 20;

bool is_main_hand(PacketReader& in) {
  return in.varint() == 0;
}

}  // namespace

void Gestures::hear(serverbound::Play packet, PacketReader in, std::size_t slot) {
  using serverbound::Play;
  using Kind = Gesture::Kind;
  switch (packet) {
    case Play::block_place:
      hear_use_of_block(in, slot);
      break;
    case Play::use_entity:
      hear_use_of_entity(in, slot);
      break;
    case Play::use_item:
      if (is_main_hand(in)) {
        finish({Kind::use, slot});
      }
      unacknowledged_ = in.varint();
      break;
    case Play::attack:
      go_on({Kind::hit, slot, in.varint()});
      break;
    case Play::arm_animation:
      if (is_main_hand(in)) {
        hear_swing(slot);
      }
      break;
    case Play::block_dig:
      hear_action(in, slot);
      break;
    case Play::window_click:  // Throwing from the inventory swings first.
      std::erase_if(made_, [](const Gesture& gesture) { return gesture.kind == Kind::hit; });
      break;
    case Play::held_item_slot:
    case Play::tick_end:
      ticks_of_click_ = 0;
      break;
    case Play::player_input:
      // It is sent when any key changes, so sneak may have been down for a while.
      if (const bool was_down = std::exchange(sneaking_, (in.byte() & 0x20) != 0);
          sneaking_ && !was_down) {
        add({Kind::sneak, slot});
      }
      break;
    case Play::entity_action:
      in.varint();  // Their own id.
      if (in.varint() == 0 && !outlet_->since(771)) {
        add({Kind::sneak, slot});
      }
      break;
    default:
      break;
  }
}

void Gestures::hear_use_of_block(PacketReader& in, std::size_t slot) {
  if (is_main_hand(in)) {
    go_on({Gesture::Kind::use, slot});
  }
  in.position();
  in.varint();
  in.skip(outlet_->since(768) ? 14 : 13);  // Where on the face.
  unacknowledged_ = in.varint();
}

void Gestures::hear_use_of_entity(PacketReader& in, std::size_t slot) {
  constexpr std::int32_t attack = 1;
  constexpr std::int32_t use_at_point = 2;
  const std::int32_t entity = in.varint();
  const std::int32_t action = outlet_->since(775) ? 0 : in.varint();
  in.skip(action == use_at_point ? 12 : 0);
  if (action == attack) {
    go_on({Gesture::Kind::hit, slot, entity});
  } else if (is_main_hand(in)) {
    go_on({Gesture::Kind::use, slot, entity});
  }
}

void Gestures::hear_action(PacketReader& in, std::size_t slot) {
  constexpr std::int32_t finish_digging = 2;  // After starting, and giving up.
  constexpr std::int32_t drop_all = 3;
  constexpr std::int32_t drop_one = 4;
  constexpr std::int32_t swap_hands = 6;
  const std::int32_t action = in.varint();
  if (action == drop_all || action == drop_one) {
    add({Gesture::Kind::drop, slot});
    ticks_of_click_ = longest_click;
  } else if (action == swap_hands) {
    add({Gesture::Kind::swap_hands, slot});
  } else if (action <= finish_digging) {
    in.position();
    in.skip(1);
    unacknowledged_ = in.varint();
  }
}

void Gestures::expect_swing() {
  ++swings_expected_;
  ticks_for_swings_ = longest_round_trip;
}

void Gestures::hear_swing(std::size_t slot) {
  if (swings_expected_ > 0) {
    --swings_expected_;
  } else {
    finish({Gesture::Kind::hit, slot});
  }
}

void Gestures::go_on(const Gesture& gesture) {
  if (ticks_of_click_ == 0) {
    add(gesture);
    ticks_of_click_ = longest_click;
  }
}

void Gestures::finish(const Gesture& gesture) {
  if (std::exchange(ticks_of_click_, 0) == 0) {
    add(gesture);
  }
}

void Gestures::add(const Gesture& gesture) {
  if (made_.size() < most_gestures) {
    made_.push_back(gesture);
  }
}

std::vector<Gesture> Gestures::take() {
  return std::exchange(made_, {});
}

void Gestures::end_tick() {
  ticks_of_click_ -= ticks_of_click_ > 0 ? 1 : 0;
  if (swings_expected_ > 0 && --ticks_for_swings_ == 0) {
    swings_expected_ = 0;
  }
  if (const auto sequence = std::exchange(unacknowledged_, std::nullopt)) {
    outlet_->send(clientbound::Play::acknowledge_player_digging,
                  [&](PacketWriter& out) { out.varint(*sequence); });
  }
}

}  // namespace afterimage::minecraft
