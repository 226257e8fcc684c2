// What the retail client needs of the registries before it will leave configuration.

/** @import { World } from "./world.mjs" */

import assert from "node:assert/strict";

import minecraftData from "minecraft-data";

/** The registries that may not be empty, each with the protocol from which that holds. */
const requiredFrom = {
  dimension_type: 767,
  painting_variant: 767,
  wolf_variant: 767,
  cat_variant: 770,
  chicken_variant: 770,
  cow_variant: 770,
  frog_variant: 770,
  pig_variant: 770,
  wolf_sound_variant: 770,
  zombie_nautilus_variant: 774,
  cat_sound_variant: 775,
  chicken_sound_variant: 775,
  cow_sound_variant: 775,
  pig_sound_variant: 775,
};

/** The fields by which an entry names an entry or a tag of another registry. */
const references = new Map([
  ["biomes", "minecraft:worldgen/biome"],
  ["clock", "minecraft:world_clock"],
  ["default_clock", "minecraft:world_clock"],
  ["dialogs", "minecraft:dialog"],
  ["timelines", "minecraft:timeline"],
]);

/**
 * @param {string} release
 * @param {string} registry
 * @returns {string[]}
 */
function vanillaNames(release, registry) {
  const { dimensionCodec } = /** @type {any} */ (minecraftData(release).loginPacket);
  return dimensionCodec[registry].entries.map((/** @type {any} */ entry) => entry.key);
}

/**
 * The entries that the client looks up by name, by registry.
 *
 * @param {number} protocol
 */
function requiredEntries(protocol) {
  // minecraft-data's lists are wrong from 769 to 773, when the damage types did not change.
  const release = { 767: "1.21.1", 774: "1.21.11", 775: "26.1" }[protocol] ?? "1.21.3";
  /** @param {string} registry */
  const allOf = (registry) => ({ [registry]: vanillaNames(release, registry) });
  return {
    "minecraft:worldgen/biome": ["minecraft:plains"],
    ...allOf("minecraft:damage_type"),
    ...(protocol >= 775 && {
      ...allOf("minecraft:chicken_variant"),
      ...allOf("minecraft:jukebox_song"),
      ...allOf("minecraft:trim_material"),
      "minecraft:instrument": ["minecraft:ponder_goat_horn"],
    }),
  };
}

/**
 * @param {World} world
 * @param {string} registry
 * @param {string} name Of an entry, or with `#` of a tag.
 */
function checkSent({ registries, tags }, registry, name) {
  const sent = name.startsWith("#")
    ? tags.get(registry)?.has(name.slice(1))
    : registries.get(registry)?.some((entry) => entry.name === name);
  assert(sent, `${registry} lacks ${name}`);
}

/**
 * @param {World} world
 * @param {unknown} data Part of an entry.
 */
function checkReferences(world, data) {
  for (const [field, value] of typeof data === "object" ? Object.entries(data ?? {}) : []) {
    const registry = references.get(field);
    if (registry) {
      [value].flat().forEach((name) => checkSent(world, registry, name));
    } else {
      checkReferences(world, value);
    }
  }
}

/** @param {World} world */
export function checkRegistries(world) {
  const { protocol, registries, tags } = world;

  for (const [registry, since] of Object.entries(requiredFrom)) {
    const size = registries.get(`minecraft:${registry}`)?.length;
    assert(protocol < since || size, `minecraft:${registry} is empty`);
  }
  for (const [registry, names] of Object.entries(requiredEntries(protocol))) {
    names.forEach((name) => checkSent(world, registry, name));
  }
  if (protocol >= 775) {
    checkSent(world, "minecraft:damage_type", "#minecraft:is_fire");
    checkSent(world, "minecraft:banner_pattern", "#minecraft:pattern_item/flower");
  }

  for (const [registry, entries] of registries) {
    const names = new Set(entries.map((entry) => entry.name));
    assert(names.size === entries.length, `${registry} has an entry twice`);
    entries.forEach(({ data }) => checkReferences(world, data));
    for (const [tag, ids] of tags.get(registry) ?? []) {
      const known = ids.every((id) => id in entries);
      assert(known, `#${tag} holds an id that ${registry} lacks`);
    }
  }
}
