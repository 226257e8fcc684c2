// The duel of examples/duel, as the demo shows it.

/** @import { TestContext } from "node:test" */
/** @import { Frame, Viewer } from "./support/viewer.mjs" */

import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";

import { recordDemo, scratchFolder, serve, succeed } from "./support/program.mjs";
import { newestRelease, oldestRelease, releases } from "./support/releases.mjs";
import { Trace } from "./support/trace.mjs";
import { join } from "./support/viewer.mjs";

const poses = { standing: 0, sneaking: 5 };
const flags = { sneaking: 0x02, sprinting: 0x08 };
const allSkinLayers = 0x7f;

/** The charge is set at tick 29, and at tick 129 it takes the floor below with it. */
const charge = { x: 5, y: 64, z: -6 };
const stages = [
  { tick: 28, blocks: ["air", "cut_sandstone", "dirt"] },
  { tick: 29, blocks: ["tnt", "cut_sandstone", "dirt"] },
  { tick: 129, blocks: ["air", "air", "air"] },
];

/** @param {Viewer} viewer */
const blocksAtCharge = (viewer) =>
  [0, 1, 2].map((depth) => viewer.blockAt({ ...charge, y: charge.y - depth }));

/**
 * Every block of the arena, and of the air around it.
 *
 * @param {Viewer} viewer
 */
function arena(viewer) {
  const blocks = [];
  for (let y = 58; y < 68; y++) {
    for (let z = -16; z < 16; z++) {
      for (let x = -16; x < 16; x++) {
        blocks.push(viewer.blockAt({ x, y, z }));
      }
    }
  }
  return blocks;
}

/**
 * Joins, and pauses at the first tick with the arena loaded.
 *
 * @param {TestContext} t
 * @param {{ port: number }} theatre
 * @param {import("./support/viewer.mjs").Options} [options]
 */
async function takeSeat(t, theatre, options) {
  const viewer = await join(t, theatre, options);
  await viewer.until("the arena", () => viewer.frames.length > 0 && arena(viewer).every(Boolean));
  await viewer.control("pause");
  await viewer.control("seek 0");
  return viewer;
}

/**
 * @param {Frame[]} frames
 * @param {string} name
 */
const packetsIn = (frames, name) =>
  frames.flatMap(({ packets }) => packets.filter((p) => p.name === name).map((p) => p.data));

