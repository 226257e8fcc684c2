// The limits of recorders and of the black box, each at its edge and just past it, through the
// plugin API.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";

import { MiB } from "./support/bombs.mjs";
import { capPrograms, configFile, run, succeed } from "./support/program.mjs";
import { RawPlugin, encode, player, push, serveApi } from "./support/raw-plugin.mjs";

capPrograms({ mebibytes: 320, seconds: 120 });

const anchor = { at: { x: 0, y: 64, z: 0 } };
const direct = (direction) => ({ direct: { recorder: 1, ...direction } });
const range = (count, make = (n) => n) => Array.from({ length: count }, (_, n) => make(n));
const crowd = (count) => range(count, (n) => player(`p${n}`));
const mob = (x) => ({ ...player("").at(x), actor: { kind: "minecraft:pig" } });
const names = ({ actors }) => actors.map(({ name }) => name).sort();

/** A plugin with a feed of its own, on a server of its own. */
async function game(t, { config = "", tickRate = 20 } = {}) {
  const server = await serveApi(t, "--config", configFile(t, config));
  const plugin = await server.plugin(t, { name: "game", tickRate });

  /** Makes a call that saves a recording, which must be sound, and says what that holds. */
  async function saved(call) {
    const { id } = await plugin.call(call);
    await succeed("verify", id, "--data", server.data);
    const warnings = plugin.events("warning").map(({ message }) => message);
    plugin.responses.length = 0;
    return { ...(await server.info(id)), id, warnings: warnings.join("\n") };
  }
  return {
    server,
    plugin,
    record(options = {}) {
      plugin.tell({ record: { recorder: 1, anchor, ...options } });
      plugin.tell(direct({ watch: Infinity }));
    },
    stop: () => saved({ stop: 1 }),
    capture: (name, options = {}) => saved({ capture: { player: name, ...options } }),
  };
}

test("a recorder follows 400 actors, and refuses and counts the 401st", async (t) => {
  const { plugin, stop } = await game(t);
  const players = crowd(401);
  plugin.tell(push(0, { bodies: players.map((one) => one.arrives(0)) }));
  plugin.tell({ record: { recorder: 1, anchor } });
  players.slice(0, 400).forEach(({ uuid }) => plugin.tell(direct({ follow: uuid })));
  await plugin.refuses(direct({ follow: players[400].uuid }), "LIMIT", /no room/);
  plugin.tell(push(1));

  const { actors, dropped, warnings } = await stop();
  assert.deepEqual([actors.length, dropped.actors], [400, 1]);
  assert.match(warnings, /^more than 400 actors/);
});

test("a recorder keeps 100,000 block changes, and goes on without the next", async (t) => {
  const { plugin, record, stop } = await game(t);
  let tick = 0;
  const [stone, air] = ["minecraft:stone", "minecraft:air"];
  const changes = (count, became, was) =>
    encode(push(undefined, { blocks: range(count, (x) => ({ at: { x }, became, was })) }));
  const [build, clear] = [changes(1000, stone, air), changes(1000, air, stone)];

  for (const extra of [0, 1]) {
    record();
    for (let n = 0; n < 100; ++n) {
      plugin.socket.write(n % 2 ? clear : build);
      plugin.tell(push(++tick));
    }
    plugin.socket.write(changes(extra, stone, air));
    plugin.tell(push(++tick, { marks: [{ kind: "later" }] }));

    const { dropped, marks, warnings } = await stop();
    assert.deepEqual([dropped.block_changes, marks.later], [extra, 1]);
    assert.match(warnings, extra ? /^more than 100000 block changes/ : /^$/);
  }
});

test("a recorder has 30 minutes at the game's own rate, and keeps them", async (t) => {
  const { plugin, record, stop } = await game(t, { tickRate: 64 });
  const ticks = 30 * 60 * 64;
  record();
  plugin.tell(push(0, { bodies: [player("Ann").arrives(0)] }));
  await plugin.call(push(ticks - 1, { marks: [{ kind: "last" }] }));
  assert.deepEqual(plugin.events("warning"), []);
  plugin.tell(push(ticks, { marks: [{ kind: "late" }] }));

  const recording = await stop();
  assert.deepEqual([recording.ticks, recording.marks], [ticks, { last: 1 }]);
  assert.match(recording.warnings, /^the recording reached its limit of 1800 seconds/);
});

