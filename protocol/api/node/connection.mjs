// One attempt to talk to Afterimage, from dialling to hanging up. Recorders and playbacks belong to
// one of these, as their handles do.

/** @import { Socket } from "node:net" */
/** @import { Options } from "./types.mjs" */

import { readFile } from "node:fs/promises";
import { connect } from "node:net";
import path from "node:path";

import { AfterimageError } from "./error.mjs";
import { Decoder, frame } from "./wire.mjs";

/**
 * @typedef {object} Listener
 * @property {() => void} welcomed
 * @property {(warning: AfterimageError) => void} warned
 * @property {(reason: AfterimageError) => void} lost Once, and last.
 */

/**
 * @typedef {object} Call
 * @property {(answer: any) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {Buffer[]} parts The leading ones of a file.
 */

const version = 1;
const maxCalls = 1024;
/** A stop that is refused loses a recording, or holds its viewers, so there is room for each. */
const maxCallsWithStops = 3072;
/** For calls, and as much again for what is only told. */
const maxWaitingBytes = 32 * 2 ** 20;
/** Silence is counted in beats, so that a game that froze does not blame Afterimage for it. */
const beatsToStall = 4;
/** The id of the hello, the pings and the goodbye, whose answers no caller waits for. */
const ownId = 1;

/** @param {{ code: import("./error.mjs").Code, message: string }} failure */
const errorOf = ({ code, message }) => new AfterimageError(code, message);

export class Connection {
  /** @type {AfterimageError | undefined} Why it has ended, if it has. */
  failure;
  /** @type {Map<number, { hear(event: any): void, abandon(): void }>} By handle. */
  playbacks = new Map();

  #listener;
  /** @type {Socket | undefined} */
  #socket;
  /** @type {Array<() => void> | undefined} Writes that wait for the welcome. */
  #held = [];
  #waitingBytes = { asked: 0, told: 0, restated: 0 };
  /** @type {Map<number, Call>} */
  #calls = new Map();
  #lastNumber = ownId;
  #silentBeats = 0;
  #heartbeat;
  #leaving = false;

  /**
   * @param {Options} options
   * @param {Listener} listener
   */
  constructor(options, listener) {
    const { timeout = 30_000 } = options;
    this.#listener = listener;
    this.#heartbeat = setInterval(() => this.#beat(timeout), timeout / beatsToStall);
    this.#dial(options).catch((error) => this.#lose(error.message));
  }

  /** A request id or a handle. */
  nextNumber() {
    this.#lastNumber = this.#lastNumber < 2 ** 32 - 1 ? this.#lastNumber + 1 : ownId + 1;
    return this.#lastNumber;
  }

