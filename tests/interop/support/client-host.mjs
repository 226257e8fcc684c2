// The program as the Node and Java clients' tests need it: stopped, frozen and started again over
// one data folder. It also judges what both clients record, which is the same.

/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";

import { defer } from "./cleanup.mjs";
import { until } from "./patience.mjs";
import { scratchFolder, serve, succeed } from "./program.mjs";
import { readExport } from "./recorded.mjs";
import { tap } from "./tap.mjs";
import { offlineUuid } from "./upstream.mjs";
import { join } from "./viewer.mjs";

export class ClientHost {
  port = 0;
  #t;
  /** @type {Awaited<ReturnType<typeof serve>>["process"]} */
  #process = /** @type {any} */ (undefined);

  /** @param {TestContext} t */
  constructor(t) {
    this.#t = t;
    this.data = path.join(scratchFolder(t), "afterimage-data");
  }

  /** @param {...string} options */
  async start(...options) {
    const { port, process } = await serve(this.#t, "--data", this.data, ...options);
    defer(this.#t, () => process.signal("SIGCONT"));
    this.port = port;
    this.#process = process;
    return this;
  }

  /** Starts it with the API on TCP. */
  async startOnTcp() {
    await this.start("--api", "127.0.0.1:0");
    const [, port] = await until("the API's address", () =>
      /plugin API at 127\.0\.0\.1:(\d+)/.exec(this.#process.stdout + this.#process.stderr),
    );
    return { port: Number(port), token: readFileSync(path.join(this.data, "api.token"), "utf8") };
  }

  async stop() {
    await this.#process.finish("SIGTERM");
  }

  async crash() {
    await this.#process.crash();
  }

  freeze() {
    this.#process.signal("SIGSTOP");
  }

  thaw() {
    this.#process.signal("SIGCONT");
  }

  /** Someone joins the theatre. They do not read its chunks, which would take most of a test. */
  async seatViewer() {
    const { inbound } = tap(this.#t, this, "Viewer");
    const gets = (/** @type {string} */ name) =>
      until(`the viewer's ${name}`, () => inbound.some((packet) => packet.name === name));
    await gets("position");
    return { uuid: offlineUuid("Viewer"), gets };
  }

  /**
   * @param {string} id
   * @returns {Promise<any>}
   */
  async info(id) {
    return JSON.parse(await succeed("info", id, "--json", "--data", this.data));
  }

  /**
   * Ann walks 0.1 blocks a tick for 40 ticks, as the plugin said, and wins.
   *
   * @param {string} id
   */
  async checkWalk(id) {
    const rows = await readExport(this.#t, id, this.data);
    assert.deepEqual(
      rows.map(({ actor, x, y, z, yaw, health }) => [actor, x, y, z, yaw, health]),
      Array.from({ length: 40 }, (_, tick) => ["Ann", tick / 10, 64, 0.5, -90, 17]),
    );
    const { label, kind, server, marks } = await this.info(id);
    assert.deepEqual([label, kind, server, marks["duel:won"]], ["A walk", "duel", "arena", 1]);
  }

  /**
   * One of the staff is shown what the plugin last said before it reconnected: Ann has moved and
   * has a sword, Bob has gone, one block is now glass, and the diamond is unloaded.
   *
   * @param {string} id
   */
  async checkRestated(id) {
    const viewer = await join(this.#t, this, { name: "Staff" });
    const answer = await viewer.send(`watch ${id}`);
    assert.notEqual(answer.color, "red", answer.text);
    await viewer.until(
      "Ann's sword",
      () => viewer.bodies()[0]?.equipment.main_hand === "iron_sword",
    );
    await viewer.until("the ground", () => viewer.blockAt({ x: 1, y: 63, z: 1 }) === "gold_block");
    assert.deepEqual(
      viewer.bodies().map(({ name, position }) => [name, position.x]),
      [["Ann", 5]],
    );
    assert.equal(viewer.blockAt({ x: 2, y: 63, z: 2 }), "glass");
    assert.equal(viewer.blockAt({ x: -1, y: 63, z: 1 }), "air");
  }
}
