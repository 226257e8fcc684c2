// Each mark and body, as a strict client is sent it: on a stage in every version, and in place.

import "./support/game-mends.mjs";

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { pageant } from "./acts.mjs";
import { joinGroundless } from "./support/groundless.mjs";
import { Prompter, Take, watchFromRest } from "./support/pageant.mjs";
import { joinPlayer } from "./support/pair.mjs";
import { scratchFolder, serve } from "./support/program.mjs";
import { newestRelease, oldestRelease, releases } from "./support/releases.mjs";
import { startUpstream } from "./support/upstream.mjs";

const firstOf = (name) => pageant.acts.find((act) => act.name.startsWith(name)).first;

async function checkActs(t, viewer) {
  for (const { name, first, check } of pageant.acts) {
    await t.test(name, async () => {
      const act = new Prompter(viewer, first);
      await viewer.control("pause");
      assert.deepEqual((await act.seek(-1)).noises, [], "a seek made a noise");
      await check(act);
    });
  }
}

async function checkSilence(viewer) {
  const whole = new Prompter(viewer, 0);
  const areSilent = (silent) => viewer.bodies().every(({ metadata }) => metadata.silent === silent);
  await whole.seek(0);
  await viewer.send("sounds off");
  await viewer.until("every body to be silent", () => areSilent(true));

  const played = await whole.playTo(pageant.lastTick, 8);
  await whole.seek(firstOf("pickup"));
  const pickup = await whole.step();
  await whole.seek(firstOf("pearls") - 1);
  const props = await whole.step();
  assert.deepEqual([...played.noises, ...pickup.noises, ...props.noises], []);
  assert(areSilent(true));
  for (const particle of ["block", "totem_of_undying", "entity_effect", "explosion_emitter"]) {
    assert(played.particles.includes(particle), `there were no ${particle} particles`);
  }

  await viewer.send("sounds on");
  await viewer.until("every body to be heard", () => areSilent(false));
  await whole.seek(firstOf("shield_disabled") - 1);
  assert.equal((await whole.step()).noises.length, 1);
}

/** A fuse is the exception: the client has changed it in the meantime. */
function checkNothingResent(viewer) {
  const said = new Map();
  const kinds = new Map();
  for (const { name, data } of viewer.frames.flatMap(({ packets }) => packets)) {
    if (name === "spawn_entity") {
      kinds.set(data.entityId, viewer.world.game.entities[data.type].name);
    }
    const kind = name === "entity_metadata" && kinds.get(data.entityId);
    for (const { key, value } of kind ? data.metadata : []) {
      const entry = `${viewer.world.metadataKeys(kind)[key]} of ${kind} ${data.entityId}`;
      if (!entry.startsWith("fuse")) {
        assert.notDeepEqual(value, said.get(entry), `${entry} was resent`);
      }
      said.set(entry, value);
    }
  }
  assert(said.size > 100);
}

async function checkCracksGo(viewer) {
  const act = new Prompter(viewer, firstOf("breaking"));
  await act.seek(-1);
  await act.step();
  const from = viewer.packets.length;
  await viewer.send("leave");
  const mended = () => new Take(viewer, viewer.packets.slice(from)).of("block_break_animation");
  assert.equal((await viewer.until("the crack to go", () => mended()[0])).destroyStage, -1);
}

async function checkAll(t, viewer, id) {
  await watchFromRest(viewer, id);
  await checkActs(t, viewer);
  await t.test("sounds off silences all, and still shows it", () => checkSilence(viewer));
  await t.test("unchanged metadata is never resent", () => checkNothingResent(viewer));
  await t.test("cracks go when the viewer leaves", () => checkCracksGo(viewer));
}

test("what is drawn and heard", { concurrency: true }, async (outer) => {
  const { theatre, id, file } = await pageant.record(outer);
  const copy = path.join(scratchFolder(outer), "pageant.aimg");
  writeFileSync(copy, file);
  const upstream = await startUpstream(outer);
  const proxy = await serve(outer, "--upstream", `127.0.0.1:${upstream.port}`, copy);
  const ends = [oldestRelease, newestRelease];
  const oneByOne = { concurrency: 1 };

  await Promise.all([
    ...releases.map((release, n) =>
      outer.test(`on a stage, on ${release}`, oneByOne, async (t) => {
        // mineflayer's own handlers run at both ends. The rest are as strict, and much lighter.
        const options = { release, name: `Viewer${n}`, hasCorePack: !ends.includes(release) };
        await checkAll(t, await joinGroundless(t, theatre, options), id);
      }),
    ),
    ...ends.map((release, n) =>
      outer.test(`in place, on ${release}`, oneByOne, async (t) => {
        const { viewer } = await joinPlayer(t, { proxy, upstream }, `Player${n}`, release);
        await checkAll(t, viewer, "pageant");
      }),
    ),
  ]);
});
