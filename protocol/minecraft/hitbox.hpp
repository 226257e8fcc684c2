#pragma once

// How big a body is, and how far a player may hit.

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

bool is_spear(std::string_view item);
/// From the eyes to the hitbox, for a player who holds `item` and has this `tracks::reach`.
double usual_reach(std::string_view item, std::optional<double> attribute);

}  // namespace afterimage::minecraft
