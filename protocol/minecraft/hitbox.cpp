#include "minecraft/hitbox.hpp"

#include <algorithm>
#include <array>

#include "minecraft/names.hpp"
#include "minecraft/version.hpp"

namespace afterimage::minecraft {
namespace {

struct HitboxRow {
  std::string_view kind;
  double width;
  double height;
};

constexpr auto hitbox_rows = std::to_array<HitboxRow>({
#include "minecraft/tables/hitboxes.inc"
});

constexpr auto of_varying_size = std::to_array<std::string_view>(
    {"interaction", "magma_cube", "phantom", "pufferfish", "salmon", "shulker", "slime"});

constexpr auto intangible_kinds = std::to_array<std::string_view>({"area_effect_cloud",
                                                                   "arrow",
                                                                   "dragon_fireball",
                                                                   "egg",
                                                                   "ender_pearl",
                                                                   "evoker_fangs",
                                                                   "experience_bottle",
                                                                   "experience_orb",
                                                                   "eye_of_ender",
                                                                   "firework_rocket",
                                                                   "fishing_bobber",
                                                                   "item",
                                                                   "lightning_bolt",
                                                                   "lingering_potion",
                                                                   "llama_spit",
                                                                   "ominous_item_spawner",
                                                                   "potion",
                                                                   "small_fireball",
                                                                   "snowball",
                                                                   "spectral_arrow",
                                                                   "splash_potion",
                                                                   "trident",
                                                                   "wither_skull"});

/// The last words of the names of blocks that have a collision box, but not a whole one.
constexpr auto partial_blocks = std::to_array<std::string_view>(
    {"anvil",    "azalea",   "bamboo",   "bars",       "bed",         "bell",     "bud",
     "cactus",   "cake",     "campfire", "candle",     "carpet",      "cauldron", "chain",
     "chest",    "cluster",  "cocoa",    "comparator", "composter",   "conduit",  "core",
     "crop",     "detector", "door",     "dripleaf",   "dripstone",   "egg",      "farmland",
     "fence",    "frame",    "gate",     "ghast",      "grindstone",  "head",     "hopper",
     "ladder",   "lectern",  "pad",      "pane",       "path",        "pickle",   "piston",
     "plant",    "pot",      "repeater", "rod",        "scaffolding", "sensor",   "shelf",
     "shrieker", "sign",     "skull",    "stairs",     "stand",       "statue",   "stonecutter",
     "trapdoor", "wall"});

Hitbox player_hitbox(Pose pose) {
  switch (pose) {
    case Pose::sneaking:
      return {0.6, 1.5, 1.27};
    case Pose::crawling:
    case Pose::gliding:
    case Pose::riptide:
      return {0.6, 0.6, 0.4};
    case Pose::sleeping:
      return {0.2, 0.2, 0.2};
    case Pose::standing:
    case Pose::dying:  // It is the blow that does it, so they were struck before they fell.
      break;
  }
  return {0.6, 1.8, 1.62};
}

/// Null if its size is unknown.
const HitboxRow* row_of(const Actor& actor) {
  const std::string_view kind = without_namespace(actor.kind);
  const auto* row = std::ranges::find(hitbox_rows, kind, &HitboxRow::kind);
  return row == hitbox_rows.end() || std::ranges::count(of_varying_size, kind) > 0 ? nullptr : row;
}

}  // namespace

bool has_known_size(const Actor& actor) {
  return row_of(actor) != nullptr;
}

Hitbox hitbox_of(const Actor& actor, Pose pose) {
  const HitboxRow* row = row_of(actor);
  if (row == nullptr || row->kind == "player" || row->kind == "mannequin") {
    return player_hitbox(pose);
  }
  const double size = actor.baby ? 0.5 : 1;
  return {row->width * size, row->height * size, row->height * size * 0.85};
}

bool can_be_struck(const Actor& actor) {
  return std::ranges::count(intangible_kinds, without_namespace(actor.kind)) == 0;
}

bool is_whole_block(std::string_view state) {
  const BlockStates& blocks = Version::newest().blocks();
  if (!blocks.collides(blocks.id(state).value_or(BlockStates::air))) {
    return false;
  }
  const std::string_view name = without_namespace(without_properties(state));
  const std::string_view last_word = name.substr(name.rfind('_') + 1);
  if (last_word == "slab") {
    return state.find("type=double") != std::string_view::npos;
  }
  if (last_word == "lantern") {
    return name == "sea_lantern" || name == "jack_o_lantern";
  }
  return !name.starts_with("potted_") && name != "enchanting_table" &&
         std::ranges::count(partial_blocks, last_word) == 0;
}

bool is_spear(std::string_view item) {
  return without_properties(item).ends_with("_spear");
}

double usual_reach(std::string_view item, std::optional<double> attribute) {
  constexpr double by_hand = 3;
  constexpr double by_spear = 4.5 + 0.125;  // It also widens the hitbox.

  // A spear takes no notice of the attribute, but creative mode adds two blocks to both.
  const double reach = attribute.value_or(by_hand);
  return is_spear(item) ? by_spear + std::clamp(reach - by_hand, 0.0, 2.0) : reach;
}

}  // namespace afterimage::minecraft
