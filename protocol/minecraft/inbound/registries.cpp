#include "minecraft/inbound/registries.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "minecraft/inbound/layout.hpp"
#include "minecraft/nbt.hpp"

namespace afterimage::minecraft::inbound {
namespace {

constexpr std::size_t max_entries = 4096;

/// A type that is not vanilla's, and came without its data, is taken to be like the overworld.
Heights heights_by_name(std::string_view dimension_type) {
  return vanilla_heights(dimension_type).value_or(*vanilla_heights("overworld"));
}

/// The game's own rule.
bool is_possible(std::int64_t min_y, std::int64_t height) {
  constexpr std::int64_t reach = 2032;
  return min_y % 16 == 0 && height % 16 == 0 && min_y >= -reach && min_y < reach && height > 0 &&
         height <= reach - min_y;
}

/// An entry comes without its data when the client has it already, as it has vanilla's.
RegistryEntry read_entry(Packet& in) {
  const std::string name = in.text();
  const Nbt data = in.boolean() ? Nbt::read(in) : Nbt{};
  const auto min_y = data["min_y"].integer();
  const auto height = data["height"].integer();
  if (min_y && height && in.require(is_possible(*min_y, *height))) {
    return {name, {static_cast<std::int32_t>(*min_y), static_cast<std::int32_t>(*height)}};
  }
  return {name, heights_by_name(name)};
}

}  // namespace

void Registries::read(Packet& in) {
  any_arrived_ = true;
  Registry* registry = named(without_namespace(in.string()));
  if (!registry) {
    layout::list<layout::string, layout::maybe<layout::nbt>>(in);
    return;
  }
  auto entries = in.list(max_entries - registry->arriving.size(), [&] { return read_entry(in); });
  if (in.done()) {
    std::ranges::move(entries, std::back_inserter(registry->arriving));
  }
}

void Registries::finish() {
  if (!std::exchange(any_arrived_, false)) {
    return;
  }
  for (Registry* registry : {&dimension_types_, &damage_types_, &chat_types_, &trim_materials_,
                             &trim_patterns_, &world_clocks_}) {
    registry->entries = std::exchange(registry->arriving, {});
  }
}

std::optional<RegistryEntry> Registries::dimension_type(std::int32_t id,
                                                        std::string_view world) const {
  if (dimension_types_.entries.empty()) {
    return RegistryEntry{std::string{world}, heights_by_name(world)};
  }
  const RegistryEntry* entry = dimension_types_.find(id);
  return entry ? std::optional{*entry} : std::nullopt;
}

Registries::Registry* Registries::named(std::string_view name) {
  if (name == "dimension_type") {
    return &dimension_types_;
  }
  if (name == "damage_type") {
    return &damage_types_;
  }
  if (name == "world_clock") {
    return &world_clocks_;
  }
  if (name == "trim_material") {
    return &trim_materials_;
  }
  if (name == "trim_pattern") {
    return &trim_patterns_;
  }
  return name == "chat_type" ? &chat_types_ : nullptr;
}

const RegistryEntry* Registries::Registry::find(std::int32_t id) const {
  const auto index = static_cast<std::size_t>(id);
  return index < entries.size() ? &entries[index] : nullptr;
}

std::string_view Registries::Registry::name(std::int32_t id) const {
  const RegistryEntry* entry = find(id);
  return entry ? entry->name : std::string_view{};
}

}  // namespace afterimage::minecraft::inbound