  /**
   * Sends a request, and gives what it is answered with.
   *
   * @param {Record<string, any>} request
   * @param {Buffer[]} [uploads] Frames that must go just before it.
   * @returns {Promise<any>}
   */
  async ask(request, uploads = []) {
    if (this.failure) {
      throw this.failure;
    }
    if (this.#leaving) {
      throw new AfterimageError("DISCONNECTED", "the client is closed");
    }
    const hasRoom =
      request.stop || request.control?.stop
        ? this.#calls.size < maxCallsWithStops
        : this.#calls.size < maxCalls && this.#waitingBytes.asked < maxWaitingBytes;
    if (!hasRoom) {
      throw new AfterimageError("BUSY", "too many calls are waiting for Afterimage");
    }
    const id = this.nextNumber();
    [...uploads, frame({ ...request, id })].forEach((bytes) => this.#write(bytes, "asked"));
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject, parts: [] }));
  }

  /**
   * Sends a frame that has no answer. If there is no room for it this hangs up, since a recording
   * that is marked interrupted is better than one with a hole that nobody knows of.
   *
   * @param {Buffer} bytes
   */
  tell(bytes) {
    if (this.#waitingBytes.told >= maxWaitingBytes) {
      this.#lose("it has fallen too far behind");
    } else if (!this.failure && !this.#leaving) {
      this.#write(bytes, "told");
    }
  }

  /** @param {Iterable<Buffer>} frames They are of a bounded memory, and so need no room. */
  restate(frames) {
    for (const bytes of frames) {
      this.#write(bytes, "restated");
    }
  }

  /** Says goodbye, once every call has had its answer. */
  leave() {
    this.#leaving = true;
    if (this.#calls.size === 0) {
      this.#write(frame({ id: ownId, goodbye: {} }), "asked");
    }
  }

  /** @param {AfterimageError} reason */
  end(reason) {
    if (this.failure) {
      return;
    }
    this.failure = reason;
    this.#held = undefined;
    clearInterval(this.#heartbeat);
    this.#socket?.destroy();
    this.#calls.forEach((call) => call.reject(reason));
    this.#calls.clear();
    this.playbacks.forEach((playback) => playback.abandon());
    this.playbacks.clear();
    this.#listener.lost(reason);
  }

  /** @param {Options} options */
  async #dial({ data = "afterimage-data", address, token, plugin, feed }) {
    token ??= await readFile(path.join(data, "api.token"), "utf8");
    if (this.failure) {
      return;
    }

    const decoder = new Decoder();
    this.#socket = connect({ ...(address ?? { path: path.join(data, "api.sock") }), noDelay: true })
      .on("error", (error) => this.#lose(error.message))
      .on("close", () => this.#lose("it hung up"))
      .on("data", (/** @type {Buffer} */ bytes) => {
        this.#silentBeats = 0;
        try {
          for (const response of decoder.take(bytes)) {
            this.#receive(response);
          }
        } catch (error) {
          this.#lose(/** @type {Error} */ (error).message);
        }
      });
    this.#socket.write(frame({ id: ownId, hello: { version, token: token.trim(), plugin, feed } }));
  }

  /**
   * @param {Buffer} bytes
   * @param {"asked" | "told" | "restated"} kind
   */
  #write(bytes, kind) {
    this.#waitingBytes[kind] += bytes.length;
    const write = () =>
      this.#socket?.write(bytes, () => (this.#waitingBytes[kind] -= bytes.length));
    if (this.#held) {
      this.#held.push(write);
    } else {
      write();
    }
  }

  /** @param {any} response */
  #receive(response) {
    const { id, body: kind } = response;
    const body = response[kind];
    if (this.failure) {
      return;
    }

    if (kind === "welcome") {
      this.#held?.forEach((write) => write());
      this.#held = undefined;
      this.#listener.welcomed();
    } else if (kind === "closing") {
      this.#lose(body.message);
    } else if (kind === "warning") {
      this.#listener.warned(errorOf(body.recorder ? { ...body, code: "LIMIT" } : body));
    } else if (kind === "error" && this.#held) {
      this.end(errorOf(body));
    } else if (id) {
      this.#answer(id, kind, body);
    } else {
      this.playbacks.get(body?.playback)?.hear(response);
    }
  }

  /**
   * @param {number} id
   * @param {string} kind
   * @param {any} body
   */
  #answer(id, kind, body) {
    const call = this.#calls.get(id);
    if (!call || kind === "part") {
      call?.parts.push(body);
      return;
    }

    this.#calls.delete(id);
    if (kind === "error") {
      call.reject(errorOf(body));
    } else {
      call.resolve(kind === "file" ? Buffer.concat([...call.parts, body]) : body);
    }
    if (this.#leaving) {
      this.leave();
    }
  }

  /** @param {number} timeout */
  #beat(timeout) {
    if (++this.#silentBeats > beatsToStall) {
      this.#lose(`it has not answered for ${timeout} ms`);
    } else if (!this.#held) {
      this.#write(frame({ id: ownId, ping: {} }), "asked");
    }
  }

  /** @param {string} cause */
  #lose(cause) {
    this.end(new AfterimageError("DISCONNECTED", `no connection to Afterimage: ${cause}`));
  }
}
