// What a busy server and its players send each other, encoded beforehand. They are in arenas of ten
// players and 24 zombies, and all run in circles.

/** @import { Figure, Upstream } from "../interop/support/upstream.mjs" */

import assert from "node:assert/strict";

import minecraftProtocol from "minecraft-protocol";

import { newestRelease } from "../interop/support/releases.mjs";
import { groundLevel } from "../interop/support/upstream-level.mjs";

export const playersInArena = 10;
export const packetsToClient = 30;
export const packetsToServer = 2;
const mobsInArena = 24;

/** @typedef {[name: string, params: object]} Packet */

/**
 * Gives the frame of a packet that is below the threshold of compression.
 *
 * @param {boolean} isServer
 */
function framer(isServer) {
  const options = /** @type {any} */ ({ state: "play", version: newestRelease, isServer });
  const serializer = minecraftProtocol.createSerializer(options);
  return (/** @type {Packet} */ [name, params]) => {
    const packet = serializer.createPacketBuffer({ name, params });
    return Buffer.concat([Buffer.of(packet.length + 1, 0), packet]);
  };
}
const [fromServer, fromClient] = [framer(true), framer(false)];

export class Arena {
  /** @type {Figure[]} */
  bodies = [];
  #number;

  /**
   * @param {Upstream} upstream
   * @param {number} number
   */
  constructor(upstream, number) {
    this.#number = number;
    for (let i = 0; i < playersInArena + mobsInArena; i++) {
      const at = this.place(i, 0);
      const name = `Player${number * playersInArena + i}`;
      this.bodies.push(i < playersInArena ? upstream.player(name, at) : upstream.mob("zombie", at));
    }
  }

  /**
   * All are within one chunk, and on the grid of relative moves.
   *
   * @param {number} body
   * @param {number} tick
   */
  place(body, tick) {
    const radius = 3 + body / 8;
    const angle = body + (0.2 * Math.max(tick, 0)) / radius;
    const along = (/** @type {number} */ part) => 8 + Math.round(4096 * radius * part) / 4096;
    const yaw = (((angle * 180) / Math.PI) % 360) - 180;
    const x = 256 * this.#number + along(Math.cos(angle));
    return { x, y: groundLevel, z: along(Math.sin(angle)), yaw, pitch: 0 };
  }

  /**
   * For each player, one tick's bytes each way.
   *
   * @param {number} tick From 1.
   */
  traffic(tick) {
    const players = this.bodies.slice(0, playersInArena).map((_, i) => i);
    // As in vanilla, players are sent every second tick and mobs every third.
    const ofPlayers = players.map((i) =>
      fromServer((tick + i) % 2 === 0 ? this.#move(i, tick, 2) : this.#headLook(i, tick)),
    );
    const ofMobs = this.#ofMobs(tick).map(fromServer);
    return players.map((i) => {
      const frames = [...ofPlayers.toSpliced(i, 1), ...ofMobs];
      assert.equal(frames.length, packetsToClient);
      const step = { ...this.place(i, tick), flags: { onGround: true } };
      const answers = [fromClient(["position_look", step]), fromClient(["tick_end", {}])];
      return { toClient: Buffer.concat(frames), toServer: Buffer.concat(answers) };
    });
  }

  /**
   * @param {number} tick
   * @returns {Packet[]}
   */
  #ofMobs(tick) {
    const due = [...this.bodies.keys()].filter((i) => i >= playersInArena && (tick + i) % 3 === 0);
    const idOf = (/** @type {number} */ nth) => this.bodies[due[(tick + nth) % due.length]].id;
    const velocity = { x: Math.sin(tick) / 5, y: -0.08, z: Math.cos(tick) / 5 };
    const health = { key: 9, type: "float", value: 1 + (tick % 19) };
    return [
      ...due.flatMap((i) => [this.#move(i, tick, 3), this.#headLook(i, tick)]),
      ["entity_velocity", { entityId: idOf(0), velocity }],
      ["entity_velocity", { entityId: idOf(1), velocity }],
      ["entity_velocity", { entityId: idOf(2), velocity }],
      ["entity_metadata", { entityId: idOf(3), metadata: [health] }],
      tick % 20 === 0
        ? ["update_time", { age: BigInt(1000 + tick), clockUpdates: [] }]
        : ["animation", { entityId: idOf(4), animation: 0 }],
    ];
  }

  /**
   * @param {number} body
   * @param {number} tick
   * @param {number} interval Ticks since its last move.
   * @returns {Packet}
   */
  #move(body, tick, interval) {
    const [from, to] = [this.place(body, tick - interval), this.place(body, tick)];
    const step = { dX: 4096 * (to.x - from.x), dY: 0, dZ: 4096 * (to.z - from.z) };
    const look = { yaw: Math.floor((to.yaw * 256) / 360), pitch: 0 };
    const entityId = this.bodies[body].id;
    return ["entity_move_look", { entityId, ...step, ...look, onGround: true }];
  }

  /**
   * @param {number} body
   * @param {number} tick
   * @returns {Packet}
   */
  #headLook(body, tick) {
    const headYaw = Math.floor((this.place(body, tick).yaw * 256) / 360);
    return ["entity_head_rotation", { entityId: this.bodies[body].id, headYaw }];
  }
}
