#include "file_archive.hpp"

#include "compression.hpp"
#include "payloads.hpp"

namespace afterimage {
namespace {

constexpr std::size_t max_columns_size = std::size_t{64} << 20;

}  // namespace

Result<Bytes> FileArchive::segment(std::size_t index) const {
  const Layout::Segment& segment = layout_.segments[index];
  return chain_.read(segment.place).and_then([&](const Bytes& payload) -> Result<Bytes> {
    ByteReader in{payload};
    if (read_segment_range(in) != segment.range) {
      return fail(Errc::corrupt, "a segment is not the one that the index lists");
    }
    return decompress(in.rest(), max_columns_size);
  });
}

Result<std::vector<LoggedChange>> FileArchive::block_changes() const {
  std::vector<LoggedChange> changes;
  Result<> read;
  for (const RecordPlace& place : layout_.block_changes) {
    read = read.and_then([&] { return read_changes(place, changes); });
  }
  return read.map([&] { return std::move(changes); });
}

Result<> FileArchive::read_changes(RecordPlace place, std::vector<LoggedChange>& changes) const {
  const std::size_t before = changes.size();
  Result<> read =
      chain_.read(place)
          .and_then([](const Bytes& frame) { return decompress(frame, max_columns_size); })
          .and_then(
              [&](const Bytes& columns) { return decode_changes(columns, name_count_, changes); });
  if (!read) {
    changes.resize(before);
  }
  return read;
}

Result<SectionPtr> FileArchive::section(std::size_t index) const {
  const Layout::Section& section = layout_.sections[index];
  return chain_.source().read(section.offset, section.size).and_then([&](const Bytes& entry) {
    return read_section_entry(entry, section.key);
  });
}

}  // namespace afterimage
