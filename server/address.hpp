#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <afterimage/result.hpp>

namespace afterimage {

struct Address {
  std::string host;  ///< Without the brackets of an IPv6 address.
  std::uint16_t port = 0;

  std::string to_string() const;
};

/// Reads `HOST:PORT`, and looks nothing up.
Result<Address> parse_address(std::string_view text);

/// One IP address, or all that start with the same bits.
class Subnet {
 public:
  /// Reads `10.0.0.5`, `10.0.0.0/24` or `fd00::/8`.
  static std::optional<Subnet> parse(std::string_view text);

  bool contains(std::string_view ip) const;

 private:
  std::array<std::uint8_t, 16> bytes_{};  // IPv4 is mapped into IPv6.
  std::size_t bits_ = 0;
};

}  // namespace afterimage
