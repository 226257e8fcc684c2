// Holds a recording to the positions that bots sent, and to when they sent them.

/** @import { Note } from "./squid.mjs" */
/** @import { Viewer } from "./viewer.mjs" */
/** @import { Point } from "./world.mjs" */

import assert from "node:assert/strict";

/** @typedef {Point & { time: number, teleport?: boolean }} Step In milliseconds of `hrtime`. */
/** @typedef {{ name: string, steps: Step[] }} Path */

const tolerance = 0.002;
const tickLength = 50;

/** @param {bigint} time */
const milliseconds = (time) => Number(time / 1000n) / 1000;

/**
 * @param {Point} a
 * @param {Point} b
 */
const near = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z) <= tolerance;

/**
 * Starts to note each position that a bot sends, or is teleported to. It must be standing still.
 *
 * @param {Viewer} viewer
 * @returns {Path}
 */
export function notePath({ bot, client }) {
  /** @type {Step[]} */
  const steps = [{ ...bot.entity.position, time: -Infinity }];
  client.on("position", (/** @type {Point} */ { x, y, z }) => {
    steps.push({ x, y, z, time: milliseconds(process.hrtime.bigint()), teleport: true });
  });
  const write = client.write.bind(client);
  client.write = (/** @type {string} */ name, /** @type {any} */ packet) => {
    if (name === "position" || name === "position_look") {
      const { x, y, z } = packet;
      steps.push({ x, y, z, time: milliseconds(process.hrtime.bigint()) });
    }
    write(name, packet);
  };
  return { name: bot.username, steps };
}

/**
 * The server's tick at a moment, between those of its time packets.
 *
 * @param {Array<{ age: number, time: number }>} reports
 * @param {number} time
 */
function tickAt(reports, time) {
  const before = reports.findLast((report) => report.time <= time) ?? reports[0];
  const after = reports[reports.indexOf(before) + 1];
  const length = after ? (after.time - before.time) / (after.age - before.age) : tickLength;
  return before.age + (time - before.time) / length;
}

/**
 * How far the machine let things slip while the bots moved, in milliseconds: the most that one of
 * the server's seconds was out, or that a position took to reach it.
 *
 * @param {Array<{ time: number }>} reports
 * @param {Note[]} notes
 * @param {Path[]} paths
 */
function disturbance(reports, notes, paths) {
  const start = Math.min(...paths.map(({ steps }) => steps[1].time));
  const laps = reports.slice(1).map(({ time }, i) => ({ time, length: time - reports[i].time }));
  const delays = paths.flatMap(({ name, steps }) =>
    steps
      .slice(1)
      .filter(({ teleport }) => !teleport)
      .map(({ x, y, z, time }) => {
        const arrival = notes.find(
          (note) =>
            note.moved === name &&
            milliseconds(note.time) >= time &&
            note.to &&
            near(note.to, { x, y, z }),
        );
        return arrival ? milliseconds(arrival.time) - time : 0;
      }),
  );
  const slips = laps
    .filter(({ time }) => time > start)
    .map(({ length }) => Math.abs(length - 1000));
  return Math.max(...slips, ...delays);
}

/**
 * Every row must be within 2 mm of a position that its bot sent, in order, and within one tick of
 * the time for which that position held. Each 25 ms by which the machine let things slip allows one
 * tick more, since nothing then knows the time any better. Returns what was found.
 *
 * @param {Array<Record<string, any>>} rows Of a CSV export.
 * @param {Path[]} paths
 * @param {Note[]} notes flying-squid's.
 */
export function checkPaths(rows, paths, notes) {
  const reports = notes.flatMap(({ age, time }) =>
    age ? [{ age, time: milliseconds(time) }] : [],
  );
  // A recording does not say which of the server's ticks it starts at. Each row narrows that down.
  let earliest = -Infinity;
  let latest = Infinity;
  let places = 0;

  for (const { name, steps } of paths) {
    let first = 0;
    for (const row of rows.filter(({ actor }) => actor === name)) {
      const place = /** @type {Point} */ (row);
      const found = steps.findIndex((step, i) => i >= first && near(step, place));
      assert(found >= 0, `${name} never sent ${row.x}, ${row.y}, ${row.z}, of tick ${row.tick}`);
      places += Number(found > first);
      first = found;
      // A respawn takes back a step that was on its way, and the place before it holds again.
      const again = steps.findLastIndex((step) => step.teleport && near(step, place));
      const next = steps.find((step, i) => i > Math.max(first, again) && !near(step, place));
      earliest = Math.max(earliest, tickAt(reports, steps[first].time) - row.tick);
      latest = Math.min(latest, tickAt(reports, next?.time ?? Infinity) - row.tick);
    }
  }

  const ticksOut = Math.max(0, (earliest - latest) / 2);
  const allowed = 1 + Math.floor(disturbance(reports, notes, paths) / 25);
  assert(ticksOut <= allowed, `positions are ${ticksOut} ticks out, where ${allowed} is allowed`);
  return { places, ticksOut, allowed };
}
