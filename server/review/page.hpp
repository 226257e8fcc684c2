#pragma once

// The review page of docs/review.md: a recording as one HTML file that needs nothing else.

#include <filesystem>

#include <afterimage/replay.hpp>
#include <afterimage/result.hpp>

#include "progress.hpp"
#include "review/check.hpp"

namespace afterimage::review {

/// Whatever is damaged in the recording is left out, and the page says so. It fails only if the
/// file cannot be written.
[[nodiscard]] Result<> write_page(const CheckedReplay& checked, const std::filesystem::path& path,
                                  UtcTime now, const Progress& progress = {});

}  // namespace afterimage::review
