#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "minecraft/names.hpp"

namespace afterimage::minecraft {

/// A kind of entity in one version.
struct EntityKind {
  std::int32_t id = 0;
  std::string_view name;  ///< With its namespace: `minecraft:zombie`.
  bool living = false;

  /// What each metadata index means, in minecraft-data's words: `shared_flags`, `pose`, `health`.
  std::vector<std::string_view> keys;

  // The indices that differ from kind to kind, where it has them, and their serializers.
  std::optional<std::uint8_t> baby;         ///< boolean.
  std::optional<std::uint8_t> item;         ///< item_stack: what is dropped, thrown or shown.
  std::optional<std::uint8_t> block_state;  ///< block_state: primed TNT and block displays.

  std::optional<std::uint8_t> index_of(std::string_view key) const;
  /// Empty past the last.
  std::string_view key_at(std::size_t index) const {
    return index < keys.size() ? keys[index] : std::string_view{};
  }
};

/// The kinds of entity of one version. Immutable.
class EntityKinds {
 public:
  /// Use `Version::entities`, which makes these once.
  explicit EntityKinds(int protocol);
  EntityKinds(const EntityKinds&) = delete;
  EntityKinds& operator=(const EntityKinds&) = delete;

  /// Null if this version has no such kind. The namespace may be left out.
  const EntityKind* find(std::string_view name) const;
  const EntityKind* find(std::int32_t id) const;
  std::size_t size() const { return kinds_.size(); }

 private:
  Names names_;
  std::vector<EntityKind> kinds_;  // Their names are views of `names_`.
};

}  // namespace afterimage::minecraft
