#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "chain.hpp"
#include "disk.hpp"
#include "reel.hpp"
#include "stored_section.hpp"

namespace afterimage {

/// Where the bulk of a recording is in one file.
struct Layout {
  struct Segment {
    RecordPlace place;
    TickRange range;
  };

  struct Section {
    std::size_t offset = 0;
    std::size_t size = 0;  ///< Of its entry: a frame and a hash.
    SectionKey key;
  };

  std::vector<Section> sections;
  std::vector<RecordPlace> block_changes;
  std::vector<Segment> segments;
};

/// Reads, checks and decompresses each piece of a file when it is asked for.
class FileArchive final : public Archive {
 public:
  FileArchive(ChainReader chain, Layout layout, std::size_t name_count)
      : chain_{std::move(chain)}, layout_{std::move(layout)}, name_count_{name_count} {}

  Result<Bytes> segment(std::size_t index) const override;
  Result<std::vector<LoggedChange>> block_changes() const override;
  Result<SectionPtr> section(std::size_t index) const override;

  /// Appends those of one record. If it fails, `changes` is as it was.
  Result<> read_changes(RecordPlace place, std::vector<LoggedChange>& changes) const;

 private:
  ChainReader chain_;
  Layout layout_;
  std::size_t name_count_;
};

}  // namespace afterimage
