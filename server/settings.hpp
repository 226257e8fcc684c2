#pragma once

// What `serve` runs with: the config file, with the flags laid over it.

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/adapter_file.hpp>
#include <afterimage/black_box.hpp>
#include <afterimage/store.hpp>

#include "address.hpp"

namespace afterimage {

/// What makes the proxy save a capture.
struct Triggers {
  bool death = true;
  std::chrono::seconds after_death{2};

  bool combat_quit = false;
  std::chrono::seconds combat{10};  ///< How long after a blow a player is still in combat.

  /// Without the slash. The first word after one names the player to capture.
  std::vector<std::string> commands;

  std::size_t per_player = 10;  ///< Captures a minute that one player can cause.
  std::size_t per_minute = 300;
};

/// How the gate finds out who a player is.
struct LoginSettings {
  enum class Mode { offline, online, velocity, bungeecord, bungeeguard };

  Mode mode = Mode::offline;
  std::string session_server = "https://sessionserver.mojang.com";
  std::string secret;           ///< Velocity's forwarding secret, or BungeeGuard's token.
  std::vector<Subnet> proxies;  ///< If there are any, logins are taken only from these.
};

/// How the proxy tells the upstream server.
struct ForwardingSettings {
  enum class Mode { none, velocity, bungeecord, bungeeguard };

  Mode mode = Mode::none;
  std::string secret;
};

struct Settings {
  Address listen{"127.0.0.1", 25565};
  std::optional<Address> upstream;  ///< With one it is the proxy, and otherwise the theatre.
  std::optional<Address> api;       ///< By default, a Unix socket in the data folder.
  std::optional<Address> metrics;
  StoreOptions store;

  LoginSettings login;
  ForwardingSettings forwarding;
  bool offline_mode = false;  ///< Allows listening beyond loopback though names are not checked.

  std::vector<std::string> staff;  ///< Names or UUIDs.
  bool own_captures = false;       ///< Whether players may watch captures of themselves.
  /// The server that the theatre's `leave` sends a player to. Empty for its own lobby.
  std::string leave_to;

  Adapter adapter = minecraft_adapter();
  BlackBoxOptions black_box;
  std::vector<std::string> hidden;  ///< Names or UUIDs.
  bool system_messages = false;     ///< Whether the proxy records them.
  Triggers triggers;
};

/// Whether a list of names and UUIDs, such as the staff, has this player. An account's name is
/// matched in any case. In offline mode `ann` and `Ann` are two players, so the case must be right.
bool is_listed(const std::vector<std::string>& list, Uuid uuid, std::string_view name);

}  // namespace afterimage
