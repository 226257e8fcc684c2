#pragma once

// The first two packets of a client, in any version from 1.7 on.

#include <cstdint>
#include <optional>
#include <string>

#include "bytes.hpp"
#include "minecraft/login/identity.hpp"

namespace afterimage::minecraft {

struct Handshake {
  enum class Intent { status = 1, login = 2, transfer = 3 };

  std::int32_t protocol = 0;
  std::string host;  ///< As the client dialled it. Mods and proxies add to it, after a NUL.
  std::uint16_t port = 0;
  Intent intent = Intent::login;
};

std::optional<Handshake> read_handshake(ByteView packet);
Bytes handshake_packet(const Handshake& handshake);

/// The name that it claims. What follows that is checked only in the versions that we know.
std::optional<std::string> read_login_start(std::int32_t protocol, ByteView packet);
/// The same packet, with the name of `identity` and, in the versions that we know, its UUID.
Bytes restated_login_start(std::int32_t protocol, ByteView packet, const Identity& identity);

}  // namespace afterimage::minecraft
