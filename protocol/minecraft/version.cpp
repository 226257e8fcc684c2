#include "minecraft/version.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "minecraft/protocols.hpp"
#include "minecraft/renames.hpp"

namespace afterimage::minecraft {
namespace {

using Releases = std::array<std::string_view, 3>;

constexpr auto release_names = std::to_array<Releases>({
    {"1.21", "1.21.1"},            // 767
    {"1.21.2", "1.21.3"},          // 768
    {"1.21.4"},                    // 769
    {"1.21.5"},                    // 770
    {"1.21.6"},                    // 771
    {"1.21.7", "1.21.8"},          // 772
    {"1.21.9", "1.21.10"},         // 773
    {"1.21.11"},                   // 774
    {"26.1", "26.1.1", "26.1.2"},  // 775
});
static_assert(release_names.size() == protocol_count);

constexpr auto item_rows = std::to_array<NameRow>({
#include "minecraft/tables/items.inc"
});

constexpr auto item_component_rows = std::to_array<NameRow>({
#include "minecraft/tables/item_components.inc"
});

constexpr auto sound_rows = std::to_array<NameRow>({
#include "minecraft/tables/sounds.inc"
});

constexpr auto particle_rows = std::to_array<NameRow>({
#include "minecraft/tables/particles.inc"
});

constexpr auto attribute_rows = std::to_array<NameRow>({
#include "minecraft/tables/attributes.inc"
});

constexpr auto effect_rows = std::to_array<NameRow>({
#include "minecraft/tables/effects.inc"
});

}  // namespace

const Version* Version::find(std::int32_t protocol) {
  const auto found = std::ranges::find(all(), protocol, &Version::protocol);
  return found == all().end() ? nullptr : &*found;
}

std::span<const Version> Version::all() {
  static constexpr auto versions = []<std::size_t... Columns>(std::index_sequence<Columns...>) {
    return std::array<Version, protocol_count>{Version{first_protocol + std::int32_t{Columns}}...};
  }(std::make_index_sequence<protocol_count>{});
  return versions;
}

std::string Version::supported() {
  return fmt::format("Minecraft Java {} to {} (protocols {} to {})", oldest().releases().front(),
                     newest().release(), oldest().protocol(), newest().protocol());
}

std::span<const std::string_view> Version::releases() const {
  const Releases& names = release_names[column_of(protocol_)];
  return {names.begin(), std::ranges::find(names, std::string_view{})};
}

const BlockStates& Version::blocks() const {
  return once_per_protocol(protocol_, [](int protocol) { return BlockStates{protocol}; });
}

const EntityKinds& Version::entities() const {
  return once_per_protocol(protocol_, [](int protocol) { return EntityKinds{protocol}; });
}

const Names& Version::items() const {
  return once_per_protocol(protocol_, [](int protocol) {
    return Names{item_rows, protocol, renames::blocks_and_items};
  });
}

const Names& Version::item_components() const {
  return once_per_protocol(protocol_,
                           [](int protocol) { return Names{item_component_rows, protocol}; });
}

const Names& Version::sounds() const {
  return once_per_protocol(
      protocol_, [](int protocol) { return Names{sound_rows, protocol, renames::sounds}; });
}

const Names& Version::particles() const {
  return once_per_protocol(protocol_, [](int protocol) { return Names{particle_rows, protocol}; });
}

const Names& Version::attributes() const {
  return once_per_protocol(protocol_, [](int protocol) { return Names{attribute_rows, protocol}; });
}

const Names& Version::effects() const {
  return once_per_protocol(protocol_, [](int protocol) { return Names{effect_rows, protocol}; });
}

}  // namespace afterimage::minecraft
