// The Node client, against the real program.

import assert from "node:assert/strict";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Afterimage, AfterimageError } from "../../protocol/api/node/afterimage.mjs";
import { defer } from "./support/cleanup.mjs";
import { ClientHost } from "./support/client-host.mjs";
import { poll, until } from "./support/patience.mjs";
import { offlineUuid, startUpstream } from "./support/upstream.mjs";
import { join } from "./support/viewer.mjs";

const [ann, bob] = [randomUUID(), randomUUID()];
const anchor = { x: 0.5, y: 64, z: 0.5 };
const at = (x) => ({ position: { x, y: 64, z: 0.5 }, yaw: -90, health: 17 });
const arrives = (uuid, name, x) => ({ uuid, actor: { name }, sample: at(x) });
const failure = (code, message = /./) => ({ name: "AfterimageError", code, message });

/** A client that lasts as long as the test, and the warnings that it has given. */
function connect(t, options) {
  const afterimage = new Afterimage({ plugin: "test", feed: { name: "arena" }, ...options });
  const warnings = [];
  afterimage.on("warning", (warning) => warnings.push(warning));
  defer(t, () => afterimage.close());
  const push = (tick, changes) => afterimage.push({ tick, worlds: [changes] });
  return { afterimage, warnings, push };
}

/** Starts the recording that `checkWalk` expects. */
function walk({ afterimage, push }) {
  const recorder = afterimage.record(anchor, { label: "A walk", kind: "duel" }).follow(ann);
  for (let tick = 0; tick < 40; tick++) {
    if (tick === 20) {
      recorder.mark({ kind: "duel:won", actor: ann, numbers: [3], text: "gg" });
    }
    const body = tick === 0 ? arrives(ann, "Ann", 0) : { uuid: ann, sample: at(tick / 10) };
    push(700 + tick, { bodies: [body] });
  }
  return recorder;
}

/** They run in turn: a viewer's start holds up this thread, and with it every other client. */
const it = (name, body) => test(`the Node client ${name}`, (t) => body(t, new ClientHost(t)));

it("records exact ticks over TCP, and works the catalog", async (t, host) => {
  const { port, token } = await host.startOnTcp();
  const plugin = connect(t, { address: { host: "127.0.0.1", port }, token });
  const { afterimage, warnings } = plugin;
  afterimage.record(anchor).follow(ann).cancel();
  const { id, firstTick, lastTick, digest } = await walk(plugin).stop();
  assert.deepEqual([firstTick, lastTick], [700, 739]);
  await host.checkWalk(id);

  await afterimage.pin(id);
  await afterimage.share(id);
  const [entry, ...others] = await afterimage.list({ player: "ANN" });
  assert.deepEqual(others, []);
  assert.deepEqual(entry.players, [{ uuid: ann, name: "Ann" }]);
  assert.deepEqual(
    [entry.id, entry.ticks, entry.digest, entry.pinned, entry.shared, entry.captured],
    [id, 40, digest, true, true, false],
  );
  assert.deepEqual(await afterimage.list({ kind: "race" }), []);

  const capture = await afterimage.capture(ann, { label: "Reported" });
  assert.equal((await host.info(capture.id)).label, "Reported");
  await afterimage.remove(capture.id);
  await assert.rejects(afterimage.fetch(capture.id), failure("NOT_FOUND"));
  await assert.rejects(afterimage.importFile(Buffer.from("not a recording")), AfterimageError);
  const refused = afterimage.record({ ...anchor, x: 2e9 });
  await assert.rejects(refused.stop(), failure("INVALID", /anchor/));
  assert.deepEqual(warnings, []);

  plugin.push(740, { bodies: [{ uuid: ann, sample: at(NaN) }] });
  plugin.push(741, { marks: [{ kind: "long", text: "x".repeat(5 << 20) }] });
  await until("two warnings", () => warnings.length === 2);
  assert.deepEqual(warnings.map(({ code }) => code).sort(), ["INVALID", "LIMIT"]);
  assert(afterimage.connected);
});

it("moves more ground, and a longer file, than a frame holds", async (t, host) => {
  const { afterimage, warnings, push } = connect(t, await host.start());
  const palette = Array.from({ length: 256 }, (_, i) => `test:block_${i}`);
  const sections = Array.from({ length: 448 }, (_, i) => ({
    at: { x: (i & 7) - 4, y: i >> 6, z: ((i >> 3) & 7) - 4 },
    palette,
    cells: [...randomBytes(4096)],
  }));
  const recorder = afterimage.record(anchor).watch(52);
  push(1, { sections, bodies: [arrives(ann, "Ann", 0)] });
  const { id, digest } = await recorder.stop();

  const file = await afterimage.fetch(id);
  assert(file.length > 2 ** 20, `the file has only ${file.length} bytes`);
  assert.equal((await afterimage.importFile(file)).digest, digest);
  assert.deepEqual(warnings, []);
});

