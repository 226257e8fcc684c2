// A mineflayer bot that is as hard to please as the retail client.

/** @import { TestContext } from "node:test" */
/** @import { Body, Point } from "./world.mjs" */

import assert from "node:assert/strict";

import mineflayer from "mineflayer";

import { defer } from "./cleanup.mjs";
import { commandOf, Hud } from "./hud.mjs";
import { Ledger } from "./ledger.mjs";
import { plain, textOf } from "./nbt.mjs";
import { patience, until } from "./patience.mjs";
import { checkRegistries } from "./registry-rules.mjs";
import { newestRelease } from "./releases.mjs";
import { checkPacket } from "./rules.mjs";
import { StrictClient } from "./wire.mjs";
import { World } from "./world.mjs";

/**
 * @typedef {object} Options
 * @property {string} [release]
 * @property {string} [name]
 * @property {boolean} [hasCorePack] Accepts the known packs, as the retail client does. mineflayer
 *   cannot do without the registries' data, so the bot then has no plugins and no blocks.
 * @property {boolean} [keepAlive] False never answers one.
 * @property {number} [viewDistance] In chunks. Reading ground is most of what a bot costs.
 */

/** @typedef {{ name: string, data: any }} Packet */
/** @typedef {{ text: string, color?: string, command?: string }} Message `command` is a click's. */
/** @typedef {{ position: Point, yaw: number, pitch: number }} Placement */

/**
 * A body at one moment, and where mineflayer's own tracking then had it.
 *
 * @typedef {Body & { mineflayer?: Placement }} Sighting
 */

/**
 * A bundle's packets, and the bodies as it left them.
 *
 * @typedef {{ packets: Packet[], bodies: Sighting[] }} Frame
 */

const maxBundleSize = 4096;

/** @param {Packet} packet */
const isNotTime = ({ name }) => name !== "update_time";

export class Viewer {
  /** @type {Packet[]} All but the chunks, which are large. */
  packets = [];
  /** @type {Frame[]} */
  frames = [];
  /** @type {Message[]} System chat, but for that of the recording. */
  messages = [];
  /** @type {string[]} The recording's chat, which comes as part of a frame. */
  recordedChat = [];
  /** @type {Error | undefined} The first thing that the retail client would not have taken. */
  fault;
  /** @type {string | undefined} What the server said as it disconnected us. */
  farewell;
  connected = true;

  /** @type {Packet[] | undefined} */
  #bundle;
  #hasCorePack;

  /**
   * @param {number} port
   * @param {Options} [options]
   */
  constructor(port, options = {}) {
    const { release = newestRelease, name = "Viewer", hasCorePack = false, keepAlive } = options;
    const { viewDistance } = options;
    this.#hasCorePack = hasCorePack;
    this.world = new World(release);
    this.ledger = new Ledger(this.world, (at) => this.blockAt(at));
    this.hud = new Hud(this.world);
    this.bot = mineflayer.createBot({
      host: "127.0.0.1",
      port,
      username: name,
      version: release,
      auth: "offline",
      keepAlive,
      viewDistance,
      .../** @type {object} */ ({ clientSettings: { viewDistance } }),
      checkTimeoutInterval: patience,
      logErrors: false,
      physicsEnabled: false,
      loadInternalPlugins: !hasCorePack,
      Client: /** @type {any} */ (StrictClient),
    });
    /** @type {StrictClient} */
    this.client = /** @type {any} */ (this.bot._client);

    this.bot.on("error", (error) => {
      // A connection that breaks is only a connection that has ended.
      if (!("syscall" in error)) {
        this.fault ??= error;
      }
    });
    this.bot.on("end", () => {
      this.connected = false;
    });
    this.client.on("packet", (/** @type {any} */ data, /** @type {Packet} */ { name }) => {
      try {
        this.#receive(name, data);
      } catch (cause) {
        this.fault ??= new Error(`${name} on ${release}: ${cause}`, { cause });
      }
    });
  }

  /**
   * Waits for a condition, and fails at once on a fault or a lost connection.
   *
   * @template T
   * @param {string} what
   * @param {() => T} condition
   */
  until(what, condition) {
    return until(what, () => {
      assert.ifError(this.fault);
      const result = condition();
      assert(result || this.connected, `disconnected (${this.farewell}) before ${what}`);
      return result;
    });
  }

