#pragma once

// How big a body is, how far a player may hit, and what is in the way.

#include <optional>
#include <string_view>

#include <afterimage/model.hpp>

namespace afterimage::minecraft {

/// In blocks, at scale 1.
struct Hitbox {
  double width = 0;
  double height = 0;
  double eyes = 0;  ///< How far above the feet. Exact only for players.
};

/// False of another game's kind, and of those whose size varies in ways that are not recorded.
bool has_known_size(const Actor& actor);
/// A body of unknown size is given a player's.
Hitbox hitbox_of(const Actor& actor, Pose pose);
/// False of what the crosshair passes through: dropped items, most missiles and the like.
bool can_be_struck(const Actor& actor);

/// Whether a block state fills its whole cube. Nothing here knows the shapes of those that do not.
bool is_whole_block(std::string_view state);

bool is_spear(std::string_view item);
/// From the eyes to the hitbox, for a player who holds `item` and has this `tracks::reach`.
double usual_reach(std::string_view item, std::optional<double> attribute);

}  // namespace afterimage::minecraft
