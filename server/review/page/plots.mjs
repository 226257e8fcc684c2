// Health, ping and TPS through all the recording, as review/timeline.cpp writes them.

/** @import { Actor } from "./cast.mjs" */

import { readRows } from "./parts.mjs";
import { countUpTo } from "./search.mjs";

/** One quantity of one actor, or of the world. */
export class Series {
  /** @type {Array<{ frame: number, value: number }>} Each holds until the next. NaN is none. */
  points = [];
  peak = 0;

  /** @param {number} frame */
  at(frame) {
    return this.points[countUpTo(this.points, frame) - 1]?.value ?? NaN;
  }
}

/** @typedef {Map<Actor | null, Series>} Plot By owner, which is null for the world. */

/** @param {Actor[]} actors */
export async function readPlots(actors) {
  /** @type {Plot[]} */
  const plots = [new Map(), new Map(), new Map()];
  let frame = 0;
  await readRows("plots", (row) => {
    frame += row.varint();
    const [owner, plot, value] = [row.actor(actors), plots[row.varint()], row.double()];
    const series = plot.get(owner) ?? new Series();
    plot.set(owner, series);
    series.points.push({ frame, value });
    series.peak = Number.isFinite(value) ? Math.max(series.peak, value) : series.peak;
  });
  const [health, ping, tps] = plots;
  return { health, ping, tps };
}
