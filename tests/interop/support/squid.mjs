// flying-squid, a Minecraft server that we did not write, with a flat world in memory.

/** @import { TestContext } from "node:test" */
/** @import { Point } from "./world.mjs" */

import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";

import { defer } from "./cleanup.mjs";
import { until } from "./patience.mjs";
import { scratchFolder } from "./program.mjs";
import { join } from "./viewer.mjs";

/** The newest that flying-squid serves. */
const squidRelease = "1.21.4";

/**
 * What the server has told of itself, and when by `process.hrtime`, which processes share.
 *
 * @typedef {object} Note
 * @property {bigint} time
 * @property {number} [port] It is listening.
 * @property {number} [age] It is about to send this tick in a time packet.
 * @property {string} [moved] It has read a position from this player.
 * @property {Point} [to]
 * @property {string} [banished]
 */

/**
 * Starts a server on a free port, which lasts as long as the test.
 *
 * @param {TestContext} t
 * @param {Record<string, object>} [plugins] Each one's settings, by the path of its module.
 */
export async function startSquid(t, plugins = {}) {
  const main = path.join(import.meta.dirname, "squid-process.mjs");
  const child = fork(main, [JSON.stringify({ release: squidRelease, plugins })], {
    cwd: scratchFolder(t),
    silent: true,
    serialization: "advanced",
  });
  const squid = {
    port: 0,
    output: "",
    /** @type {Note[]} */
    notes: [],
    /**
     * @param {Point} at
     * @param {string} block Without its namespace: `stone`.
     */
    setBlock: (at, block) => child.send({ at, block }),
    /** @param {string} name Whom the server is to have in its nether. Their client is not told. */
    async banish(name) {
      child.send({ banish: name });
      await until(`${name} to be banished`, () =>
        squid.notes.some((note) => note.banished === name),
      );
    },
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text) => (squid.output += text));
  }
  child.on("message", (note) => squid.notes.push(/** @type {Note} */ (note)));

  const exited = once(child, "exit");
  const checkRunning = () => assert(child.connected, `flying-squid has ended:\n${squid.output}`);
  defer(t, async () => {
    checkRunning();
    child.kill("SIGKILL");
    await exited;
  });

  squid.port = await until("flying-squid to listen", () => {
    checkRunning();
    return squid.notes.find((note) => note.port)?.port;
  });
  return squid;
}

/**
 * Joins flying-squid, directly or through a proxy, and waits until it has stopped placing the bot.
 *
 * @param {TestContext} t
 * @param {{ port: number }} server
 * @param {string} name
 */
export async function joinSquid(t, server, name) {
  const viewer = await join(t, server, { name, release: squidRelease });
  await viewer.until(`${name} to spawn`, () => viewer.received("update_health").length > 0);
  // It answers a player's first look by sending them back to where they came in.
  viewer.client.write("look", { yaw: 0, pitch: 0, flags: { onGround: true } });
  await viewer.until(`${name} to settle`, () => viewer.received("position").length > 1);
  viewer.client.write("flying", { flags: { onGround: true } });
  return viewer;
}
