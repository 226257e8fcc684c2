#include "address.hpp"

#include <charconv>

namespace afterimage {

Result<Address> parse_address(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const std::string_view digits = text.substr(colon + 1);
  Address address{std::string{text.substr(0, colon)}};
  const auto read = std::from_chars(digits.begin(), digits.end(), address.port);
  if (colon == 0 || colon == std::string_view::npos || read.ec != std::errc{} ||
      read.ptr != digits.end()) {
    return fail(Errc::invalid, "it is not HOST:PORT, such as 127.0.0.1:25565");
  }
  std::erase_if(address.host, [](char c) { return c == '[' || c == ']'; });
  return address;
}

}  // namespace afterimage
