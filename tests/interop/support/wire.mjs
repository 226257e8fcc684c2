// minecraft-protocol logs a malformed packet and carries on, where the retail client disconnects.

import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";

import minecraftProtocol from "minecraft-protocol";

const maxFrameSize = 2 ** 21 - 1;
const maxInflatedSize = 8 * 2 ** 20;

/** Reads the protocol's primitives, and fails rather than read past the end. */
export class Reader {
  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.rest = bytes;
  }

  /** @param {number} size */
  take(size) {
    assert(size <= this.rest.length, "the data is cut short");
    const taken = this.rest.subarray(0, size);
    this.rest = this.rest.subarray(size);
    return taken;
  }

  varInt() {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const [byte] = this.take(1);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) {
        return value;
      }
    }
    return assert.fail("a VarInt is longer than five bytes");
  }
}

/**
 * @param {Buffer} frame
 * @param {number} threshold
 */
function inflate(frame, threshold) {
  assert(frame.length <= maxFrameSize, `a frame has ${frame.length} bytes`);
  const reader = new Reader(frame);
  const size = reader.varInt();
  if (size === 0) {
    return reader.rest;
  }

  assert(size >= threshold, `a packet of ${size} bytes is compressed, though below the threshold`);
  const packet = inflateSync(reader.rest, { maxOutputLength: maxInflatedSize });
  assert(packet.length === size, `a packet inflates to ${packet.length} bytes, not ${size}`);
  return packet;
}

/**
 * Makes a minecraft-protocol deserializer throw unless a packet is known and fills its frame.
 *
 * @param {any} deserializer
 */
function refuseMalformed(deserializer) {
  const parse = deserializer.parsePacketBuffer.bind(deserializer);
  deserializer.parsePacketBuffer = (/** @type {Buffer} */ bytes) => {
    let packet;
    try {
      packet = parse(bytes);
    } catch (cause) {
      // A new error, because the deserializer swallows those that mean "too short".
      throw new Error(`packet 0x${bytes.toString("hex", 0, 1)} cannot be read: ${cause}`, {
        cause,
      });
    }
    const { name } = packet.data;
    const trailing = bytes.length - packet.metadata.size;
    assert(typeof name === "string", `no packet has the id ${name}`);
    assert(trailing === 0, `${name} has ${trailing} trailing bytes`);
    return packet;
  };
}

/** The parts that are overridden below are missing from the library's typings. */
const Client = /** @type {any} */ (minecraftProtocol.Client);

/** A client that emits `error` for any frame or packet that is malformed. */
export class StrictClient extends Client {
  /** How many packets have come compressed. */
  inflated = 0;
  /** The size of the largest packet that has come uncompressed since compression began. */
  largestPlain = 0;

  /** @param {string} state */
  setSerializer(state) {
    super.setSerializer(state);
    refuseMalformed(this.deserializer);
  }

  /** @param {number} threshold */
  setCompressionThreshold(threshold) {
    super.setCompressionThreshold(threshold);
    /** @type {import("node:stream").Transform["_transform"]} */
    const transform = (frame, _encoding, done) => {
      let packet;
      try {
        packet = inflate(frame, threshold);
      } catch (error) {
        done(/** @type {Error} */ (error));
        return;
      }
      if (frame[0] === 0) {
        this.largestPlain = Math.max(this.largestPlain, packet.length);
      } else {
        this.inflated += 1;
      }
      done(null, packet);
    };
    this.decompressor._transform = transform;
  }
}