  /**
   * Sends `/replay ARGS`. By the time that its answer is returned, so is all that it caused.
   *
   * @param {string} args
   */
  async send(args) {
    const answer = this.messages.length;
    this.client.write("chat_command", { command: `replay ${args}`.trimEnd() });
    return this.until(`an answer to /replay ${args}`, () => this.messages[answer]);
  }

  /**
   * Sends a control that must succeed, and returns the tick that is then on show.
   *
   * @param {string} args
   */
  async control(args) {
    const { text, color } = await this.send(args);
    const tick = /\btick (\d+)/.exec(text);
    assert(tick && color !== "red", `/replay ${args} answered: ${text}`);
    return Number(tick[1]);
  }

  /**
   * Resumes a paused replay for `count` frames or a few more, and returns all that were played.
   *
   * @param {number} count
   */
  async play(count) {
    const first = this.frames.length;
    await this.control("resume");
    await this.until(`${count} frames`, () => this.frames.length >= first + count);
    await this.control("pause");
    return this.frames.slice(first);
  }

  /**
   * The contents of every packet of one kind so far.
   *
   * @param {string} name
   */
  received(name) {
    return this.packets.filter((packet) => packet.name === name).map((packet) => packet.data);
  }

  /** @returns {Sighting[]} */
  bodies() {
    return [...this.world.bodies.values()].map((body) => {
      const entity = this.bot.entities?.[body.id];
      // mineflayer's angles are radians, and turn the other way from another zero.
      const mineflayer = entity && {
        position: entity.position.clone(),
        yaw: 180 - (entity.yaw * 180) / Math.PI,
        pitch: (-entity.pitch * 180) / Math.PI,
      };
      return { ...structuredClone(body), mineflayer };
    });
  }

  /**
   * The name of a block as prismarine-chunk reads it, or undefined if its chunk is not loaded.
   *
   * @param {Point} at
   */
  blockAt({ x, y, z }) {
    const column = this.bot.world.getColumn(x >> 4, z >> 4);
    const state = column?.getBlockStateId(/** @type {any} */ ({ x: x & 15, y, z: z & 15 }));
    return this.world.game.blocksByStateId[state]?.name;
  }

  async close() {
    this.client.socket?.destroy();
    await until("the connection to close", () => !this.connected);
  }

  /**
   * @param {string} name
   * @param {any} data
   */
  #receive(name, data) {
    checkPacket(this.world, name, data);
    this.ledger.apply(name, data);
    this.world.apply(name, data);
    this.hud.apply(name, data);

    if (name === "bundle_delimiter") {
      this.#delimit();
    } else if (name !== "map_chunk") {
      this.packets.push({ name, data });
      this.#bundle?.push({ name, data });
    }

    switch (name) {
      case "select_known_packs":
        if (this.#hasCorePack) {
          this.client.removeAllListeners(name);
          this.client.write(name, data);
        }
        break;
      case "finish_configuration":
        checkRegistries(this.world);
        break;
      case "system_chat":
        if (this.#bundle) {
          this.recordedChat.push(textOf(plain(data.content)));
        } else if (!data.isActionBar) {
          const content = plain(data.content);
          const message = { text: textOf(content), color: content.color };
          const command = commandOf(content, this.world.protocol);
          this.messages.push(command ? { ...message, command } : message);
        }
        break;
      case "disconnect":
      case "kick_disconnect": {
        const { reason } = data;
        this.farewell = textOf(typeof reason === "string" ? JSON.parse(reason) : plain(reason));
        break;
      }
    }
  }

  #delimit() {
    const packets = this.#bundle;
    this.#bundle = packets ? undefined : [];
    if (packets) {
      assert(packets.length <= maxBundleSize, `a bundle holds ${packets.length} packets`);
    }
    // The lobby's sky is set in a bundle too.
    if (packets && (this.world.bodies.size > 0 || packets.some(isNotTime))) {
      this.frames.push({ packets, bodies: this.bodies() });
    }
  }
}

/**
 * Joins a server and waits out the loading screen. A fault at any time fails the test.
 *
 * @param {TestContext} t
 * @param {{ port: number }} server
 * @param {Options} [options]
 */
export async function join(t, { port }, options) {
  const viewer = new Viewer(port, options);
  defer(t, async () => {
    await viewer.close();
    assert.ifError(viewer.fault);
  });
  await viewer.until("the loading screen to close", () => viewer.world.entered);
  return viewer;
}
