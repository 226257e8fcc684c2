#include "minecraft/registries.hpp"

#include <algorithm>
#include <map>
#include <string>

#include "minecraft/core_pack.hpp"
#include "minecraft/nbt.hpp"
#include "minecraft/protocols.hpp"
#include "minecraft/rows.hpp"

namespace afterimage::minecraft {
namespace {

using clientbound::Configuration;
using List = std::vector<std::string_view>;

constexpr std::size_t max_known_packs = 64;

List words(std::string_view text) {
  List list;
  while (!text.empty()) {
    list.push_back(take_item(text, ' '));
  }
  return list;
}

/// The entries of each registry, in order of id.
std::map<std::string_view, std::vector<NameRow>> gather(std::span<const core_pack::Entries> rows,
                                                        int protocol) {
  std::map<std::string_view, std::vector<NameRow>> registries;
  for (const auto& [registry, names] : rows) {
    for (const std::string_view name : registry.in(protocol) ? words(names) : List{}) {
      registries[registry.name].push_back({name});
    }
  }
  return registries;
}

/// Empty if the version has no such registry.
Names numbering(std::string_view registry, int protocol) {
  auto registries = gather(core_pack::entries, protocol);
  registries.merge(gather(core_pack::built_in, protocol));
  return {registries[registry], protocol};
}

std::vector<Dimension> dimensions_of(int protocol) {
  const Names types = numbering("dimension_type", protocol);
  const Names biomes = numbering("worldgen/biome", protocol);
  const auto make = [&](std::string_view name) {
    return Dimension{name, *types.id(name), *vanilla_heights(name),
                     usually_has_sky_light(name, protocol), *biomes.id(usual_biome(name))};
  };
  return {make("minecraft:overworld"), make("minecraft:the_nether"), make("minecraft:the_end")};
}

void write_name(PacketWriter& out, std::string_view name) {
  out.string(std::string{"minecraft:"}.append(name));
}

Bytes known_packs(const Version& version) {
  PacketWriter out;
  out.start(version.id(Configuration::select_known_packs));
  out.count(version.releases().size());
  for (const std::string_view release : version.releases()) {
    out.string("minecraft");
    out.string("core");
    out.string(release);
  }
  return out.take();
}

/// Writes as much of an entry as bots read, which for most registries is nothing.
void describe(PacketWriter& out, std::string_view registry, std::string_view entry,
              const Registries& registries) {
  NbtCompound fields{out};
  if (registry == "dimension_type") {
    const Dimension& dimension = registries.dimension(entry);
    fields.integer("min_y", dimension.heights.min_y)
        .integer("height", dimension.heights.height)
        .integer("logical_height", dimension.heights.height)
        .boolean("has_skylight", dimension.has_sky_light);
  } else if (registry == "worldgen/biome") {
    fields.boolean("has_precipitation", false)
        .real("temperature", 0.5)
        .real("downfall", 0.5)
        .compound("effects");
  } else if (registry == "damage_type") {
    fields.string("message_id", entry).string("scaling", "never").real("exhaustion", 0);
  }
}

Bytes tags(const Version& version) {
  // By registry, then by tag.
  std::map<std::string_view, std::map<std::string_view, List>> members;
  for (const core_pack::Tags& row : core_pack::tags) {
    if (row.registry.in(version.protocol())) {
      for (const std::string_view tag : words(row.names)) {
        members[row.registry.name][tag] = words(row.members);
      }
    }
  }

  PacketWriter out;
  out.start(version.id(Configuration::tags));
  out.count(members.size());
  for (const auto& [registry, its_tags] : members) {
    const Names listed = numbering(registry, version.protocol());
    const Names& ids = registry == "item" ? version.items() : listed;
    write_name(out, registry);
    out.count(its_tags.size());
    for (const auto& [tag, names] : its_tags) {
      write_name(out, tag);
      out.count(names.size());
      for (const std::string_view name : names) {
        out.varint(*ids.id(name));
      }
    }
  }
  return out.take();
}

std::vector<Bytes> contents(const Version& version, const Registries& registries,
                            RegistryForm form) {
  std::vector<Bytes> packets;
  PacketWriter out;
  for (const auto& [registry, entries] : gather(core_pack::entries, version.protocol())) {
    out.start(version.id(Configuration::registry_data));
    write_name(out, registry);
    out.count(entries.size());
    for (const NameRow& entry : entries) {
      write_name(out, entry.name);
      out.boolean(form == RegistryForm::described);
      if (form == RegistryForm::described) {
        describe(out, registry, entry.name, registries);
      }
    }
    packets.push_back(out.take());
  }
  packets.push_back(tags(version));
  return packets;
}

}  // namespace

const Registries& Registries::of(const Version& version) {
  return once_per_protocol(version.protocol(),
                           [](int protocol) { return Registries{*Version::find(protocol)}; });
}

Registries::Registries(const Version& version)
    : version_{&version},
      dimensions_{dimensions_of(version.protocol())},
      offer_{known_packs(version)},
      named_{contents(version, *this, RegistryForm::named)},
      described_{contents(version, *this, RegistryForm::described)} {}

RegistryForm Registries::read_answer(PacketReader& in) const {
  const auto releases = version_->releases();
  RegistryForm form = RegistryForm::described;
  for (std::size_t left = in.at_most(max_known_packs); left > 0; --left) {
    const std::string_view space = in.string();
    const std::string_view pack = in.string();
    const bool offered = std::ranges::count(releases, in.string()) > 0;
    if (space == "minecraft" && pack == "core" && offered) {
      form = RegistryForm::named;
    }
  }
  return form;
}

const Dimension& Registries::dimension(std::string_view name) const {
  const auto found = std::ranges::find_if(dimensions_, [&](const Dimension& dimension) {
    return without_namespace(dimension.name) == without_namespace(name);
  });
  return found == dimensions_.end() ? dimensions_.front() : *found;
}

}  // namespace afterimage::minecraft
