// A client that does no more than it must to stay in a world, and keeps each packet as it came.

/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { connect } from "node:net";
import { deflateSync, inflateSync } from "node:zlib";

import minecraftData from "minecraft-data";
import minecraftProtocol from "minecraft-protocol";

import { defer } from "./cleanup.mjs";
import { until } from "./patience.mjs";
import { newestRelease } from "./releases.mjs";
import { offlineUuid } from "./upstream.mjs";

/** @typedef {{ state: string, name: string | undefined, bytes: Buffer }} Raw */
/** @typedef {{ release?: string, protocol?: number }} Options `protocol` is what it claims. */

/** @param {number} value */
export function varint(value) {
  const bytes = [];
  for (; value >= 0x80; value >>>= 7) {
    bytes.push((value & 0x7f) | 0x80);
  }
  return Buffer.from([...bytes, value]);
}

/**
 * @param {Buffer} bytes
 * @returns {[value: number, rest: Buffer] | []} Nothing if it is cut short.
 */
function takeVarint(bytes) {
  const last = bytes.findIndex((byte) => byte < 0x80);
  const value = bytes
    .subarray(0, last + 1)
    .reduceRight((sum, byte) => sum * 128 + (byte & 0x7f), 0);
  return last < 0 ? [] : [value, bytes.subarray(last + 1)];
}

export class Tap {
  /** @type {Raw[]} */
  inbound = [];
  /** @type {Buffer[]} */
  outbound = [];
  state = "handshaking";
  connected = true;

  /** @type {Buffer} */
  #stream = Buffer.alloc(0);
  #threshold = -1;

  /**
   * @param {number} port
   * @param {string} name
   * @param {Options} options
   */
  constructor(port, name, { release = newestRelease, protocol }) {
    this.release = release;
    this.game = minecraftData(release);
    this.socket = connect({ host: "127.0.0.1", port, noDelay: true })
      .on("data", (bytes) => this.#take(bytes))
      .on("error", () => this.socket.destroy())
      .on("close", () => (this.connected = false));

    const protocolVersion = protocol ?? this.game.version.version;
    this.write("set_protocol", {
      protocolVersion,
      serverHost: "localhost",
      serverPort: port,
      nextState: 2,
    });
    this.state = "login";
    this.write("login_start", { username: name, playerUUID: offlineUuid(name) });
  }

  /**
   * @param {string} name
   * @param {object} [params]
   */
  write(name, params = {}) {
    const options = /** @type {any} */ ({ state: this.state, version: this.release });
    this.writeBytes(
      minecraftProtocol.createSerializer(options).createPacketBuffer({ name, params }),
    );
  }

  /** @param {Buffer} packet Its id and body. */
  writeBytes(packet) {
    this.outbound.push(packet);
    const deflated = packet.length >= this.#threshold;
    const parts = deflated ? [varint(packet.length), deflateSync(packet)] : [varint(0), packet];
    const frame = this.#threshold < 0 ? packet : Buffer.concat(parts);
    this.socket.write(Buffer.concat([varint(frame.length), frame]));
  }

  /** @param {{ x: number, y: number, z: number }} to */
  walk(to) {
    this.write("position", { ...to, onGround: true, flags: { onGround: true } });
  }

  /**
   * The contents of every packet of one kind so far.
   *
   * @param {string} name
   */
  received(name) {
    return this.inbound.filter((raw) => raw.name === name).map((raw) => this.#parse(raw));
  }

  /** Leaves the socket's bytes to somebody else, and gives what has come of the next frame. */
  stopReading() {
    this.socket.removeAllListeners("data");
    return this.#stream;
  }

  /** @param {Raw} raw */
  #parse({ state, bytes }) {
    const options = /** @type {any} */ ({ state, version: this.release });
    return minecraftProtocol.createDeserializer(options).parsePacketBuffer(bytes).data.params;
  }

  /** @param {Buffer} bytes */
  #take(bytes) {
    this.#stream = Buffer.concat([this.#stream, bytes]);
    for (;;) {
      const [size, rest] = takeVarint(this.#stream);
      if (size === undefined || !rest || rest.length < size) {
        return;
      }
      this.#stream = rest.subarray(size);
      const frame = rest.subarray(0, size);
      const [inflatedSize, body = frame] = this.#threshold < 0 ? [] : takeVarint(frame);
      this.#receive(inflatedSize ? inflateSync(body) : body);
    }
  }

  /** @param {Buffer} bytes */
  #receive(bytes) {
    const { packet } = /** @type {any} */ (this.game).protocol[this.state].toClient.types;
    const id = `0x${(takeVarint(bytes)[0] ?? 0).toString(16).padStart(2, "0")}`;
    const raw = { state: this.state, name: packet[1][0].type[1].mappings[id], bytes };
    this.inbound.push(raw);

    switch (raw.name) {
      case "compress":
        this.#threshold = this.#parse(raw).threshold;
        return;
      case "success":
        return this.#advance("login_acknowledged", "configuration");
      case "select_known_packs":
        return this.write("select_known_packs", this.#parse(raw));
      case "finish_configuration":
        return this.#advance("finish_configuration", "play");
      case "start_configuration":
        return this.#advance("configuration_acknowledged", "configuration");
      case "position":
        return this.write("teleport_confirm", this.#parse(raw));
      case "keep_alive":
        return this.write("keep_alive", this.#parse(raw));
      case "ping":
        return this.write("pong", this.#parse(raw));
    }
  }

  /**
   * @param {string} answer
   * @param {string} state
   */
  #advance(answer, state) {
    this.write(answer);
    this.state = state;
  }
}

/**
 * Starts to log in, and stays for as long as the test.
 *
 * @param {TestContext} t
 * @param {{ port: number }} server
 * @param {string} name
 * @param {Options} [options]
 */
export function tap(t, { port }, name, options = {}) {
  const client = new Tap(port, name, options);
  defer(t, async () => {
    client.socket.destroy();
    await until("the connection to close", () => !client.connected);
  });
  return client;
}

/**
 * Fails unless each end received just what the other sent, but for the command tree.
 *
 * @param {Tap} client
 * @param {import("./upstream-connection.mjs").Connection} connection
 */
export function assertUnchanged(client, connection) {
  const ids = /** @type {any} */ (client.game).protocol.play.toClient.types.packet[1][0].type[1];
  const tree = Number(
    Object.keys(ids.mappings).find((id) => ids.mappings[id] === "declare_commands"),
  );
  /** @param {Array<{ state: string, bytes: Buffer }>} packets */
  const spelt = (packets) =>
    packets.map(({ state, bytes }) =>
      state === "play" && bytes[0] === tree ? "a command tree" : bytes.toString("base64"),
    );
  assert.deepEqual(spelt(client.inbound), spelt(connection.outbound));
  assert.deepEqual(
    connection.inbound.map(({ bytes }) => bytes),
    client.outbound,
  );
}
