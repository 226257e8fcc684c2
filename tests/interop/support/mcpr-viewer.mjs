// Opens an .mcpr file as strictly as the theatre's viewers hear a server.

/** @import { Point } from "./world.mjs" */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";

import { unzipSync } from "fflate";
import prismarineChunk from "prismarine-chunk";

import { checkRegistries } from "./registry-rules.mjs";
import { checkPacket } from "./rules.mjs";
import { Reader, StrictClient } from "./wire.mjs";
import { chunkKey, World } from "./world.mjs";

/**
 * What a client has once it has been sent all the packets of one time.
 *
 * @typedef {object} Moment
 * @property {number} milliseconds
 * @property {World} world
 * @property {{ time?: number, rain: number, thunder: number }} sky
 * @property {(at: Point) => string | undefined} block Undefined where no chunk is loaded.
 */

const nextState = new Map([
  ["success", "configuration"],
  ["finish_configuration", "play"],
]);

export class Mcpr {
  /** @type {Array<{ name: string, packet: any }>} Those from before play, once it has been played. */
  prologue = [];
  /** @type {Buffer} */
  #packets;

  /** @param {string} file */
  constructor(file) {
    const entries = unzipSync(readFileSync(file));
    const textOf = (/** @type {string} */ name) => Buffer.from(entries[name]).toString("latin1");
    this.#packets = Buffer.from(entries["recording.tmcpr"]);
    assert.equal(textOf("recording.tmcpr.crc32"), String(crc32(this.#packets)));
    this.metadata = JSON.parse(textOf("metaData.json"));
    this.markers = JSON.parse(textOf("markers.json"));
  }

  /**
   * A moment is good until the next is asked for.
   *
   * @param {string} release
   * @returns {Generator<Moment>}
   */
  *play(release) {
    const client = /** @type {any} */ (new /** @type {any} */ (StrictClient)(false, release));
    const world = new World(release);
    const scenery = new Scenery(release, world);
    const reader = new Reader(this.#packets);
    let inBundle = false;

    client.state = "login";
    for (let milliseconds = 0; reader.rest.length > 0;) {
      assert(reader.rest.readInt32BE() >= milliseconds, "the time steps back");
      milliseconds = reader.take(4).readInt32BE();
      const bytes = reader.take(reader.take(4).readInt32BE());
      const { name, params: packet } = client.deserializer.parsePacketBuffer(bytes).data;
      checkPacket(world, name, packet);
      world.apply(name, packet);
      scenery.apply(name, packet);
      inBundle = inBundle !== (name === "bundle_delimiter");

      if (client.state !== "play") {
        this.prologue.push({ name, packet });
      }
      if (name === "finish_configuration") {
        checkRegistries(world);
      }
      if (nextState.has(name)) {
        client.state = nextState.get(name);
      }
      if (reader.rest.length === 0 || reader.rest.readInt32BE() !== milliseconds) {
        assert(!inBundle, "ReplayMod would not wait for the rest of a bundle");
        assert(world.entered, "the client is on its loading screen");
        yield { milliseconds, world, sky: scenery.sky, block: (at) => scenery.block(at) };
      }
    }
  }
}

/** The blocks and the sky, which `World` leaves out. */
class Scenery {
  /** @type {Moment["sky"]} */
  sky = { rain: 0, thunder: 0 };
  /** @type {Map<string, any>} */
  #columns = new Map();
  #Column;
  #world;

  /**
   * @param {string} release
   * @param {World} world
   */
  constructor(release, world) {
    this.#Column = /** @type {any} */ (prismarineChunk)(release);
    this.#world = world;
  }

  /** @param {Point} at */
  block({ x, y, z }) {
    const column = this.#columns.get(chunkKey(x >> 4, z >> 4));
    const state = column?.getBlockStateId({ x: x & 15, y, z: z & 15 });
    return this.#world.game.blocksByStateId[state]?.name;
  }

  /**
   * @param {string} name
   * @param {any} packet
   */
  apply(name, packet) {
    if (name === "respawn") {
      this.#columns.clear();
      this.sky = { rain: 0, thunder: 0 };
    } else if (name === "map_chunk") {
      const { min_y: minY, height: worldHeight } = this.#world.dimension;
      const column = new this.#Column({ minY, worldHeight });
      column.load(packet.chunkData);
      this.#columns.set(chunkKey(packet.x, packet.z), column);
    } else if (name === "multi_block_change") {
      const { x, y, z } = packet.chunkCoordinates;
      for (const record of packet.records) {
        const at = { x: (record >> 8) & 15, y: 16 * y + (record & 15), z: (record >> 4) & 15 };
        this.#columns.get(chunkKey(x, z)).setBlockStateId(at, record >>> 12);
      }
    } else if (name === "update_time") {
      const time = packet.clockUpdates?.[0].totalTicks ?? BigInt(packet.time);
      this.sky.time = Math.abs(Number(time));
    } else if (name === "game_state_change" && packet.reason === "rain_level_change") {
      this.sky.rain = packet.gameMode;
    } else if (name === "game_state_change" && packet.reason === "thunder_level_change") {
      this.sky.thunder = packet.gameMode;
    }
  }
}
