import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { importRecording, scratchFolder, sharedFile, succeed } from "./support/program.mjs";
import { readCsv, turn, writeDance } from "./support/trace.mjs";

/** @import { TestContext } from "node:test" */
/** @import { Row } from "./support/trace.mjs" */

/** Allows for the decimals of the text, and nothing more. */
const slack = { position: 1e-9, angle: 1e-4 };

/**
 * Imports and exports a trace, and checks each row against its original.
 *
 * @param {TestContext} t
 * @param {string} source
 * @param {number} [lookSteps]
 */
async function assertRoundTrip(t, source, lookSteps) {
  const options = lookSteps ? ["--look-steps", String(lookSteps)] : [];
  const recording = await importRecording(t, source, ...options);
  const copy = path.join(scratchFolder(t), "copy.csv");
  await succeed("export", recording, "-o", copy);

  const originals = readCsv(source);
  const rows = readCsv(copy);
  const ticks = (/** @type {Row[]} */ all) => all.map((row) => row.tick);
  assert.deepEqual(ticks(rows), ticks(originals));

  const keyOf = (/** @type {Row} */ row) => `${row.actor} at tick ${row.tick}`;
  const copies = new Map(rows.map((row) => [keyOf(row), row]));
  const worst = { position: 0, angle: 0 };
  for (const original of originals) {
    const key = keyOf(original);
    const row = copies.get(key);
    assert(row, `${key} is missing`);

    const isPlayer = (original.kind ?? "minecraft:player") === "minecraft:player";
    const lookStep = 360 / (lookSteps ?? (isPlayer ? 4096 : 256));
    for (const [column, text] of Object.entries(original)) {
      const [before, after] = [Number(text), Number(row[column])];
      const complaint = `${column} of ${key} went from ${text} to ${row[column]}`;
      if (["x", "y", "z"].includes(column)) {
        worst.position = Math.max(worst.position, Math.abs(after - before));
        assert(worst.position <= 0.001 / 2 + slack.position, complaint);
      } else if (["yaw", "pitch"].includes(column)) {
        worst.angle = Math.max(worst.angle, Math.abs(turn(before, after)));
        assert(Math.abs(turn(before, after)) <= lookStep / 2 + slack.angle, complaint);
      } else if (column === "health") {
        assert(after === before, complaint);
      } else {
        assert(row[column] === text, complaint);
      }
    }
  }
  const { position, angle } = worst;
  t.diagnostic(`largest errors: ${(position * 1000).toFixed(3)} mm, ${angle.toFixed(3)}°`);
}

for (const name of ["duel", "melee"]) {
  const { file, skip } = sharedFile(`traces/${name}.csv`);
  test(`the ${name} comes back within half a step, with its marks and health`, { skip }, (t) =>
    assertRoundTrip(t, file),
  );
}

test("a mob that comes and goes keeps its kind and its ticks", (t) =>
  assertRoundTrip(t, writeDance(t, { ticks: 100 })));

test("more look steps keep angles more exactly", (t) =>
  assertRoundTrip(t, writeDance(t, { ticks: 100 }), 65_536));
