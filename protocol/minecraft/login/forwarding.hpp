#pragma once

// How a proxy tells the server behind it who a player is. Each way has both of its sides here.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <afterimage/result.hpp>

#include "bytes.hpp"
#include "minecraft/login/identity.hpp"

namespace afterimage::minecraft {

/// Velocity's modern forwarding: the server asks during login, and the answer is signed.
namespace velocity {

/// Of 1.13, the first release in which a server can ask.
inline constexpr std::int32_t first_protocol = 393;

Bytes question(std::int32_t id);
/// Its id, if the packet is that question.
std::optional<std::int32_t> read_question(ByteView packet);

Bytes answer(std::int32_t id, const Identity& identity, std::string_view secret);
/// Fails unless `secret` signed it.
[[nodiscard]] Result<Identity> read_answer(ByteView packet, std::int32_t id,
                                           std::string_view secret);

}  // namespace velocity

/// BungeeCord's forwarding, which is in the handshake's host. With a token it is BungeeGuard's.
namespace bungee {

/// What the client dialled.
std::string_view plain_host(std::string_view host);

/// Whatever the client put after its own host is left out, so that it cannot speak for itself.
std::string forwarding_host(std::string_view host, const Identity& identity,
                            std::string_view token = {});
/// The identity has no name, which comes with the login start, and no token among its properties.
/// If `token` is given, it fails unless the host has that one.
[[nodiscard]] Result<Identity> read_host(std::string_view host, std::string_view token = {});

}  // namespace bungee
}  // namespace afterimage::minecraft
