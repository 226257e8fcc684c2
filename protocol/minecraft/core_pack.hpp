#pragma once

// The part of the game's core pack that a client must be sent before it will play. It disconnects
// if a registry that it needs is empty, or if an entry names an entry or a tag that was not sent.
// Enchantments are left out, since they name dozens of tags: items glint by an override. So are
// the block tags that dimension types name, which the client keeps as names and does not resolve.

#include <array>
#include <string_view>

#include "minecraft/names.hpp"

namespace afterimage::minecraft::core_pack {

/// Lists are separated by spaces. An entry's id is its place among all of its registry's rows.
struct Entries {
  NameRow registry;
  std::string_view names;
};

/// Tags that have the same members. A tag that is only named, and never read, can be empty.
struct Tags {
  NameRow registry;
  std::string_view names;
  std::string_view members;
};

inline constexpr auto entries = std::to_array<Entries>({
    {{"dimension_type"}, "overworld the_nether the_end"},
    // Before 770 the pale wolf names the taiga.
    {{"worldgen/biome"}, "plains nether_wastes the_end taiga"},

    // The client looks all of these up as it makes a world.
    {{"damage_type"},
     "arrow bad_respawn_point cactus campfire cramming dragon_breath drown dry_out explosion fall "
     "falling_anvil falling_block falling_stalactite fireball fireworks fly_into_wall freeze "
     "generic generic_kill hot_floor in_fire in_wall indirect_magic lava lightning_bolt magic "
     "mob_attack mob_attack_no_aggro mob_projectile on_fire out_of_world outside_border "
     "player_attack player_explosion sonic_boom spit stalagmite starve sting sweet_berry_bush "
     "thorns thrown trident unattributed_fireball wind_charge wither wither_skull"},
    {{"damage_type", 768}, "ender_pearl mace_smash"},
    {{"damage_type", 774}, "spear"},

    // These may not be empty.
    {{"painting_variant"}, "kebab"},
    {{"wolf_variant"}, "pale"},
    {{"cat_variant", 770}, "red"},
    {{"chicken_variant", 770}, "temperate"},
    {{"cow_variant", 770}, "temperate"},
    {{"frog_variant", 770}, "temperate"},
    {{"pig_variant", 770}, "temperate"},
    {{"wolf_sound_variant", 770}, "classic"},
    {{"zombie_nautilus_variant", 774}, "temperate"},
    {{"cat_sound_variant", 775}, "classic royal"},
    {{"chicken_sound_variant", 775}, "classic"},
    {{"cow_sound_variant", 775}, "classic"},
    {{"pig_sound_variant", 775}, "classic"},

    // The pause screen opens these.
    {{"dialog", 771}, "custom_options quick_actions server_links"},

    // Dimension types name these.
    {{"timeline", 774}, "day early_game moon villager_schedule"},
    {{"world_clock", 775}, "overworld the_end"},

    // The default components of items name these.
    {{"banner_pattern", 775}, "base"},
    {{"chicken_variant", 775}, "cold warm"},
    {{"instrument", 775},
     "admire_goat_horn call_goat_horn dream_goat_horn feel_goat_horn ponder_goat_horn "
     "seek_goat_horn sing_goat_horn yearn_goat_horn"},
    {{"jukebox_song", 775},
     "11 13 5 blocks cat chirp creator creator_music_box far lava_chicken mall mellohi otherside "
     "pigstep precipice relic stal strad tears wait ward"},

    // Trimmed armour names these. From 775 default components name the materials too.
    {{"trim_material"},
     "amethyst copper diamond emerald gold iron lapis netherite quartz redstone"},
    {{"trim_material", 769}, "resin"},
    {{"trim_pattern"},
     "bolt coast dune eye flow host raiser rib sentry shaper silence snout spire tide vex ward "
     "wayfinder wild"},
});

/// Registries that are part of the game's code. They are never sent, but their tags are.
inline constexpr auto built_in = std::to_array<Entries>({
    {{"fluid"}, "empty flowing_water water flowing_lava lava"},
});

inline constexpr auto tags = std::to_array<Tags>({
    // Without these the client does not know when a body or the camera is in a fluid.
    {{"fluid"}, "water", "water flowing_water"},
    {{"fluid"}, "lava", "lava flowing_lava"},

    // The client tints worn leather, and points a held spear, only if the item has the tag.
    {{"item", 767, 774},
     "dyeable",
     "leather_boots leather_chestplate leather_helmet leather_horse_armor leather_leggings "
     "wolf_armor"},
    {{"item", 774},
     "spears",
     "copper_spear diamond_spear golden_spear iron_spear netherite_spear stone_spear wooden_spear"},

    // Dialogs name these.
    {{"dialog", 771}, "pause_screen_additions quick_actions", ""},

    // Dimension types name these, and the sky moves by their members.
    {{"timeline", 774}, "in_overworld", "villager_schedule day moon early_game"},
    {{"timeline", 774}, "in_end in_nether universal", "villager_schedule"},

    // The default components of items name some of these.
    {{"banner_pattern", 775},
     "no_item_required pattern_item/bordure_indented pattern_item/creeper "
     "pattern_item/field_masoned pattern_item/flow pattern_item/flower pattern_item/globe "
     "pattern_item/guster pattern_item/mojang pattern_item/piglin pattern_item/skull",
     ""},
    {{"damage_type", 775},
     "always_hurts_ender_dragons always_kills_armor_stands always_most_significant_fall "
     "always_triggers_silverfish avoids_guardian_thorns burn_from_stepping burns_armor_stands "
     "bypasses_armor bypasses_effects bypasses_enchantments bypasses_invulnerability "
     "bypasses_resistance bypasses_shield bypasses_wolf_armor can_break_armor_stand "
     "damages_helmet ignites_armor_stands is_drowning is_explosion is_fall is_fire is_freezing "
     "is_lightning is_player_attack is_projectile mace_smash no_anger no_impact no_knockback "
     "panic_causes panic_environmental_causes witch_resistant_to wither_immune_to",
     ""},
});

}  // namespace afterimage::minecraft::core_pack
