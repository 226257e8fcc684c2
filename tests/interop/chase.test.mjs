// examples/chase from end to end: black box, catalog, theatre and client.

/** @import { TestContext } from "node:test" */
/** @import { Packet, Viewer } from "./support/viewer.mjs" */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { describe, test } from "node:test";

import { newDatabase, noPostgres } from "./support/postgres.mjs";
import { runExample, scratchFolder, serve, succeed } from "./support/program.mjs";
import { newestRelease, oldestRelease } from "./support/releases.mjs";
import { join } from "./support/viewer.mjs";

/** The capture is of the minute up to the death, at tick 2000. */
const ticks = { pearl: 1860 - 801, portal: 1900 - 801, blast: 1960 - 801, death: 2000 - 801 };
const crater = [
  { x: 25, y: 31, z: 4 },
  { x: 26, y: 30, z: 5 },
];

/**
 * @param {TestContext} t
 * @param {string} [data]
 * @param {...string} database Its URL, if it is not SQLite.
 */
async function captureChase(t, data = path.join(scratchFolder(t), "data"), ...database) {
  const printed = await runExample("chase", data, ...database);
  const [, id] = /^Captured ticks 801 to 2040 as (\w+)\n$/.exec(printed) ?? assert.fail(printed);
  return { data, id };
}

/** @param {Viewer} viewer */
const placesOf = (viewer) =>
  Object.fromEntries(viewer.bodies().map(({ name, position }) => [name, position]));

/**
 * @param {Viewer} viewer
 * @param {string} text
 * @returns {Promise<string[]>}
 */
async function complete(viewer, text) {
  const transactionId = viewer.received("tab_complete").length;
  viewer.client.write("tab_complete", { transactionId, text });
  const answer = () => viewer.received("tab_complete")[transactionId];
  const { matches } = await viewer.until(text, answer);
  return matches.map((/** @type {any} */ { match }) => match);
}

