// What happened, as review/timeline.cpp writes it.

/** @import { Actor } from "./cast.mjs" */

import { readRows } from "./parts.mjs";
import { brief, printable } from "./words.mjs";

/**
 * @typedef {object} Mark
 * @property {number} frame
 * @property {string} kind
 * @property {Actor | null} actor
 * @property {Actor | null} target
 * @property {string} text
 * @property {number[]} numbers
 * @property {{ x: number, z: number } | null} place
 */

/** @param {Actor[]} actors */
export async function readMarks(actors) {
  /** @type {Mark[]} */
  const marks = [];
  await readRows("marks", (row) => {
    marks.push({
      frame: (marks.at(-1)?.frame ?? 0) + row.varint(),
      kind: row.text(),
      actor: row.actor(actors),
      target: row.actor(actors),
      text: printable(row.text()),
      numbers: Array.from({ length: row.varint() }, () => row.double()),
      place: row.varint() ? { x: row.zigzag() / 100, z: row.zigzag() / 100 } : null,
    });
  });
  return marks;
}

const deeds = new Map([
  ["respawn", "respawned"],
  ["teleport", "teleported"],
  ["totem", "used a totem"],
  ["quit", "left"],
  ["shield_disabled", "had their shield disabled"],
]);

/**
 * What the page says of a mark, before its text. What was recorded is never part of a sentence, so
 * that it cannot be taken for the page's own words.
 *
 * @param {Mark} mark
 * @returns {Array<Actor | string>}
 */
export function describeMark({ kind, actor, target, numbers }) {
  const who = actor ?? "Someone";
  switch (kind) {
    case "chat":
      return actor ? [actor] : ["Server"];
    case "death":
      return target ? [who, " was killed by ", target] : [who, " died"];
    case "explosion":
    case "blast":
      return [numbers.length > 0 ? `Explosion of power ${brief(numbers[0])}` : "Explosion"];
  }
  if (deeds.has(kind)) {
    return [who, ` ${deeds.get(kind)}`];
  }
  return [
    kind,
    ...(actor ? [" · ", actor] : []),
    ...(target ? [" → ", target] : []),
    ...(numbers.length > 0 ? [` · ${numbers.map(brief).join(", ")}`] : []),
  ];
}
