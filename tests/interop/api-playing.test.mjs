// Playing through the plugin API, to a strict client in the theatre.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";

import { plain, textOf } from "./support/nbt.mjs";
import { poll, until } from "./support/patience.mjs";
import { player, push, serveApi } from "./support/raw-plugin.mjs";
import { tap } from "./support/tap.mjs";
import { offlineUuid } from "./support/upstream.mjs";
import { join } from "./support/viewer.mjs";

const wall = { x: 3, y: 64, z: 3 };
const ann = player("Ann");
const control = (action, playback = 1) => ({ control: { playback, ...action } });
const bodyOf = (viewer) => viewer.bodies().find(({ name }) => name === "Ann");
const leavings = (plugin) => plugin.events("left").map(({ reason, last }) => [reason, last]);

/** A viewer who is cheap to run, since it looks at nothing but chat. */
async function listener(t, server, name) {
  const client = tap(t, server, name);
  const said = () => client.received("system_chat").filter(({ isActionBar }) => !isActionBar);
  await until("the welcome", () => said().length > 0);
  const send = async (args) => {
    const count = said().length;
    client.write("chat_command", { command: `replay ${args}` });
    return plain((await until("an answer", () => said()[count])).content);
  };
  const isWatching = async () => /\btick \d/.test(textOf(await send("status")));
  return { send, isWatching, close: () => client.socket.destroy() };
}

/** Ann walks 0.1 blocks a tick for 40 ticks. A wall stands from the 10th until the 30th. */
async function recordWalk(t, server) {
  const plugin = await server.plugin(t, { name: "arena" });
  const direct = (direction) => plugin.tell({ direct: { recorder: 1, ...direction } });
  const cells = Array.from({ length: 4096 }, (_, cell) => (cell === 4096 - 256 + 2 ? 1 : 0));
  const sections = [
    { at: { y: 3 }, palette: ["minecraft:stone", "minecraft:gold_block"], cells },
    { at: { y: 4 }, palette: ["minecraft:air"] },
  ];
  plugin.tell(push(undefined, { sections }));
  plugin.tell({ record: { recorder: 1, anchor: { at: { y: 64 } } } });
  direct({ follow: ann.uuid });

  const sword = { name: "main_hand", text: "minecraft:diamond_sword" };
  const cues = {
    10: { block: { at: wall, became: "minecraft:bricks", was: "minecraft:air" } },
    20: { mark: { kind: "duel:won", actor: ann.uuid, numbers: [3, 1], text: "gg \u{1F3C6}" } },
    30: { reset: {} },
  };
  for (let tick = 0; tick < 40; ++tick) {
    if (cues[tick]) {
      direct(cues[tick]);
    }
    const body = { ...ann.arrives(tick / 10), tracks: [sword] };
    const lamp = { at: { ...wall, x: 5 }, became: "minecraft:glowstone", was: "minecraft:air" };
    plugin.tell(push(700 + tick, { bodies: [body], blocks: tick === 5 ? [lamp] : [] }));
  }
  const { id } = await plugin.call({ stop: 1 });
  assert.deepEqual(plugin.events("warning"), []);
  return id;
}

