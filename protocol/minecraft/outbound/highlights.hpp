#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <afterimage/playback.hpp>
#include <afterimage/result.hpp>

#include "minecraft/outbound/setting.hpp"

namespace afterimage::minecraft {

/// A moment that someone who is cutting a video would want to find.
struct Highlight {
  Tick tick;
  std::string name;
  std::optional<Viewpoint> viewpoint;  ///< Absent if it happened nowhere in particular.
};

struct Highlights {
  static constexpr std::size_t most = 1000;

  std::vector<Highlight> moments;  ///< In order.
  bool whole = true;               ///< False if there were more.
};

/// Each scene after the first; a player's death, totem or leaving; the first blow of a fight that a
/// player is in; imported markers; and the caller's own kinds, but not one that keeps repeating.
/// Places are those of the playback.
Result<Highlights> find_highlights(const Playback& playback);

}  // namespace afterimage::minecraft
