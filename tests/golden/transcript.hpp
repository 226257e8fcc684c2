#pragma once

#include <nlohmann/json.hpp>

#include <afterimage/replay.hpp>

namespace afterimage::testing {

/// All that a replay holds, as README.md here lays it out. Throws if a piece cannot be read.
nlohmann::ordered_json transcript_of(const Replay& replay);

}  // namespace afterimage::testing
