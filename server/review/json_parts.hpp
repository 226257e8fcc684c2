#pragma once

// The parts of a page that are JSON.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "progress.hpp"
#include "review/check.hpp"
#include "review/document.hpp"
#include "review/motion.hpp"

namespace afterimage::review {

/// What is known only once the rest of a page has been written.
struct Colophon {
  UtcTime written;
  std::vector<MotionWriter::Stretch> stretches;  ///< Any frame that none has was damaged.
  std::vector<std::string> blocks;
  std::uint64_t lost_sections = 0;
  std::optional<std::string> why_no_hits;
};

/// The `HitRow`s of page/hits.mjs. Fails, adding none, if the replay is damaged.
Result<> add_hits(Document& document, const Replay& replay, const Progress& progress);
/// The `Summary` of page/recording.mjs.
void add_summary(Document& document, const CheckedReplay& checked, const Colophon& colophon);

}  // namespace afterimage::review