test("a recorder stops before its file passes its size, which is at most 512 MiB", async (t) => {
  const { server, plugin, record, stop } = await game(t);
  record({ maxBytes: MiB });
  for (let tick = 0; tick < 400; ++tick) {
    plugin.tell(
      push(tick, { marks: [{ kind: "noise", text: randomBytes(3072).toString("base64") }] }),
    );
  }
  const { id, ticks, marks, dropped } = await stop();
  assert(dropped.ending && ticks > 100 && marks.noise === ticks);
  assert((await plugin.fetch(id)).length <= MiB);
  assert.equal((await server.list()).length, 1);

  record({ maxBytes: 512 * MiB });
  assert.equal((await stop()).warnings, "");
  record({ maxBytes: 512 * MiB + 1 });
  assert.match((await stop()).warnings, /^max_bytes is out of range/);
});

test("a leap that would take long to fill ends a recording, and holds nobody up", async (t) => {
  const { plugin, record, stop } = await game(t, { tickRate: 1000 });
  record({ maxSeconds: 86_400 });
  plugin.tell(push(0, { bodies: crowd(400).map((one) => one.arrives(0)) }));
  plugin.tell(push(1000));
  plugin.tell(push(86_000_000));

  const { ticks, actors, dropped, warnings } = await stop();
  assert.deepEqual([ticks, actors.length, dropped.ending], [1001, 400, true]);
  assert.match(warnings, /leapt/);
});

test("ticks run from -2^53 to 2^53, and one that does not rise loses nothing", async (t) => {
  const { server, plugin, record, stop, capture } = await game(t);
  const ann = player("Ann");
  record();
  await plugin.refuses(push(-(2 ** 53) - 2), "LIMIT", /beyond 2\^53/);
  await plugin.call(push(-(2 ** 53), { bodies: [ann.arrives(1)] }));
  await plugin.refuses(push(-(2 ** 53), { bodies: [ann.at(2)] }), "INVALID", /not come after/);
  await plugin.call(push(1 - 2 ** 53));
  await plugin.call(push(2 ** 53));
  await plugin.refuses(push(2 ** 53 + 2), "LIMIT", /beyond 2\^53/);
  await plugin.refuses(push(0), "INVALID", /not come after/);

  const rows = await server.rows((await stop()).id);
  assert.deepEqual(
    rows.map(({ x }) => x),
    [1, 2],
  );
  assert.deepEqual(names(await capture("Ann")), ["Ann"]);
});

test("a body may cross from -10^9 to 10^9, and stays put if told to go further", async (t) => {
  const { server, plugin, record, stop, capture } = await game(t);
  const ann = player("Ann");
  record({ anchor: { at: { x: -1e9, y: 1e9, z: 1e9 } } });
  await plugin.call(push(0, { bodies: [ann.arrives(-1e9)] }));
  await plugin.call(push(1, { bodies: [ann.at(1e9)] }));
  for (const [n, x] of [1e9 + 0.001, -1e308, Infinity, NaN].entries()) {
    await plugin.refuses(push(2 + n, { bodies: [ann.at(x)] }), "INVALID", /not a number/);
  }
  for (const { id } of [await stop(), await capture("Ann")]) {
    const rows = await server.rows(id);
    assert.deepEqual(
      rows.map(({ x }) => x),
      [-1e9, 1e9, 1e9, 1e9, 1e9, 1e9],
    );
  }
});

for (const [seconds, config] of /** @type {const} */ ([
  [60, ""],
  [10, 'black_box.window = "10s"'],
  [300, 'black_box.window = "300s"'],
])) {
  test(`a black box of ${seconds} s has its oldest tick, and not the one before`, async (t) => {
    const { plugin, capture } = await game(t, { config });
    plugin.tell(push(0, { bodies: [player("Ann").arrives(0)], marks: [{ kind: "gone" }] }));
    for (let tick = 1; tick <= seconds * 20; ++tick) {
      plugin.tell(push(tick, { marks: tick === 1 ? [{ kind: "oldest" }] : [] }));
    }
    const { ticks, marks } = await capture("Ann");
    assert.deepEqual([ticks, marks], [seconds * 20, { oldest: 1 }]);
  });
}

for (const [radius, config] of /** @type {const} */ ([
  [32, ""],
  [8, "black_box.radius = 8"],
  [96, "black_box.radius = 96"],
])) {
  test(`a capture reaches ${radius} blocks, and not one more`, async (t) => {
    const { plugin, capture } = await game(t, { config });
    const places = { Ann: 0.5, In: radius + 0.999, Out: radius + 1, Under: -radius - 0.001 };
    const bodies = Object.entries(places).map(([name, x]) => player(name).arrives(x));
    plugin.tell(push(0, { bodies }));
    assert.deepEqual(names(await capture("Ann")), ["Ann", "In"]);
  });
}

