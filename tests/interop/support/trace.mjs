// Motion as CSV: the source that what a viewer sees is held against.

/** @import { TestContext } from "node:test" */
/** @import { Frame, Placement, Sighting } from "./viewer.mjs" */
/** @import { Point } from "./world.mjs" */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

import { scratchFolder } from "./program.mjs";

/** @typedef {Record<string, string>} Row */

/** How far a body may be from its source, in blocks and in degrees. */
export const tolerance = { distance: 0.002, angle: 1.5 };

/**
 * @param {Point} a
 * @param {Point} b
 */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/**
 * The shorter way round from one angle to another, in degrees.
 *
 * @param {number} from
 * @param {number} to
 */
export const turn = (from, to) => to - from - 360 * Math.round((to - from) / 360);

/**
 * @param {string} file With no quoted fields.
 * @returns {Row[]}
 */
export function readCsv(file) {
  const lines = readFileSync(file, "utf8").trimEnd().split(/\r?\n/);
  const [columns, ...rows] = lines.map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));
}

/**
 * @param {TestContext} t
 * @param {string} name
 * @param {Array<Record<string, string | number>>} rows
 */
export function writeCsv(t, name, rows) {
  const file = path.join(scratchFolder(t), `${name}.csv`);
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)];
  writeFileSync(file, lines.map((fields) => `${fields.join(",")}\n`).join(""));
  return file;
}

/**
 * Writes a trace of players who move on every tick, so that each tick is a frame. They circle far
 * from the origin, turn through the seam at 180°, and stand at y = 70 whenever they land. A zombie
 * is with them from tick 10 to 29, and at tick 40 all leap further than a relative move reaches.
 *
 * @param {TestContext} t
 * @param {{ name?: string, players?: string[], ticks?: number }} [options]
 */
export function writeDance(t, { name = "dance", players = ["Alex", "Steve"], ticks = 6000 } = {}) {
  const rows = [];
  for (let tick = 0; tick < ticks; tick++) {
    const actors = tick >= 10 && tick < 30 ? [...players, "zombie"] : players;
    for (const [index, actor] of actors.entries()) {
      const phase = tick / 9 + 2 * index;
      const height = Math.max(0, 1.25 * Math.sin(3 * phase));
      rows.push({
        tick,
        actor,
        kind: index < players.length ? "minecraft:player" : "minecraft:zombie",
        x: (-100_000 + 3 * Math.cos(phase) + (tick < 40 ? 0 : 12)).toFixed(6),
        y: (70 + height).toFixed(6),
        z: (2_000 + 3 * Math.sin(phase)).toFixed(6),
        yaw: turn(0, 37.3 * tick + 50 * index).toFixed(2),
        pitch: (85 * Math.sin(2 * phase)).toFixed(2),
        on_ground: Number(height === 0),
      });
    }
  }
  return writeCsv(t, name, rows);
}

/** Checks what viewers see against a CSV file, and keeps the largest errors. */
export class Trace {
  worst = { distance: 0, angle: 0 };
  /** @type {Array<Map<string, Placement>>} By tick, then by the actor's name. */
  #ticks = [];

  /** @param {string} file Its ticks start at 0, and a mob is named after its kind. */
  constructor(file) {
    for (const { tick, actor, x, y, z, yaw, pitch } of readCsv(file)) {
      const position = { x: Number(x), y: Number(y), z: Number(z) };
      const placement = { position, yaw: Number(yaw), pitch: Number(pitch) };
      (this.#ticks[Number(tick)] ??= new Map()).set(actor, placement);
    }
  }

  get lastTick() {
    return this.#ticks.length - 1;
  }

  /**
   * @param {string} actor
   * @param {number} tick May lie between two.
   * @returns {Placement}
   */
  #placement(actor, tick) {
    const from = this.#ticks[Math.floor(tick)].get(actor);
    assert(from);
    const to = this.#ticks[Math.ceil(tick)].get(actor) ?? from;
    const part = tick % 1;
    /** @param {keyof Point} axis */
    const along = (axis) => from.position[axis] + part * (to.position[axis] - from.position[axis]);
    return {
      position: { x: along("x"), y: along("y"), z: along("z") },
      yaw: from.yaw + part * turn(from.yaw, to.yaw),
      pitch: from.pitch + part * (to.pitch - from.pitch),
    };
  }

  /**
   * Asserts that these are the bodies of `tick` and no others, both as the retail client would
   * have them and as mineflayer does.
   *
   * @param {Sighting[]} bodies
   * @param {number} tick
   */
  assertShows(bodies, tick) {
    const nameOf = (/** @type {Sighting} */ body) => body.name ?? body.kind;
    const actors = [...this.#ticks[Math.floor(tick)].keys()];
    assert.deepEqual(bodies.map(nameOf).sort(), actors.sort(), `the bodies at tick ${tick}`);

    for (const body of bodies) {
      const expected = this.#placement(nameOf(body), tick);
      const who = `at tick ${tick}, ${nameOf(body)}`;
      assert(body.mineflayer, `${who} is unknown to mineflayer`);
      for (const seen of [body, body.mineflayer]) {
        this.#measure("distance", distance(seen.position, expected.position), `${who}'s position`);
        this.#measure("angle", turn(seen.yaw, expected.yaw), `${who}'s yaw`);
        this.#measure("angle", turn(seen.pitch, expected.pitch), `${who}'s pitch`);
      }
      this.#measure("angle", turn(body.headYaw, expected.yaw), `${who}'s head`);
    }
  }

  /**
   * Asserts that the frames show `first` and then the ticks that follow it at `speed`.
   *
   * @param {Frame[]} frames
   * @param {number} first
   * @param {number} speed
   */
  assertPlays(frames, first, speed) {
    assert(frames.length > 0, "nothing was played");
    frames.forEach(({ bodies }, index) => this.assertShows(bodies, first + index * speed));
  }

  /** @param {TestContext} t */
  reportWorst(t) {
    const { distance, angle } = this.worst;
    t.diagnostic(`largest errors: ${(distance * 1000).toFixed(2)} mm, ${angle.toFixed(2)}°`);
  }

  /**
   * @param {keyof typeof tolerance} quantity
   * @param {number} error
   * @param {string} what
   */
  #measure(quantity, error, what) {
    assert(Math.abs(error) <= tolerance[quantity], `${what} is off by ${error}`);
    this.worst[quantity] = Math.max(this.worst[quantity], Math.abs(error));
  }
}
