#pragma once

// The things that each version numbers in its own way, and that code names one by one:
//
//   clientbound::Login, clientbound::Configuration, clientbound::Play    packets to the client
//   serverbound::Login, serverbound::Configuration, serverbound::Play    packets to the server
//   Serializer                                                           types of entity metadata
//
// The names are minecraft-data's. An enumerator's value is not its id: ask a `Version`.

#include <concepts>
#include <cstdint>
#include <optional>

namespace afterimage::minecraft {

#include "minecraft/tables/enums.inc"

template <class T>
concept Numbered =
    std::same_as<T, clientbound::Login> || std::same_as<T, clientbound::Configuration> ||
    std::same_as<T, clientbound::Play> || std::same_as<T, serverbound::Login> ||
    std::same_as<T, serverbound::Configuration> || std::same_as<T, serverbound::Play> ||
    std::same_as<T, Serializer>;

/// The table behind `Version::id` and `Version::named`. The protocol must be a supported one.
template <Numbered T>
struct Numbering {
  static std::optional<std::int32_t> id(std::int32_t protocol, T thing);
  static std::optional<T> named(std::int32_t protocol, std::int32_t id);
};

}  // namespace afterimage::minecraft
