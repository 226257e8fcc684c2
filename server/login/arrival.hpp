#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <afterimage/model.hpp>

#include "bytes.hpp"
#include "net/loop.hpp"

namespace afterimage::login {

struct Handshake {
  enum class Intent { status = 1, login = 2, transfer = 3 };

  std::int32_t protocol = 0;
  std::string host;  ///< As the client dialled it, without what a forwarding proxy added.
  std::uint16_t port = 0;
  Intent intent = Intent::login;
};

/// Who a player is, as far as the settings have it checked.
struct Identity {
  struct Property {
    std::string name;
    std::string value;
    std::string signature;
  };

  Uuid uuid;
  std::string name;
  std::string address;  ///< The player's own IP address, even behind a forwarding proxy.
  std::vector<Property> properties;
};

/// A client that the gate has let through. One that logs in has been sent neither compression nor
/// login success. One that asks for the status has been sent nothing, and has no identity.
struct Arrival {
  net::Socket socket;  ///< It does its own encrypting. Call `start` to take it over.
  Handshake handshake;
  Identity identity;
  Bytes login_start;  ///< The packet as it came, which differs in versions that we do not know.
  Bytes unread;       ///< What came after the last packet that the gate read, decrypted.
};

}  // namespace afterimage::login
