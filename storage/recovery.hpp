#pragma once

// `recover`, short of writing the file: for a caller that stores the replay in its own way.

#include <filesystem>
#include <string>
#include <vector>

#include <afterimage/file.hpp>

#include "disk.hpp"

namespace afterimage {

struct Salvage {
  Replay replay;                    ///< In long segments.
  std::vector<std::string> losses;  ///< As in `Recovery`.
};

/// The replay may be signed with `key`, since all of it checked under that key, and with no other.
/// So a wrong key fails, as does a key for a file that is not signed; with no key, any file is
/// read.
[[nodiscard]] Result<Salvage> salvage(const SourcePtr& source, Key key);
/// The same. Errors name the path.
[[nodiscard]] Result<Salvage> salvage(const std::filesystem::path& path, Key key);

}  // namespace afterimage
