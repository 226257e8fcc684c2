#include "minecraft/entities.hpp"

#include <algorithm>
#include <array>

#include "minecraft/renames.hpp"
#include "minecraft/rows.hpp"

namespace afterimage::minecraft {
namespace {

enum class Family : std::uint8_t { thing, living };
using enum Family;

struct EntityRow {
  NameRow name;
  Family family;
  std::string_view keys;  // Those that come after its family's.
};

constexpr auto entity_rows = std::to_array<EntityRow>({
#include "minecraft/tables/entities.inc"
});

constexpr std::string_view keys_of_all =
    "shared_flags air_supply custom_name custom_name_visible silent no_gravity pose ticks_frozen";
constexpr std::string_view keys_of_living =
    "living_entity_flags health effect_particles effect_ambience arrow_count stinger_count "
    "sleeping_pos";

EntityKind describe(const EntityRow& row, std::int32_t id, std::string_view name) {
  EntityKind kind{.id = id, .name = name, .living = row.family == living};
  for (std::string_view keys : {keys_of_all, kind.living ? keys_of_living : "", row.keys}) {
    while (!keys.empty()) {
      kind.keys.push_back(take_item(keys, ' '));
    }
  }

  kind.baby = kind.index_of("baby");
  kind.block_state = kind.index_of("block_state");
  for (const std::string_view key : {"item", "item_stack", "fireworks_item"}) {
    kind.item = kind.item ? kind.item : kind.index_of(key);
  }
  return kind;
}

}  // namespace

std::optional<std::uint8_t> EntityKind::index_of(std::string_view key) const {
  const auto found = std::ranges::find(keys, key);
  if (found == keys.end()) {
    return std::nullopt;
  }
  return static_cast<std::uint8_t>(found - keys.begin());
}

EntityKinds::EntityKinds(int protocol)
    : names_{names_of(entity_rows), protocol, renames::entities} {
  for (const EntityRow& row : entity_rows) {
    if (row.name.in(protocol)) {
      const auto id = static_cast<std::int32_t>(kinds_.size());
      kinds_.push_back(describe(row, id, *names_.name(id)));
    }
  }
}

const EntityKind* EntityKinds::find(std::string_view name) const {
  const auto id = names_.id(name);
  return id ? find(*id) : nullptr;
}

const EntityKind* EntityKinds::find(std::int32_t id) const {
  const auto index = static_cast<std::size_t>(id);
  return index < kinds_.size() ? &kinds_[index] : nullptr;
}

}  // namespace afterimage::minecraft
