#pragma once

// Motion traces as CSV, with the columns of docs/csv.md.

#include <filesystem>

#include <afterimage/recorder.hpp>
#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "progress.hpp"

namespace afterimage::csv {

/// Errors name the line. Columns that are not ours are reported to `options.on_warning`.
[[nodiscard]] Result<Replay> import_trace(std::string_view text, BlockPos anchor,
                                          const RecorderOptions& options,
                                          const Progress& progress = {});

[[nodiscard]] Result<> export_trace(const Replay& replay, const std::filesystem::path& path,
                                    const Progress& progress = {});

}  // namespace afterimage::csv
