// Which sounds a block makes. minecraft-data does not say, so it is worked out from the
// names of the block and of the version's sounds. A group `G` has the sound `block.G.break`.

/**
 * Blocks that are not named after their group. The first rule that matches, and whose group the
 * version has, decides.
 * @type {[group: string, blocks: RegExp][]}
 */
const families = [
  ["bamboo_wood_hanging_sign", /^bamboo_.*hanging_sign$/],
  ["cherry_wood_hanging_sign", /^cherry_.*hanging_sign$/],
  ["nether_wood_hanging_sign", /^(crimson|warped)_.*hanging_sign$/],
  ["hanging_sign", /hanging_sign$/],
  ["stone", /^potted_|^flower_pot$|^dead_.*coral|^infested_(?!deepslate)/],
  [
    "stone",
    /^(redstone_wire|lever|tripwire|light|structure_void|moving_piston|end_(portal|gateway))$/,
  ],
  ["stone", /stone_(button|pressure_plate)$/],
  ["shelf", /_shelf$/],

  ["stem", /^(stripped_)?(crimson|warped)_(stem|hyphae)$/],
  ["nylium", /_nylium$/],
  ["fungus", /_fungus$/],
  ["roots", /^(crimson|warped)_roots$/],
  ["wart_block", /_wart_block$/],
  ["weeping_vines", /^(weeping|twisting)_vines/],
  ["nether_wood", /^(crimson|warped)_/],
  ["cherry_wood", /^(stripped_)?cherry_/],
  ["bamboo_wood", /^(stripped_)?bamboo_/],

  ["copper_bulb", /copper_bulb$/],
  ["copper_grate", /copper_grate$/],
  ["copper_golem_statue", /copper_golem_statue$/],
  ["chain", /chain$/],
  ["glass", /glass|ice$|^(glowstone|sea_lantern|redstone_lamp|nether_portal|end_portal_frame)$/],
  ["wood", /torch$|^jack_o_lantern$/],
  ["lantern", /lantern$/],
  ["polished_deepslate", /polished_deepslate/],
  ["deepslate_bricks", /deepslate_brick|chiseled_deepslate/],
  ["deepslate_tiles", /deepslate_tile/],
  ["deepslate", /deepslate/],
  ["stone", /^raw_|^copper_ore$/],
  ["copper", /copper|lightning_rod$/],
  ["iron", /^iron_(block|bars|door|trapdoor)$|^heavy_weighted/],
  ["metal", /^(iron|gold|diamond|emerald|redstone)_(block|bars|door|trapdoor)$|rail$|^hopper$/],
  ["metal", /^(turtle|sniffer)_egg$|spawner$|_weighted_pressure_plate$/],
  ["anvil", /anvil$|^bell$/],

  ["nether_bricks", /nether_brick/],
  ["nether_ore", /^nether_quartz_ore$/],
  ["mud_bricks", /^mud_brick/],
  ["resin_bricks", /resin_brick/],
  ["resin", /^resin_/],
  ["tuff_bricks", /tuff_brick/],
  ["polished_tuff", /^polished_tuff/],
  ["tuff", /tuff/],
  ["basalt", /basalt$/],
  ["amethyst_block", /^budding_amethyst$/],
  ["sculk_sensor", /sculk_sensor$/],
  ["froglight", /_froglight$/],
  ["candle", /_candle$/],
  ["coral_block", /_coral_block$|^honeycomb_block$/],
  ["wet_grass", /_coral|^kelp|seagrass$/],
  ["slime_block", /^sea_pickle$/],

  ["moss_carpet", /^pale_(moss_carpet|hanging_moss)$/],
  ["moss", /moss_block$/],
  ["azalea_leaves", /azalea_leaves$/],
  ["big_dripleaf", /^(big_dripleaf_stem|lily_pad)$/],
  ["cave_vines", /^cave_vines_plant$/],
  ["pink_petals", /^wildflowers$/],
  ["sweet_berry_bush", /^firefly_bush$/],
  ["crop", /^(wheat|carrots|potatoes|beetroots)$|_crop$|^pitcher_plant$/],
  ["wood", /_(stem|bed|banner|log|wood|planks)$|_mushroom_block$|^chorus_/],
  ["wood", /^(cocoa|end_rod|tripwire_hook|melon)$|pumpkin$/],
  ["wool", /_(wool|carpet)$|cake$|^(cactus|fire|soul_fire)$/],
  ["sand", /^red_sand$|_concrete_powder$/],
  ["snow", /^snow_block$/],
  ["gravel", /^(dirt|coarse_dirt|podzol|farmland|clay)$/],
  ["grass", /_(leaves|sapling|propagule|mushroom)$|^(grass_block|dirt_path|mycelium|tnt|target)$/],
  ["grass", /^(hay|dried_kelp)_block$|^glow_lichen$/],
  ["wood", /^(oak|spruce|birch|jungle|acacia|dark_oak|mangrove|pale_oak)_/],
];

/**
 * What is left is a plant if bodies pass through it, and otherwise goes by the tool that mines it.
 *
 * @param {import("minecraft-data").IndexedBlock} block
 * @param {Set<string>} sounds The names of the version's.
 */
export function soundGroup({ name, material = "", boundingBox }, sounds) {
  const isGroup = (/** @type {string} */ group) => sounds.has(`block.${group}.break`);
  if (isGroup(name)) {
    return name;
  }
  const [family] = families.find(([group, blocks]) => blocks.test(name) && isGroup(group)) ?? [];
  if (family) {
    return family;
  }
  if (boundingBox !== "block") {
    return "grass";
  }
  return material.includes("mineable/axe") ? "wood" : "stone";
}
