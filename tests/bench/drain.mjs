// A client in a world that only counts its packets and answers keep-alives, so that hundreds of
// them fit on one core.

/** @import { Tap } from "../interop/support/tap.mjs" */

export class Drain {
  /** How many packets have come compressed. They are not inflated, so their kind is unknown. */
  compressed = 0;

  #tap;
  #counts = new Uint32Array(256);
  #keepAlive;
  #rest;

  /** @param {Tap} tap In play, with compression on. */
  constructor(tap) {
    this.#tap = tap;
    this.#keepAlive = this.#idOf("keep_alive");
    this.#rest = tap.stopReading();
    tap.socket.on("data", (bytes) => this.#take(bytes));
  }

  get connected() {
    return this.#tap.connected;
  }

  /** @param {...string} names Kinds of packet, whose ids take one byte. */
  count(...names) {
    return names.reduce((sum, name) => sum + this.#counts[this.#idOf(name)], 0);
  }

  /** @param {string} name */
  #idOf(name) {
    const { packet } = /** @type {any} */ (this.#tap.game).protocol.play.toClient.types;
    const { mappings } = packet[1][0].type[1];
    return Number(Object.keys(mappings).find((id) => mappings[id] === name));
  }

  /** @param {Buffer} more */
  #take(more) {
    const bytes = this.#rest.length > 0 ? Buffer.concat([this.#rest, more]) : more;
    let frame = 0;
    // The shortest frame has three bytes, and so has the longest length.
    while (frame + 3 <= bytes.length) {
      let body = frame;
      let size = 0;
      do {
        size |= (bytes[body] & 0x7f) << (7 * (body - frame));
      } while (bytes[body++] >= 0x80);
      if (body + size > bytes.length) {
        break;
      }
      this.#note(bytes, body);
      frame = body + size;
    }
    this.#rest = bytes.subarray(frame);
  }

  /**
   * @param {Buffer} bytes
   * @param {number} body Where a frame's inflated size starts.
   */
  #note(bytes, body) {
    if (bytes[body] !== 0) {
      this.compressed += 1;
    } else if (bytes[body + 1] === this.#keepAlive) {
      this.#tap.write("keep_alive", { keepAliveId: bytes.readBigInt64BE(body + 2) });
    } else {
      this.#counts[bytes[body + 1]] += 1;
    }
  }
}
