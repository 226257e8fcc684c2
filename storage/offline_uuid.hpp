#pragma once

#include <string>
#include <string_view>

#include <afterimage/model.hpp>

#include "digest.hpp"

namespace afterimage {

/// The UUID that a Minecraft server in offline mode gives to a name.
inline Uuid offline_uuid(std::string_view name) {
  Uuid uuid{md5(as_bytes("OfflinePlayer:" + std::string{name}))};
  uuid.bytes[6] = static_cast<std::uint8_t>((uuid.bytes[6] & 0x0F) | 0x30);  // Version 3.
  uuid.bytes[8] = static_cast<std::uint8_t>((uuid.bytes[8] & 0x3F) | 0x80);
  return uuid;
}

}  // namespace afterimage
