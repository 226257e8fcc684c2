// Messages to frames, and back.

/** @import { Anchor, Point } from "./types.mjs" */

import path from "node:path";

import protobuf from "protobufjs";

import { AfterimageError } from "./error.mjs";

const schema = protobuf.loadSync(path.join(import.meta.dirname, "../afterimage.proto"));
const Request = schema.lookupType("afterimage.plugin.Request");
const Response = schema.lookupType("afterimage.plugin.Response");
const Push = schema.lookupType("afterimage.plugin.Push");

const maxFrameSize = 4 * 2 ** 20;
const uploadSize = 2 ** 20;

/** @param {Point} point */
export const blockAt = ({ x, y, z }) => ({ x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) });

/** @param {string} uuid */
export const undashed = (uuid) => uuid.replaceAll("-", "").toLowerCase();

/** @param {Anchor} anchor */
export const anchorAt = (anchor) => ({ at: blockAt(anchor), world: anchor.world });

/**
 * A copy that the game's later changes to its own objects do not reach.
 *
 * @param {object} push
 * @returns {any}
 */
export const copyPush = (push) => Push.fromObject(push);

/** @param {object} request */
export function frame(request) {
  const message = Request.encode(Request.fromObject(request)).finish();
  if (message.length > maxFrameSize) {
    throw new AfterimageError("LIMIT", `a message of ${message.length} bytes is over 4 MiB`);
  }
  const length = Buffer.alloc(4);
  length.writeUInt32BE(message.length);
  return Buffer.concat([length, message]);
}

/** @param {object} changes */
export const frameOfChanges = (changes) => frame({ push: { worlds: [changes] } });

/**
 * The frames that bring all of a file but its last part, and that part.
 *
 * @param {Uint8Array} file
 */
export function splitFile(file) {
  const uploads = [];
  let last = file;
  for (; last.length > uploadSize; last = last.subarray(uploadSize)) {
    uploads.push(frame({ upload: last.subarray(0, uploadSize) }));
  }
  return { uploads, last };
}

/** Gathers a connection's bytes into responses. */
export class Decoder {
  #rest = Buffer.alloc(0);

  /**
   * Throws on what is not a response.
   *
   * @param {Buffer} bytes
   * @returns {Generator<any>} Each has the name of its one field in `body`.
   */
  *take(bytes) {
    this.#rest = Buffer.concat([this.#rest, bytes]);
    while (this.#rest.length >= 4) {
      const end = 4 + this.#rest.readUInt32BE();
      if (end > 4 + maxFrameSize) {
        throw new Error("what answered is not Afterimage's plugin API");
      }
      if (end > this.#rest.length) {
        return;
      }
      /** @type {any} */
      const message = Response.decode(this.#rest.subarray(4, end));
      this.#rest = this.#rest.subarray(end);
      // In a mark, a field that is absent means something.
      const defaults = message.body !== "marked";
      yield Response.toObject(message, { defaults, oneofs: true, enums: String, longs: Number });
    }
  }
}
