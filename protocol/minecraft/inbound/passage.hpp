#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <afterimage/model.hpp>

#include "bytes.hpp"
#include "minecraft/version.hpp"

namespace afterimage::minecraft {

enum class Phase : std::uint8_t { login, configuration, play };

/// Follows one connection from phase to phase, for someone who stands between its two ends. Each
/// direction changes phase at a packet of its own.
class Passage {
 public:
  /// What a packet from the server does to the connection itself.
  enum class Turn : std::uint8_t {
    none,
    question,     ///< A plugin's, during login.
    encryption,   ///< Nothing after it can be read.
    compression,  ///< See `threshold`.
    admission,    ///< See `player`.
    delimiter,    ///< It opens or closes a bundle.
    reconfiguration,
  };

  /// With no version it can follow only the login, whose packets have kept their ids since 1.8.
  explicit Passage(const Version* version) : version_{version} {}

  Turn hear_server(ByteView packet);
  void hear_client(ByteView packet);

  // Of the next packet from each.
  Phase server_phase() const { return server_; }
  Phase client_phase() const { return client_; }

  /// Absent while nothing is compressed.
  std::optional<std::size_t> threshold() const { return threshold_; }
  /// Who the server takes the player for.
  Uuid player() const { return player_; }

  /// The packet that ends the connection, as the server would now send it.
  Bytes farewell(std::string_view reason) const;

 private:
  Turn hear_login(ByteView packet);

  const Version* version_;
  Phase server_ = Phase::login;
  Phase client_ = Phase::login;
  std::optional<std::size_t> threshold_;
  Uuid player_;
};

}  // namespace afterimage::minecraft