describe("a captured chase", { concurrency: true }, () => {
  for (const release of [oldestRelease, newestRelease]) {
    test(`has the right ground in each scene, and no onlookers, on ${release}`, async (t) => {
      const { data, id } = await captureChase(t);
      const theatre = await serve(t, "--data", data, "--staff", "Staff");
      const viewer = await join(t, theatre, { name: "Staff", release });
      const blocks = () => crater.map((at) => viewer.blockAt(at));

      const { text } = await viewer.send("list runner");
      assert.match(text, /^\w+ \(1:01\.9\): death Runner on survival, \S+Z, with Runner, Hunter$/);
      await viewer.send(`watch ${id.toUpperCase()}`);
      await viewer.control("pause");
      await viewer.control("seek 0");
      await viewer.until("the grass", () => viewer.blockAt({ x: 127, y: 0, z: -48 }));
      await viewer.until("the far edge", () => viewer.blockAt({ x: -48, y: 0, z: 48 }));
      assert.equal(viewer.world.dimension.min_y, -64);
      assert.deepEqual(placesOf(viewer).Runner, { x: 0.5, y: 64, z: 0.5 });
      // The route ends at x = 75, so the ground is the chunks from -32 to 107.
      const along = [-33, -32, 0, 111, 112].map((x) => viewer.blockAt({ x, y: 63, z: 0 }));
      assert.deepEqual(along, ["air", "grass_block", "grass_block", "grass_block", "air"]);

      // A pearl keeps the scene.
      const overworld = viewer.world.name;
      await viewer.control(`seek ${ticks.pearl}t`);
      assert.equal(viewer.world.name, overworld);
      assert.equal(placesOf(viewer).Runner.x, 65.5);

      // Played through the portal, the Nether's ground is there before anybody moves on it.
      await viewer.control(`seek ${ticks.portal - 2}t`);
      /** @type {unknown} */
      let atFirstStep;
      viewer.client.on("packet", (/** @type {any} */ packet, /** @type {Packet} */ { name }) => {
        if (name === "rel_entity_move" && packet.dX !== 0 && viewer.world.name !== overworld) {
          atFirstStep ??= [viewer.blockAt({ x: 10, y: 31, z: 0 }), ...blocks()];
        }
      });
      await viewer.control("resume");
      await viewer.until("a step in the Nether", () => atFirstStep);
      await viewer.control("pause");
      assert.deepEqual(atFirstStep, ["netherrack", "netherrack", "netherrack"]);
      assert.deepEqual([viewer.world.dimension.min_y, viewer.world.dimension.height], [0, 256]);
      assert.equal(viewer.blockAt({ x: 0, y: 63, z: 0 }), "air");
      const { x, y, z } = viewer.world.placedAt ?? assert.fail();
      assert(Math.hypot(x - 10, y - 32, z) < 12, "the viewer was left behind");

      await viewer.control(`seek ${ticks.blast - 1}t`);
      assert.deepEqual(blocks(), ["netherrack", "netherrack"]);
      await viewer.control("step 1");
      assert.deepEqual(blocks(), ["air", "air"]);
      await viewer.control(`seek ${ticks.death - 1}t`);
      await viewer.control("resume");
      await viewer.until("the fall", () =>
        viewer.frames.some(({ bodies }) => bodies.some(({ metadata }) => metadata.health === 0)),
      );
      await viewer.control("pause");
      await viewer.control(`seek ${ticks.portal}t`);
      assert.deepEqual(blocks(), ["netherrack", "netherrack"]);

      // All of the chase, from before the chat.
      await viewer.control("seek 1000t");
      await viewer.control("speed 8");
      await viewer.control("resume");
      const crateredFloor = () => viewer.blockAt({ x: 25, y: 29, z: 4 }) === "netherrack";
      await viewer.until("the crater", () => crateredFloor() && blocks()[0] === "air");
      assert.deepEqual(viewer.recordedChat, ["[replay] <Runner> leave me alone"]);
      const seen = new Set(viewer.frames.flatMap(({ bodies }) => bodies.map(({ name }) => name)));
      assert.deepEqual([...seen].sort(), ["Hunter", "Runner"]);
      const everything = JSON.stringify(viewer.packets, (_, v) => (typeof v === "bigint" ? 0 : v));
      assert.doesNotMatch(everything, /Moderator|Bystander/);
      assert.doesNotMatch(await succeed("info", id, "--data", data), /Moderator|Bystander/);
    });
  }

  test("is for staff until it is shared, and may arrive while the theatre runs", async (t) => {
    const data = path.join(scratchFolder(t), "data");
    const theatre = await serve(t, "--data", data, "--staff", "Staff");
    const staff = await join(t, theatre, { name: "Staff" });
    const guest = await join(t, theatre, { name: "Guest" });
    const { id } = await captureChase(t, data);

    assert.deepEqual(await complete(staff, "/replay watch "), [id]);
    assert.deepEqual(await complete(guest, "/replay watch "), []);
    assert.match((await staff.send(`watch ${id}`)).text, /^Watching/);
    assert.match((await guest.send("list")).text, /no recordings here for you/);
    assert.match((await guest.send(`watch ${id}`)).text, /^There is no recording/);
    assert.match((await guest.send(`share ${id}`)).text, /for staff/);

    assert.match((await staff.send(`share ${id}`)).text, /is now shared/);
    assert.match((await staff.send(`pin ${id}`)).text, /is now pinned/);
    const [entry] = JSON.parse(await succeed("list", "--json", "--data", data));
    assert.deepEqual([entry.shared, entry.pinned, entry.captured], [true, true, true]);
    assert.match((await guest.send(`watch ${id}`)).text, /^Watching/);

    assert.match((await staff.send(`share ${id}`)).text, /is no longer shared/);
    assert.match((await guest.send(`watch ${id}`)).text, /^There is no recording/);
  });

  test("plays in a lobby that shares only PostgreSQL", { skip: noPostgres }, async (t) => {
    const url = newDatabase();
    const { id } = await captureChase(t, undefined, url);
    const lobby = await serve(t, "--database", url, "--staff", "Staff");
    const viewer = await join(t, lobby, { name: "Staff" });
    assert.match((await viewer.send("list")).text, new RegExp(`^${id} .* on survival,`));
    await viewer.send(`watch ${id}`);
    await viewer.until("grass", () => viewer.blockAt({ x: 0, y: 63, z: 0 }) === "grass_block");
    assert.deepEqual(Object.keys(placesOf(viewer)), ["Runner", "Hunter"]);
  });

  test("plays with a hole and a warning when its ground is lost", async (t) => {
    const { data, id } = await captureChase(t);
    const damage = "PRAGMA foreign_keys = OFF; DELETE FROM sections";
    execFileSync("sqlite3", [path.join(data, "catalog.db"), damage]);
    const viewer = await join(t, await serve(t, "--data", data, id));
    await viewer.until("the warning", () =>
      viewer.messages.some(({ text }) => /cannot be shown/.test(text)),
    );
    await viewer.control("seek 1000t");
    assert.deepEqual(Object.keys(placesOf(viewer)), ["Runner", "Hunter"]);
    assert.equal(viewer.blockAt({ x: 0, y: 63, z: 8 }), "air");
  });
});
