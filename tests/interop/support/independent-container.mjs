// The notation and the container of docs/format.md. See independent-reader.mjs.
import assert from "node:assert/strict";
import { createHash, createHmac } from "node:crypto";
import { zstdDecompressSync } from "node:zlib";

/** @typedef {{type: string, payload: Buffer}} FileRecord */

const SIGNATURE = Buffer.from("8941494d470d0a00", "hex");
const HASH_SIZE = 32;
const PREFIX_SIZE = 5;

/** Reads the types of the notation. Where it gives a `number`, it refuses one past 2^53. */
export class Cursor {
  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.left = bytes;
  }

  take(size = this.left.length) {
    assert(size <= this.left.length, "the bytes end too soon");
    const taken = this.left.subarray(0, size);
    this.left = this.left.subarray(size);
    return taken;
  }

  end() {
    assert(this.left.length === 0, "bytes are left over");
  }

  u8 = () => this.take(1).readUInt8();
  u32 = () => this.take(4).readUInt32BE();
  f32 = () => finite(this.take(4).readFloatBE());
  uint = () => exact(this.bigUint());
  int = () => exact(this.bigInt());
  bytes = () => this.take(this.uint());
  text = () => this.bytes().toString();
  place = () => [this.int(), this.int(), this.int()];

  bigUint() {
    let value = 0n;
    for (let shift = 0n; ; shift += 7n) {
      const byte = this.u8();
      value |= BigInt(byte & 0x7f) << shift;
      assert(shift < 64n && value < 1n << 64n, "a uint has more than 64 bits");
      if (byte < 0x80) {
        return value;
      }
    }
  }

  bigInt() {
    const n = this.bigUint();
    return (n >> 1n) ^ -(n & 1n);
  }

  number() {
    const n = this.bigUint();
    return n === 0n ? finite(this.take(8).readDoubleBE()) : Number(n - 1n);
  }

  /** @template T @param {T[]} table */
  of(table, place = this.uint()) {
    assert(place < table.length, "a place is past the end of its table");
    return table[place];
  }

  /** @template T @param {() => T} item */
  list(item, count = this.uint()) {
    /** @type {T[]} */
    const items = [];
    while (items.length < count) {
      items.push(item());
    }
    return items;
  }
}

/** @param {number} value */
function finite(value) {
  assert(Number.isFinite(value), "a float is not finite");
  return value;
}

/** @param {bigint} value */
function exact(value) {
  assert(Number.isSafeInteger(Number(value)), "an integer is too big for this reader");
  return Number(value);
}

/** @template T @param {Buffer} bytes @param {(cursor: Cursor) => T} read Must use every byte. */
export function whole(bytes, read) {
  const cursor = new Cursor(bytes);
  const value = read(cursor);
  cursor.end();
  return value;
}

/** @param {Buffer} frame */
function unframe(frame) {
  const [CHECKSUM, DICTIONARY, STATES_SIZE] = [0x04, 0x03, 0xe0];
  assert((frame[4] & (CHECKSUM | DICTIONARY)) === CHECKSUM, "a frame has the wrong flags");
  assert(frame[4] & STATES_SIZE, "a frame does not state its size");
  const { buffer, engine } = /** @type {{buffer: Buffer, engine: {bytesWritten: number}}} */ (
    /** @type {unknown} */ (zstdDecompressSync(frame, { info: true }))
  );
  assert(engine.bytesWritten === frame.length, "bytes are left over");
  return buffer;
}

/**
 * @template T
 * @param {Buffer} frame
 * @param {number} count
 * @param {(columns: Cursor[]) => T} read Must use every byte.
 */
export function readColumns(frame, count, read) {
  const columns = whole(unframe(frame), (all) => all.list(() => new Cursor(all.bytes()), count));
  const value = read(columns);
  columns.forEach((column) => column.end());
  return value;
}

/** @param {Buffer[]} parts */
export const sha256 = (...parts) => createHash("sha256").update(Buffer.concat(parts)).digest();

/** @param {Buffer} entry @returns {Buffer} The section's canonical form. */
export function readEntry(entry) {
  const frame = entry.subarray(0, -HASH_SIZE);
  assert(sha256(frame).equals(entry.subarray(-HASH_SIZE)), "a section does not fit its hash");
  return unframe(frame);
}

/** @param {Buffer} message @returns {[number, bigint | Buffer][]} Protocol Buffers fields. */
function readFields(message) {
  const cursor = new Cursor(message);
  /** @type {Record<number, () => bigint | Buffer>} */
  const wireTypes = {
    0: () => cursor.bigUint(),
    1: () => cursor.take(8),
    2: cursor.bytes,
    5: () => cursor.take(4),
  };
  /** @type {[number, bigint | Buffer][]} */
  const fields = [];
  while (cursor.left.length > 0) {
    const tag = cursor.uint();
    assert(tag % 8 in wireTypes, "the header has an unknown wire type");
    fields.push([tag >>> 3, wireTypes[tag % 8]()]);
  }
  return fields;
}

