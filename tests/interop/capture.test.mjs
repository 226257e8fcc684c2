// What Mojang's own 1.21.5 server sent one client, imported, then watched on other versions.

/** @import { Chunk, Moment } from "./support/capture.mjs" */
/** @import { Viewer } from "./support/viewer.mjs" */
/** @import { Body } from "./support/world.mjs" */

import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";

import { readCapture } from "./support/capture.mjs";
import {
  importRecording,
  run,
  scratchFolder,
  serve,
  sharedFile,
  succeed,
} from "./support/program.mjs";
import { newestRelease, oldestRelease } from "./support/releases.mjs";
import { distance, tolerance, turn } from "./support/trace.mjs";
import { join } from "./support/viewer.mjs";

const { file, skip } = sharedFile("corpus/vanilla-770.mcpr");
const capturedOn = "1.21.5";
const millisecondsPerTick = 50;

/**
 * Every pair of block states that lie at one place in two columns, with the first such place.
 *
 * @param {any} original
 * @param {any} copy
 */
function statePairs(original, copy) {
  const places = new Map();
  for (let y = original.minY; y < original.minY + original.worldHeight; y++) {
    for (let index = 0; index < 256; index++) {
      const at = { x: index & 15, y, z: index >> 4 };
      const pair = original.getBlockStateId(at) * 2 ** 16 + copy.getBlockStateId(at);
      if (!places.has(pair)) {
        places.set(pair, at);
      }
    }
  }
  return [...places.values()].map((at) => ({
    at,
    was: original.getBlock(at),
    is: copy.getBlock(at),
  }));
}

/**
 * Asserts that the viewer has every block, and returns those that its version had to replace.
 *
 * @param {Viewer} viewer
 * @param {Chunk[]} chunks
 */
async function assertSameGround(viewer, chunks) {
  const standIns = new Set();
  for (const { x, z, column } of chunks) {
    const copy = await viewer.until(`chunk ${x},${z}`, () => viewer.bot.world.getColumn(x, z));
    for (const { at, was, is } of statePairs(column, copy)) {
      const where = `${was.name} at ${16 * x + at.x},${at.y},${16 * z + at.z} became ${is.name}`;
      if (was.name in viewer.world.game.blocksByName) {
        assert.deepEqual([is.name, is.getProperties()], [was.name, was.getProperties()], where);
      } else {
        assert.equal(is.boundingBox, was.boundingBox, where);
        standIns.add(`${was.name} as ${is.name}`);
      }
    }
  }
  return [...standIns];
}

/**
 * @param {Body} a
 * @param {Body} b
 */
const alike = (a, b) =>
  a.kind === b.kind &&
  distance(a.position, b.position) <= tolerance.distance &&
  [turn(a.yaw, b.yaw), turn(a.pitch, b.pitch), turn(a.headYaw, b.headYaw)].every(
    (error) => Math.abs(error) <= tolerance.angle,
  );

/**
 * Whether these are the mobs of a moment.
 *
 * @param {Body[]} bodies
 * @param {Moment} moment
 */
function show(bodies, moment) {
  return (
    bodies.length === moment.bodies.length &&
    moment.bodies.every((original) => bodies.some((body) => alike(body, original)))
  );
}

describe("a capture from the game's own server", { skip, concurrency: 2 }, () => {
  test("imports with no packet unread", async (t) => {
    const recording = path.join(scratchFolder(t), "vanilla.aimg");
    const { status, stdout, stderr } = await run("import", file, "-o", recording);
    assert.equal(status, 0);
    assert.equal(stderr, "", "unread packets are warned of");
    assert.doesNotMatch(stdout, /[1-9]\d* unread/);

    const { actors } = JSON.parse(await succeed("info", recording, "--json"));
    const kinds = actors.map((/** @type {any} */ actor) => actor.kind.replace("minecraft:", ""));
    // The bot that made the capture is not among them: a server never spawns a player's own body.
    assert.deepEqual(kinds.sort(), ["bat", "bat", "bat", "bat", "bat", "rabbit", "rabbit"]);
  });

  test("starts its viewer on the surface, near its mobs", async (t) => {
    const viewer = await join(t, await serve(t, await importRecording(t, file)));
    await viewer.until("a greeting", () => viewer.messages.length > 0);
    await viewer.control("seek 1:00");
    const at = viewer.world.placedAt;
    assert(at);

    const [x, y, z] = [at.x, at.y, at.z].map(Math.floor);
    await viewer.until("the ground", () => viewer.blockAt({ x, y, z }));
    assert.notEqual(viewer.blockAt({ x, y: y - 1, z }), "air");
    for (let above = y; above < 320; above++) {
      assert.equal(viewer.blockAt({ x, y: above, z }), "air");
    }
    assert(viewer.bodies().some((mob) => distance(mob.position, at) < 16));
  });

  for (const release of [oldestRelease, newestRelease]) {
    test(`shows every block of its ground on ${release}`, async (t) => {
      const { chunks } = readCapture(file, capturedOn);
      const viewer = await join(t, await serve(t, await importRecording(t, file)), { release });

      assert.equal(chunks.length, 9);
      const standIns = await assertSameGround(viewer, chunks);
      t.diagnostic(`stand-ins: ${standIns.join(", ") || "none"}`);
    });

    test(`shows its mobs as they moved on ${release}`, async (t) => {
      const { moments } = readCapture(file, capturedOn);
      const recording = await importRecording(t, file);
      const { ticks } = JSON.parse(await succeed("info", recording, "--json"));
      const viewer = await join(t, await serve(t, recording), { release });

      // Played through, each frame is a moment of the original, and they come in order.
      const last = moments[moments.length - 1];
      await viewer.until("the last moment", () => show(viewer.bodies(), last));
      let reached = 0;
      for (const [index, { bodies }] of viewer.frames.entries()) {
        reached = moments.findIndex((moment, i) => i >= reached && show(bodies, moment));
        assert(reached >= 0, `frame ${index} shows what never was`);
      }
      assert(viewer.frames.length > ticks / 2, `there were only ${viewer.frames.length} frames`);

      // Sought, each tick is a moment within a tick of its time. The two clocks end together.
      await viewer.control("pause");
      for (let tick = ticks - 1; tick >= 0; tick -= 5) {
        await viewer.control(`seek ${tick}t`);
        const time = last.milliseconds - (ticks - 1 - tick) * millisecondsPerTick;
        const from = moments.findLastIndex((m) => m.milliseconds < time - millisecondsPerTick);
        const nearby = moments.filter(
          (m, i) => i >= from && m.milliseconds <= time + millisecondsPerTick,
        );
        const bodies = viewer.bodies();
        assert(
          nearby.some((moment) => show(bodies, moment)),
          `tick ${tick} is not ${time} ms`,
        );
      }
    });
  }
});
