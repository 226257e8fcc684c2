// The Node client of Afterimage's plugin API. docs/plugins.md is its manual.

/** @import { Playback } from "./playback.mjs" */
/** @import { Anchor, Attack, Entry, Extent, Header, Limits, Options } from "./types.mjs" */
/** @import { Push, Receipt, Search, Show, Verdict } from "./types.mjs" */

import { EventEmitter } from "node:events";

import { Connection } from "./connection.mjs";
import { AfterimageError, asWarning } from "./error.mjs";
import { Memory } from "./memory.mjs";
import { partsOf } from "./parts.mjs";
import { play } from "./playback.mjs";
import { Recorder } from "./recorder.mjs";
import { anchorAt, blockAt, copyPush, frame, frameOfChanges, splitFile } from "./wire.mjs";

export { AfterimageError };

const retryDelay = { first: 100, longest: 2000 };

/**
 * Stays connected to Afterimage until it is closed, and never waits for it. While there is no
 * connection, a call fails at once with the reason.
 *
 * The event `connect` comes with each connection. `warning` brings an error for the plugin's log.
 */
export class Afterimage extends EventEmitter {
  #options;
  #memory = new Memory((warning) => this.#warn(warning));
  /** @type {Connection} The first attempt, or else the last that was welcomed or failed. */
  #connection;
  /** @type {Connection | undefined} A later attempt, until it is welcomed. */
  #attempt;
  #connected = false;
  #delay = retryDelay.first;
  /** @type {NodeJS.Timeout | undefined} */
  #retry;
  #closing = false;
  /** @type {PromiseWithResolvers<void>} */
  #closed = Promise.withResolvers();

  /**
   * Starts to connect. Calls that are made at once wait for that first attempt.
   *
   * @param {Options} [options]
   */
  constructor(options = {}) {
    super();
    this.#options = options;
    this.#connection = this.#dial();
  }

  get connected() {
    return this.#connected;
  }

  /**
   * Starts a recording, from the next tick. If it cannot start, `stop` says why.
   *
   * @param {Anchor} anchor
   * @param {Header & Limits} [options]
   */
  record(anchor, options = {}) {
    const record = { ...options, anchor: anchorAt(anchor), header: options };
    return new Recorder(this.#connection, record, (warning) => this.#warn(warning));
  }

  /**
   * Saves the recent past from the black box.
   *
   * @param {string | Anchor} subject A player's UUID or name, or a place.
   * @param {Header & Extent} [options]
   * @returns {Promise<Receipt>}
   */
  capture(subject, options = {}) {
    const who = typeof subject === "string" ? { player: subject } : { place: anchorAt(subject) };
    return this.#connection.ask({ capture: { ...options, ...who, header: options } });
  }

  /**
   * Whom a shot hit, as its player saw the game.
   *
   * @param {string} attacker
   * @param {Attack} [attack]
   * @returns {Promise<Verdict>}
   */
  validateRay(attacker, attack = {}) {
    return this.#connection.ask({ validateRay: { ...attack, attacker } });
  }

  /**
   * Whether a blow hit its target, as its player saw the game.
   *
   * @param {string} attacker
   * @param {string} target
   * @param {Attack} [attack]
   * @returns {Promise<Verdict>}
   */
  validateMelee(attacker, target, attack = {}) {
    return this.#connection.ask({ validateMelee: { ...attack, attacker, target } });
  }

  /**
   * Keeps a player out of every capture, while this client is connected.
   *
   * @param {string} player
   */
  hide(player, on = true) {
    this.#appoint("hide", player, on);
  }

  /**
   * Lets a player watch anything and use the staff's commands, while this client is connected.
   *
   * @param {string} player
   */
  staff(player, on = true) {
    this.#appoint("staff", player, on);
  }