/** @param {Buffer} payload */
function readHeader(payload) {
  const fields = readFields(payload);
  const last = new Map(fields);
  const attributes = fields
    .filter(([field]) => field === 6)
    .map(([, pair]) => new Map(readFields(/** @type {Buffer} */ (pair))))
    .map((pair) => [String(pair.get(1) ?? ""), String(pair.get(2) ?? "")]);
  const started = last.get(4);
  return {
    finished: Boolean(last.get(1)),
    identity: last.get(9),
    header: {
      tick_rate: Number(last.get(2) ?? 0),
      label: String(last.get(3) ?? ""),
      started: typeof started === "bigint" ? exact(BigInt.asIntN(64, started)) : null,
      server: String(last.get(5) ?? ""),
      attributes: Object.fromEntries(attributes),
      kind: String(last.get(7) ?? ""),
      captured: Boolean(last.get(8)),
    },
  };
}

/**
 * The records up to the first that does not fit its link, and the bytes from there on.
 * @param {Buffer} bytes The first link, then the records.
 * @param {(...parts: Buffer[]) => Buffer} hash
 */
function followChain(bytes, hash) {
  /** @type {FileRecord[]} */
  const records = [];
  let headerLink = bytes.subarray(0, 0);
  /** The link of a sound record at `start`, which follows the link before it. */
  const linkAt = (/** @type {number} */ start, file = bytes) => {
    if (start + PREFIX_SIZE > file.length) {
      return null;
    }
    const end = start + PREFIX_SIZE + file.readUInt32BE(start + 1);
    const link = file.subarray(end, end + HASH_SIZE);
    const fits =
      link.length > 0 && link.equals(hash(headerLink, file.subarray(start - HASH_SIZE, end)));
    return fits ? { link, end } : null;
  };

  let at = HASH_SIZE;
  for (let sound; (sound = linkAt(at)); at = sound.end + HASH_SIZE) {
    const payload = bytes.subarray(at + PREFIX_SIZE, sound.end);
    records.push({ type: String.fromCharCode(bytes[at]), payload });
    headerLink = records.length === 1 ? sound.link : headerLink;
  }

  const isTorn = () => {
    for (let later = at + 1; later < bytes.length; later++) {
      if (linkAt(later)) {
        return false;
      }
    }
    const room = bytes.length - at - PREFIX_SIZE - HASH_SIZE;
    if (room < 0 || bytes.subarray(-HASH_SIZE).every((byte) => byte === 0)) {
      return true;
    }
    const resized = Buffer.from(bytes);
    resized.writeUInt32BE(room, at + 1);
    return bytes.readUInt32BE(at + 1) > room && !linkAt(at, resized);
  };
  return { records, isWhole: at === bytes.length, isTorn };
}

/** Checks `I`, `E` and the identity. @param {FileRecord[]} records Those after `H`. @param {unknown} identity */
function checkFinished(records, identity) {
  const [index, end] = records.slice(-2).map(({ payload }) => payload);
  assert(whole(end, (cursor) => cursor.u32()) === index.length, "E is not the size of I");
  whole(index, (cursor) => {
    for (const { type, payload } of records.slice(0, -2)) {
      assert(cursor.u8() === type.charCodeAt(0), "the index has the wrong type");
      assert(cursor.uint() === payload.length, "the index has the wrong size");
      if (type === "S") {
        const segment = new Cursor(payload);
        segment.int();
        assert(cursor.uint() === segment.uint(), "the index has the wrong ticks");
      }
    }
  });
  const hash = sha256(...records.map(({ payload }) => sha256(payload)));
  assert.deepEqual(identity, hash.subarray(0, 16), "the identity is not that of the payloads");
}

/**
 * Gives the header, the ground area's sections, and the records that hold the recording.
 * @param {Buffer} file
 * @param {string} [key]
 */
export function readContainer(file, key) {
  const cursor = new Cursor(file);
  assert(cursor.take(8).equals(SIGNATURE), "this is not an .aimg file");
  assert(cursor.take(2).readUInt16BE() === 1, "this is not format 1");
  assert(
    cursor.u8() === Number(key !== undefined),
    "a signed file needs a key, and no other takes one",
  );
  /** @param {Buffer[]} parts */
  const hash = (...parts) =>
    key === undefined
      ? sha256(...parts)
      : createHmac("sha256", key).update(Buffer.concat(parts)).digest();

  const sections = cursor.list(cursor.u32, cursor.u32()).map((size) => {
    assert(size > 0, "a section is lost");
    return readEntry(cursor.take(size + HASH_SIZE));
  });

  const chain = cursor.take();
  assert(
    hash(file.subarray(0, 11)).equals(chain.subarray(0, HASH_SIZE)),
    "the first link is wrong",
  );
  const { records, isWhole, isTorn } = followChain(chain, hash);
  assert(records[0]?.type === "H", "there is no sound header");
  const { header, finished, identity } = readHeader(records[0].payload);
  assert(isWhole || (!finished && isTorn()), "a record does not fit its link");

  const types = records.map(({ type }) => type).join("");
  if (finished) {
    assert(/^HTB*S+IE$/.test(types), `a finished file cannot be ${types}`);
    checkFinished(records.slice(1), identity);
    return { header, sections, records: records.slice(1, -2) };
  }
  const length = types.lastIndexOf("U") + 1;
  assert(/^H(G*B?S+U)+$/.test(types.slice(0, length)), `a journal cannot be ${types}`);
  assert(sections.length === 0, "a journal has a ground area");
  return { header, sections, records: records.slice(1, length) };
}
