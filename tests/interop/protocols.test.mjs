import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { importRecording, serve, sharedFile } from "./support/program.mjs";
import { releases } from "./support/releases.mjs";
import { Trace, writeDance } from "./support/trace.mjs";
import { join } from "./support/viewer.mjs";

/** @import { TestContext } from "node:test" */

/**
 * Watches a trace from its start, after seeks both ways, and in slow motion.
 *
 * @param {TestContext} t
 * @param {string} file
 * @param {string} release
 */
async function assertFaithful(t, file, release) {
  const trace = new Trace(file);
  const viewer = await join(t, await serve(t, await importRecording(t, file)), { release });

  await viewer.until("50 frames", () => viewer.frames.length >= 50);
  await viewer.control("pause");
  trace.assertPlays(viewer.frames, 0, 1);

  for (const tick of [trace.lastTick, 15, 700, 699, 0, 333]) {
    assert.equal(await viewer.control(`seek ${tick}t`), tick);
    trace.assertShows(viewer.bodies(), tick);
  }

  await viewer.control("speed 0.25");
  trace.assertPlays(await viewer.play(40), 333.25, 0.25);
  trace.reportWorst(t);
}

describe(
  "bodies match their source at full speed, after seeks and slowed",
  { concurrency: 3 },
  () => {
    for (const release of releases) {
      test(`on ${release}`, (t) => assertFaithful(t, writeDance(t), release));
    }

    for (const [name, release] of [
      ["duel", "1.21.4"],
      ["melee", "1.21.11"],
    ]) {
      const { file, skip } = sharedFile(`traces/${name}.csv`);
      test(`in the ${name}, on ${release}`, { skip }, (t) => assertFaithful(t, file, release));
    }
  },
);

describe("a client that has the game's own data is sent names alone", { concurrency: 3 }, () => {
  const alsoKnownAs = new Map([
    ["1.21.1", ["1.21"]],
    ["1.21.3", ["1.21.2"]],
    ["1.21.8", ["1.21.7"]],
    ["1.21.9", ["1.21.10"]],
    ["26.1", ["26.1.1", "26.1.2"]],
  ]);

  for (const release of releases) {
    test(`on ${release}`, async (t) => {
      const theatre = await serve(t, await importRecording(t, writeDance(t, { ticks: 10 })));
      const viewer = await join(t, theatre, { release, hasCorePack: true });

      const [{ packs }] = viewer.received("select_known_packs");
      const offered = packs.map((/** @type {any} */ p) => `${p.namespace}:${p.id} ${p.version}`);
      const names = [release, ...(alsoKnownAs.get(release) ?? [])];
      assert.deepEqual(offered.sort(), names.map((name) => `minecraft:core ${name}`).sort());

      const damageTypes = viewer.world.registries.get("minecraft:damage_type") ?? [];
      assert.deepEqual(
        damageTypes.filter((type) => type.data),
        [],
      );
    });
  }
});
