// Two players behind the proxy who are told just the same, so that one can watch a replay and then
// be compared with the other.

/** @import { TestContext } from "node:test" */
/** @import { Connection } from "./upstream-connection.mjs" */
/** @import { Upstream } from "./upstream.mjs" */
/** @import { Viewer } from "./viewer.mjs" */
/** @import { Point } from "./world.mjs" */

import assert from "node:assert/strict";

import { join } from "./viewer.mjs";

/** @typedef {{ viewer: Viewer, link: Connection }} Player */

/** The heights at which the tests put blocks. */
const heights = [62, 63, 64, 65, 66];

/**
 * All that a client knows of its world, but for who it is.
 *
 * @param {Viewer} viewer
 */
function knowledgeOf({ world, ledger, bot }) {
  /** @type {Record<string, number[]>} */
  const blocks = {};
  for (const { chunkX, chunkZ, column } of /** @type {any} */ (bot.world).getColumns()) {
    blocks[`${chunkX},${chunkZ}`] = heights.flatMap((y) =>
      Array.from({ length: 256 }, (_, i) => column.getBlockStateId({ x: i & 15, y, z: i >> 4 })),
    );
  }
  const { id, uuid } = world.self;
  return {
    ...ledger,
    entities: new Map([...ledger.entities].map(([key, value]) => [key === id ? 0 : key, value])),
    name: world.name,
    centre: world.centre,
    viewDistance: world.viewDistance,
    bodies: world.bodies,
    listed: new Set([...world.profiles.keys()].filter((other) => other !== uuid)),
    seenByBot: new Set(Object.keys(bot.entities).filter((other) => Number(other) !== id)),
    blocks,
  };
}

/**
 * @param {TestContext} t
 * @param {{ proxy: { port: number }, upstream: Upstream }} network
 * @param {string} name
 * @param {string} [release]
 * @returns {Promise<Player>}
 */
export async function joinPlayer(t, { proxy, upstream }, name, release) {
  const viewer = await join(t, proxy, { name, release });
  // A bot says where it is once a second. Here it moves only when a test has it `step`.
  const write = viewer.client.write.bind(viewer.client);
  viewer.client.write = (/** @type {string} */ packet, /** @type {any} */ data) =>
    (packet !== "position" || data.deliberate) && write(packet, data);
  const player = { viewer, link: await upstream.connection(name) };
  await settle(player);
  return player;
}

/**
 * @param {Viewer} viewer
 * @param {Point} to
 */
export function step(viewer, to, onGround = true) {
  viewer.client.write("position", { ...to, onGround, flags: { onGround }, deliberate: true });
}

/**
 * Returns once each end has had all that the other sent.
 *
 * @param {Player} player
 */
export async function settle({ viewer, link }) {
  await link.ping().finally(() => assert.ifError(viewer.fault));
}

export class Pair {
  /**
   * @param {Player} watcher
   * @param {Player} twin
   */
  constructor(watcher, twin) {
    this.watcher = watcher;
    this.twin = twin;
  }

  /**
   * @param {TestContext} t
   * @param {{ proxy: { port: number }, upstream: Upstream }} network
   * @param {string} name The watcher's.
   * @param {string} [release]
   */
  static async join(t, network, name, release) {
    const watcher = await joinPlayer(t, network, name, release);
    return new Pair(watcher, await joinPlayer(t, network, `${name}Twin`, release));
  }

  /** @param {(link: Connection) => unknown} script Is run for each. */
  async tell(script) {
    await Promise.all(
      [this.watcher, this.twin].map(async (player) => {
        await script(player.link);
        await settle(player);
      }),
    );
  }

  async assertAlike() {
    const { viewer } = this.watcher;
    const { world } = this.twin.viewer;
    await viewer.until(
      "all the world's chunks",
      () => viewer.world.name === world.name && viewer.world.chunks.size >= world.chunks.size,
    );
    await this.tell(() => {});
    assert.deepEqual(knowledgeOf(viewer), knowledgeOf(this.twin.viewer));
  }
}
