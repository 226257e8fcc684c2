// prismarine-chunk reads a chunk's sections, but ignores their counts and whatever follows them.

/** @import { World } from "./world.mjs" */

import assert from "node:assert/strict";

import { Reader } from "./wire.mjs";

const blocksPerSection = 16 ** 3;
const biomesPerSection = 4 ** 3;
const lightArraySize = blocksPerSection / 2;
const air = new Set(["air", "cave_air", "void_air"]);

/**
 * How often each value occurs in an array of longs. No value spans two of them.
 *
 * @param {Buffer} longs
 * @param {number} bits
 * @param {number} size
 */
function tally(longs, bits, size) {
  const perLong = Math.floor(64 / bits);
  const counts = new Uint16Array(2 ** bits);
  for (let i = 0; i < size; i++) {
    const offset = 8 * Math.floor(i / perLong);
    const high = longs.readUInt32BE(offset);
    const low = longs.readUInt32BE(offset + 4);
    const shift = (i % perLong) * bits;
    const shifted =
      shift >= 32 ? high >>> (shift - 32) : (low >>> shift) | ((high << 1) << (31 - shift));
    counts[shifted & (counts.length - 1)] += 1;
  }
  return counts;
}

/**
 * Reads a paletted container, and returns each id in it with how often it occurs.
 *
 * @param {Reader} reader
 * @param {number} protocol
 * @param {{ size: number, paletteBits: [number, number], ids: number }} layout
 * @returns {Array<{ id: number, count: number }>}
 */
function readContainer(reader, protocol, { size, paletteBits: [fewest, most], ids }) {
  const [bits] = reader.take(1);
  const direct = bits > most;
  // The client works out the width for itself, and then misreads data of any other.
  const usable = direct ? bits === Math.ceil(Math.log2(ids)) : bits === 0 || bits >= fewest;
  assert(usable, `a section has ${bits} bits an entry`);

  const paletteSize = direct ? 0 : bits === 0 ? 1 : reader.varInt();
  assert(paletteSize <= 2 ** bits, `a palette of ${bits} bits has ${paletteSize} entries`);
  const palette = Array.from({ length: paletteSize }, () => reader.varInt());

  const longs = bits === 0 ? 0 : Math.ceil(size / Math.floor(64 / bits));
  if (protocol < 770) {
    assert(reader.varInt() === longs, "a section's data has the wrong length");
  }
  const counts = bits === 0 ? [size] : tally(reader.take(8 * longs), bits, size);

  return [...counts.entries()]
    .filter(([, count]) => count > 0)
    .map(([value, count]) => {
      const id = direct ? value : palette[value];
      assert(id >= 0 && id < ids, `a section names id ${id}, of ${ids}`);
      return { id, count };
    });
}

/**
 * @param {World} world
 * @param {Buffer} data
 */
function checkSections({ game, protocol, registries, dimension }, data) {
  const states = Number(game.blocksArray.at(-1)?.maxStateId) + 1;
  const biomes = registries.get("minecraft:worldgen/biome")?.length ?? 0;
  const reader = new Reader(data);

  for (let section = 0; section < dimension.height / 16; section++) {
    assert(reader.rest.length > 0, `a chunk has too few sections: ${section}`);
    const stated = reader.take(2).readInt16BE();
    if (protocol >= 775) {
      reader.take(2); // The fluid count.
    }
    const blocks = readContainer(reader, protocol, {
      size: blocksPerSection,
      paletteBits: [4, 8],
      ids: states,
    });
    readContainer(reader, protocol, { size: biomesPerSection, paletteBits: [1, 3], ids: biomes });

    // The client counts down as blocks go, and takes a section for air once it reaches zero.
    const actual = blocks
      .filter(({ id }) => !air.has(game.blocksByStateId[id].name))
      .reduce((sum, { count }) => sum + count, 0);
    assert(stated >= actual, `a section of ${actual} blocks has the block count ${stated}`);
  }
  // The retail client lets these pass, but from us they would mean that it had misread the rest.
  assert(reader.rest.length === 0, `chunk data has ${reader.rest.length} trailing bytes`);
}

/**
 * @param {World} world
 * @param {{ skyLightMask: Array<[number, number]>, skyLight: number[][] }} chunk
 */
function checkLight({ dimension }, { skyLightMask, skyLight }) {
  const mask = skyLightMask.reduceRight(
    (higher, [high, low]) => (higher << 64n) | (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0),
    0n,
  );
  const layers = dimension.height / 16 + 2;
  const lit = mask === (1n << BigInt(layers)) - 1n && skyLight.length === layers;
  assert(lit || !dimension.has_skylight, "a chunk is missing sky light");
  assert(
    skyLight.every((layer) => layer.length === lightArraySize),
    "a light array has the wrong size",
  );
}

/**
 * @param {World} world
 * @param {any} chunk A `map_chunk` packet.
 */
export function checkChunk(world, chunk) {
  const { centre, viewDistance } = world;
  const distance = Math.max(Math.abs(chunk.x - centre.x), Math.abs(chunk.z - centre.z));
  assert(
    distance <= Math.max(viewDistance, 2) + 3,
    "a chunk is too far from the centre to be kept",
  );
  checkSections(world, chunk.chunkData);
  checkLight(world, chunk);
}
