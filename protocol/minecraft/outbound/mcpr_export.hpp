#pragma once

// Writes the files that ReplayMod opens.

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "minecraft/outbound/zip_writer.hpp"
#include "minecraft/version.hpp"

namespace afterimage::minecraft {

struct McprExport {
  std::size_t markers = 0;
  /// The names that the version lacks, up to the first thousand.
  std::vector<std::string> stand_ins;
  /// What had to be left out.
  std::vector<std::string> warnings;
};

/// Writes the file as a stream. Fails if the recording is damaged or is too long for the format, or
/// with the error of `write`; what has been written is then of no use. `on_progress`, which may be
/// empty, hears how far it has got, from 0 to 1.
[[nodiscard]] Result<McprExport> export_mcpr(const Replay& replay, const Version& version,
                                             const WriteAt& write,
                                             const std::function<void(double)>& on_progress);

}  // namespace afterimage::minecraft
