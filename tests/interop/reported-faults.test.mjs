// Faults that the users of other replay tools report. Leaks are in tests/server/seat_test.cpp.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { unzipSync, zipSync } from "fflate";

import { anchor, placeOfCy, places, recordLive, recordPushed } from "./support/journey.mjs";
import { Mcpr } from "./support/mcpr-viewer.mjs";
import { McprWriter, skinOf } from "./support/mcpr-writer.mjs";
import { joinPlayer, Pair, step } from "./support/pair.mjs";
import { poll } from "./support/patience.mjs";
import { run, scratchFolder, serve, succeed } from "./support/program.mjs";
import { serveApi } from "./support/raw-plugin.mjs";
import { readExport } from "./support/recorded.mjs";
import { oldestRelease } from "./support/releases.mjs";
import { offlineUuid, startUpstream } from "./support/upstream.mjs";
import { join } from "./support/viewer.mjs";

const release = oldestRelease;
const overworld = "minecraft:overworld";

/** A client chooses among its own 18 skins by Java's hash of the UUID. */
function defaultSkinOf(uuid) {
  const words = uuid.replaceAll("-", "").match(/.{8}/g);
  const hash = words.reduce((sum, word) => sum ^ parseInt(word, 16), 0);
  return `default ${((hash % 18) + 18) % 18}`;
}

/** What a client shows of the journey. Ann is left out, since her own `.mcpr` lacks her. */
function sightOf(world, blockAt) {
  const players = [...world.bodies.values()]
    .filter(({ name }) => name !== "Ann")
    .map(({ uuid, name, equipment }) => {
      const [skin = defaultSkinOf(uuid)] = world.profiles.get(uuid).properties;
      return { name, skin, ...equipment };
    });
  return {
    players: players.sort((a, b) => a.name.localeCompare(b.name)),
    blocks: Object.values(places).map(blockAt),
    hasSky: Boolean(world.dimension.has_skylight),
  };
}

const bob = { name: "Bob", skin: skinOf("Bob"), main_hand: "iron_sword" };
const cy = { name: "Cy", skin: defaultSkinOf(offlineUuid("Cy")) };
const grass = ["grass_block", "grass_block"];
const sights = [
  { players: [bob, cy], blocks: ["air", "air", ...grass], hasSky: true },
  { players: [cy], blocks: ["obsidian", "air", ...grass], hasSky: true },
  { players: [bob, cy], blocks: ["obsidian", "air", "air", "air"], hasSky: true },
  { players: [cy], blocks: ["air", "netherrack", ...grass], hasSky: false },
  { players: [bob, cy], blocks: ["obsidian", "glass", "air", "air"], hasSky: true },
];

/** A tick of each beat, from the start. In its very last, part of the next may have come. */
async function ticksOfBeats(server, id) {
  const rows = (await server.rows(id)).filter(({ actor }) => actor === "Cy");
  const { scenes } = await server.info(id);
  return sights.map((_, beat) => {
    const ticks = rows.filter(({ x }) => x === placeOfCy(beat).x).map(({ tick }) => tick);
    return (ticks.at(-2) ?? ticks[0]) - scenes[0].first_tick;
  });
}

async function watchPaused(viewer, args) {
  const answers = viewer.messages.length + 2;
  for (const command of [`watch ${args}`, "pause"]) {
    viewer.client.write("chat_command", { command: `replay ${command}` });
  }
  await viewer.until("the replay to be held", () => viewer.messages.length >= answers);
  assert.match(viewer.messages[answers - 1].text, /^Paused/);
}

/** Gives a way to check each beat of what a viewer is watching. */
function usher(viewer, ticks, expected = sights) {
  const check = async (beat, how) => {
    await viewer.until("the ground", () => Object.values(places).every((at) => viewer.blockAt(at)));
    const sight = sightOf(viewer.world, (at) => viewer.blockAt(at));
    assert.deepEqual({ beat, how, ...sight }, { beat, how, ...expected[beat] });
  };
  return {
    async seek(...beats) {
      for (const beat of beats) {
        await viewer.control(`seek ${ticks[beat]}t`);
        await check(beat, "after a seek");
      }
    },
    async rewind() {
      await viewer.control("speed -1");
      await viewer.control("resume");
      await poll("the start", async () => (await viewer.control("status")) === 0);
      await viewer.control("pause");
      await viewer.control(`step ${ticks[0]}`);
      await check(0, "after playing backwards");
    },
  };
}

