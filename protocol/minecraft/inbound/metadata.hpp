#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <afterimage/model.hpp>

#include "minecraft/entities.hpp"
#include "minecraft/inbound/packet.hpp"
#include "minecraft/inbound/registries.hpp"
#include "minecraft/nbt.hpp"

namespace afterimage::minecraft::inbound {

/// The entries of one metadata packet that a recording keeps. What is absent has not changed.
struct Metadata {
  std::optional<std::uint8_t> flags;
  std::optional<std::uint8_t> hand_flags;
  std::optional<std::uint8_t> stand_flags;
  std::optional<Pose> pose;
  std::optional<float> health;
  std::optional<bool> weightless;
  std::optional<bool> stuck;
  std::optional<bool> baby;
  std::optional<std::string> name;
  std::optional<std::string> item;
  std::optional<std::string> block;
};

/// Passes over the value of one entry.
void skip_metadata_value(Packet& in, Serializer serializer);

/// What a text component says, cut to the length of a name.
std::string plain_name(const Nbt& component);

/// Reads the entries of an entity of this kind, up to their end or a fault.
Metadata read_metadata(Packet& in, const EntityKind& kind, const Registries& registries);

}  // namespace afterimage::minecraft::inbound
