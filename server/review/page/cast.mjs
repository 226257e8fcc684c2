// Who is in the recording, and what each looks like from above.

import { printableName, stemOf } from "./words.mjs";

/**
 * @typedef {object} ActorRow
 * @property {string} label
 * @property {boolean} named
 * @property {boolean} player
 * @property {string} uuid
 * @property {string} kind
 * @property {string} item
 * @property {string} block
 * @property {number} width Of its hitbox, in blocks.
 * @property {boolean} firstHand
 */

/** @typedef {"body" | "dart" | "ball" | "drop" | "crate"} Shape */

/**
 * A lead is someone whom the recording is about: they get a colour, and the camera stays on them.
 *
 * @typedef {ActorRow & { index: number, shape: Shape, lead: boolean, colour: string }} Actor
 */

/** None is red, which would read as an accusation. */
const leadColours = [
  "#f0901e",
  "#3380f2",
  "#14b39a",
  "#9d68f2",
  "#e968b8",
  "#86b81c",
  "#2cb9e8",
  "#d4b00d",
];
export const extraColour = "#8a9099";

/** @type {Array<[RegExp, Shape]>} A kind that fits none, of this game or another, is a body. */
const shapeRules = [
  [/(^|_)(arrow|trident|rocket|bullet|bolt|missile|projectile)$/, "dart"],
  [/(ball|pearl|potion|charge|grenade)$|^(egg|eye_of_ender|wither_skull)$/, "ball"],
  [/_(bottle|bobber|spit)$/, "ball"],
  [/^(item|experience_orb|end_crystal|area_effect_cloud|evoker_fangs|leash_knot)$/, "drop"],
  [/^(tnt|falling_block)$|(boat|raft|minecart)$/, "crate"],
];

/**
 * @param {ActorRow[]} rows
 * @returns {Actor[]}
 */
export function castOf(rows) {
  const actors = rows.map((row, index) => {
    const shape = shapeRules.find(([rule]) => rule.test(stemOf(row.kind)))?.[1] ?? "body";
    return {
      ...row,
      label: printableName(row.label),
      index,
      shape,
      lead: false,
      colour: extraColour,
    };
  });

  const bodies = actors.filter((actor) => actor.shape === "body");
  const choices = [bodies.filter((a) => a.player), bodies.filter((a) => a.named), bodies, actors];
  for (const [rank, actor] of (choices.find((choice) => choice.length > 0) ?? []).entries()) {
    actor.lead = true;
    actor.colour = leadColours[rank % leadColours.length];
  }
  return actors;
}
