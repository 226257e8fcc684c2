// Recordings exported for ReplayMod, read by minecraft-protocol and imported again.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import { Mcpr } from "./support/mcpr-viewer.mjs";
import { McprWriter, uuidOf } from "./support/mcpr-writer.mjs";
import { importRecording, run, scratchFolder, sharedFile, succeed } from "./support/program.mjs";
import { newestRelease, oldestRelease, releases } from "./support/releases.mjs";
import { distance, readCsv, tolerance, turn, writeDance } from "./support/trace.mjs";

const level = (name, minY, worldHeight) => ({ name, type: name, minY, worldHeight });
const overworld = level("minecraft:overworld", -64, 384);
const nether = level("minecraft:the_nether", 0, 256);

const [ann, bob, zombie, arrow] = [2, 3, 4, 5];
const [hitTick, buildTick, deathTick, netherTick, lastTick] = [5, 8, 12, 45, 60];
const start = { x: 8.5, y: 65, z: 8.5 };
const floor = { x: 3, y: 64, z: 4 };
const outpost = { x: 16 * 40 + 3, y: -60, z: 4 }; // Further than any server's view distance.
const built = { x: 5, y: 65, z: 6 };

/** A fight in the rain, and then a still scene in the Nether. */
function writeFight(t, release) {
  const server = new McprWriter(release);
  const state = (name) => server.game.blocksByName[name].defaultState;
  const setTime = (time) => {
    const clockUpdates = [{ id: 0, totalTicks: time, partialTick: 0, rate: 1 }];
    server.write("update_time", { age: 0n, time: BigInt(time), tickDayTime: true, clockUpdates });
  };
  server.configure([overworld, nether]);
  server.enter("login", overworld, start);
  server.chunk(overworld, 0, 0, [[floor, state("grass_block")]]);
  server.chunk(overworld, 40, 0, [[{ ...outpost, x: 3 }, state("obsidian")]]);
  server.write("game_state_change", { reason: "rain_level_change", gameMode: 0.75 });
  server.write("game_state_change", { reason: "thunder_level_change", gameMode: 0.25 });
  server.list(ann, "Ann");
  server.list(bob, "Böb");
  server.spawn(ann, "player", { ...start, z: 10.5 });
  server.spawn(bob, "player", { ...start, z: 11.5 });
  server.spawn(zombie, "zombie", start);
  server.spawn(arrow, "arrow", start);

  for (; server.tick < netherTick; server.tick++) {
    const { tick } = server;
    for (const entityId of [ann, zombie, arrow]) {
      const step = { dX: 100 * entityId, dY: 0, dZ: -7 * tick, onGround: entityId !== arrow };
      const look = { yaw: (tick * 11) % 128, pitch: tick };
      server.write(entityId === arrow ? "rel_entity_move" : "entity_move_look", {
        entityId,
        ...step,
        ...look,
      });
    }
    if (tick % 20 === 0) {
      setTime(13_000 + tick);
    }
    if (tick === hitTick || tick === hitTick + 2) {
      const source = { sourceTypeId: 0, sourceCauseId: ann + 1, sourceDirectId: ann + 1 };
      server.write("animation", { entityId: ann, animation: 0 });
      server.write("damage_event", { entityId: bob, ...source });
    } else if (tick === buildTick) {
      server.write("block_change", { location: built, type: state("oak_planks") });
      server.write("block_change", { location: floor, type: state("air") });
    } else if (tick === deathTick) {
      server.write("entity_status", { entityId: bob, entityStatus: 3 });
    }
  }
  server.enter("respawn", nether, start);
  server.chunk(nether, 0, 0, [[floor, state("netherrack")]]);
  server.spawn(ann, "player", start);
  server.tick = lastTick;
  server.write("keep_alive", { keepAliveId: 1n });
  return server.save(t);
}

async function exportAs(t, recording, name, ...flags) {
  const file = path.join(scratchFolder(t), name);
  await succeed("export", recording, "-o", file, ...flags);
  return file;
}

/** Who is where at each tick, counting from the first. */
async function motionOf(t, recording) {
  const rows = readCsv(await exportAs(t, recording, "motion.csv"));
  const ticks = [];
  for (const { tick, actor, x, y, z, yaw, pitch, on_ground } of rows) {
    const position = { x: Number(x), y: Number(y), z: Number(z) };
    const body = { position, yaw: Number(yaw), pitch: Number(pitch), onGround: on_ground === "1" };
    (ticks[Number(tick) - Number(rows[0].tick)] ??= new Map()).set(actor, body);
  }
  return ticks;
}

