#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "bytes.hpp"

namespace afterimage {

using Sha1 = std::array<std::uint8_t, 20>;
using Sha256 = std::array<std::uint8_t, 32>;

std::array<std::uint8_t, 16> md5(ByteView bytes);
Sha1 sha1(ByteView bytes);
Sha256 sha256(ByteView bytes);
Sha256 hmac_sha256(ByteView key, ByteView bytes);

/// Takes the same time wherever they differ.
bool same_digest(ByteView a, ByteView b);
std::string to_hex(ByteView bytes);

}  // namespace afterimage
