#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "bytes.hpp"

namespace afterimage::testing {

/// Bytes from text such as `0a 00 02 'hi' ff`: pairs of hexadecimal digits, and quoted ASCII.
inline Bytes hex(std::string_view text) {
  Bytes bytes;
  while (!text.empty()) {
    std::size_t used = 1;
    if (text.front() == '\'') {
      used = text.find('\'', 1) + 1;
      bytes.insert(bytes.end(), text.begin() + 1, text.begin() + used - 1);
    } else if (text.front() != ' ') {
      used = 2;
      const std::string digits{text.substr(0, used)};
      bytes.push_back(static_cast<std::uint8_t>(std::stoi(digits, nullptr, 16)));
    }
    text.remove_prefix(used);
  }
  return bytes;
}

inline Bytes copy_of(ByteView bytes) {
  return {bytes.begin(), bytes.end()};
}

}  // namespace afterimage::testing
