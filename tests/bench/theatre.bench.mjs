// The theatre on one core, where each viewer has a playback of melee.csv to themself.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { pid as ownPid } from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

import { defer } from "../interop/support/cleanup.mjs";
import { until } from "../interop/support/patience.mjs";
import { importRecording, serve, sharedFile } from "../interop/support/program.mjs";
import { tap } from "../interop/support/tap.mjs";
import { Drain } from "./drain.mjs";
import { absolute, bytes, nanoseconds, relative } from "./figure.mjs";
import { cpuOf, memoryOf, metricsOf } from "./gauges.mjs";
import { trial } from "./trial.mjs";

const melee = sharedFile("traces/melee.csv");
const fighters = 50;
const cores = availableParallelism();
const pin = (/** @type {number | undefined} */ pid, /** @type {string} */ list) =>
  void execFileSync("taskset", ["--all-tasks", "--pid", "--cpu-list", list, String(pid)]);
const movesOf = (/** @type {Drain} */ viewer) =>
  viewer.count("rel_entity_move", "entity_move_look");

/**
 * The bound of the histogram's bucket that holds the 99th percentile of the ticks between two
 * readings, in nanoseconds.
 *
 * @param {Record<string, number>} before
 * @param {Record<string, number>} after
 */
function p99Bound(before, after) {
  const ticks = after.tick_seconds_count - before.tick_seconds_count;
  const bucket = Object.keys(after).find(
    (name) => name.startsWith("tick_seconds_bucket") && after[name] - before[name] >= 0.99 * ticks,
  );
  return 1e9 * Number(bucket?.split('"')[1]);
}

/**
 * @param {number} audience
 * @param {number} seconds
 */
const perform = (audience, seconds) =>
  trial(async (t) => {
    const theatre = await serve(
      t,
      await importRecording(t, melee.file),
      "--metrics",
      "127.0.0.1:0",
    );
    const { process } = theatre;
    // The clients would otherwise be woken on the server's core, and take turns with it.
    pin(process.pid, "0");
    pin(ownPid, `1-${cores - 1}`);
    defer(t, () => pin(ownPid, `0-${cores - 1}`));
    const empty = memoryOf(process);

    /** @type {Drain[]} */
    const viewers = [];
    const join = async (/** @type {number} */ number) => {
      const client = tap(t, theatre, `Viewer${number}`);
      await until("a viewer to join", () => client.state === "play");
      viewers.push(new Drain(client));
    };
    while (viewers.length < audience) {
      await Promise.all(Array.from({ length: 25 }, (_, i) => join(viewers.length + i)));
    }
    await until("all to be watching", () => viewers.every((viewer) => movesOf(viewer) > fighters));

    const movesBefore = viewers.map(movesOf);
    const before = await metricsOf(process);
    const cpuBefore = cpuOf(process);
    await sleep(1000 * seconds);
    const after = await metricsOf(process);
    const cpu = cpuOf(process) - cpuBefore;

    const ticks = after.tick_seconds_count - before.tick_seconds_count;
    assert.equal(after.viewers, audience);
    viewers.forEach((viewer, i) => {
      const moves = (movesOf(viewer) - movesBefore[i]) / ticks;
      assert(viewer.connected && moves > 0.8 * fighters, `a viewer had ${moves} moves a tick`);
    });
    return {
      p99: p99Bound(before, after),
      mean: (1e9 * (after.tick_seconds_sum - before.tick_seconds_sum)) / ticks,
      cpu: cpu / ticks / audience,
      memory: (memoryOf(process) - empty) / audience,
    };
  });

export default async function measure() {
  if (melee.skip) {
    console.error(`skipped: ${melee.skip}`);
    return [];
  }
  const tenth = await perform(50, 8);
  const whole = await perform(500, 20);
  const growth = "theatre, 500 viewers against 50 (it seats 1,000)";
  return [
    absolute("theatre, 500 viewers: p99 tick is within", whole.p99, nanoseconds, { atMost: 50e6 }),
    absolute("theatre, 500 viewers: mean tick", whole.mean, nanoseconds),
    absolute("theatre, 500 viewers: memory for each", whole.memory, bytes, { atMost: 1e6 }),
    relative(`${growth}: CPU a viewer and tick`, whole.cpu, tenth.cpu, nanoseconds, { atMost: 1 }),
    relative(`${growth}: memory for each`, whole.memory, tenth.memory, bytes, { atMost: 1 }),
  ];
}
