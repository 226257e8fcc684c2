// Reads an .mcpr file with minecraft-protocol and prismarine-chunk, and none of our own code.

/** @import { Body } from "./world.mjs" */

import { readFileSync } from "node:fs";

import { unzipSync } from "fflate";
import minecraftProtocol from "minecraft-protocol";
import prismarineChunk from "prismarine-chunk";

import { Reader } from "./wire.mjs";
import { World } from "./world.mjs";

/** @typedef {{ milliseconds: number, bodies: Body[] }} Moment */
/** @typedef {{ x: number, z: number, column: any }} Chunk */

const nextState = new Map([
  ["success", "configuration"],
  ["finish_configuration", "play"],
  ["start_configuration", "configuration"],
]);

/**
 * @param {string} file
 * @param {string} release
 */
export function* packetsOf(file, release) {
  const reader = new Reader(Buffer.from(unzipSync(readFileSync(file))["recording.tmcpr"]));
  let state = "login";
  while (reader.rest.length > 0) {
    const milliseconds = reader.take(4).readInt32BE();
    const bytes = reader.take(reader.take(4).readInt32BE());
    const options = /** @type {any} */ ({ state, version: release });
    const { data } = minecraftProtocol.createDeserializer(options).parsePacketBuffer(bytes);
    state = nextState.get(data.name) ?? state;
    yield { milliseconds, name: data.name, packet: data.params, bytes };
  }
}

/**
 * The chunks of a capture as they were sent, and its bodies after each packet.
 *
 * @param {string} file
 * @param {string} release
 */
export function readCapture(file, release) {
  const Column = /** @type {any} */ (prismarineChunk)(release);
  const world = new World(release);
  /** @type {Chunk[]} */
  const chunks = [];
  /** @type {Moment[]} */
  const moments = [];

  for (const { milliseconds, name, packet } of packetsOf(file, release)) {
    world.apply(name, packet);
    moments.push({ milliseconds, bodies: structuredClone([...world.bodies.values()]) });
    if (name === "map_chunk") {
      const column = new Column({
        minY: world.dimension.min_y,
        worldHeight: world.dimension.height,
      });
      column.load(packet.chunkData);
      chunks.push({ x: packet.x, z: packet.z, column });
    }
  }
  return { chunks, moments };
}
