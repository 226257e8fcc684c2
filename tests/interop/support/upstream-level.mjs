// A flat world of the scripted server, and its chunks as prismarine-chunk writes them.

/** @import { Point } from "./world.mjs" */

import minecraftData from "minecraft-data";
import prismarineChunk from "prismarine-chunk";

const fullLight = new Array(2048).fill(0xff);

/** Players stand at this height, on one layer of grass. */
export const groundLevel = 64;

/**
 * @param {string} release
 * @param {string} block A name without its namespace, which gives the default state.
 */
export const stateOf = (release, block) => minecraftData(release).blocksByName[block].defaultState;

export class Level {
  /** @type {Map<string, { at: Point, block: string }>} What differs from the flat ground. */
  #changes = new Map();

  /**
   * @param {string} name
   * @param {string} [type] One of vanilla's dimension types.
   */
  constructor(name, type = name) {
    this.name = name;
    this.type = type;
    const tall = type === "minecraft:overworld";
    this.minY = tall ? -64 : 0;
    this.worldHeight = tall ? 384 : 256;
  }

  /**
   * Changes what chunks will hold from now on, and tells nobody.
   *
   * @param {Point} at
   * @param {string} block
   */
  set(at, block) {
    this.#changes.set(`${at.x},${at.y},${at.z}`, { at, block });
  }

  /**
   * The contents of a `map_chunk` packet.
   *
   * @param {string} release
   * @param {number} x
   * @param {number} z
   */
  chunk(release, x, z) {
    const Column = /** @type {any} */ (prismarineChunk)(release);
    const column = new Column({ minY: this.minY, worldHeight: this.worldHeight });
    const grass = stateOf(release, "grass_block");
    for (let i = 0; i < 16 * 16; i++) {
      column.setBlockStateId({ x: i & 15, y: groundLevel - 1, z: i >> 4 }, grass);
    }
    for (const { at, block } of this.#changes.values()) {
      if (at.x >> 4 === x && at.z >> 4 === z) {
        column.setBlockStateId({ x: at.x & 15, y: at.y, z: at.z & 15 }, stateOf(release, block));
      }
    }

    const hasSky = this.type !== "minecraft:the_nether";
    const lit = hasSky ? this.worldHeight / 16 + 2 : 0;
    const listsHeightmaps = Number(minecraftData(release).version.version) >= 770;
    return {
      x,
      z,
      heightmaps: listsHeightmaps ? [] : { type: "compound", value: {} },
      chunkData: column.dump(),
      blockEntities: [],
      skyLightMask: [[0, 2 ** lit - 1]],
      blockLightMask: [],
      emptySkyLightMask: [],
      emptyBlockLightMask: [],
      skyLight: new Array(lit).fill(fullLight),
      blockLight: [],
    };
  }
}