for (const [most, config] of /** @type {const} */ ([
  [4000, ""],
  [20_000, "black_box.max_entities = 20000"],
])) {
  test(`a black box has ${most} entities, and past that those near a player`, async (t) => {
    const { plugin, capture } = await game(t, { config });
    const faraway = range(most - 1, () => mob(5000));
    plugin.tell(push(0, { bodies: [player("Ann").arrives(0), ...faraway, mob(1)] }));
    plugin.tell(push(1, { bodies: [mob(2)] }));
    assert.equal((await capture("Ann")).actors.length, 2);

    range(21).forEach((n) => plugin.tell(push(2 + n)));
    assert.equal((await capture("Ann")).actors.length, 3);
  });
}

test("a capture has ground to 6 blocks below and above, and no further", async (t) => {
  const { plugin, capture } = await game(t);
  const sections = range(3, (y) => ({ at: { y }, palette: ["minecraft:stone"] }));
  plugin.tell(push(undefined, { sections }));
  const heights = { Low: 21, Lowest: 22, Highest: 25, High: 26 };
  const counts = [];
  for (const [name, y] of Object.entries(heights)) {
    const { uuid } = player(name);
    const sample = { position: { x: 8, y, z: 8 } };
    plugin.tell(push(10 * y, { bodies: [{ uuid, actor: { name }, sample }] }));
    counts.push((await capture(name)).scenes[0].sections);
    plugin.tell(push(10 * y + 1, { bodies: [{ uuid, gone: true }] }));
  }
  assert.deepEqual(counts, [2, 1, 1, 2]);
});

test("a capture has 400 chunks, and counts those past that", async (t) => {
  const { plugin, capture } = await game(t);
  const ann = player("Ann");
  const floor = (x) => ({ at: { x, y: 4, z: 0 }, palette: ["minecraft:stone"] });
  // Its reach is five chunks wide, and two longer than its route at each end.
  const strip = (x) => range(5, (z) => ({ ...floor(x), at: { x, y: 4, z: z - 2 } }));
  plugin.tell(push(undefined, { sections: range(81, (x) => strip(x - 2)).flat() }));
  range(76).forEach((n) => plugin.tell(push(n, { bodies: [ann.arrives(16 * n + 8)] })));
  const full = await capture("Ann");
  assert.deepEqual([full.scenes[0].sections, full.dropped.sections], [400, 0]);

  plugin.tell(push(76, { bodies: [ann.at(16 * 76 + 8)] }));
  const past = await capture("Ann");
  assert.deepEqual([past.scenes[0].sections, past.dropped.sections], [400, 5]);
});

test("a setting of the black box that is just out of its range is refused", async (t) => {
  const settings = ["window = '9s'", "window = '301s'", "radius = 7", "radius = 97"];
  settings.push("max_entities = 20001", "vertical_margin = 97", "max_chunks = 2001");
  for (const setting of settings) {
    const { status, stderr } = await run("list", "--config", configFile(t, `black_box.${setting}`));
    assert.equal(status, 1);
    assert.match(
      stderr,
      RegExp(`line 1: black_box.${setting.split(" ")[0]} must be .* from .* to`),
    );
  }
});

test("a plugin's frame has 4 MiB, and a longer one ends only its connection", async (t) => {
  const { server, plugin, record, stop } = await game(t);
  record();
  plugin.tell(push(0, { bodies: [player("Ann").arrives(0)] }));

  const upload = (size) => encode({ upload: Buffer.alloc(size - 5) });
  assert.equal(upload(4 * MiB).length, 4 + 4 * MiB);
  for (const frame of [upload(4 * MiB + 1), Buffer.alloc(4, 0xff)]) {
    const other = await server.plugin(t);
    other.socket.write(upload(4 * MiB));
    await other.call({ ping: {} });
    other.socket.write(frame);
    assert.match((await other.event("closing")).message, /past the limit of 4194304/);
  }
  assert.deepEqual(names(await stop()), ["Ann"]);
});

test("256 plugins are served at once, and the next when one has gone", async (t) => {
  const { server, plugin } = await game(t);
  const others = [];
  while (others.length < 255) {
    others.push(...(await Promise.all(range(51, () => server.plugin(t)))));
  }
  const next = new RawPlugin(t, server.where);
  const welcome = next.call({ hello: { version: 1, token: server.token } });
  await plugin.call({ list: {} });
  assert.deepEqual(next.responses, []);

  others[0].socket.destroy();
  assert.equal((await welcome).version, 1);
});
