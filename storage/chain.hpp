#pragma once

// The records of an .aimg file. Each ends in a link: a hash of itself and of the link before it.

#include <cstddef>
#include <cstdint>
#include <optional>

#include <afterimage/file.hpp>

#include "bytes.hpp"
#include "digest.hpp"
#include "disk.hpp"

namespace afterimage {

enum class RecordType : std::uint8_t {
  header = 'H',
  tables = 'T',
  segment = 'S',
  block_changes = 'B',
  index = 'I',
  end = 'E',
};

/// Where a record is in its file.
struct RecordPlace {
  static constexpr std::size_t prefix_size = 5;  // The type, and the size of the payload.
  static constexpr std::size_t overhead = prefix_size + sizeof(Sha256);

  RecordType type{};
  std::size_t offset = 0;
  std::size_t size = 0;  ///< Of the payload.

  std::size_t end() const { return offset + overhead + size; }
};

class ChainWriter {
 public:
  /// Writes the first link, which is that of `seed`. `out` and `key` must outlive it.
  ChainWriter(ByteWriter& out, ByteView seed, Key key);

  void append(RecordType type, ByteView payload);

 private:
  ByteWriter* out_;
  Key key_;
};

class ChainReader {
 public:
  /// The links of a signed chain are checked only if there is a key.
  ChainReader(SourcePtr source, bool is_signed, Key key)
      : source_{std::move(source)},
        key_{key.begin(), key.end()},
        checks_{!is_signed || !key.empty()} {}

  /// Checks that the link at `offset` is that of `seed`.
  Result<> check_start(std::size_t offset, ByteView seed) const;
  /// The record that starts at `offset`, unchecked.
  Result<RecordPlace> peek(std::size_t offset) const;
  /// The payload, once the record has been found to be as described and to fit its link.
  Result<Bytes> read(RecordPlace place) const;

 private:
  SourcePtr source_;
  Bytes key_;
  bool checks_;
};

}  // namespace afterimage
