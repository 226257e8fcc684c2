// Plays rounds for as many minutes as its argument says, and judges what the servers hold.

/** @import { TestContext } from "node:test" */

import { setTimeout as sleep } from "node:timers/promises";

import { Series, resources } from "./series.mjs";
import { openTown } from "./town.mjs";

const minutes = Number(process.argv[2]);
const rows = 20;
/** Milliseconds between rounds, in which the servers let go of those who have left. */
const rest = 200;

/**
 * Runs `body` as a test would be run, with its clean-up afterwards.
 *
 * @param {(t: TestContext) => Promise<void>} body
 */
async function scoped(body) {
  let cleanUp = async () => {};
  try {
    await body(/** @type {any} */ ({ after: (/** @type {any} */ step) => (cleanUp = step) }));
  } finally {
    await cleanUp();
  }
}

/** @param {Array<string | number>} cells */
const print = (cells) => console.log(cells.map((cell) => String(cell).padStart(12)).join(""));

await scoped(async (lasting) => {
  const town = await openTown(lasting);
  const all = [
    new Series("the proxy", town.proxy.process.pid),
    new Series("the theatre", town.theatre.process.pid),
  ];
  print([
    "seconds",
    "rounds",
    ...["proxy", "theatre"].flatMap((name) => [`${name} KiB`, ...resources.slice(1)]),
  ]);

  const started = performance.now();
  const seconds = () => (performance.now() - started) / 1000;
  for (let row = 1, round = 0; row <= rows; ++row) {
    const first = round;
    do {
      await scoped((t) => town.play(t, round++));
      await sleep(rest);
      all.forEach((series) => series.read());
    } while (seconds() < (minutes * 60 * row) / rows);
    const floors = all.flatMap((series) => resources.map((one) => series.floor(one, first)));
    print([Math.round(seconds()), round, ...floors]);
  }

  for (const { isFlat, text } of all.flatMap((series) => series.verdicts())) {
    console.log(text);
    process.exitCode = isFlat ? process.exitCode : 1;
  }
});
