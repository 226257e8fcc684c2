#pragma once

// The server's side of online mode, in any version from 1.7 on.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <afterimage/result.hpp>

#include "bytes.hpp"

namespace afterimage::minecraft {

using SharedSecret = std::array<std::uint8_t, 16>;

/// One direction of AES-128-CFB8, which changes bytes in place. Copies share their state.
using Cipher = std::function<void(std::span<std::uint8_t> bytes)>;
Cipher encrypter(const SharedSecret& secret);
Cipher decrypter(const SharedSecret& secret);

/// The SHA-1 of `bytes` as a signed hexadecimal number, which is how a session server names a join.
std::string join_hash(ByteView bytes);

/// An RSA key, for as long as the server runs.
class ServerKey {
 public:
  [[nodiscard]] static Result<ServerKey> generate();

  /// As X.509 has it, in DER.
  ByteView public_key() const;
  /// Empty if it was not encrypted to this key.
  Bytes decrypt(ByteView bytes) const;

 private:
  struct State;
  explicit ServerKey(std::shared_ptr<const State> state) : state_{std::move(state)} {}

  std::shared_ptr<const State> state_;
};

/// The exchange in which one client chooses a secret.
class Challenge {
 public:
  struct Outcome {
    SharedSecret secret;
    std::string hash;  ///< Under which the client has told the session server that it is joining.
  };

  Challenge(ServerKey key, std::int32_t protocol);

  Bytes request() const;
  /// Nothing, and never why: that would tell a caller about the key.
  std::optional<Outcome> read_response(ByteView packet) const;

 private:
  ServerKey key_;
  std::int32_t protocol_;
  std::string server_id_;
  std::array<std::uint8_t, 4> token_{};
};

}  // namespace afterimage::minecraft