  /**
   * Plays to people who are connected through Afterimage.
   *
   * @param {string | Uint8Array} recording An id, or a file that `fetch` gave.
   * @param {string[]} viewers
   * @param {Show} [show]
   * @returns {Promise<Playback>}
   */
  play(recording, viewers, show = {}) {
    return play(this.#connection, recording, viewers, show, (listener) => this.#notify(listener));
  }

  /**
   * @param {Search} [search]
   * @returns {Promise<Entry[]>} Newest first.
   */
  async list(search = {}) {
    const { from, to } = search;
    const list = { ...search, from: from && blockAt(from), to: to && blockAt(to) };
    return (await this.#connection.ask({ list })).entries;
  }

  /**
   * @param {string} id
   * @returns {Promise<Buffer>} A self-contained `.aimg` file.
   */
  fetch(id) {
    return this.#connection.ask({ fetch: id });
  }

  /**
   * @param {Uint8Array} file
   * @returns {Promise<Receipt>}
   */
  importFile(file) {
    const { uploads, last } = splitFile(file);
    return this.#connection.ask({ importFile: last }, uploads);
  }

  /** @param {string} id */
  async pin(id, on = true) {
    await this.#connection.ask({ pin: { id, on } });
  }

  /** @param {string} id */
  async share(id, on = true) {
    await this.#connection.ask({ share: { id, on } });
  }

  /** @param {string} id */
  async remove(id) {
    await this.#connection.ask({ remove: id });
  }

  /**
   * Says what has changed, once a tick. Go on while there is no connection: the state is kept,
   * and said again on the next. A failure is a warning.
   *
   * @param {Push} push
   */
  push(push) {
    const memory = this.#options.feed && this.#memory;
    try {
      const message = copyPush(push);
      // Each section has a frame of its own, so that any number may be loaded at once.
      for (const { world, dimension, sections } of message.worlds) {
        for (const section of sections.splice(0)) {
          this.#load(world, dimension, section);
        }
      }
      for (const { worlds, bytes } of partsOf(message, (warning) => this.#warn(warning))) {
        worlds.forEach((changes) => memory?.change(changes));
        this.#connection.tell(bytes);
      }
    } catch (error) {
      this.#warn(asWarning(error));
    }
  }

  /** Lets the calls that were made finish, cancels the recorders, and ends the playbacks. */
  close() {
    if (!this.#closing) {
      this.#closing = true;
      clearTimeout(this.#retry);
      this.#attempt?.end(new AfterimageError("DISCONNECTED", "the client is closed"));
      if (this.#connection.failure) {
        this.#closed.resolve();
      } else {
        this.#connection.leave();
      }
    }
    return this.#closed.promise;
  }

  #dial() {
    /** @type {Connection} */
    const connection = new Connection(this.#options, {
      welcomed: () => this.#welcomed(connection),
      warned: (warning) => this.#warn(warning),
      lost: (reason) => this.#lost(connection, reason),
    });
    return connection;
  }

  /** @param {Connection} connection */
  #welcomed(connection) {
    if (connection === this.#attempt) {
      connection.restate(this.#memory.frames());
    }
    this.#connection = connection;
    this.#attempt = undefined;
    this.#connected = true;
    this.#delay = retryDelay.first;
    this.#notify(() => this.emit("connect"));
  }

  /**
   * @param {Connection} connection
   * @param {AfterimageError} reason
   */
  #lost(connection, reason) {
    const repeated = connection === this.#attempt && reason.code === this.#connection.failure?.code;
    this.#connection = connection;
    this.#attempt = undefined;
    this.#connected = false;
    if (this.#closing) {
      this.#closed.resolve();
      return;
    }

    if (!repeated) {
      this.#warn(reason);
    }
    this.#retry = setTimeout(() => (this.#attempt = this.#dial()), this.#delay);
    this.#delay = Math.min(2 * this.#delay, retryDelay.longest);
  }

  /**
   * A section that cannot be sent is left out, and the rest of its push still goes.
   *
   * @param {string} world
   * @param {string} dimension
   * @param {object} section
   */
  #load(world, dimension, section) {
    try {
      const bytes = frameOfChanges({ world, dimension: dimension || null, sections: [section] });
      if (this.#options.feed) {
        this.#memory.load(world, section, bytes);
      }
      this.#connection.tell(bytes);
    } catch (error) {
      this.#warn(asWarning(error));
    }
  }

  /**
   * @param {"hide" | "staff"} role
   * @param {string} player
   * @param {boolean} on
   */
  #appoint(role, player, on) {
    const bytes = frame({ [role]: { player, on } });
    this.#memory.appoint(role, player, on ? bytes : undefined);
    this.#connection.tell(bytes);
  }

  /** @param {() => unknown} listener The game's, which must not run in the middle of ours. */
  #notify(listener) {
    Promise.resolve()
      .then(listener)
      .catch((error) => this.#warn(error));
  }

  /** @param {Error} warning */
  #warn(warning) {
    queueMicrotask(() => this.emit("warning", warning) || process.emitWarning(warning));
  }
}
