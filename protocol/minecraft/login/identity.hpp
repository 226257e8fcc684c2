#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <afterimage/model.hpp>

#include "minecraft/wire.hpp"

namespace afterimage::minecraft {

/// Who a player is.
struct Identity {
  /// Their skin is the one named `textures`.
  struct Property {
    std::string name;
    std::string value;
    std::string signature;  ///< Empty for none.

    friend bool operator==(const Property&, const Property&) = default;
  };
  using Properties = std::vector<Property>;

  Uuid uuid;
  std::string name;
  std::string address;  ///< The player's own IP address, even behind a forwarding proxy.
  Properties properties;

  friend bool operator==(const Identity&, const Identity&) = default;
};

/// Whether Mojang's server would take it: 1 to 16 ASCII characters, with no space.
bool is_player_name(std::string_view name);

/// The UUID, name and properties, as login success and Velocity both have them.
void write_profile(PacketWriter& out, const Identity& identity);
Identity read_profile(PacketReader& in);

/// Properties as BungeeCord has them.
std::string properties_to_json(const Identity::Properties& properties);
std::optional<Identity::Properties> properties_from_json(std::string_view text);

/// A session server's answer. It has no address.
std::optional<Identity> profile_from_json(std::string_view text);

}  // namespace afterimage::minecraft
