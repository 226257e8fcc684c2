#pragma once

// Checking .aimg bytes, and taking them apart.

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

#include "chain.hpp"
#include "container.hpp"
#include "testing.hpp"

namespace afterimage::testing {

inline Key secret() {
  return as_bytes("correct horse");
}

inline Result<Receipt> check_bytes(const Bytes& bytes, Key key = {}) {
  return open_container(source_of(bytes), key).and_then([&](const Container& container) {
    return verify_container(container, key);
  });
}

inline std::vector<RecordPlace> records_of(const Bytes& bytes) {
  ByteReader in{ByteView{bytes}.subspan(11)};
  std::size_t ground = 0;
  for (auto sections = in.fixed<std::uint32_t>(); sections > 0; --sections) {
    ground += in.fixed<std::uint32_t>() + 32;
  }
  const ChainReader chain{source_of(bytes), false, {}};
  std::vector<RecordPlace> records{must(chain.peek(bytes.size() - in.rest().size() + ground + 32))};
  while (records.back().end() < bytes.size()) {
    records.push_back(must(chain.peek(records.back().end())));
  }
  return records;
}

/// The file with these of its records in place of them all.
inline Bytes with_records(const Bytes& whole, const std::vector<RecordPlace>& records) {
  Bytes bytes{whole.data(), whole.data() + records_of(whole).front().offset};
  for (const RecordPlace& record : records) {
    bytes.insert(bytes.end(), whole.data() + record.offset, whole.data() + record.end());
  }
  return bytes;
}

/// Every way to remove one record, repeat one or swap two.
inline std::vector<std::vector<RecordPlace>> disorders_of(const std::vector<RecordPlace>& records) {
  std::vector<std::vector<RecordPlace>> orders;
  for (std::ptrdiff_t i = 0; i < std::ssize(records); ++i) {
    orders.push_back(records);
    orders.back().erase(orders.back().begin() + i);
    orders.push_back(records);
    orders.back().insert(orders.back().begin() + i, *(records.begin() + i));
    for (std::ptrdiff_t j = 0; j < i; ++j) {
      orders.push_back(records);
      std::iter_swap(orders.back().begin() + i, orders.back().begin() + j);
    }
  }
  return orders;
}

}  // namespace afterimage::testing
