// The scripted server's end of one socket: minecraft-protocol's framing, and a log of both ways.

/** @import { Socket } from "node:net" */

import assert from "node:assert/strict";
import { EventEmitter } from "node:events";

import minecraftData from "minecraft-data";
import minecraftProtocol from "minecraft-protocol";

import { until } from "./patience.mjs";
import { releases } from "./releases.mjs";

/**
 * @typedef {object} Logged
 * @property {string} state
 * @property {string} name `unreadable` for one received, and `raw` for one sent, as bytes alone.
 * @property {any} data
 * @property {Buffer} bytes Its id and body, not compressed.
 */

/** The parts that are overridden below are missing from the library's typings. */
const Client = /** @type {any} */ (minecraftProtocol.Client);

/** Hands on a malformed packet by the name `unreadable`, where the library would drop it. */
class Framing extends Client {
  /** @param {string} state */
  setSerializer(state) {
    super.setSerializer(state);
    const parse = this.deserializer.parsePacketBuffer.bind(this.deserializer);
    this.deserializer.parsePacketBuffer = (/** @type {Buffer} */ buffer) => {
      try {
        const packet = parse(buffer);
        assert(typeof packet.data.name === "string" && packet.metadata.size === buffer.length);
        return packet;
      } catch {
        return { data: { name: "unreadable" }, metadata: { size: buffer.length }, buffer };
      }
    };
  }
}

/** The state that follows each packet from the client. */
const nextState = new Map([
  ["login_acknowledged", "configuration"],
  ["finish_configuration", "play"],
  ["configuration_acknowledged", "configuration"],
]);

/** Emits each packet that it receives, under minecraft-protocol's name for it. */
export class Link extends EventEmitter {
  /** @type {Logged[]} */
  inbound = [];
  /** @type {Logged[]} */
  outbound = [];
  /** @type {any} The client's first packet: `protocolVersion`, `serverHost` and the rest. */
  handshake;
  connected = true;

  #framing;
  /** @type {Map<string, number>} How many of each kind `next` has returned. */
  #taken = new Map();

  /**
   * @param {Socket} socket
   * @param {string} release Spoken if the client's protocol is none of the nine.
   */
  constructor(socket, release) {
    super();
    this.socket = socket;
    this.release = release;
    this.#framing = new /** @type {any} */ (Framing)(true, release);
    this.#framing.on("error", () => socket.destroy());
    this.#framing.on("end", () => (this.connected = false));
    this.#framing.on(
      "packet",
      (
        /** @type {any} */ data,
        /** @type {Logged} */ { name, state },
        /** @type {Buffer} */ bytes,
      ) => this.#receive({ state, name, data, bytes }),
    );
    this.#framing.setSocket(socket);
  }

  get game() {
    return minecraftData(this.release);
  }

  get protocol() {
    return Number(this.game.version.version);
  }

  /** @returns {string} */
  get state() {
    return this.#framing.state;
  }

  /**
   * @param {string} name
   * @param {object} [params]
   * @returns {Buffer}
   */
  encode(name, params = {}) {
    // Into zeros of our own: the library steps over the zero that starts an inline registry entry.
    const { proto } = this.#framing.serializer;
    const bytes = Buffer.alloc(proto.sizeOf({ name, params }, "packet"));
    proto.write({ name, params }, bytes, 0, "packet");
    return bytes;
  }

  /**
   * @param {string} name
   * @param {object} [data]
   */
  write(name, data) {
    this.#send({ state: this.state, name, data, bytes: this.encode(name, data) });
  }

  /** @param {Buffer} bytes A packet's id and body. */
  writeBytes(bytes) {
    this.#send({ state: this.state, name: "raw", data: undefined, bytes });
  }

  /** @param {number} threshold */
  compress(threshold) {
    this.write("compress", { threshold });
    this.#framing.compressionThreshold = threshold;
  }

  /**
   * The contents of every packet of one kind so far.
   *
   * @param {string} name
   */
  received(name) {
    return this.inbound.filter((packet) => packet.name === name).map((packet) => packet.data);
  }

  /**
   * The contents of the first packet of one kind that this has not yet returned.
   *
   * @param {string} name
   */
  async next(name) {
    const index = this.#taken.get(name) ?? 0;
    this.#taken.set(name, index + 1);
    await this.until(`the client's ${name}`, () => this.received(name).length > index);
    return this.received(name)[index];
  }

  /**
   * Waits for a condition, and fails at once on a lost connection.
   *
   * @template T
   * @param {string} what
   * @param {() => T} condition
   */
  until(what, condition) {
    return until(what, () => {
      const result = condition();
      assert(result || this.connected, `the upstream was disconnected before ${what}`);
      return result;
    });
  }

  /** Closes the socket once all that was written has gone. */
  end() {
    this.#framing.serializer.end();
  }

  /** @param {Logged} packet */
  #send(packet) {
    this.outbound.push(packet);
    this.#framing.writeRaw(packet.bytes);
  }

  /** @param {Logged} packet */
  #receive(packet) {
    const { name, data } = packet;
    if (name === "set_protocol") {
      const spoken = (/** @type {string} */ release) =>
        minecraftData(release).version.version === data.protocolVersion;
      this.handshake = data;
      this.release = this.#framing.version = releases.find(spoken) ?? this.release;
      this.#framing.state = data.nextState === 1 ? "status" : "login";
    } else if (nextState.has(name)) {
      this.#framing.state = nextState.get(name);
    }
    this.inbound.push(packet);
    this.emit(name, data);
  }
}
