// The hits, as `afterimage hits --json` prints them. docs/hits.md says what each figure is.

/** @import { Actor } from "./cast.mjs" */

import { readJson } from "./parts.mjs";

/**
 * @typedef {object} HitRow
 * @property {number} tick
 * @property {number} attacker_index
 * @property {number} victim_index
 * @property {number} reach
 * @property {number} reach_low
 * @property {number} reach_high
 * @property {number} usual_reach
 * @property {number} angle
 * @property {number} angle_low
 * @property {number | null} ping
 * @property {number[]} eye
 * @property {number[]} nearest
 * @property {{ given: number | null, moved: number | null }} knockback
 * @property {string[]} notes
 */

/** @typedef {HitRow & { index: number, frame: number, attacker: Actor, victim: Actor }} Hit */

/**
 * @param {Actor[]} actors
 * @param {number} firstTick
 * @returns {Promise<Hit[]>}
 */
export async function readHits(actors, firstTick) {
  /** @type {HitRow[]} */
  const rows = (await readJson("hits")).flat();
  return rows.map((row, index) =>
    Object.assign(row, {
      index,
      frame: row.tick - firstTick,
      attacker: actors[row.attacker_index],
      victim: actors[row.victim_index],
    }),
  );
}
