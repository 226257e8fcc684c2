#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "minecraft/registries.hpp"
#include "minecraft/version.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::minecraft {

/// The ids that drawing needs from the registries that a client was sent, whoever sent them.
class RegistryIds {
 public:
  /// Those of `Registries::of(version)`. They last as long as the program.
  static const RegistryIds& ours(const Version& version);

  explicit RegistryIds(const Version& version) : version_{&version} {}

  /// Reads the fields of `registry_data`.
  void read(PacketReader& in);
  /// Ends a configuration. The next one that sends a registry starts them all afresh.
  void finish() { finished_ = true; }

  /// One that the client lacks gives its overworld, or else its first. Its name lasts until `read`.
  Dimension dimension(std::string_view name) const;
  /// Of a dimension type. One that the client lacks is taken to be like the overworld.
  Heights heights(std::int32_t id) const;
  /// One that the client lacks gives `generic`, if it has that.
  std::optional<std::int32_t> damage_type(std::string_view name) const;
  std::optional<std::int32_t> trim_material(std::string_view name) const;
  std::optional<std::int32_t> trim_pattern(std::string_view name) const;
  /// The clock that the overworld's sky follows, from 775 on.
  std::optional<std::int32_t> overworld_clock() const;

 private:
  struct Entry {
    std::string name;  ///< Without the game's own namespace.
    Heights heights;
    bool has_sky_light = true;
  };
  using Registry = std::vector<Entry>;

  static std::optional<std::int32_t> find(const Registry& registry, std::string_view name);
  Registry* named(std::string_view name);
  Entry read_entry(PacketReader& in) const;

  const Version* version_;
  Registry dimension_types_;
  Registry biomes_;
  Registry damage_types_;
  Registry trim_materials_;
  Registry trim_patterns_;
  Registry clocks_;
  bool finished_ = false;
};

}  // namespace afterimage::minecraft
