#pragma once

// The table of hits. docs/hits.md says how each figure is found.

#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "progress.hpp"

namespace afterimage::review {

/// One blow of a player's. Lengths are in blocks, and places in the world's own coordinates.
struct Hit {
  Tick tick;
  ActorIndex attacker{};
  ActorIndex victim{};

  // As the server had them at that tick.
  Vec3 eye;
  Vec3 nearest;  ///< Of the victim's hitbox.
  double reach = 0;
  double angle = 0;  ///< Degrees from the crosshair to the hitbox.

  // As they may have been on the attacker's screen.
  double reach_low = 0;
  double reach_high = 0;
  double angle_low = 0;

  double usual_reach = 0;      ///< What the game allows this attacker.
  std::optional<double> ping;  ///< The attacker's, in milliseconds.

  // Level with the ground.
  std::optional<double> knockback_given;  ///< The speed that the server gave, in blocks a tick.
  std::optional<double> knockback_moved;  ///< How far the victim then went that way.

  std::vector<std::string> notes;  ///< What bears on the figures. They hold actors' names.
};

/// In order. Fails if the replay is damaged.
Result<std::vector<Hit>> find_hits(const Replay& replay, const Progress& progress = {});

/// What `afterimage hits --json` prints. Names in it may not be UTF-8.
nlohmann::ordered_json to_json(const Replay& replay, const std::vector<Hit>& hits);

}  // namespace afterimage::review