test("a journey through a quit, a crater and a portal", async (t) => {
  const upstream = await startUpstream(t);
  const staff = ["Cy", "Quitter", "Late", "Kicked", "Lost", "Far"].flatMap((n) => ["--staff", n]);
  const proxy = await serveApi(t, "--upstream", `127.0.0.1:${upstream.port}`, ...staff);
  const network = { proxy, upstream };
  const live = await recordLive(t, proxy, upstream);
  const pushed = await recordPushed(t, proxy, { world: "pit", dimension: "minecraft:the_nether" });
  const named = await recordPushed(t, proxy, { world: "minecraft:the_nether" });
  const recordings = {
    "the proxy's capture": live.captured,
    "a recorder behind the proxy": live.recorded,
    "an imported .mcpr": live.imported,
    "a recorder of a pushed feed": pushed.recorded,
    "a pushed feed's capture": named.captured,
  };

  // The viewer is one of the actors, and the others are offline.
  const theatre = await serve(t, "--data", proxy.data, ...staff);
  const inTheatre = await join(t, theatre, { name: "Cy", release, viewDistance: 2 });
  const onServer = await joinPlayer(t, network, "Cy", release);
  step(onServer.viewer, { x: 12.5, y: 64, z: 12.5 });

  for (const [source, id] of Object.entries(recordings)) {
    const ticks = await ticksOfBeats(proxy, id);
    const onStage = async (viewer, args) => {
      await watchPaused(viewer, args);
      const watching = usher(viewer, ticks);
      await watching.seek(0, 1, 2, 3, 4);
      await watching.rewind();
      await watching.seek(2, 0);
      await viewer.send("leave");
      assert.deepEqual([...viewer.world.profiles.keys()], [offlineUuid("Cy")]);
    };

    await t.test(`from ${source}, is whole in the theatre`, () => onStage(inTheatre, id));

    // It goes there unasked, since the Nether is not around the viewer.
    await t.test(`from ${source}, is whole on a stage`, () => onStage(onServer.viewer, id));

    await t.test(`from ${source}, takes back the live world's crater and block`, async () => {
      const { viewer } = onServer;
      const [{ anchor: at = anchor }] = (await proxy.info(id)).scenes;
      // The first scene does not change the later block, so it is the live world's.
      const overLive = sights.map((sight) => ({ ...sight, blocks: sight.blocks.with(1, "glass") }));
      await watchPaused(viewer, `${id} at ${Object.values(at).join(" ")}`);
      const watching = usher(viewer, ticks, overLive);
      await watching.seek(0, 1, 2);
      await watching.rewind();
      await viewer.send("leave");
      const sight = sightOf(viewer.world, (place) => viewer.blockAt(place));
      assert.deepEqual(sight, { ...sights[4], players: [] });
    });

    await t.test(`from ${source}, is whole in an exported .mcpr`, async (t) => {
      const file = path.join(scratchFolder(t), "journey.mcpr");
      await succeed("export", id, "-o", file, "--minecraft", release, "--data", proxy.data);
      const seen = sights.map(() => undefined);
      for (const { milliseconds, world, block } of new Mcpr(file).play(release)) {
        // Where nothing changes there is no frame.
        ticks.forEach((tick, beat) => {
          seen[beat] = milliseconds <= 50 * tick ? sightOf(world, block) : seen[beat];
        });
      }
      assert.deepEqual(seen, sights);
    });
  }

  /** What would move a player or their things, if the server heard it. */
  const meddle = ({ client, world }) => {
    const clock = { itemCount: 1, itemId: world.game.itemsByName.clock.id };
    const counts = { addedComponentCount: 0, removedComponentCount: 0 };
    const item = { ...clock, ...counts, components: [], removeComponents: [] };
    client.write("set_creative_slot", { slot: 36, item });
    client.write("block_dig", { status: 3, location: anchor, face: 0, sequence: 0 });
    const click = { windowId: 0, stateId: 1, slot: 36, mouseButton: 1, mode: 4 };
    client.write("window_click", { ...click, changedSlots: [], cursorItem: { itemCount: 0 } });
    client.write("position", { x: 99, y: 200, z: 99, onGround: false, deliberate: true });
  };
  const assertUntouched = (link) => {
    const heard = ["set_creative_slot", "block_dig"].flatMap((name) => link.received(name));
    const clicks = link.received("window_click").filter(({ slot }) => slot >= 0);
    assert.deepEqual([...heard, ...clicks], []);
    assert.deepEqual(link.self.position, upstream.spawnPoint);
  };

  await t.test("a viewer who quits on a stage leaves their body and items alone", async (t) => {
    const { viewer, link } = await joinPlayer(t, network, "Quitter", release);
    await watchPaused(viewer, live.captured);
    await viewer.send("invite Cy");
    await onServer.viewer.until("the invitation", () => onServer.viewer.messages.at(-1).command);
    await onServer.viewer.send("join Quitter");
    meddle(viewer);
    viewer.client.end();
    await link.until("the server to see them go", () => !link.connected);
    assertUntouched(link);

    await usher(onServer.viewer, await ticksOfBeats(proxy, live.captured)).seek(3);
    await onServer.viewer.send("leave");
    assert.equal(onServer.viewer.world.name, overworld);
  });

  await t.test("clicks that were meant for a stage do not follow its viewer home", async (t) => {
    const pair = await Pair.join(t, network, "Late", release);
    const { viewer, link } = pair.watcher;
    await pair.tell((each) => each.give(36, "diamond", 64));
    await watchPaused(viewer, live.captured);
    viewer.client.once("respawn", () => meddle(viewer));
    await viewer.send("leave");
    await pair.assertAlike();
    assertUntouched(link);
  });

  await t.test("a viewer whose server goes is not left on the stage", async (t) => {
    const { viewer, link } = await joinPlayer(t, network, "Kicked", release);
    await watchPaused(viewer, live.captured);
    link.kick("The server is closing");
    await viewer.until("the connection to end", () => !viewer.connected);
    assert.equal(viewer.farewell, "The server is closing");
  });

  await t.test("an arena that unloads under a replay comes back as it really is", async (t) => {
    const pair = await Pair.join(t, network, "Far", release);
    const { viewer } = pair.watcher;
    await watchPaused(viewer, `${pushed.recorded} at ${Object.values(anchor).join(" ")}`);
    await viewer.control("seek 0");
    await pair.tell((link) => link.write("unload_chunk", { chunkX: -1, chunkZ: 0 }));
    await viewer.control("seek 6t");
    await viewer.control("seek 0");
    await viewer.send("leave");
    await pair.tell((link) => link.sendChunks(anchor));
    await pair.assertAlike();
  });

  await t.test("a recording whose world is gone plays on, though it is deleted", async (t) => {
    const pair = await Pair.join(t, network, "Lost", release);
    const { viewer } = pair.watcher;
    await pair.tell((link) => link.give(36, "diamond", 64));
    const ticks = await ticksOfBeats(proxy, pushed.captured);
    await watchPaused(viewer, pushed.captured);
    await succeed("prune", "--max-size", "1", "--data", proxy.data);
    assert.deepEqual(await proxy.list(), []);
    await usher(viewer, ticks).seek(3);
    await viewer.send("leave");
    await pair.assertAlike();
  });
});

