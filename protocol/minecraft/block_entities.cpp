#include "minecraft/block_entities.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "minecraft/protocols.hpp"

namespace afterimage::minecraft {
namespace {

// clang-format off
constexpr auto block_entity_rows = std::to_array<NameRow>({
    {"furnace"}, {"chest"}, {"trapped_chest"}, {"ender_chest"}, {"jukebox"}, {"dispenser"},
    {"dropper"}, {"sign"}, {"hanging_sign"}, {"mob_spawner"}, {"creaking_heart", 768}, {"piston"},
    {"brewing_stand"}, {"enchanting_table"}, {"end_portal"}, {"beacon"}, {"skull"},
    {"daylight_detector"}, {"hopper"}, {"comparator"}, {"banner"}, {"structure_block"},
    {"end_gateway"}, {"command_block"}, {"shulker_box"}, {"bed"}, {"conduit"}, {"barrel"},
    {"smoker"}, {"blast_furnace"}, {"lectern"}, {"bell"}, {"jigsaw"}, {"campfire"}, {"beehive"},
    {"sculk_sensor"}, {"calibrated_sculk_sensor"}, {"sculk_catalyst"}, {"sculk_shrieker"},
    {"chiseled_bookshelf"}, {"shelf", 773}, {"brushable_block"}, {"decorated_pot"}, {"crafter"},
    {"trial_spawner"}, {"vault"}, {"test_block", 770}, {"test_instance_block", 770},
    {"copper_golem_statue", 773},
});

/// A block has the first of these that its name ends with.
constexpr auto drawn_block_entities = std::to_array<std::string_view>({
    "ender_chest", "trapped_chest", "chest", "hanging_sign", "sign", "banner", "beacon", "bed",
    "bell", "conduit", "copper_golem_statue", "decorated_pot", "enchanting_table", "end_gateway",
    "end_portal", "lectern", "shulker_box", "skull",
});
// clang-format on

/// Empty if it has none that is drawn.
std::string_view drawn_block_entity(std::string_view block) {
  if (block.ends_with("_head") && !block.ends_with("piston_head")) {
    return "skull";
  }
  const auto* found = std::ranges::find_if(
      drawn_block_entities, [block](std::string_view type) { return block.ends_with(type); });
  return found == drawn_block_entities.end() ? "" : *found;
}

std::vector<std::optional<std::uint8_t>> block_entities_by_state(std::int32_t protocol) {
  const Names types{block_entity_rows, protocol};
  const BlockStates& blocks = Version::find(protocol)->blocks();
  std::vector<std::optional<std::uint8_t>> by_state;
  for (std::int32_t state = 0; const std::optional<std::string> name = blocks.name(state);
       ++state) {
    by_state.emplace_back(types.id(drawn_block_entity(without_properties(*name))));
  }
  return by_state;
}

}  // namespace

std::optional<std::int32_t> block_entity_of(const Version& version, std::int32_t state) {
  const auto& by_state = once_per_protocol(
      version.protocol(), [](std::int32_t protocol) { return block_entities_by_state(protocol); });
  const auto index = static_cast<std::size_t>(state);
  return index < by_state.size() ? by_state[index] : std::nullopt;
}

}  // namespace afterimage::minecraft
