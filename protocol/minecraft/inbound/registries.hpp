#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "minecraft/dimension.hpp"
#include "minecraft/inbound/packet.hpp"

namespace afterimage::minecraft::inbound {

struct RegistryEntry {
  std::string name;
  Heights heights;  ///< Of a dimension type.
};

/// The registries that a server numbers for itself, and that we need.
class Registries {
 public:
  /// Reads `registry_data`. It takes effect at `finish`.
  void read(Packet& in);
  /// Ends a configuration. As in the game, one that sent any registry replaces them all, and one
  /// that sent none keeps them.
  void finish();

  /// A capture that lacks the registry still has the world's name, which vanilla gives its type.
  std::optional<RegistryEntry> dimension_type(std::int32_t id, std::string_view world) const;
  /// Empty if unknown.
  std::string_view damage_type(std::int32_t id) const { return damage_types_.name(id); }
  std::string_view chat_type(std::int32_t id) const { return chat_types_.name(id); }
  std::string_view trim_material(std::int32_t id) const { return trim_materials_.name(id); }
  std::string_view trim_pattern(std::int32_t id) const { return trim_patterns_.name(id); }
  std::string_view world_clock(std::int32_t id) const { return world_clocks_.name(id); }

 private:
  struct Registry {
    std::vector<RegistryEntry> entries;
    std::vector<RegistryEntry> arriving;

    const RegistryEntry* find(std::int32_t id) const;
    std::string_view name(std::int32_t id) const;
  };

  Registry* named(std::string_view name);

  Registry dimension_types_;
  Registry damage_types_;
  Registry chat_types_;
  Registry trim_materials_;
  Registry trim_patterns_;
  Registry world_clocks_;
  bool any_arrived_ = false;
};

}  // namespace afterimage::minecraft::inbound
