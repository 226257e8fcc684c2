// The supported versions, and minecraft-data's account of each.

import minecraftData from "minecraft-data";

/**
 * minecraft-data has sounds, but its typings leave them out.
 * @typedef {import("minecraft-data").IndexedData & {soundsArray: Sound[]}} GameData
 * @typedef {{id: number, name: string}} Sound
 */

/** minecraft-data's name for each protocol, oldest first. */
const releases = [
  "1.21.1",
  "1.21.3",
  "1.21.4",
  "1.21.5",
  "1.21.6",
  "1.21.8",
  "1.21.9",
  "1.21.11",
  "26.1",
];

/** @type {{protocol: number, data: GameData}[]} */
export const versions = releases.map((release) => {
  const data = /** @type {GameData} */ (minecraftData(release));
  return { protocol: Number(data.version.version), data };
});
