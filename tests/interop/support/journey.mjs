// One journey, recorded in every way that there is. It has five beats, and Cy, who has no skin, is
// a step further east in each.
//
// 0. Ann, Bob and Cy stand in the overworld.
// 1. A block is placed, and Bob quits.
// 2. A crystal leaves a crater in two chunks, and Bob is back, but his skin was not found.
// 3. Ann and Cy go through a portal, to the same place in the Nether.
// 4. They come back, and another block is placed.

/** @import { TestContext } from "node:test" */
/** @import { Connection } from "./upstream-connection.mjs" */
/** @import { serveApi } from "./raw-plugin.mjs" */
/** @import { Upstream } from "./upstream.mjs" */
/** @import { Point } from "./world.mjs" */

import { setTimeout as sleep } from "node:timers/promises";

import { McprWriter, skinOf } from "./mcpr-writer.mjs";
import { succeed } from "./program.mjs";
import { push } from "./raw-plugin.mjs";
import { oldestRelease } from "./releases.mjs";
import { tap } from "./tap.mjs";
import { offlineUuid } from "./upstream.mjs";

/** @typedef {Awaited<ReturnType<typeof serveApi>>} Server */

export const places = {
  early: { x: 2, y: 64, z: 2 },
  late: { x: 3, y: 64, z: 2 },
  crater: { x: 0, y: 63, z: 3 },
  rim: { x: -1, y: 63, z: 3 },
};

export const anchor = { x: 8, y: 64, z: 8 };
const crystal = { x: 0.5, y: 64, z: 3.5 };
const crater = [places.crater, places.rim];
const placeOfBob = { x: 10.5, y: 64, z: 6.5 };
const names = ["Ann", "Bob", "Cy"];

/** @param {number} beat */
export const placeOfCy = (beat) => ({ x: 4.5 + beat, y: 64, z: 6.5 });

/**
 * Lets a few of the proxy's ticks end, with all that was sent so far in them.
 *
 * @param {Connection} link
 */
async function letTicksPass(link) {
  await link.ping();
  await sleep(160);
  await link.ping();
}

/**
 * Has a scripted server tell it to Ann. Her client is one that digs a crater by itself.
 *
 * @param {Upstream} upstream
 * @param {Connection} link
 * @param {(beat: number) => Promise<unknown>} afterBeat
 */
async function tell(upstream, link, afterBeat) {
  const { overworld, nether } = upstream;
  /** A client keeps the first profile that it is given. */
  const listBare = (/** @type {string} */ name) => {
    const data = [{ uuid: offlineUuid(name), player: { name, properties: [] } }];
    link.write("player_info", { action: { add_player: true }, data });
  };
  const showCy = (/** @type {number} */ beat) => {
    const cy = upstream.player("Cy", placeOfCy(beat));
    link.spawn(cy);
    return cy;
  };
  const showBob = () => {
    const bob = upstream.player("Bob", placeOfBob);
    link.spawn(bob);
    link.equip(bob, "iron_sword");
    return bob;
  };

  listBare("Cy");
  const [bob, cy] = [showBob(), showCy(0)];
  await afterBeat(0);

  upstream.setBlock(places.early, "obsidian");
  link.remove(bob);
  link.unlist(bob);
  link.move(cy, placeOfCy(1));
  await afterBeat(1);

  crater.forEach((at) => overworld.set(at, "air"));
  link.write("explosion", {
    ...crystal,
    radius: 6,
    affectedBlockOffsets: crater.map(({ x }) => ({ x, y: -1, z: 0 })),
    ...{ playerMotionX: 0, playerMotionY: 0, playerMotionZ: 0 },
    block_interaction_type: 1,
    small_explosion_particle: { type: "explosion" },
    large_explosion_particle: { type: "explosion_emitter" },
    sound: { soundId: 1 },
  });
  listBare("Bob");
  showBob();
  link.move(cy, placeOfCy(2));
  await afterBeat(2);

  nether.set(places.late, "netherrack");
  link.respawn(nether);
  showCy(3);
  await afterBeat(3);

  link.respawn(overworld);
  showBob();
  showCy(4);
  await letTicksPass(link);
  upstream.setBlock(places.late, "glass");
  await afterBeat(4);
}