describe("the demo duel", { concurrency: 3 }, () => {
  for (const release of releases) {
    test(`has its fighters, their gear and the whole fight on ${release}`, async (t) => {
      const recording = await recordDemo(t);
      const { marks } = JSON.parse(await succeed("info", recording, "--json"));
      const viewer = await takeSeat(t, await serve(t, recording), { release });

      const fighters = viewer.bodies();
      const gear = (/** @type {string} */ weapon, /** @type {string} */ armour) => ({
        main_hand: weapon,
        off_hand: "shield",
        chest: `${armour}_chestplate`,
        feet: `${armour}_boots`,
      });
      assert.deepEqual(
        fighters.map((body) => [
          body.name,
          body.metadata.player_mode_customisation,
          body.equipment,
        ]),
        [
          ["Red", allSkinLayers, gear("diamond_sword", "diamond")],
          ["Blue", allSkinLayers, gear("iron_axe", "iron")],
        ],
      );

      for (const [tick, pose, set] of [
        [5, poses.sneaking, flags.sneaking],
        [45, poses.standing, flags.sprinting],
        [0, poses.standing, 0],
      ]) {
        await viewer.control(`seek ${tick}t`);
        const { metadata } = viewer.bodies()[0];
        assert.deepEqual([metadata.pose, metadata.shared_flags], [pose, set], `at tick ${tick}`);
      }

      const first = viewer.frames.length;
      await viewer.control("speed 8");
      await viewer.control("resume");
      await viewer.until("the loser to go", () => viewer.world.bodies.size === 1);
      const frames = viewer.frames.slice(first);

      assert.equal(
        packetsIn(frames, "animation").filter((p) => p.animation === 0).length,
        marks.swing,
      );
      assert.equal(packetsIn(frames, "damage_event").length, marks.hurt);
      assert.equal(packetsIn(frames, "hurt_animation").length, marks.hurt);

      // The client tips a body over for as long as its health is zero.
      const loser = fighters.find((body) => !viewer.world.bodies.has(body.id));
      const lastSeen = frames
        .flatMap((frame) => frame.bodies)
        .findLast((body) => body.id === loser?.id);
      assert.equal(lastSeen?.metadata.health, 0);
      assert(viewer.recordedChat.includes("[replay] <Red> good luck"));

      await viewer.control("pause");
      await viewer.control("seek 0");
      const revived = viewer.bodies().find((body) => body.name === loser?.name);
      assert.deepEqual([revived?.metadata.health, revived?.equipment], [20, loser?.equipment]);
    });
  }

  for (const release of [oldestRelease, newestRelease]) {
    test(`has a crater after the blast, and none after a seek back, on ${release}`, async (t) => {
      const viewer = await takeSeat(t, await serve(t, await recordDemo(t)), { release });
      const whole = arena(viewer);
      assert.equal(viewer.blockAt({ x: 0, y: 63, z: 0 }), "smooth_sandstone");
      assert.equal(viewer.blockAt({ x: -12, y: 64, z: 3 }), "stone_bricks");
      assert.equal(viewer.blockAt({ x: 12, y: 65, z: -12 }), "sea_lantern");

      for (const { tick, blocks } of stages) {
        await viewer.control(`seek ${tick - 1}t`);
        await viewer.control("step 1");
        assert.deepEqual(blocksAtCharge(viewer), blocks, `on reaching tick ${tick}`);
      }
      const cratered = arena(viewer);

      for (const { tick, blocks } of stages.toReversed()) {
        await viewer.control(`seek ${tick}t`);
        assert.deepEqual(blocksAtCharge(viewer), blocks, `back at tick ${tick}`);
      }
      assert.deepEqual(arena(viewer), whole);

      await viewer.control("seek 200t");
      assert.deepEqual(arena(viewer), cratered);
    });
  }

  test("shows two viewers different ticks, and neither the other's bodies or blocks", async (t) => {
    const recording = await recordDemo(t);
    const exported = path.join(scratchFolder(t), "duel.csv");
    await succeed("export", recording, "-o", exported);
    const trace = new Trace(exported);
    const theatre = await serve(t, recording);
    const early = await takeSeat(t, theatre, { name: "Early", release: oldestRelease });
    const late = await takeSeat(t, theatre, { name: "Late", release: newestRelease });

    // While one stays paused, it hears nothing of all that the other is shown.
    await early.until("the last chunk", () => early.world.chunks.size >= 17 * 17);
    const heard = early.packets.length;
    await late.control("seek 125t");
    await late.play(10);
    await early.control("status");
    const names = early.packets.slice(heard).map((packet) => packet.name);
    assert.deepEqual(
      names.filter((name) => name !== "keep_alive" && name !== "action_bar"),
      ["system_chat"],
    );
    assert.deepEqual(blocksAtCharge(early), stages[0].blocks);
    assert.deepEqual(blocksAtCharge(late), stages[2].blocks);

    await early.control("seek 45t");
    await late.control("seek 135t");
    const [earlyFrames, lateFrames] = await Promise.all([early.play(20), late.play(20)]);
    trace.assertPlays(earlyFrames.slice(0, 20), 46, 1);
    trace.assertPlays(lateFrames.slice(0, 20), 136, 1);

    const uuids = [...early.world.profiles.keys(), ...late.world.profiles.keys()];
    assert.equal(new Set(uuids).size, uuids.length, "a body is known to both");
  });
});
