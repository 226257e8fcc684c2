#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "minecraft/registry_ids.hpp"
#include "minecraft/version.hpp"

namespace afterimage::minecraft {

/// A recording's names as one version's ids. A name that the version lacks gets a stand-in.
class Lexicon {
 public:
  /// `ids` are of the registries that the client was sent, and must outlive it.
  Lexicon(const Version& version, const RegistryIds& ids) : version_{&version}, ids_{&ids} {}

  const Version& version() const { return *version_; }
  const RegistryIds& ids() const { return *ids_; }

  /// The stand-in is stone, or air for a newer version's block that bodies pass through.
  std::int32_t block(std::string_view state);
  /// Absent for no item. The stand-in is a barrier.
  std::optional<std::int32_t> item(std::string_view name);
  /// The stand-in is an armour stand.
  const EntityKind& kind(std::string_view name);
  /// The stand-in is silence.
  std::optional<std::int32_t> sound(std::string_view name);

  /// The names that have needed a stand-in, up to the first thousand.
  const std::set<std::string, std::less<>>& stand_ins() const { return stand_ins_; }

 private:
  void note(std::string_view name);

  const Version* version_;
  const RegistryIds* ids_;
  std::set<std::string, std::less<>> stand_ins_;
};

}  // namespace afterimage::minecraft
