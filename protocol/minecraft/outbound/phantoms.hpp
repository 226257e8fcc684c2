#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <afterimage/ghost.hpp>

#include "minecraft/outbound/troupe.hpp"

namespace afterimage::minecraft {

/// Draws ghosts for one client, each in a lane of its own.
///
/// A client draws a body translucent only for a player on its own team, and a player's team is the
/// server's to say. So a ghost is an outline: invisible and glowing, alone on a team that gives it
/// its colour and keeps it from pushing anybody. Its name floats above it.
class Phantoms {
 public:
  struct Tint {
    std::string_view name;
    std::uint32_t rgb;
    std::int32_t id;
  };

  /// One for each lane. An outline can have only one of the game's sixteen colours.
  static constexpr auto tints = std::to_array<Tint>({{"aqua", 0x55FFFF, 11},
                                                     {"gold", 0xFFAA00, 6},
                                                     {"light_purple", 0xFF55FF, 13},
                                                     {"green", 0x55FF55, 10}});

  /// Both must outlive it.
  Phantoms(Outlet& outlet, Troupe& troupe) : outlet_{&outlet}, troupe_{&troupe} {}

  /// Shows the lane's ghost there, and sends what differs.
  void draw(std::size_t lane, std::string_view name, Sample sample, bool teleported);
  /// Call it on each tick that the ghost moves. The particles fade by themselves.
  void draw_trail(const Ghost& ghost);
  /// Does nothing if the lane is empty.
  void remove(std::size_t lane);

 private:
  void send_team(std::size_t lane, bool wanted);
  void send_label(std::int32_t entity, std::size_t lane, std::string_view name);

  Outlet* outlet_;
  Troupe* troupe_;
  /// The entity that was last given each lane's name. Absent while the lane is empty.
  std::array<std::optional<std::int32_t>, tints.size()> labelled_;
};

}  // namespace afterimage::minecraft
