#include "minecraft/registry_ids.hpp"

#include <algorithm>

#include "minecraft/nbt.hpp"
#include "minecraft/protocols.hpp"

namespace afterimage::minecraft {
namespace {

constexpr std::size_t max_entries = 16'384;
constexpr std::size_t max_name = 256;
constexpr Heights overworld_heights = *vanilla_heights("overworld");

}  // namespace

const RegistryIds& RegistryIds::ours(const Version& version) {
  return once_per_protocol(version.protocol(), [](std::int32_t protocol) {
    const Version& its = *Version::find(protocol);
    RegistryIds ids{its};
    for (const Bytes& packet : Registries::of(its).packets(RegistryForm::named)) {
      if (PacketReader in{packet};
          in.varint() == its.id(clientbound::Configuration::registry_data)) {
        ids.read(in);
      }
    }
    return ids;
  });
}

void RegistryIds::read(PacketReader& in) {
  if (finished_) {
    *this = RegistryIds{*version_};
  }
  if (Registry* registry = named(without_namespace(in.string()))) {
    for (std::size_t left = in.at_most(max_entries - registry->size()); left > 0 && in.ok();
         --left) {
      registry->push_back(read_entry(in));
    }
  }
}

/// An entry comes without its data when the client has it already, as it has the game's own.
RegistryIds::Entry RegistryIds::read_entry(PacketReader& in) const {
  const std::string_view name = without_namespace(in.string()).substr(0, max_name);
  const Nbt data = in.boolean() ? Nbt::read(in) : Nbt{};
  const Heights usual = vanilla_heights(name).value_or(overworld_heights);
  const bool usually_lit = usually_has_sky_light(name, version_->protocol());
  const auto number = [&](std::string_view key, std::int64_t otherwise, int least, int most) {
    return static_cast<std::int32_t>(
        std::clamp<std::int64_t>(data[key].integer().value_or(otherwise), least, most));
  };
  return {std::string{name},
          {number("min_y", usual.min_y, -2032, 2016), number("height", usual.height, 16, 4064)},
          number("has_skylight", usually_lit ? 1 : 0, 0, 1) == 1};
}

RegistryIds::Registry* RegistryIds::named(std::string_view name) {
  if (name == "dimension_type") {
    return &dimension_types_;
  }
  if (name == "worldgen/biome") {
    return &biomes_;
  }
  if (name == "damage_type") {
    return &damage_types_;
  }
  if (name == "trim_material") {
    return &trim_materials_;
  }
  if (name == "trim_pattern") {
    return &trim_patterns_;
  }
  return name == "world_clock" ? &clocks_ : nullptr;
}

std::optional<std::int32_t> RegistryIds::find(const Registry& registry, std::string_view name) {
  const auto found = std::ranges::find(registry, without_namespace(name), &Entry::name);
  return found == registry.end()
             ? std::nullopt
             : std::optional{static_cast<std::int32_t>(found - registry.begin())};
}

Dimension RegistryIds::dimension(std::string_view name) const {
  if (dimension_types_.empty()) {
    return {.heights = overworld_heights, .has_sky_light = true};
  }
  const std::int32_t id =
      find(dimension_types_, name).value_or(find(dimension_types_, "overworld").value_or(0));
  const Entry& type = dimension_types_[static_cast<std::size_t>(id)];
  return {type.name, id, type.heights, type.has_sky_light,
          find(biomes_, usual_biome(type.name)).value_or(0)};
}

Heights RegistryIds::heights(std::int32_t id) const {
  const auto index = static_cast<std::size_t>(id);
  return index < dimension_types_.size() ? dimension_types_[index].heights : overworld_heights;
}

std::optional<std::int32_t> RegistryIds::damage_type(std::string_view name) const {
  const std::optional<std::int32_t> id = find(damage_types_, name);
  return id ? id : find(damage_types_, "generic");
}

std::optional<std::int32_t> RegistryIds::trim_material(std::string_view name) const {
  return find(trim_materials_, name);
}

std::optional<std::int32_t> RegistryIds::trim_pattern(std::string_view name) const {
  return find(trim_patterns_, name);
}

std::optional<std::int32_t> RegistryIds::overworld_clock() const {
  return find(clocks_, "overworld");
}

}  // namespace afterimage::minecraft
