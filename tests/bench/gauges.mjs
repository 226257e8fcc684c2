// What a running server has used, as Linux and its own metrics tell it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";

/**
 * Nanoseconds on a processor, of all its threads and in the kernel too.
 *
 * @param {{ pid: number }} process
 */
export function cpuOf({ pid }) {
  return readdirSync(`/proc/${pid}/task`)
    .map((thread) => parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8")))
    .reduce((sum, time) => sum + time);
}

/**
 * The most bytes that it has had resident.
 *
 * @param {{ pid: number }} process
 */
export function memoryOf({ pid }) {
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
}

/**
 * By name, less `afterimage_`.
 *
 * @param {{ stderr: string }} process Of a server that was given `--metrics`.
 * @returns {Promise<Record<string, number>>}
 */
export async function metricsOf({ stderr }) {
  const [url] = /http:\S+\/metrics/.exec(stderr) ?? assert.fail("it serves no metrics");
  const lines = (await (await fetch(url)).text()).matchAll(/^afterimage_(\S+) (\S+)$/gm);
  return Object.fromEntries(lines.map(([, name, value]) => [name, Number(value)]));
}
