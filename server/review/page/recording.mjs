// All that the page knows. It counts time in frames, which are ticks since the first.

/** @import { ActorRow } from "./cast.mjs" */
/** @import { Span } from "./motion.mjs" */

import { castOf } from "./cast.mjs";
import { readGround } from "./ground.mjs";
import { readHits } from "./hits.mjs";
import { readMarks } from "./marks.mjs";
import { Motion } from "./motion.mjs";
import { readJson } from "./parts.mjs";
import { readPlots } from "./plots.mjs";

/** @typedef {{ x: number, y: number, z: number }} Point */
/** @typedef {{ frame: number, anchor: Point, world: string, dimension: string }} SceneRow */
/** @typedef {SceneRow & Span} Scene */

/**
 * @typedef {object} Check
 * @property {string} at
 * @property {string} digest
 * @property {boolean} complete
 * @property {"none" | "unchecked" | "checked"} signature
 * @property {string | null} failure
 */

/**
 * What review/json_parts.cpp writes.
 *
 * @typedef {object} Summary
 * @property {string} label
 * @property {string | null} started
 * @property {string} server
 * @property {string} kind
 * @property {boolean} captured
 * @property {Record<string, string>} attributes
 * @property {number} tickRate
 * @property {number} firstTick
 * @property {number} frames
 * @property {ActorRow[]} actors
 * @property {SceneRow[]} scenes
 * @property {Record<"actors" | "blockChanges" | "marks" | "sections", number>
 *   & Record<"ending" | "interrupted", boolean>} dropped
 * @property {Check} check
 * @property {Span[]} stretches
 * @property {string[]} blocks
 * @property {number} lostSections
 * @property {string | null} whyNoHits
 */

/** @typedef {Awaited<ReturnType<typeof readRecording>>} Recording */

export async function readRecording() {
  /** @type {Summary[]} */
  const [summary] = await readJson("summary");
  if (!summary) {
    throw new Error("its end is missing");
  }
  const actors = castOf(summary.actors);
  const [ground, marks, plots, hits] = await Promise.all([
    readGround(),
    readMarks(actors),
    readPlots(actors),
    readHits(actors, summary.firstTick),
  ]);
  return {
    ...summary,
    actors,
    inBlocks: actors.length === 0 || actors.some(({ kind }) => kind.startsWith("minecraft:")),
    leads: actors.filter((actor) => actor.lead),
    scenes: summary.scenes.map((scene, i) => ({
      ...scene,
      frames: (summary.scenes[i + 1]?.frame ?? summary.frames) - scene.frame,
    })),
    damage: damageIn(summary),
    motion: new Motion(summary.stretches, actors),
    ground,
    marks,
    plots,
    hits,
  };
}

/**
 * The frames that could not be read.
 *
 * @param {Summary} summary
 * @returns {Span[]}
 */
function damageIn({ stretches, frames }) {
  const ends = [0, ...stretches.map((stretch) => stretch.frame + stretch.frames)];
  return ends
    .map((frame, i) => ({ frame, frames: (stretches[i]?.frame ?? frames) - frame }))
    .filter((gap) => gap.frames > 0);
}
