#pragma once

#include <cassert>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "minecraft/blocks.hpp"
#include "minecraft/entities.hpp"
#include "minecraft/ids.hpp"
#include "minecraft/names.hpp"

namespace afterimage::minecraft {

/// One protocol of Minecraft Java, and how it numbers things. Versions are constants: any thread
/// may use them, and they and all that they give last as long as the program. Each game table is
/// built when it is first asked for.
class Version {
 public:
  Version(const Version&) = delete;
  Version& operator=(const Version&) = delete;

  /// Null if the protocol is not supported.
  static const Version* find(std::int32_t protocol);
  /// Oldest first.
  static std::span<const Version> all();
  static const Version& oldest() { return all().front(); }
  static const Version& newest() { return all().back(); }
  /// For messages: `Minecraft Java 1.21 to 26.1.2 (protocols 767 to 775)`.
  static std::string supported();

  std::int32_t protocol() const { return protocol_; }
  /// The releases that speak it, oldest first: `1.21`, `1.21.1`.
  std::span<const std::string_view> releases() const;
  /// The newest of them.
  std::string_view release() const { return releases().back(); }

  /// The id of a packet or serializer, which this version must have.
  template <Numbered T>
  std::int32_t id(T thing) const {
    assert(has(thing));
    return Numbering<T>::id(protocol_, thing).value_or(-1);
  }

  template <Numbered T>
  bool has(T thing) const {
    return Numbering<T>::id(protocol_, thing).has_value();
  }

  /// The packet or serializer that has this id: `version.named<clientbound::Play>(in.varint())`.
  template <Numbered T>
  std::optional<T> named(std::int32_t id) const {
    return Numbering<T>::named(protocol_, id);
  }

  // A name that changed between versions is found under its other name too.
  const BlockStates& blocks() const;
  const EntityKinds& entities() const;
  const Names& items() const;
  const Names& item_components() const;
  /// The registry's ids. A packet sends one more, since zero announces a sound given by name.
  const Names& sounds() const;
  const Names& particles() const;
  /// By their names from 768 on, in every version: `scale`, never `generic.scale`.
  const Names& attributes() const;
  /// Status effects, such as `speed`.
  const Names& effects() const;

 private:
  explicit constexpr Version(std::int32_t protocol) : protocol_{protocol} {}

  std::int32_t protocol_;
};

}  // namespace afterimage::minecraft