test("playing through the plugin API", { concurrency: true }, async (outer) => {
  const server = await serveApi(outer);
  const id = await recordWalk(outer, server);
  const cases = [];
  /** Each case has a plugin and a viewer of its own. */
  const it = (name, body, { sighted = false } = {}) => {
    const guest = `Viewer${cases.length}`;
    const run = async (t) => {
      const plugin = await server.plugin(t);
      const viewer = await (sighted
        ? join(t, server, { name: guest })
        : listener(t, server, guest));
      await body({ t, plugin, viewer, viewers: [offlineUuid(guest)] });
    };
    cases.push(outer.test(name, run));
  };

  const obeysControls = async ({ plugin, viewer, viewers }) => {
    plugin.tell({ play: { playback: 1, id, viewers } });
    plugin.tell(control({ pause: true }));
    const status = { tick: 15, ticks: 40, tickRate: 20, paused: true, speed: 1, looping: false };
    assert.deepEqual(await plugin.call(control({ seek: 15 })), status);

    const sees = (x, block) =>
      viewer.until(`Ann at ${x}, and ${block}`, () => {
        return Math.abs(bodyOf(viewer)?.position.x - x) < 0.002 && viewer.blockAt(wall) === block;
      });
    await sees(1.5, "bricks");
    assert.equal(bodyOf(viewer).equipment.main_hand, "diamond_sword");
    assert.equal(viewer.blockAt({ x: 2, y: 63, z: 0 }), "gold_block");
    assert.equal(viewer.blockAt({ ...wall, x: 5 }), "glowstone");
    assert.equal((await plugin.call(control({ step: -6 }))).tick, 9);
    await sees(0.9, "air");
    assert.equal((await plugin.call(control({ step: 20 }))).tick, 29);
    await sees(2.9, "bricks");
    assert.equal((await plugin.call(control({ seek: 2 ** 62 }))).tick, 39);
    await sees(3.9, "air");

    await plugin.call(control({ follow: ann.uuid }));
    const camera = () => viewer.received("camera").at(-1)?.cameraId;
    await viewer.until("Ann's eyes", () => camera() === bodyOf(viewer).id);
    await plugin.call(control({ follow: "" }));
    await viewer.until("its own eyes", () => camera() === viewer.world.self.id);

    await plugin.refuses(control({ follow: randomUUID() }), "NOT_FOUND", /has no actor/);
    await plugin.refuses(control({ speed: NaN }), "INVALID", /speed/);
    await plugin.refuses(control({}), "UNSUPPORTED", /control/);
    assert.equal((await plugin.call(control({ speed: -4 }))).speed, -4);
    assert.equal((await plugin.call(control({ pause: false }))).paused, false);
    await sees(0, "air");
    assert.equal((await plugin.call(control({ loop: true }))).looping, true);
    assert.equal((await plugin.call(control({ status: {} }))).looping, true);

    await plugin.call(control({ stop: {} }));
    assert.deepEqual(leavings(plugin), [["STOPPED", true]]);
    await viewer.until("Ann to go", () => !bodyOf(viewer));
    await plugin.refuses(control({ status: {} }), "NOT_FOUND", /no playback 1/);
    assert.deepEqual(plugin.events("warning"), []);
  };
  it("obeys each control, even before it has loaded", obeysControls, { sighted: true });

  it("plays bytes to two, and tells of marks, the end and each leaving", async (cast) => {
    const { t, plugin, viewer, viewers } = cast;
    const friend = await listener(t, server, "Friend");
    const file = await plugin.fetch(id);
    plugin.tell({ upload: file.subarray(0, 100) });
    viewers.push(offlineUuid("Friend"), randomUUID());
    await plugin.call({ play: { playback: 7, file: file.subarray(100), viewers } });
    assert.deepEqual(await plugin.event("ended"), { playback: 7 });

    const mark = { kind: "duel:won", actor: ann.uuid, numbers: [3, 1], text: "gg \u{1F3C6}" };
    assert.deepEqual(plugin.events("marked"), [
      { playback: 7, tick: 20, mark: { ...mark, place: { x: 2, y: 64, z: 0.5 } } },
    ]);
    await plugin.call(control({ pause: true }, 7));
    await plugin.call(control({ seek: 3 }, 7));
    for (const one of [viewer, friend]) {
      assert.match(textOf(await one.send("status")), /^Paused .*\(tick 3\)/);
    }

    await viewer.send("leave");
    await plugin.event("left", ({ reason }) => reason === "LEFT");
    await friend.close();
    await plugin.event("left", ({ last }) => last);
    assert.deepEqual(
      plugin.events("left").map((left) => [left.playback, left.viewer, left.reason, left.last]),
      [
        [7, viewers[2], "DISCONNECTED", false],
        [7, viewers[0], "LEFT", false],
        [7, viewers[1], "DISCONNECTED", true],
      ],
    );
    assert.equal(plugin.events("ended").length, 1);
  });

  it("tells of an end that any of its viewers brings about", async (cast) => {
    const { t, plugin, viewer, viewers } = cast;
    const hasty = await listener(t, server, "Hasty");
    plugin.tell({ play: { playback: 1, id, viewers: [...viewers, offlineUuid("Hasty")] } });
    plugin.tell(control({ pause: true }));
    await plugin.call(control({ seek: 35 }));
    await hasty.send("resume");
    await plugin.event("ended");
    assert.match(textOf(await viewer.send("status")), /\btick 39\b/);
  });

  it("tells of one end once, though its first viewer then leaves", async (cast) => {
    const { t, plugin, viewer, viewers } = cast;
    await listener(t, server, "Second");
    plugin.tell({ play: { playback: 1, id, viewers: [...viewers, offlineUuid("Second")] } });
    plugin.tell(control({ seek: 35 }));
    await plugin.event("ended");
    await viewer.send("leave");
    await plugin.event("left");
    await plugin.call(control({ stop: {} }));
    assert.equal(plugin.events("ended").length, 1);
  });

  it("ends a plugin's playbacks when it goes, politely or not", async (cast) => {
    const { t, plugin, viewer, viewers } = cast;
    const polite = await server.plugin(t);
    await plugin.call({ play: { playback: 1, id, viewers } });
    await polite.call({ play: { playback: 1, id, viewers } });
    await plugin.event("left");
    assert.deepEqual(leavings(plugin), [["REPLACED", true]]);

    assert(await viewer.isWatching());
    await polite.call({ goodbye: {} });
    assert(!(await viewer.isWatching()));
    await plugin.call({ play: { playback: 1, id, viewers } });
    assert(await viewer.isWatching());
    plugin.socket.destroy();
    await poll("the playback to end", async () => !(await viewer.isWatching()));
  });

  it("says why it cannot play, and frees the handle", async ({ plugin, viewer, viewers }) => {
    const play = (changes) => ({ play: { playback: 1, id, viewers, ...changes } });
    for (const [changes, code, message] of [
      [{ playback: 0 }, "INVALID", /not 0/],
      [{ viewers: [] }, "INVALID", /needs a viewer/],
      [{ viewers: ["Viewer"] }, "INVALID", /not a UUID/],
      [{ viewers: [randomUUID()] }, "NOT_FOUND", /not connected/],
      [{ id: "0123456789ab" }, "NOT_FOUND", /no recording/],
      [{ id: undefined }, "INVALID", /an id or a file/],
      [{ id: undefined, file: Buffer.from("tick,actor") }, "CORRUPT", /./],
      [{ anchors: [{ x: 2 ** 30 }] }, "INVALID", /blocks out/],
      [{ anchors: [{}, {}] }, "INVALID", /one for each scene/],
    ]) {
      await plugin.refuses(play(changes), code, message);
    }
    const queued = [plugin.ask(play({ id: "0123456789ab" })), plugin.ask(control({ seek: 1 }))];
    for (const { error } of await Promise.all(queued)) {
      assert.equal(error.code, "NOT_FOUND");
    }
    assert(!(await viewer.isWatching()));
    await plugin.call(play());
    await plugin.refuses(play(), "INVALID", /not in use/);
  });

  it("names staff for as long as it is connected", async ({ plugin, viewer, viewers }) => {
    const mayWatch = async () => {
      const { color } = await viewer.send(`watch ${id}`);
      return color !== "red";
    };
    assert(!(await mayWatch()));
    await plugin.call({ staff: { player: viewers[0] } });
    await plugin.call({ staff: { player: viewers[0] } });
    assert(await mayWatch());
    await plugin.call({ staff: { player: viewers[0], on: false } });
    assert(!(await mayWatch()));
    await plugin.call({ staff: { player: viewers[0] } });
    await plugin.call({ goodbye: {} });
    assert(!(await mayWatch()));
  });

  await Promise.all(cases);
});