function assertPlacedAlike(seen, expected, who) {
  assert(seen, `${who} is missing`);
  assert(distance(seen.position, expected.position) <= tolerance.distance, `${who} is elsewhere`);
  // An arrow is drawn pointing where it flies.
  if (!who.includes("arrow")) {
    const off = [turn(seen.yaw, expected.yaw), turn(seen.pitch, expected.pitch)].map(Math.abs);
    assert(Math.max(...off) <= tolerance.angle, `${who} looks another way`);
    assert.equal(seen.onGround, expected.onGround, `${who}'s footing`);
  }
}

/** Imports an export, which must be flawless, and holds its motion against the source's. */
async function assertComesBack(t, file, motion) {
  const recording = path.join(scratchFolder(t), "again.aimg");
  const { status, stderr } = await run("import", file, "-o", recording);
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });

  const again = await motionOf(t, recording);
  assert.equal(again.length, motion.length);
  motion.forEach((bodies, tick) => {
    assert.deepEqual([...again[tick].keys()].sort(), [...bodies.keys()].sort(), `at tick ${tick}`);
    for (const [actor, body] of bodies) {
      assertPlacedAlike(again[tick].get(actor), body, `at tick ${tick}, ${actor}`);
    }
  });
  return recording;
}

function assertShowsFight(file, release, motion) {
  const mcpr = new Mcpr(file);
  const shown = [];
  for (const { milliseconds, world, block, sky } of mcpr.play(release)) {
    const tick = milliseconds / 50;
    shown.push(tick);
    const bodies = new Map([...world.bodies.values()].map((b) => [b.name ?? b.kind, b]));
    for (const [actor, body] of motion[tick]) {
      assertPlacedAlike(bodies.get(actor), body, `at tick ${tick}, ${actor}`);
    }
    assert.equal(bodies.get("Ann").uuid, uuidOf(ann));

    const blocks = [floor, built, outpost].map(block);
    if (tick < netherTick) {
      const near = tick < buildTick ? ["grass_block", "air"] : ["air", "oak_planks"];
      assert.deepEqual(blocks, [...near, "obsidian"]);
      assert.deepEqual(sky, { time: 13_000 + Math.min(tick, 40), rain: 0.75, thunder: 0.25 });
    } else {
      assert.deepEqual(blocks, ["netherrack", "air", undefined]);
      assert.deepEqual([world.dimension.height, sky.time, sky.rain], [256, 6000, 0]);
    }
  }
  assert.deepEqual(shown, [...Array(netherTick + 1).keys(), lastTick]);
  return mcpr;
}

