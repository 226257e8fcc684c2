// Whole fights on a real server, through the proxy: with no plugin, and with the example's.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { fight } from "./support/fight.mjs";
import { until } from "./support/patience.mjs";
import { configFile, scratchFolder, serve } from "./support/program.mjs";
import { readExport, untilListed } from "./support/recorded.mjs";
import { checkPaths, notePath } from "./support/sent-path.mjs";
import { joinSquid, startSquid } from "./support/squid.mjs";

const duelPlugin = path.resolve(import.meta.dirname, "../../examples/flying-squid/duel.mjs");

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
const onStage = (viewer) => viewer.world.name !== "minecraft:overworld";

async function joinAll(t, proxy, ...names) {
  const viewers = [];
  for (const name of names) {
    viewers.push(await joinSquid(t, proxy, name));
  }
  return viewers;
}

/** Letting players in stalls flying-squid. This waits for a whole second after that. */
async function calm(viewer) {
  const { length } = viewer.received("update_time");
  await viewer.until("a calm second", () => viewer.received("update_time").length >= length + 2);
}

/** The bodies that a viewer has, and that are none of these players. A stage has only ghosts. */
function ghostsOf(viewer, players) {
  const real = new Set(players.map(({ world }) => world.self.id));
  return viewer.bodies().filter(({ id }) => onStage(viewer) || !real.has(id));
}

/** Waits for both fighters' ghosts, and returns where they go until they have gone. */
async function followGhosts(viewer, players) {
  await viewer.until("ghosts", () => ghostsOf(viewer, players).length >= 2);
  const sightings = [];
  await viewer.until("the ghosts to go", () => {
    const ghosts = ghostsOf(viewer, players);
    sightings.push(...ghosts);
    return ghosts.length === 0 && !onStage(viewer);
  });
  return sightings;
}

/** Each fighter's ghost was only ever where that bot had been, and went to many such places. */
function checkGhosts(sightings, paths) {
  for (const { name, steps } of paths) {
    const visited = new Set();
    for (const { position: at } of sightings.filter((ghost) => ghost.name === name)) {
      const step = steps.findIndex((sent) => distance(sent, at) < 0.003);
      assert(step >= 0, `${name}'s ghost was at ${JSON.stringify(at)}, where ${name} never was`);
      visited.add(step);
    }
    assert(visited.size >= 3, `${name}'s ghost was seen in ${visited.size} places`);
  }
}

/** Nothing but what flying-squid says to everyone has reached this player. */
function checkSawNothing(bystander, players) {
  const ids = new Set(players.map(({ world }) => world.self.id));
  const uuids = new Set(players.map(({ world }) => world.self.uuid));
  assert(bystander.received("spawn_entity").every(({ entityId }) => ids.has(entityId)));
  assert([...bystander.world.profiles.keys()].every((uuid) => uuids.has(uuid)));
  assert.deepEqual(bystander.received("respawn"), []);
  assert.deepEqual(bystander.frames, []);
  assert.deepEqual(
    bystander.messages.filter(({ text }) => !/joined the game/.test(text)),
    [],
  );
}

const othersOf = (viewer, other) => viewer.bodies().filter(({ id }) => id !== other.world.self.id);

/** What two players of one world should agree on exactly. */
function worldOf(viewer, other) {
  const { bot, world } = viewer;
  const shared = [...world.chunks].filter((key) => other.world.chunks.has(key)).sort();
  return {
    name: world.name,
    gameMode: bot.game.gameMode,
    players: [...world.profiles].map(([uuid, { name }]) => [uuid, name]).sort(),
    bodies: othersOf(viewer, other).map(({ id, uuid, kind, name }) => ({ id, uuid, kind, name })),
    chunks: world.chunks.size,
    blocks: shared.map((key) => [key, blocksOf(bot.world.getColumn(...key.split(",")))]),
  };
}

/** Each block of a chunk that is not air. */
function blocksOf(column) {
  const blocks = [];
  for (let i = 0; i < 256 * column.worldHeight; i++) {
    const state = column.getBlockStateId({
      x: i & 15,
      y: column.minY + (i >> 8),
      z: (i >> 4) & 15,
    });
    if (state !== 0) {
      blocks.push(`${i}=${state}`);
    }
  }
  return blocks.join(" ");
}