test("a damaged .mcpr gives what is whole, and says what was not", async (t) => {
  const level = { name: overworld, type: overworld, minY: -64, worldHeight: 384 };
  const steady = [1, 2, 3, 4, 5, 6].map((tick) => 100 + tick);

  /** A cow takes a step at each of `ticks`. Gives where it is at each tick of the import. */
  async function attempt(t, warning, { ticks = steady, frames = (all) => all, duration = 1 }) {
    const mcpr = new McprWriter(release);
    mcpr.tick = 100;
    mcpr.configure([level]);
    mcpr.enter("login", level, anchor);
    mcpr.spawn(2, "cow", { x: 0, y: 64, z: 0 });
    for (mcpr.tick of ticks) {
      mcpr.write("rel_entity_move", { entityId: 2, dX: 4096, dY: 0, dZ: 0, onGround: true });
    }
    const file = mcpr.save(t);
    const packets = Buffer.from(unzipSync(readFileSync(file))["recording.tmcpr"]);
    const metadata = Buffer.from(JSON.stringify({ protocol: mcpr.protocol, duration }));
    writeFileSync(file, zipSync({ "recording.tmcpr": frames(packets), "metaData.json": metadata }));

    const data = scratchFolder(t);
    const { status, stdout, stderr } = await run("import", file, "--data", data);
    assert.equal(status, 0, stderr);
    assert.match(stderr, warning);
    return (await readExport(t, stdout.trim(), data)).map(({ x }) => x);
  }

  await t.test("one that ends in a frame", async (t) => {
    const frames = (all) => all.subarray(0, -3);
    const walk = await attempt(t, /only up to 5.25 s: .* middle of a frame/, { frames });
    assert.deepEqual(walk, [0, 1, 2, 3, 4, 5]);
  });

  await t.test("one with a negative length", async (t) => {
    const frames = (all) => {
      const stepSize = 8 + 9; // Its time and length, and the packet.
      all.writeInt32BE(-1, all.length - 3 * stepSize + 4);
      return all;
    };
    const walk = await attempt(t, /only up to 5.15 s: .* length as -1 bytes/, { frames });
    assert.deepEqual(walk, [0, 1, 2, 3]);
  });

  await t.test("one whose duration is 0", async (t) => {
    assert.deepEqual(await attempt(t, /duration is 0/, { duration: 0 }), [0, 1, 2, 3, 4, 5, 6]);
  });

  await t.test("one with a packet that is stamped too early", async (t) => {
    const walk = await attempt(t, /steps back/, { ticks: steady.with(2, 0) });
    assert.deepEqual(walk, [0, 1, 3, 3, 4, 5, 6]);
  });

  await t.test("one whose clock was set back for good", async (t) => {
    const walk = await attempt(t, /steps back/, { ticks: [101, 102, 3, 4, 5, 6] });
    assert.deepEqual(walk, [0, 1, 3, 4, 5, 6]);
  });
});
