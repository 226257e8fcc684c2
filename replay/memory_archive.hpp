#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "reel.hpp"

namespace afterimage {

/// The bulk of a recording that has not been stored yet.
class MemoryArchive final : public Archive {
 public:
  MemoryArchive(std::vector<Bytes> segments, std::vector<LoggedChange> changes,
                std::vector<SectionPtr> sections)
      : segments_{std::move(segments)},
        changes_{std::move(changes)},
        sections_{std::move(sections)} {}

  Result<Bytes> segment(std::size_t index) const override { return segments_[index]; }
  Result<std::vector<LoggedChange>> block_changes() const override { return changes_; }
  Result<SectionPtr> section(std::size_t index) const override { return sections_[index]; }

 private:
  std::vector<Bytes> segments_;
  std::vector<LoggedChange> changes_;
  std::vector<SectionPtr> sections_;
};

}  // namespace afterimage
