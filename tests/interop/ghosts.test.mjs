/** @import { TestContext } from "node:test" */
/** @import { Player } from "./support/pair.mjs" */
/** @import { Viewer } from "./support/viewer.mjs" */

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { plain, textOf } from "./support/nbt.mjs";
import { joinPlayer, settle, step } from "./support/pair.mjs";
import { configFile, run, scratchFolder, serve, succeed } from "./support/program.mjs";
import { newestRelease, releases } from "./support/releases.mjs";
import { startUpstream } from "./support/upstream.mjs";
import { join } from "./support/viewer.mjs";

/** Blocks a second. All run east from the spawn, for twelve blocks. */
const speeds = { Hare: 10, Tortoise: 0.125 };
const start = { x: 8.5, y: 64, z: 8.5 };
const east = (/** @type {number} */ blocks) => ({ ...start, x: start.x + blocks });

/** @param {TestContext} t */
function writeHeat(t) {
  const rows = ["tick,actor,x,y,z,yaw,on_ground"];
  for (const [name, speed] of Object.entries(speeds)) {
    for (let tick = 0; tick <= (12 / speed) * 20; tick++) {
      rows.push([tick, name, ...Object.values(east((tick * speed) / 20)), -90, 1].join());
    }
  }
  const file = path.join(scratchFolder(t), "heat.csv");
  writeFileSync(file, rows.join("\n"));
  return file;
}

/** @param {TestContext} t */
async function startCourse(t) {
  const data = scratchFolder(t);
  const ids = [];
  for (const label of ["shared", "private"]) {
    await succeed("import", writeHeat(t), "--label", label, "--data", data);
    ids.push(JSON.parse(await succeed("list", "--json", "--label", label, "--data", data))[0].id);
  }
  await succeed("share", ids[0], "--data", data);
  const upstream = await startUpstream(t);
  const config = configFile(t, 'staff = ["Staff"]\nown_captures = true');
  const address = `127.0.0.1:${upstream.port}`;
  const proxy = await serve(t, "--upstream", address, "--data", data, "--config", config);
  return { upstream, proxy, id: ids[0], privateId: ids[1] };
}

/**
 * Each ghost's body, by the name that floats above it.
 *
 * @param {Viewer} viewer
 */
function ghostsOf(viewer) {
  const bodies = viewer.bodies();
  const labels = bodies.filter(({ metadata }) => metadata.custom_name_visible);
  return Object.fromEntries(
    labels.map(({ id, metadata }) => {
      const name = plain(metadata.custom_name);
      const body = bodies.findLast((other) => other.kind === "player" && other.id < id);
      return [textOf(name), { ...body, colour: name.color }];
    }),
  );
}

/**
 * @param {Viewer} viewer
 * @param {RegExp} pattern
 */
const caption = (viewer, pattern) =>
  viewer.until(`the caption ${pattern}`, () => pattern.exec(viewer.hud.caption));

/**
 * The next caption's gap to a ghost, and where mineflayer has that ghost as it comes.
 *
 * @param {Viewer} viewer
 * @param {string} name
 */
async function nextGap(viewer, name) {
  let seen;
  viewer.client.once("action_bar", (/** @type {any} */ { text }) => {
    seen = { words: textOf(plain(text)), at: ghostsOf(viewer)[name].mineflayer.position };
  });
  const { words, at } = await viewer.until("a caption", () => seen);
  const [, seconds, way] = new RegExp(`([\\d.]+) s (behind|ahead of) ${name}`).exec(words);
  return { gap: Number(seconds) * (way === "behind" ? 1 : -1), at };
}

/**
 * Returns once the proxy has had them there for a tick.
 *
 * @param {Player} player
 * @param {number} blocks
 */
async function runTo(player, blocks) {
  const { viewer, link } = player;
  step(viewer, east(blocks));
  await link.until("the step", () => link.self.position.x === east(blocks).x);
  await settle(player);
  const captions = viewer.received("action_bar").length;
  await viewer.until("a tick", () => viewer.received("action_bar").length > captions);
}

