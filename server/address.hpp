#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <afterimage/result.hpp>

namespace afterimage {

struct Address {
  std::string host;  ///< Without the brackets of an IPv6 address.
  std::uint16_t port = 0;
};

/// Reads `HOST:PORT`, and looks nothing up.
Result<Address> parse_address(std::string_view text);

}  // namespace afterimage
