#pragma once

#include <optional>
#include <string>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "progress.hpp"

namespace afterimage::diff {

/// One way in which two recordings differ, put for a person.
struct Difference {
  Tick tick;
  std::string subject;  ///< An actor, the world, a channel or the recording.
  std::string field;
  std::string in_first;
  std::string in_second;
};

enum class Extent : bool {
  whole,
  overlap,  ///< Only the ticks, actors and channels that both have.
};

/// Absent if there is none. docs/desync.md says what is compared.
Result<std::optional<Difference>> first_difference(const Replay& first, const Replay& second,
                                                   Extent extent, const Progress& progress = {});

}  // namespace afterimage::diff