it("splits a push that is too long for a frame", async (t, host) => {
  const { afterimage, warnings, push } = connect(t, await host.start());
  const recorder = afterimage.record(anchor).watch(16);
  const [became, was] = ["a", "b"].map((letter) => `test:${letter.repeat(1000)}`);
  const far = Array.from({ length: 2500 }, (_, z) => ({ at: { x: 900, y: 0, z }, became, was }));
  push(7, {
    blocks: far,
    bodies: [
      { ...arrives(ann, "Ann", 0), tracks: [{ name: "mount", actor: bob }] },
      arrives(bob, "Bob", 1),
    ],
    marks: [{ kind: "duel:won", actor: bob }],
  });
  const { id, firstTick, lastTick } = await recorder.stop();
  assert.deepEqual([firstTick, lastTick], [7, 7]);
  assert.equal((await host.info(id)).marks["duel:won"], 1);
  assert.deepEqual(warnings, []);
});

it("warns of a direction or a section that is too long, and goes on", async (t, host) => {
  const { afterimage, warnings, push } = connect(t, await host.start());
  const long = "x".repeat(5 << 20);
  const recorder = afterimage.record(anchor).follow(ann).mark({ kind: "long", text: long });
  const section = { at: { x: 0, y: 0, z: 0 }, palette: [long] };
  push(7, { sections: [section], bodies: [arrives(ann, "Ann", 0)] });
  assert.equal((await recorder.stop()).lastTick, 7);
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["LIMIT", "LIMIT"],
  );
});

it("restates an actor that has yet to have a sample", async (t, host) => {
  const { afterimage, warnings, push } = connect(t, host);
  await assert.rejects(afterimage.list(), failure("DISCONNECTED"));
  push(1, { bodies: [{ uuid: ann, actor: { name: "Ann" } }] });
  await Promise.all([once(afterimage, "connect"), host.start()]);
  const recorder = afterimage.record(anchor).follow(ann);
  push(2, { bodies: [{ uuid: ann, sample: at(0) }] });
  await recorder.stop();
  assert.deepEqual((await afterimage.list())[0].players, [{ uuid: ann, name: "Ann" }]);
  assert.equal(warnings.length, 1);
});

it("stops a recorder and a playback, however many calls are waiting", async (t, host) => {
  const plugin = connect(t, await host.start());
  const { afterimage } = plugin;
  const { id } = await walk(plugin).stop();
  const playback = await afterimage.play(id, [(await host.seatViewer()).uuid]);
  const recorder = afterimage.record(anchor).follow(ann);
  plugin.push(740, {});

  const waiting = Promise.allSettled(Array.from({ length: 1024 }, () => playback.status()));
  const busy = assert.rejects(afterimage.list(), failure("BUSY"));
  const [receipt] = await Promise.all([recorder.stop(), playback.stop(), busy, waiting]);
  assert.equal(receipt.lastTick, 740);
});

it("plays bytes, with every control and event", async (t, host) => {
  const plugin = connect(t, await host.start());
  const { afterimage, warnings } = plugin;
  const file = await afterimage.fetch((await walk(plugin).stop()).id);
  const viewer = await host.seatViewer();
  const uuid = viewer.uuid.toUpperCase();
  const heard = [];
  const playback = await afterimage.play(file, [uuid], {
    onMark: ({ kind, actor, target, text }, tick) => heard.push([kind, actor, target, text, tick]),
    onEnd: () => Promise.reject(new Error("the plugin's own fault")),
    onLeave: (...leaving) => heard.push(leaving),
  });
  await until("the end", () => warnings.length > 0);
  assert.equal(warnings[0].message, "the plugin's own fault");

  assert.equal((await playback.pause()).paused, true);
  assert.equal((await playback.seek(15)).tick, 15);
  assert.equal((await playback.step(-5)).tick, 10);
  await playback.follow(ann);
  await viewer.gets("camera");
  await playback.loop();
  await playback.speed(-1 / 16);
  const status = { tick: 10, ticks: 40, tickRate: 20, paused: true, speed: -1 / 16 };
  assert.deepEqual(await playback.status(), { ...status, looping: true, following: ann });
  assert.equal((await playback.resume()).paused, false);
  await playback.stop();

  await until("the viewer to leave", () => heard.length === 2);
  assert.deepEqual(heard, [
    ["duel:won", ann, undefined, "gg", 20],
    [uuid, "STOPPED"],
  ]);
  await assert.rejects(playback.pause(), failure("NOT_FOUND"));
  await assert.rejects(afterimage.play(file, [randomUUID()]), failure("NOT_FOUND"));

  await afterimage.play(file, [uuid], { onLeave: (...leaving) => heard.push(leaving) });
  await host.crash();
  assert.deepEqual(await until("word of the viewer", () => heard[2]), [uuid, "STOPPED"]);
});

