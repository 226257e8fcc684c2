#pragma once

// What a server says before a client is in its world, and how it says goodbye.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "minecraft/login/identity.hpp"
#include "minecraft/outbound/outlet.hpp"

namespace afterimage::minecraft {

struct ServerStatus {
  std::int32_t client_protocol = 0;
  std::string_view description;
  std::size_t online = 0;
  std::size_t most = 0;
};

// Whole packets, which are the same in every version.
Bytes status_packet(const ServerStatus& status);
Bytes login_refusal_packet(std::string_view reason);

void send_compression(Outlet& outlet, std::int32_t threshold);
void send_login_success(Outlet& outlet, const Identity& identity);
/// The server's brand, and the features that it has.
void send_configuration_start(Outlet& outlet);

}  // namespace afterimage::minecraft
