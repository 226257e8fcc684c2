// Inputs that are small, and stand for something large or deep.

import assert from "node:assert/strict";
import { constants, crc32, deflateRawSync, zstdCompressSync } from "node:zlib";

export const MiB = 2 ** 20;

/**
 * A nameless NBT tag, as packets have them: compounds within compounds.
 *
 * @param {number} depth
 */
export function nestedNbt(depth) {
  const openings = Buffer.alloc(3 * (depth - 1), Buffer.of(10, 0, 0));
  return Buffer.concat([Buffer.of(10), openings, Buffer.alloc(depth)]);
}

/**
 * A sound zstd frame of zeros.
 *
 * @param {number} size
 */
export function zstdZeros(size) {
  const params = { [constants.ZSTD_c_checksumFlag]: 1 };
  return zstdCompressSync(Buffer.alloc(size), { params, pledgedSrcSize: size });
}

/**
 * A zstd frame of zeros, at 4 bytes for each 128 KiB. Its checksum is wrong, which a reader finds
 * only once it has inflated them all.
 *
 * @param {number} size
 * @param {number} [statedSize]
 */
export function zstdBomb(size, statedSize = size) {
  const blockSize = 128 << 10;
  const header = Buffer.from("28b52ffdc4380000000000000000", "hex");
  header.writeBigUInt64LE(BigInt(statedSize), 6);
  const blocks = Buffer.alloc(4 * Math.ceil(size / blockSize));
  for (let at = 0, left = size; left > 0; at += 4, left -= blockSize) {
    const [repeatsAByte, isLast] = [2, Number(left <= blockSize)];
    blocks.writeUIntLE((Math.min(left, blockSize) << 3) | repeatsAByte | isLast, at, 3);
  }
  return Buffer.concat([header, blocks, Buffer.alloc(4)]);
}

/** @typedef {Array<Buffer | [bytes: Buffer, times: number]>} Pieces */

/** @param {Pieces} pieces Each is deflated once, however often it is repeated. */
function deflated(pieces) {
  const parts = [];
  let [crc, size] = [0, 0];
  for (const piece of pieces) {
    const [bytes, times] = Array.isArray(piece) ? piece : [piece, 1];
    const part = deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
    for (let i = 0; i < times; ++i) {
      parts.push(part);
      crc = crc32(bytes, crc);
      size += bytes.length;
    }
  }
  assert(size < 2 ** 32, "it would need ZIP64");
  return { bytes: Buffer.concat([...parts, deflateRawSync("")]), crc, size };
}

/** @param {...[value: number, bytes: number]} fields */
function littleEndian(...fields) {
  return Buffer.concat(
    fields.map(([value, size]) => {
      const field = Buffer.alloc(size);
      field.writeUIntLE(value, 0, size);
      return field;
    }),
  );
}

/**
 * A ZIP file whose entries are never held whole.
 *
 * @param {Record<string, Pieces>} entries
 * @param {number} [method] The one that it claims. They are deflated all the same.
 */
export function zipOf(entries, method = 8) {
  const [bodies, directory] = /** @type {Buffer[][]} */ ([[], []]);
  for (const [name, pieces] of Object.entries(entries)) {
    const { bytes, crc, size } = deflated(pieces);
    const kind = littleEndian([20, 2], [0, 2], [method, 2], [0x210000, 4]);
    const sizes = littleEndian([crc, 4], [bytes.length, 4], [size, 4], [name.length, 2], [0, 2]);
    const offset = littleEndian([0, 6], [0, 4], [Buffer.concat(bodies).length, 4]);
    bodies.push(Buffer.from("PK\x03\x04"), kind, sizes, Buffer.from(name), bytes);
    directory.push(Buffer.from("PK\x01\x02\x14\0"), kind, sizes, offset, Buffer.from(name));
  }
  const [front, back] = [Buffer.concat(bodies), Buffer.concat(directory)];
  const count = Object.keys(entries).length;
  const end = littleEndian([count, 2], [count, 2], [back.length, 4], [front.length, 4], [0, 2]);
  return Buffer.concat([front, back, Buffer.from("PK\x05\x06\0\0\0\0"), end]);
}
