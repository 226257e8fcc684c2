#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "feed_state.hpp"
#include "wake.hpp"

namespace afterimage {

/// The blocks of a feed's ground that a line went through, before the commits in `since` and the
/// tick that is open. Ground that was not loaded has none. A block that an end of the line only
/// touches is left out. The views last until the next write.
std::vector<std::string_view> blocks_between(Vec3 from, Vec3 to, WorldId world,
                                             const FeedState& feed,
                                             std::span<const Wake::Still> since);

}  // namespace afterimage