/**
 * @param {Player} player
 * @param {string} words What follows `/replay ghost`.
 * @param {RegExp} pattern
 */
async function answers({ viewer }, words, pattern) {
  assert.match((await viewer.send(`ghost ${words}`)).text, pattern);
}

/** @param {Player} player */
async function assertCleared(player) {
  const { bot, hud, world } = player.viewer;
  await settle(player);
  assert.deepEqual(player.viewer.bodies(), []);
  assert.deepEqual([...world.profiles.keys()], [world.self.uuid]);
  assert.deepEqual([hud.bossBars.size, hud.caption], [0, ""]);
  const teams = player.viewer.received("teams").map(({ mode }) => mode === 0 || mode === "add");
  assert.equal(teams.filter(Boolean).length * 2, teams.length);
  assert.deepEqual(Object.keys(bot.entities), [String(world.self.id)]);
}

/**
 * @param {Player} player
 * @param {string} id
 */
async function raceBoth(player, id) {
  const { viewer, link } = player;
  await answers(player, `${id} hare`, /^Hare took 0.85 s from 8 64 8\./);
  await viewer.send(`ghost ${id} Tortoise`);
  await caption(viewer, /^Hare is ready \| Tortoise is ready$/);
  const { Hare, Tortoise } = ghostsOf(viewer);
  assert.deepEqual([Hare.position, Tortoise.position], [start, start]);
  assert.deepEqual([Hare.colour, Tortoise.colour], ["aqua", "gold"]);
  assert.equal(Hare.metadata.shared_flags, 0x60, "invisible and glowing");
  const teams = viewer.received("teams");
  assert.deepEqual(
    teams.map(({ players, formatting }) => [players, formatting]),
    [
      [[Hare.name], 11],
      [[Tortoise.name], 6],
    ],
  );
  assert(teams.every(({ collisionRule }) => ["never", 1].includes(collisionRule)));

  await runTo(player, 2);
  await runTo(player, 9);
  const { gap, at } = await nextGap(viewer, "Tortoise");
  assert(gap < 0 && Math.abs(gap - (at.x - east(9).x) / speeds.Tortoise) < 0.06, `${gap} at ${at}`);

  await viewer.until("Hare to finish", () => ghostsOf(viewer).Hare.position.x === east(12).x);
  assert((await nextGap(viewer, "Hare")).gap >= (12 - 9) / speeds.Hare);
  const places = viewer.frames.map(({ bodies }) => bodies.find((body) => body.id === Hare.id));
  assert.deepEqual(
    [...new Set(places.flatMap((body) => (body ? [body.mineflayer.position.x - start.x] : [])))],
    [0, ...Array.from({ length: 21 }, (_, tick) => 2 + tick / 2)],
  );
  const { particle } = viewer.received("world_particles").find(({ x }) => x === east(12).x);
  const { red, green, blue, color = ((red * 256 + green) * 256 + blue) * 255 } = particle.data;
  assert.deepEqual([particle.type, Math.round(color) & 0xffffff], ["dust", 0x55ffff]);

  await runTo(player, 11);
  const [lost, won] = viewer.messages.slice(-2);
  const [, time, behind] = /^You finished in 0:(\S+), (\S+) s behind Hare\.$/.exec(lost.text);
  assert(Math.abs(Number(time) - Number(behind) - 0.85) < 0.011, lost.text);
  assert.match(won.text, /^You finished in 0:\S+, \S+ s ahead of Tortoise\.$/);
  assert.equal([...viewer.hud.bossBars.values()][0].progress, 1);

  link.teleport(start);
  await caption(viewer, /^Hare is ready \| Tortoise is ready$/);
  assert.deepEqual(ghostsOf(viewer).Hare.position, start);
  assert.equal((await viewer.send("ghost stop")).text, "The race has ended.");
  await assertCleared(player);
}