describe("export to .mcpr", { concurrency: 2 }, () => {
  releases.forEach((release, index) => {
    const source = releases[(index + 4) % releases.length];

    test(`a fight from ${source} is the same on ${release}, and when imported again`, async (t) => {
      const recording = await importRecording(t, writeFight(t, source));
      const motion = await motionOf(t, recording);
      const file = await exportAs(t, recording, "fight.mcpr", "--minecraft", release);
      assert.equal(assertShowsFight(file, release, motion).metadata.protocol, 767 + index);

      const again = await assertComesBack(t, file, motion);
      const second = await exportAs(t, again, "again.mcpr", "--minecraft", String(767 + index));
      assertShowsFight(second, release, motion);
    });
  });

  test("it has the notes and markers that ReplayMod reads", async (t) => {
    const recording = await importRecording(t, writeFight(t, oldestRelease), "--label", "Final");
    const file = path.join(scratchFolder(t), "FIGHT.MCPR");
    const said = await succeed("export", recording, "-o", file);
    assert.equal(said, `${file}: 0:03.0, 3 markers, for Minecraft 26.1, 26.1.1, 26.1.2\n`);

    const mcpr = new Mcpr(file);
    assert.deepEqual(mcpr.metadata, {
      singleplayer: false,
      serverName: "play.example.org",
      customServerName: "Final",
      duration: 50 * lastTick,
      date: Date.UTC(2025, 0, 2),
      mcversion: "26.1.2",
      fileFormat: "MCPR",
      fileFormatVersion: 14,
      protocol: 775,
      generator: "Afterimage",
      selfId: -1,
      players: [uuidOf(ann), uuidOf(bob)],
    });
    assert.deepEqual(
      mcpr.markers.map(({ realTimestamp, value }) => [realTimestamp / 50, value.name]),
      [
        [hitTick, "Ann attacks Böb"],
        [deathTick, "Böb is killed by Ann"],
        [netherTick, "Scene 2: the_nether"],
      ],
    );
    const behindBob = { x: 8.5, y: 66, z: 15.5, yaw: 180, pitch: 20, roll: 0 };
    assert.deepEqual(mcpr.markers[1].value.position, behindBob);

    mcpr.play(newestRelease).next();
    const sent = (name) => mcpr.prologue.filter((p) => p.name === name).map((p) => p.packet);
    assert.equal(mcpr.prologue[0].name, "success");
    assert.equal(sent("select_known_packs")[0].packs.length, 3);
    assert(sent("registry_data").every(({ entries }) => entries.every(({ value }) => !value)));
    assert.equal(sent("custom_payload").at(-1).channel, "replaymod:enabled_packs_data");
  });

  test("what an older version lacks gets a stand-in, and is named", async (t) => {
    const server = new McprWriter(newestRelease);
    server.configure([overworld]);
    server.enter("login", overworld, start);
    server.chunk(overworld, 0, 0, [[floor, server.game.blocksByName.pale_oak_log.defaultState]]);
    server.spawn(zombie, "creaking", start);
    const recording = await importRecording(t, server.save(t));
    const file = path.join(scratchFolder(t), "old.mcpr");

    const { stderr } = await run("export", recording, "-o", file, "--minecraft", "1.21");
    assert.match(stderr, /stand-ins for 2 names: minecraft:creaking, minecraft:pale_oak_log\n/);
    const [{ block }] = new Mcpr(file).play(oldestRelease);
    assert.equal(block(floor), "stone");
  });

  test("a wrong version, or one for another sort of file, is wrong usage", async () => {
    const unknown = await run("export", "a.aimg", "-o", "a.mcpr", "--minecraft", "1.20.4");
    assert.equal(unknown.status, 2);
    assert.match(unknown.stderr, /1\.20\.4 is not .* 1\.21 to 26\.1\.2 \(protocols 767 to 775\)/);

    const needless = await run("export", "a.aimg", "-o", "a.csv", "--minecraft", "1.21");
    assert.equal(needless.status, 2);
    assert.match(needless.stderr, /--minecraft: it is only for a \.mcpr file/);
  });

  test("a failure names its file, and leaves what was there", async (t) => {
    const recording = await importRecording(t, writeDance(t, { ticks: 100 }));
    const folder = scratchFolder(t);
    const [file, taken] = ["old.mcpr", "folder.mcpr"].map((name) => path.join(folder, name));
    writeFileSync(file, "old");
    mkdirSync(taken);

    const unplaced = await run("export", recording, "-o", taken);
    assert.equal(unplaced.status, 1);
    assert(unplaced.stderr.startsWith(`error: ${taken}: `), unplaced.stderr);

    const bytes = readFileSync(recording);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(recording, bytes);
    const damaged = await run("export", recording, "-o", file);
    assert.equal(damaged.status, 1);
    assert(damaged.stderr.startsWith(`error: ${recording}: `), damaged.stderr);

    assert.equal(readFileSync(file, "utf8"), "old");
    assert.deepEqual(readdirSync(folder).sort(), ["folder.mcpr", "old.mcpr"]);
  });

  for (const [name, release] of [
    ["traces/duel.csv", oldestRelease],
    ["traces/melee.csv", newestRelease],
    ["corpus/vanilla-770.mcpr", "1.21.5"],
  ]) {
    const { file: source, skip } = sharedFile(name);

    test(`${name} decodes strictly on ${release}, and comes back`, { skip }, async (t) => {
      const recording = await importRecording(t, source);
      const file = await exportAs(t, recording, "shared.mcpr", "--minecraft", release);
      const mcpr = new Mcpr(file);
      assert.equal([...mcpr.play(release)].at(-1).milliseconds, mcpr.metadata.duration);
      await assertComesBack(t, file, await motionOf(t, recording));
    });
  }
});
