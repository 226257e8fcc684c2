#pragma once

// The records of an .aimg file. Each ends in a link: a hash of itself, of the link before it and
// of the header's link. That last ties it to its own file even when the record before it is lost.

#include <cstddef>
#include <cstdint>
#include <optional>

#include <afterimage/file.hpp>

#include "bytes.hpp"
#include "digest.hpp"
#include "disk.hpp"

namespace afterimage {

enum class RecordType : std::uint8_t {
  none = 0,  ///< What a read past the end gives.
  header = 'H',
  tables = 'T',
  segment = 'S',
  block_changes = 'B',
  index = 'I',
  end = 'E',
  ground = 'G',
  update = 'U',
};

/// Where a record is in its file.
struct RecordPlace {
  static constexpr std::size_t prefix_size = 5;  // The type, and the size of the payload.
  static constexpr std::size_t overhead = prefix_size + sizeof(Sha256);

  RecordType type{};
  std::size_t offset = 0;
  std::size_t size = 0;  ///< Of the payload.

  std::size_t end() const { return offset + overhead + size; }

  friend bool operator==(const RecordPlace&, const RecordPlace&) = default;
};

class ChainWriter {
 public:
  /// Writes the first link, which is that of `seed`. `out` and `key` must outlive it.
  ChainWriter(ByteWriter& out, ByteView seed, Key key);

  /// The header comes first. `out` may be emptied between calls.
  void append(RecordType type, ByteView payload);

 private:
  ByteWriter* out_;
  Key key_;
  Bytes header_link_;
  Sha256 last_link_;
};

class ChainReader {
 public:
  /// The links of a signed chain are checked only if there is a key.
  ChainReader(SourcePtr source, bool is_signed, Key key)
      : source_{std::move(source)},
        key_{key.begin(), key.end()},
        checks_{!is_signed || !key.empty()} {}

  const Source& source() const { return *source_; }

  /// Checks that the link at `offset` is that of `seed`.
  Result<> check_start(std::size_t offset, ByteView seed) const;
  /// The record that starts at `offset`, unchecked.
  Result<RecordPlace> peek(std::size_t offset) const;
  /// The payload, once the record has been found to be as described and to fit its link.
  Result<Bytes> read(RecordPlace place) const;
  /// Must be read before any other record.
  Result<Bytes> read_header(RecordPlace place);

  // For finding the way in a damaged file.

  std::optional<std::size_t> find_start(ByteView seed) const;
  /// The offset of the first record from `offset` on that holds a zstd frame and fits its link, or
  /// else the file's size. False starts are paid for from `budget`, in bytes, so that a file full
  /// of them cannot take for ever.
  Result<std::size_t> find_record(std::size_t offset, std::size_t& budget) const;
  /// Whether it would fit its link, if its size were such that it ended with the file.
  bool fits_to_the_end(RecordPlace place) const;

 private:
  /// `bytes` are a link and the record after it.
  bool fits(RecordPlace place, ByteView bytes) const;

  SourcePtr source_;
  Bytes key_;
  Bytes header_link_;
  bool checks_;
};

}  // namespace afterimage