/**
 * Records it from Ann's connection in three ways, and gives their ids. She then leaves, and the
 * server's world stays as the journey left it.
 *
 * @param {TestContext} t
 * @param {Server} proxy
 * @param {Upstream} upstream
 */
export async function recordLive(t, proxy, upstream) {
  const ann = tap(t, proxy, "Ann", { release: oldestRelease });
  const link = await upstream.connection("Ann");
  const plugin = await proxy.plugin(t);
  const mcpr = new McprWriter(oldestRelease);
  let copied = link.outbound.findIndex(({ state }) => state !== "login");

  plugin.tell({ record: { recorder: 1, anchor: { at: anchor } } });
  for (const name of names) {
    await plugin.call({ direct: { recorder: 1, follow: offlineUuid(name) } });
  }
  await tell(upstream, link, async (beat) => {
    await link.ping();
    if (beat >= 3) {
      await plugin.call({ direct: { recorder: 1, cutTo: { at: anchor, world: link.level.name } } });
    }
    link.outbound.slice(copied).forEach(({ bytes }) => mcpr.writeBytes(bytes));
    copied = link.outbound.length;
    mcpr.tick += 3;
    await letTicksPass(link);
  });

  const [recorded, captured] = await Promise.all([
    plugin.call({ stop: 1 }),
    plugin.call({ capture: { player: "Ann", secondsAfter: 1 } }),
  ]);
  ann.socket.destroy();
  const imported = await succeed("import", mcpr.save(t), "--data", proxy.data);
  return { recorded: recorded.id, captured: captured.id, imported: imported.trim() };
}

/**
 * Pushes it as a plugin does, and gives the ids of its recording and its capture.
 *
 * @param {TestContext} t
 * @param {Server} server
 * @param {{ world: string, dimension?: string }} nether
 */
export async function recordPushed(t, server, nether) {
  const plugin = await server.plugin(t, { name: nether.world });
  /** @type {(name: string, position: Point, looks?: object) => object} */
  const arrives = (name, position, looks = {}) => ({
    uuid: offlineUuid(name),
    actor: { name, ...looks },
    sample: { position },
    tracks: name === "Bob" ? [{ name: "main_hand", text: "minecraft:iron_sword" }] : [],
  });
  const { value: skin, signature: skinSignature } = skinOf("Bob");
  const sections = [-1, 0].flatMap((x) => [
    { at: { x, y: 3, z: 0 }, palette: ["minecraft:grass_block"] },
    { at: { x, y: 4, z: 0 }, palette: ["minecraft:air"] },
  ]);
  const put = (/** @type {Point} */ at, /** @type {string} */ block, was = "air") => ({
    at,
    became: `minecraft:${block}`,
    was: `minecraft:${was}`,
  });

  const beats = [
    { sections, bodies: [arrives("Bob", placeOfBob, { skin, skinSignature })] },
    { blocks: [put(places.early, "obsidian")], bodies: [{ uuid: offlineUuid("Bob"), gone: true }] },
    {
      blocks: crater.map((at) => put(at, "air", "grass_block")),
      bodies: [arrives("Bob", placeOfBob)],
      marks: [{ kind: "explosion", place: crystal, numbers: [6] }],
    },
    { ...nether, sections, blocks: [put(places.late, "netherrack")] },
    { blocks: [put(places.late, "glass")] },
  ];
  plugin.tell({ record: { recorder: 1, anchor: { at: anchor } } });
  names.forEach((name) => plugin.tell({ direct: { recorder: 1, follow: offlineUuid(name) } }));
  for (const [beat, { bodies = [], ...changes }] of beats.entries()) {
    if (beat >= 3) {
      // A plugin hears of a portal during a tick, and pushes at its end.
      const world = beat === 3 ? nether.world : undefined;
      plugin.tell({ direct: { recorder: 1, cutTo: { at: anchor, world } } });
    }
    const travellers = [arrives("Ann", anchor), arrives("Cy", placeOfCy(beat))];
    plugin.tell(push(3 * beat, { ...changes, bodies: [...bodies, ...travellers] }));
  }

  const capturing = plugin.call({ capture: { player: "Ann" } });
  plugin.tell(push(3 * beats.length));
  const recorded = await plugin.call({ stop: 1 });
  return { recorded: recorded.id, captured: (await capturing).id };
}
