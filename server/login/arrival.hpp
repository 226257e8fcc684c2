#pragma once

#include "bytes.hpp"
#include "minecraft/login/handshake.hpp"
#include "minecraft/login/identity.hpp"
#include "net/loop.hpp"

namespace afterimage::login {

using minecraft::Handshake;
using minecraft::Identity;

/// A client that the gate has let through. One that logs in has been sent neither compression nor
/// login success. One that asks for the status has been sent nothing, and has no identity.
struct Arrival {
  net::Socket socket;   ///< It does its own encrypting. Call `start` to take it over.
  Handshake handshake;  ///< Without the forwarding that the gate read from it.
  Identity identity;    ///< As far as the settings have it checked.
  Bytes login_start;    ///< The packet as it came, which differs in versions that we do not know.
  Bytes unread;         ///< What came after the last packet that the gate read, decrypted.
};

}  // namespace afterimage::login
