// The registries and tags that the scripted server sends, made from minecraft-data's.

import minecraftData from "minecraft-data";

/** @typedef {{ id: string, entries: Array<{ key: string, value?: any }> }} Registry */

const variantsFrom770 = ["cat", "chicken", "cow", "frog", "pig", "wolf_sound"];

/**
 * @param {string} release
 * @returns {Record<string, Registry>}
 */
const codecOf = (release) => /** @type {any} */ (minecraftData(release).loginPacket).dimensionCodec;

/**
 * minecraft-data's lists are right only for 767, 768, 774 and 775. The protocols between get those
 * of 768, and the variants of 774 once they need some.
 *
 * @param {number} protocol
 * @returns {Registry[]}
 */
export function registriesOf(protocol) {
  const release = { 767: "1.21.1", 774: "1.21.11", 775: "26.1" }[protocol] ?? "1.21.3";
  const variants = protocol >= 770 && protocol < 774 ? variantsFrom770 : [];
  return [
    ...Object.values(codecOf(release)),
    ...variants.map((kind) => codecOf("1.21.11")[`minecraft:${kind}_variant`]),
  ];
}

/**
 * Every tag that an entry names or that the client looks up, each empty.
 *
 * @param {Registry[]} registries
 */
export function tagsOf(registries) {
  /** @type {Record<string, Set<string>>} */
  const names = {
    "minecraft:damage_type": new Set(["minecraft:is_fire"]),
    "minecraft:banner_pattern": new Set(["minecraft:pattern_item/flower"]),
  };
  const references = /"(biomes|dialogs|timelines)":\{"type":"string","value":"#([^"]+)"/g;
  for (const [, field, tag] of JSON.stringify(registries).matchAll(references)) {
    const registry = field === "biomes" ? "worldgen/biome" : field.slice(0, -1);
    (names[`minecraft:${registry}`] ??= new Set()).add(tag);
  }
  return Object.entries(names).map(([tagType, tags]) => ({
    tagType,
    tags: [...tags].map((tagName) => ({ tagName, entries: [] })),
  }));
}
