#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "minecraft/outbound/lexicon.hpp"
#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

/// Its item should do nothing when it is used, since a client acts that out without asking.
struct Button {
  std::string_view item;
  std::string_view label;
};

/// The inventory of a client on a stage: a row of buttons, or what somebody else is holding.
class Hotbar {
 public:
  static constexpr std::size_t slots = 9;

  /// Both must outlive it.
  Hotbar(Outlet& outlet, Lexicon& lexicon) : outlet_{&outlet}, lexicon_{&lexicon} {}

  /// From the left, with the first in hand. They must outlive it, or the next call.
  void offer(std::span<const Button> buttons);
  /// Puts these in their hands, whichever slot they choose, until `put_down`.
  void hold(std::string_view main_hand, std::string_view off_hand);
  void put_down();

  /// The client is in a new world, with nothing.
  void enter() { items_sent_ = choice_sent_ = false; }
  /// A client moves, drops and uses up items without waiting to be told, so that is taken back.
  void hear(serverbound::Play packet, PacketReader in);
  void send_changes();

  std::size_t chosen() const { return chosen_; }

 private:
  void send_items() const;

  Outlet* outlet_;
  Lexicon* lexicon_;
  std::span<const Button> buttons_;
  std::optional<std::array<std::string, 2>> held_;
  std::size_t chosen_ = 0;
  bool items_sent_ = true;
  bool choice_sent_ = true;
};

}  // namespace afterimage::minecraft
