// A server to stand behind the proxy. It lets players in as vanilla does, on any of the nine
// protocols, and from then on says only what a test tells it to.

/** @import { AddressInfo, Socket } from "node:net" */
/** @import { TestContext } from "node:test" */
/** @import { Point } from "./world.mjs" */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

import { defer } from "./cleanup.mjs";
import { uuidOf } from "./mcpr-writer.mjs";
import { until } from "./patience.mjs";
import { newestRelease } from "./releases.mjs";
import { Connection } from "./upstream-connection.mjs";
import { groundLevel, Level } from "./upstream-level.mjs";

/**
 * An entity of the server's. No player knows of it until their connection spawns it.
 *
 * @typedef {{ id: number, uuid: string, kind: string, name?: string, position: Point }} Figure
 */

/**
 * @typedef {object} Options
 * @property {number} [compression] The threshold in bytes, or -1 for none.
 * @property {number} [radius] How many chunks are sent on each side of a player's own.
 * @property {string} [release] Spoken to a client whose protocol is none of the nine.
 * @property {(connection: Connection) => unknown} [script] Answers `login_start` instead of `join`.
 */

/**
 * The UUID that a server in offline mode gives a name.
 *
 * @param {string} name
 */
export function offlineUuid(name) {
  const hash = createHash("md5").update(`OfflinePlayer:${name}`).digest();
  hash[6] = (hash[6] & 0x0f) | 0x30;
  hash[8] = (hash[8] & 0x3f) | 0x80;
  return hash.toString("hex").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export class Upstream {
  port = 0;
  /** @type {Connection[]} Every one so far, status requests included. */
  connections = [];
  /** @type {unknown} The first error of a script whose client was still there. */
  fault;

  overworld = new Level("minecraft:overworld");
  nether = new Level("minecraft:the_nether");
  levels = [this.overworld, this.nether];
  spawnPoint = { x: 8.5, y: groundLevel, z: 8.5 };
  /** The world's age in ticks, which only `setTime` moves. */
  age = 1000;

  #lastId = 0;
  #script;

  /** @param {Options} options */
  constructor({ compression = 256, radius = 1, release = newestRelease, script }) {
    this.compression = compression;
    this.radius = radius;
    this.release = release;
    this.#script = script ?? ((connection) => connection.join());
  }

  /** Those who are in the world. */
  get players() {
    return this.connections.filter((c) => c.ready && c.connected && c.state === "play");
  }

  /**
   * The connection by which a name last logged in, once its script has run.
   *
   * @param {string} name
   */
  connection(name) {
    return until(`${name} to reach the upstream`, () => {
      assert.ifError(this.fault);
      const last = this.connections.findLast(
        (c) => c.received("login_start")[0]?.username === name,
      );
      return last?.ready ? last : undefined;
    });
  }

  /**
   * @param {string} kind Without its namespace: `zombie`.
   * @param {Point} position
   * @returns {Figure}
   */
  mob(kind, position) {
    const id = ++this.#lastId;
    return { id, uuid: uuidOf(id), kind, position };
  }

  /**
   * @param {string} name
   * @param {Point} position
   * @returns {Figure}
   */
  player(name, position, uuid = offlineUuid(name)) {
    return { ...this.mob("player", position), uuid, name };
  }

  /**
   * Changes a block, for the players in that level and for those who come later.
   *
   * @param {Point} at
   * @param {string} block Without its namespace: `stone`.
   */
  setBlock(at, block, level = this.overworld) {
    level.set(at, block);
    this.players.filter((c) => c.level === level).forEach((c) => c.setBlock(at, block));
  }

  /** @param {number} age */
  setTime(age) {
    this.age = age;
    this.players.forEach((c) => c.setTime(age));
  }

  /** @param {Socket} socket */
  accept(socket) {
    const connection = new Connection(socket, this);
    this.connections.push(connection);

    connection.once("ping_start", () => {
      const status = {
        version: { name: connection.release, protocol: connection.protocol },
        players: { max: 20, online: this.players.length },
        description: { text: "A scripted server" },
      };
      connection.write("server_info", { response: JSON.stringify(status) });
      connection.once("ping", (ping) => connection.write("ping", ping));
    });
    connection.once("login_start", async () => {
      try {
        await this.#script(connection);
        connection.ready = true;
      } catch (error) {
        this.fault ??= connection.connected ? error : undefined;
        socket.destroy();
      }
    });
  }
}

/**
 * A script that kills a player as they join, with all that follows at once in the same write. So no
 * tick of the proxy's ends while they are alive.
 *
 * @param {Connection} connection
 */
export async function dieOnArrival(connection) {
  await connection.logIn();
  await connection.configure();
  connection.socket.cork();
  setImmediate(() => connection.socket.uncork());
  connection.enter();
  connection.kill();
}

/**
 * Starts a server on a free port, which lasts as long as the test.
 *
 * @param {TestContext} t
 * @param {Options} [options]
 */
export async function startUpstream(t, options = {}) {
  const upstream = new Upstream(options);
  const server = createServer((socket) => upstream.accept(socket)).listen(0, "127.0.0.1");
  await once(server, "listening");
  upstream.port = /** @type {AddressInfo} */ (server.address()).port;

  defer(t, async () => {
    upstream.connections.forEach(({ socket }) => socket.destroy());
    await once(server.close(), "close");
    assert.ifError(upstream.fault);
  });
  return upstream;
}
