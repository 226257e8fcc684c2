#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

namespace afterimage::theatre {

/// A recording that viewers may ask for.
struct Show {
  std::string id;
  Replay replay;
  BlockPos anchor;                  ///< Where it is played.
  std::vector<std::string> labels;  ///< Of its actors, for commands.
};

using Programme = std::vector<Show>;

[[nodiscard]] Result<Show> make_show(std::string id, Replay replay);
/// A show's id is its file's name without the extension, and a number if that is taken.
[[nodiscard]] Result<Programme> load_programme(std::span<const std::filesystem::path> files);

}  // namespace afterimage::theatre
