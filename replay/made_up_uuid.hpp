#pragma once

#include <algorithm>
#include <cstdint>

#include <afterimage/model.hpp>

#include "bytes.hpp"

namespace afterimage {

/// Each has UUIDs of its own.
enum class UuidMaker : std::uint8_t { feed, decoder, exporter };

/// Version 8, which RFC 9562 leaves to private use, so that it meets no game's own.
inline Uuid made_up_uuid(UuidMaker maker, std::uint32_t number) {
  ByteWriter bytes;
  bytes.fixed(std::uint64_t{0x8000} | static_cast<std::uint64_t>(maker));
  bytes.fixed(std::uint64_t{1} << 63 | number);
  Uuid uuid;
  std::ranges::copy(bytes.view(), uuid.bytes.begin());
  return uuid;
}

}  // namespace afterimage
