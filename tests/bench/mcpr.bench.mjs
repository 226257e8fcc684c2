// Importing an .mcpr file, against only parsing it with minecraft-protocol. Each is a whole process.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";

import { program, succeed } from "../interop/support/program.mjs";
import { newestRelease } from "../interop/support/releases.mjs";
import { bytes, nanoseconds, relative } from "./figure.mjs";
import { fighters, writeFight } from "./mcpr-fight.mjs";
import { trial } from "./trial.mjs";

const runs = 5;

/**
 * The run of median length, of a command that must succeed without a warning.
 *
 * @param {...string} command
 */
function timed(...command) {
  const results = Array.from({ length: runs }, () => {
    const start = performance.now();
    const { status, stderr, error } = spawnSync("time", ["--format", "%U %S %M", ...command]);
    const time = 1e6 * (performance.now() - start);
    assert.ifError(error);
    assert(status === 0 && /^[\d. ]+\n$/.test(String(stderr)), String(stderr));
    const [user, system, kibibytes] = String(stderr).split(" ").map(Number);
    return { time, cpu: 1e9 * (user + system), memory: 1024 * kibibytes };
  });
  return results.sort((a, b) => a.time - b.time)[Math.floor(runs / 2)];
}

/**
 * @param {ReturnType<typeof writeFight>} fight
 * @param {number} ticks
 */
async function importing({ file, hits }, ticks) {
  const recording = `${file}.aimg`;
  const cost = timed(program, "import", file, "-o", recording);
  const info = JSON.parse(await succeed("info", recording, "--json"));
  assert.deepEqual([info.ticks, info.actors.length, info.marks.attack], [ticks, fighters, hits]);
  return cost;
}

export default function measure() {
  return trial(async (t) => {
    const tenth = await importing(writeFight(t, 1200), 1200);
    const fight = writeFight(t, 12_000);
    const whole = await importing(fight, 12_000);
    const baseline = path.join(import.meta.dirname, "mcpr-baseline.mjs");
    const parsing = timed(process.execPath, baseline, fight.file, newestRelease);

    const what = "`.mcpr` import, ten minutes of 50 players";
    const growth = "`.mcpr` import, ten minutes against one (the limit is 30)";
    return [
      relative(`${what}: time`, whole.time, parsing.time, nanoseconds, { atLeast: 5 }),
      relative(`${what}: CPU`, whole.cpu, parsing.cpu, nanoseconds),
      relative(`${what}: memory`, whole.memory, parsing.memory, bytes),
      relative(`${growth}: time`, whole.time, tenth.time, nanoseconds, { atMost: 10 }),
      relative(`${growth}: memory`, whole.memory, tenth.memory, bytes, { atMost: 10 }),
    ];
  });
}
