// A colour for a block, from the words in its name. So a block of a later release, or of a mod,
// mostly gets a fitting one, and any other gets one of its own that does not change.

import { stemOf } from "./words.mjs";

/** @typedef {{ rgb: number[], opacity: number }} Tint */

const dyes = new Map([
  ["white", 0xe8e9e4],
  ["light_gray", 0xa3a39e],
  ["gray", 0x5a5e62],
  ["black", 0x2a2b30],
  ["brown", 0x7a5638],
  ["red", 0xb0453c],
  ["orange", 0xdc8a3c],
  ["yellow", 0xe4c64e],
  ["lime", 0x8cbc48],
  ["green", 0x5c7a34],
  ["cyan", 0x3a9094],
  ["light_blue", 0x6cb0d8],
  ["blue", 0x465aa8],
  ["purple", 0x8450a8],
  ["magenta", 0xbc62b4],
  ["pink", 0xe49cb4],
]);
const dyed =
  /^(\w+?)_(wool|carpet|concrete|(glazed_)?terracotta|stained|bed|shulker|(wall_)?banner)/;

/**
 * A rule is whole words, any of which will do. The first that fits decides.
 *
 * @template T
 * @param {Array<[string, T]>} rules
 */
function byWords(rules) {
  const tests = rules.map(([words]) => new RegExp(`(^|_)(${words.replaceAll(" ", "|")})s?($|_)`));
  return (/** @type {string} */ name) => rules[tests.findIndex((test) => test.test(name))]?.[1];
}

/** What is small or clear shows what is beneath it. */
const opacityOf = byWords([
  ["air ^light$ structure_void", 0],
  ["block sea_lantern jack mushroom_stem dripleaf", 1],
  ["glass water bubble_column portal cobweb fire bars scaffolding", 0.5],
  ["fence rail wire wheat carrot potatoe beetroot cane ^bamboo$ ^nether_wart lily_pad", 0.5],
  ["grass fern bush sapling propagule vine kelp seagrass roots sprouts fungus coral lichen", 0.25],
  ["tulip poppy dandelion orchid allium bluet daisy lily lilac peony rose petal \\w*flower", 0.25],
  ["\\w*blossom ^(red|brown)_mushroom litter vein bud cluster potted pot candle", 0.25],
  ["torch lantern sign banner button lever ladder ^(\\w+_)?chain$ rod tripwire barrier", 0.25],
]);

const colourOf = byWords([
  ["water bubble_column kelp seagrass", 0x4a86c8],
  ["soul_fire sea_lantern beacon diamond_block", 0x9fdcd4],
  ["lava fire magma campfire", 0xe8772c],
  ["glowstone shroomlight torch lantern lamp froglight gold_block honey honeycomb", 0xe8c25c],
  ["glass barrier", 0xcfe6ec],
  ["ice", 0xa4c4ec],
  ["snow quartz_(block|brick|stair|slab|pillar) smooth_quartz calcite cobweb bone", 0xe9e9e4],
  ["tnt redstone_(block|wire) poppy rose red_mushroom", 0xbc4a3c],
  ["nether_portal amethyst purpur chorus allium lilac", 0x9a6cc0],
  ["obsidian end_portal end_gateway", 0x2e2542],
  ["cherry_leaves petal peony coral", 0xe4a8c0],
  ["leaves azalea vine bush cactus lily_pad dripleaf", 0x4e7f3c],
  ["grass moss fern sapling cane melon slime emerald_block ^bamboo$ carrot potatoe", 0x7ba655],
  ["wheat hay sponge dandelion sunflower bamboo", 0xcdb452],
  ["red_sand red_sandstone pumpkin acacia resin", 0xbd7440],
  ["soul_sand soul_soil mud podzol debris", 0x5e4a3c],
  ["sandstone end_stone birch", 0xd8cb9e],
  ["sand", 0xe0d4a8],
  ["path", 0xa88e5c],
  ["dirt farmland dripstone", 0x8a694a],
  ["warped prismarine oxidized weathered", 0x4a948a],
  ["nether_brick netherite", 0x47282e],
  ["netherrack crimson nether mangrove", 0x86403c],
  ["blackstone basalt coal_block bedrock sculk anvil cauldron hopper spawner", 0x45434a],
  ["deepslate", 0x5c5c63],
  ["copper granite terracotta ^brick", 0xa86c54],
  ["mossy", 0x7d8a70],
  ["diorite iron pale", 0xc8c8c4],
  ["lapis_block", 0x465aa8],
  ["cobblestone gravel tuff furnace dispenser dropper observer piston rail", 0x82827f],
  ["stone andesite ore clay mycelium", 0x969694],
  ["dark_oak spruce", 0x6b4f32],
  ["cherry", 0xd8aca4],
  ["log wood", 0x7c6240],
  ["oak jungle plank chest barrel table bookshelf ladder scaffolding fence", 0xb08f5a],
]);

/**
 * @param {string} block
 * @returns {Tint}
 */
export function tintOf(block) {
  const name = stemOf(block).toLowerCase();
  const colour = dyes.get(dyed.exec(name)?.[1] ?? "") ?? colourOf(name) ?? colourByChance(name);
  // The ground is greyed a little, so that the players are what is brightest.
  const pure = [colour >> 16, (colour >> 8) & 255, colour & 255];
  const grey = 0.3 * pure[0] + 0.6 * pure[1] + 0.1 * pure[2];
  const rgb = pure.map((channel) => Math.round(0.74 * channel + 0.26 * grey));
  return { rgb, opacity: name === "" ? 0 : (opacityOf(name) ?? 1) };
}

/**
 * Muted: each channel is from 112 to 175.
 *
 * @param {string} name
 */
function colourByChance(name) {
  const hash = [...name].reduce((sum, c) => Math.imul(sum ^ c.charCodeAt(0), 0x01000193), 1);
  return 0x707070 + ((hash ^ (hash >>> 13)) & 0x3f3f3f);
}