it("restates its world and its roles after a restart", async (t, host) => {
  const { afterimage, warnings, push } = connect(t, await host.start());
  const cube = (x, block) => ({ at: { x, y: 3, z: 0 }, palette: block ? [block] : [] });
  const cut = afterimage.record(anchor).follow(ann);
  push(1, {
    sections: [cube(0, "minecraft:gold_block"), cube(-1, "minecraft:diamond_block")],
    bodies: [arrives(ann, "Ann", 0), arrives(bob, "Bob", 1)],
  });
  push(2, { bodies: [{ uuid: ann, tracks: [{ name: "mount", actor: bob }] }] });
  afterimage.staff(offlineUuid("Staff"));
  afterimage.hide(ann);
  await afterimage.list();

  await host.stop();
  await until("the loss", () => !afterimage.connected);
  await assert.rejects(cut.stop(), failure("DISCONNECTED"));
  const sword = { name: "main_hand", text: "minecraft:iron_sword" };
  push(3, {
    sections: [cube(-1)],
    blocks: [{ at: { x: 2, y: 63, z: 2 }, became: "minecraft:glass", was: "minecraft:gold_block" }],
    bodies: [
      { uuid: ann, sample: at(5), tracks: [sword] },
      { uuid: bob, gone: true },
    ],
  });
  await Promise.all([once(afterimage, "connect"), host.start()]);

  assert.deepEqual(
    (await afterimage.list()).map(({ interrupted }) => interrupted),
    [true],
  );
  const recorder = afterimage.record(anchor).watch(16);
  [4, 5].forEach((tick) => push(tick, {}));
  const { id } = await recorder.stop();
  await host.checkRestated(id);
  const capture = await afterimage.capture(anchor).then(({ id }) => host.info(id));
  assert.deepEqual(capture.actors, []);
  assert.deepEqual(
    warnings.map(({ code }) => code),
    ["DISCONNECTED"],
  );
});

it("fails at once while Afterimage is absent, and connects when it comes", async (t, host) => {
  const plugin = connect(t, host);
  await assert.rejects(plugin.afterimage.list(), failure("DISCONNECTED", /api\.token/));
  await assert.rejects(plugin.afterimage.record(anchor).stop(), failure("DISCONNECTED"));
  await Promise.all([once(plugin.afterimage, "connect"), host.start()]);
  await host.checkWalk((await walk(plugin).stop()).id);
  assert.equal(plugin.warnings.length, 1);

  const stranger = connect(t, { data: host.data, token: "0123456789abcdef" });
  await assert.rejects(stranger.afterimage.list(), failure("DENIED"));
  await assert.rejects(stranger.afterimage.list(), failure("DENIED"));
});

it("bounds what waits for a stalled Afterimage, and then starts afresh", async (t, host) => {
  const plugin = connect(t, await host.start());
  const { afterimage, push } = plugin;
  walk(plugin);
  await afterimage.list();
  host.freeze();

  const impatient = connect(t, { data: host.data, timeout: 200 }).afterimage;
  await assert.rejects(impatient.list(), failure("DISCONNECTED", /not answered for 200 ms/));
  await impatient.close();

  const waiting = Array.from({ length: 1024 }, () =>
    assert.rejects(afterimage.fetch("x"), failure("DISCONNECTED", /too far behind/)),
  );
  await assert.rejects(afterimage.list(), failure("BUSY"));
  for (let i = 0; i < 40; i++) {
    push(undefined, { marks: [{ kind: "long", text: "x".repeat(1 << 20) }] });
  }
  await Promise.all(waiting);

  host.thaw();
  await once(afterimage, "connect");
  await poll("the recording to be kept", async () => (await afterimage.list()).length > 0);
  const [entry] = await afterimage.list();
  assert.equal(entry.interrupted, true);
  await host.checkWalk(entry.id);
});

it("finishes its calls and cancels its recorders as it closes", async (t, host) => {
  const plugin = connect(t, await host.start());
  plugin.afterimage.record(anchor).follow(ann);
  const [receipt] = await Promise.all([walk(plugin).stop(), plugin.afterimage.close()]);
  await assert.rejects(plugin.afterimage.list(), failure("DISCONNECTED"));
  assert.deepEqual(plugin.warnings, []);

  await host.stop();
  const entries = await connect(t, await host.start()).afterimage.list();
  assert.deepEqual(
    entries.map(({ id }) => id),
    [receipt.id],
  );
});

it("runs the manual's duel behind the proxy", async (t, host) => {
  const upstream = await startUpstream(t);
  await host.start("--upstream", `127.0.0.1:${upstream.port}`);
  const fighters = [await join(t, host, { name: "Red" }), await join(t, host, { name: "Blue" })];
  const [red, blue] = fighters.map(({ world }) => world.self.uuid);

  const manual = readFileSync(new URL("../../docs/plugins.md", import.meta.url), "utf8");
  const code = /```js\nimport .*\n([^`]*)```/.exec(manual)[1];
  const names = {
    Afterimage: function (options) {
      return connect(t, { ...options, data: host.data, feed: undefined }).afterimage;
    },
    arena: upstream.spawnPoint,
    red,
    blue,
    fightIsOver: { then: (resolve) => setTimeout(resolve, 1000) },
  };
  await new Function(...Object.keys(names), `return (async () => {${code}})()`)(
    ...Object.values(names),
  );
  for (const viewer of fighters) {
    await viewer.until("two ghosts", () => viewer.received("spawn_entity").length === 2);
    await viewer.until("the ghosts to go", () => viewer.bodies().length === 0);
  }
});
