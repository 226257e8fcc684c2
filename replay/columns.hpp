#pragma once

// Values of one sort compress best side by side, so what is stored is a row of columns, each a
// varint length and its bytes. `Column` is an enum whose last value is `count`.

#include <algorithm>
#include <array>
#include <cstddef>

#include "bytes.hpp"

namespace afterimage {

template <class Column>
class ColumnWriter {
 public:
  ByteWriter& operator[](Column column) { return columns_[static_cast<std::size_t>(column)]; }

  Bytes join() const {
    ByteWriter out;
    for (const ByteWriter& column : columns_) {
      out.sized(column.view());
    }
    return out.take();
  }

 private:
  std::array<ByteWriter, static_cast<std::size_t>(Column::count)> columns_;
};

template <class Column>
class ColumnReader {
 public:
  explicit ColumnReader(ByteView bytes) : whole_{bytes} {
    for (ByteReader& column : columns_) {
      column = ByteReader{whole_.sized()};
    }
  }

  ByteReader& operator[](Column column) { return columns_[static_cast<std::size_t>(column)]; }

  bool ok() const { return whole_.ok() && std::ranges::all_of(columns_, &ByteReader::ok); }
  bool done() const { return whole_.done() && std::ranges::all_of(columns_, &ByteReader::done); }

 private:
  ByteReader whole_;
  std::array<ByteReader, static_cast<std::size_t>(Column::count)> columns_;
};

/// A zigzag varint that must be within `most` of zero.
inline std::int64_t read_within(ByteReader& in, std::int64_t most) {
  const std::int64_t value = in.zigzag();
  return in.require(-most <= value && value <= most) ? value : 0;
}

/// A varint that must be a place in a table of `size` entries.
template <class Id>
Id read_id(ByteReader& in, std::size_t size) {
  const std::uint64_t id = in.varint();
  return static_cast<Id>(in.require(id < size) ? id : 0);
}

}  // namespace afterimage
