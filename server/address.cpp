#include "address.hpp"

#include <algorithm>
#include <charconv>

#include <arpa/inet.h>

namespace afterimage {
namespace {

/// To a resolver, an empty host is every interface, and a NUL ends the name.
bool is_host(std::string_view host) {
  return !host.empty() &&
         std::ranges::none_of(host, [](char c) { return c == '[' || c == ']' || c == '\0'; });
}

}  // namespace

std::string Address::to_string() const {
  return (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' +
         std::to_string(port);
}

Result<Address> parse_address(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const std::string_view digits = text.substr(colon + 1);
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  }
  Address address{std::string{host}};
  const auto read = std::from_chars(digits.begin(), digits.end(), address.port);
  if (colon == std::string_view::npos || !is_host(host) || read.ec != std::errc{} ||
      read.ptr != digits.end()) {
    return fail(Errc::invalid, "it is not HOST:PORT, such as 127.0.0.1:25565");
  }
  return address;
}

std::optional<Subnet> Subnet::parse(std::string_view text) {
  const std::string ip{text.substr(0, text.find('/'))};
  const bool is_v4 = ip.find(':') == std::string::npos;
  const std::size_t width = is_v4 ? 32 : 128;

  std::size_t bits = width;
  if (ip.size() < text.size()) {
    const auto read = std::from_chars(text.begin() + ip.size() + 1, text.end(), bits);
    if (read.ec != std::errc{} || read.ptr != text.end() || bits > width) {
      return std::nullopt;
    }
  }
  Subnet subnet;
  subnet.bits_ = 128 - width + bits;
  if (::inet_pton(AF_INET6, (is_v4 ? "::ffff:" + ip : ip).c_str(), subnet.bytes_.data()) != 1) {
    return std::nullopt;
  }
  return subnet;
}

bool Subnet::contains(std::string_view ip) const {
  const std::optional<Subnet> other = parse(ip);
  for (std::size_t bit = 0; other && bit < bits_; ++bit) {
    if (((bytes_[bit / 8] ^ other->bytes_[bit / 8]) & (0x80 >> bit % 8)) != 0) {
      return false;
    }
  }
  return other.has_value();
}

}  // namespace afterimage
