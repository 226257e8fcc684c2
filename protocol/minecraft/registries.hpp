#pragma once

// What a server tells a client in the configuration state, and the ids that follow from it.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "bytes.hpp"
#include "minecraft/dimension.hpp"
#include "minecraft/names.hpp"
#include "minecraft/version.hpp"
#include "minecraft/wire.hpp"

namespace afterimage::minecraft {

enum class RegistryForm : std::uint8_t {
  /// Entries by name alone, for a client that has the game's core pack, as the retail one does.
  named,
  /// The same entries and tags, each entry with the NBT that bots read of it. That is too little
  /// for the retail client.
  described,
};

/// A dimension type as we send it.
struct Dimension {
  std::string_view name;  ///< With its namespace: `minecraft:the_nether`.
  std::int32_t id = 0;
  Heights heights;
  bool has_sky_light = false;
  std::int32_t biome = 0;  ///< The biome that gives it its usual sky and fog.
};

/// The registries that we send to clients of one version. Ids are the same in both forms.
/// Immutable, and shared by all connections. A server sends `offer`, gives the client's answer to
/// `read_answer`, sends `packets`, and then finishes the configuration.
class Registries {
 public:
  /// Made when first asked for, and lasts as long as the program.
  static const Registries& of(const Version& version);

  /// The whole `select_known_packs` packet, which offers the core pack of each release.
  ByteView offer() const { return offer_; }
  /// Reads the fields of the client's `select_known_packs`. Ask `in.done()` afterwards.
  RegistryForm read_answer(PacketReader& in) const;
  /// Whole packets, in order: each `registry_data`, then `tags`.
  std::span<const Bytes> packets(RegistryForm form) const {
    return form == RegistryForm::named ? named_ : described_;
  }

  /// The overworld, the Nether and the End.
  std::span<const Dimension> dimensions() const { return dimensions_; }
  /// Any other name, such as a server's own dimension, gives the overworld.
  const Dimension& dimension(std::string_view name) const;

 private:
  explicit Registries(const Version& version);

  const Version* version_;
  std::vector<Dimension> dimensions_;
  Bytes offer_;
  // Last, since they are made from the rest.
  std::vector<Bytes> named_;
  std::vector<Bytes> described_;
};

}  // namespace afterimage::minecraft