test("a death is captured with no plugin, and watched by one bot alone", async (t) => {
  const data = scratchFolder(t);
  const squid = await startSquid(t);
  const config = configFile(t, 'staff = ["Cy"]');
  const upstream = `127.0.0.1:${squid.port}`;
  const proxy = await serve(t, "--upstream", upstream, "--data", data, "--config", config);
  const players = await joinAll(t, proxy, "Ada", "Bo");
  await calm(players[0]);
  const paths = players.map(notePath);
  await fight(players[0], players[1]);

  const [capture, ...others] = await untilListed(data);
  assert.deepEqual(others, []);
  assert.equal(capture.captured, true);
  assert.deepEqual(capture.players.map(({ name }) => name).sort(), ["Ada", "Bo"]);

  const rows = await readExport(t, capture.id, data);
  const { places, ticksOut, allowed } = checkPaths(rows, paths, squid.notes);
  t.diagnostic(`${places} places, ${ticksOut.toFixed(2)} ticks out, of ${allowed} allowed`);
  assert(places >= 20, `the capture has only ${places} places`);
  const winner = rows.filter(({ actor }) => actor === "Ada");
  assert.equal(winner.at(-1).tick - winner[0].tick + 1, winner.length, "Ada is never missing");
  assert(winner.filter(({ action }) => action).length >= 4);
  const landed = winner.some(({ action }) => action.startsWith("hit:"));
  assert(landed, "flying-squid names no attacker, so Ada's own attacks must");

  const [watcher, bystander] = await joinAll(t, proxy, "Cy", "Di");
  players.push(watcher, bystander);
  const answer = await watcher.send(`watch ${capture.id}`);
  assert.notEqual(answer.color, "red", answer.text);
  checkGhosts(await followGhosts(watcher, players), paths);
  await watcher.until("the real players", () => watcher.bodies().length === 3);
  checkSawNothing(bystander, players);
});

test("the example's /duel is watched in place, and leaves the world as it is", async (t) => {
  const data = scratchFolder(t);
  const squid = await startSquid(t, { [duelPlugin]: { data } });
  const proxy = await serve(t, "--upstream", `127.0.0.1:${squid.port}`, "--data", data);
  await until("the plugin to connect", () => squid.output.includes("Connected to Afterimage"));
  const players = await joinAll(t, proxy, "Ada", "Bo", "Cy");
  const [ada, bo, bystander] = players;
  await calm(ada);
  const paths = [ada, bo].map(notePath);
  const hears = (viewer, words) =>
    viewer.until(words, () => viewer.messages.find(({ text }) => text.includes(words)));

  // One block is placed during the fight, and another replaced during the replay.
  const [placed, replaced] = [3, 4].map((x) => ({ x, y: 69, z: 8 }));
  ada.bot.chat("/duel Nobody");
  await hears(ada, "Usage");
  ada.bot.chat("/duel Bo");
  await hears(bo, "Ada against Bo: fight!");
  ada.bot.once("entityHurt", () =>
    [placed, replaced].forEach((at) => squid.setBlock(at, "bricks")),
  );
  const shown = [];
  ada.bot.on(`blockUpdate:(${placed.x}, ${placed.y}, ${placed.z})`, (_, { name }) =>
    shown.push(name),
  );
  await fight(ada, bo);

  const watching = Promise.all([ada, bo].map((viewer) => followGhosts(viewer, players)));
  const { text } = await hears(ada, "Ada won");
  squid.setBlock(replaced, "glass");
  for (const sightings of await watching) {
    checkGhosts(sightings, paths);
  }
  await Promise.all([ada, bo].map((viewer) => hears(viewer, "The replay is over")));

  const duel = (await untilListed(data)).find(({ kind }) => kind === "duel");
  assert(text.includes(duel.id));
  assert.deepEqual([duel.label, duel.captured, duel.interrupted], ["Ada against Bo", false, false]);
  const rows = await readExport(t, duel.id, data);
  const { places, ticksOut, allowed } = checkPaths(rows, paths, squid.notes);
  t.diagnostic(`${places} places, ${ticksOut.toFixed(2)} ticks out, of ${allowed} allowed`);
  assert(places >= 20, `the recording has only ${places} places`);

  assert.deepEqual(ada.received("respawn"), [], "Ada watched in place");
  assert.deepEqual(shown.slice(0, 3), ["bricks", "air", "bricks"]);
  checkSawNothing(bystander, players);
  for (const viewer of [ada, bo]) {
    await viewer.until("the glass", () => viewer.blockAt(replaced) === "glass");
    assert.equal(viewer.blockAt(placed), "bricks");
    const world = worldOf(viewer, bystander);
    assert(world.blocks.length >= 4 && world.bodies.length === 1 && world.players.length === 3);
    assert.deepEqual(world, worldOf(bystander, viewer));
    // Each adds up moves from its own first sight of a body, so they differ by a rounding.
    await viewer.until("both to see the third player in one place", () => {
      const [[mine], [theirs]] = [othersOf(viewer, bystander), othersOf(bystander, viewer)];
      return distance(mine.position, theirs.position) < 0.001;
    });
  }

  await squid.banish("Cy");
  ada.bot.chat("/duel Cy");
  await hears(ada, "You must both be in the overworld");
});