test("/replay ghost", { concurrency: true }, async (t) => {
  const network = await startCourse(t);
  const { id, privateId, upstream } = network;

  /**
   * @param {TestContext} t
   * @param {string} name
   */
  async function lineUp(t, name) {
    const player = await joinPlayer(t, network, name);
    await player.viewer.send(`ghost ${id} Hare`);
    await caption(player.viewer, /Hare is ready/);
    return player;
  }

  await Promise.all([
    ...releases.map((release, i) =>
      t.test(`is raced from start to finish on ${release}`, async (t) => {
        await raceBoth(await joinPlayer(t, network, `Racer${i}`, release), id);
      }),
    ),

    t.test("is raced by a bot on its own legs, and seen by nobody else", async (t) => {
      const bystander = await joinPlayer(t, network, "Bystander");
      const viewer = await join(t, network.proxy, { name: "Runner", release: newestRelease });
      const link = await upstream.connection("Runner");
      await viewer.send(`ghost ${id} Tortoise`);
      await caption(viewer, /Tortoise is ready/);
      viewer.bot.physicsEnabled = true;
      await viewer.bot.look(-Math.PI / 2, 0, true);
      viewer.bot.setControlState("forward", true);
      const { text } = await viewer.until("the result", () => viewer.messages[1]);
      viewer.bot.physicsEnabled = false;
      assert.match(text, /^You finished in .* ahead of Tortoise\.$/);
      await link.until("the server to see them there", () => link.self.position.x > east(10).x);
      assert.deepEqual(link.received("chat_command"), []);
      await assertCleared(bystander);
      assert.deepEqual(bystander.viewer.received("world_particles"), []);
    }),

    t.test("keeps out of the server's way, and goes when the player does", async (t) => {
      const player = await lineUp(t, "Traveller");
      const { viewer, link } = player;
      const { Hare } = ghostsOf(viewer);
      viewer.client.write("attack", { entityId: Hare.id });
      const cows = [0, 1].map((n) => ({ ...upstream.mob("cow", start), id: Hare.id + n }));
      await settle(player);
      assert.deepEqual(link.received("attack"), []);
      cows.forEach((cow) => link.spawn(cow));
      await viewer.until("Hare to make way", () => ghostsOf(viewer).Hare?.id > Hare.id);
      link.remove(...cows);

      for (const { end, why } of [
        { end: () => link.respawn(), why: "You have respawned" },
        { end: () => link.respawn(upstream.nether), why: "The server has moved you" },
        { end: () => link.reconfigure(), why: "The server has moved you" },
      ]) {
        await viewer.send(`ghost ${id} Hare`);
        await caption(viewer, /Hare is ready/);
        await end();
        await assertCleared(player);
        assert.equal(viewer.messages.at(-1).text, `${why}, so the race has ended.`);
      }

      await viewer.send(`ghost ${id} Hare`);
      assert.match((await viewer.send(`watch ${id} stage`)).text, /so the race has ended/);
      await viewer.until("the stage", () => viewer.world.name.startsWith("afterimage:"));
      assert.deepEqual(ghostsOf(viewer), {});
      await viewer.until("the answer", () => /^Watching/.test(viewer.messages.at(-1).text));
      await viewer.send(`ghost ${id} Hare`);
      await caption(viewer, /Hare is ready/);
      assert.equal(viewer.world.name, link.level.name);
      await viewer.send("leave");
      await assertCleared(player);
    }),

    t.test("is restarted, moved, completed and sent away", async (t) => {
      const player = await lineUp(t, "Coach");
      const { viewer, link } = player;
      await runTo(player, 5);
      assert.match(viewer.hud.caption, /(behind|ahead of|level with) Hare$/);
      await runTo(player, 1);
      assert.equal(viewer.hud.caption, "Hare is ready");
      link.teleport(east(-4));
      await caption(viewer, /^Hare waits 4 blocks away$/);
      await runTo(player, 0);
      await runTo(player, 5);
      await viewer.send("ghost restart");
      await caption(viewer, /^Hare waits 5 blocks away$/);
      await answers(player, `${id} Tortoise here`, /from 13 64 8/);
      await caption(viewer, /Tortoise is ready/);
      assert.deepEqual(ghostsOf(viewer).Tortoise.position, east(5));

      const complete = async (/** @type {string} */ typed) => {
        const n = viewer.received("tab_complete").length;
        viewer.client.write("tab_complete", { transactionId: 1, text: `/replay ghost ${typed}` });
        const { matches } = await viewer.until("words", () => viewer.received("tab_complete")[n]);
        return matches.map((/** @type {any} */ { match }) => match);
      };
      assert.deepEqual(await complete(`${id} t`), [`${id} Tortoise`]);
      assert.deepEqual(await complete("stop "), ["stop Hare", "stop Tortoise"]);
      assert.deepEqual(await complete(privateId), []);

      await answers(player, "stop Fox", /not racing "Fox"/);
      assert.equal((await viewer.send("ghost stop Hare")).text, "Hare has left the race.");
      assert.deepEqual(Object.keys(ghostsOf(viewer)), ["Tortoise"]);
    }),

    t.test("is only for those who may watch, and says what is wrong", async (t) => {
      const staff = await joinPlayer(t, network, "Staff");
      const subject = await joinPlayer(t, network, "Subject");
      subject.link.spawn(staff.link.self);
      for (const blocks of [2, 4, 6, 8]) {
        step(subject.viewer, east(blocks));
        await subject.viewer.send("status");
      }
      const capture = /capture (\S+)\./.exec((await staff.viewer.send("capture Subject")).text)[1];
      subject.link.respawn(upstream.nether);
      await settle(subject);

      await answers(subject, `${privateId} Hare`, /^There is no recording/);
      await answers(subject, `${capture} Staff`, /is for staff/);
      await answers(subject, capture, /^That run is in minecraft:overworld\./);
      await answers(subject, `${id} Fox`, /No player called "Fox"/);
      await answers(subject, id, /^Say whom to race/);
      await answers(subject, "restart", /not racing anybody/);
      await answers(subject, "", /^Usage: \/replay ghost ID \[NAME\]/);
      await answers(subject, `${capture} here`, /^Subject took/);

      await answers(staff, `${capture} Staff`, /too short/);
      await answers(staff, `${id} Hare`, /^Hare took/);
      await answers(staff, `${privateId} Hare`, /^Hare#2 took/);
      await answers(staff, `${id} Tortoise`, /^Tortoise took/);
      await answers(staff, `${capture} Subject`, /^Subject took/);
      await answers(staff, `${privateId} Tortoise`, /4 ghosts at once/);
      await answers(staff, `${id} Hare`, /^Hare took/);
    }),
  ]);
});

test("export --actor writes one actor as a small recording of its own", async (t) => {
  const [heat, ghost, csv] = ["heat.aimg", "hare.aimg", "hare.csv"].map((name) =>
    path.join(scratchFolder(t), name),
  );
  const rowsOf = async (/** @type {string} */ recording) => {
    await succeed("export", recording, "-o", csv);
    return readFileSync(csv, "utf8").trim().split(/\r?\n/).slice(1);
  };
  await succeed("import", writeHeat(t), "-o", heat);
  await succeed("export", heat, "--actor", "hare", "-o", ghost);
  await succeed("verify", ghost);
  const hare = (await rowsOf(heat)).filter((row) => row.includes("Hare"));
  assert.deepEqual([await rowsOf(ghost), hare.length], [hare, 25]);
  assert(statSync(ghost).size < statSync(heat).size);

  for (const { actor, out, status, says } of [
    { actor: "Fox", out: ghost, status: 1, says: /called "Fox" \(it has Hare, Tortoise\)/ },
    { actor: "Hare", out: heat, status: 1, says: /would replace the whole recording/ },
    { actor: "Hare", out: csv, status: 2, says: /only for an \.aimg file/ },
  ]) {
    const failed = await run("export", heat, "--actor", actor, "-o", out);
    assert.equal(failed.status, status);
    assert.match(failed.stderr, says);
  }
});
