// Pushing state through the plugin API, and what comes of it in the catalog.

import assert from "node:assert/strict";
import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { poll, until } from "./support/patience.mjs";
import { configFile, importRecording, run, scratchFolder, succeed } from "./support/program.mjs";
import { RawPlugin, player, push, serveApi } from "./support/raw-plugin.mjs";

const anchor = { at: { x: 0, y: 64, z: 0 } };
const direct = (direction, recorder = 1) => ({ direct: { recorder, ...direction } });
const track = (rows, name) => rows.filter(({ actor }) => actor === name).map((r) => [r.tick, r.x]);
const namesIn = ({ actors }) => actors.map(({ name }) => name).sort();

/** Starts recorder 1 on these players, without waiting for an answer. */
function record(plugin, players, options = {}) {
  plugin.tell({ record: { recorder: 1, anchor, ...options } });
  for (const { uuid } of players) {
    plugin.tell(direct({ follow: uuid }));
  }
}

/** A plugin that has recorded one player for `ticks` ticks, and has not stopped. */
async function recordWalk(t, server, name, ticks, options = {}) {
  const plugin = await server.plugin(t, { name });
  const ann = player("Ann");
  record(plugin, [ann], options);
  for (let tick = 0; tick < ticks; ++tick) {
    plugin.tell(push(tick, { bodies: [ann.arrives(tick)] }));
  }
  await plugin.call({ ping: {} });
  return plugin;
}

describe("recording through the plugin API", { concurrency: true }, () => {
  test("Minecraft's adapter says what a watch leaves out, unless the config names another", async (t) => {
    const kindsKept = async (...options) => {
      const server = await serveApi(t, ...options);
      const plugin = await server.plugin(t, { name: "lobby" });
      record(plugin, []);
      plugin.tell(direct({ watch: 8 }));
      const kinds = ["minecraft:painting", "minecraft:bat"];
      plugin.tell(
        push(1, { bodies: kinds.map((kind) => ({ ...player("").at(1), actor: { kind } })) }),
      );
      const { id } = await plugin.call({ stop: 1 });
      return (await server.info(id)).actors.map(({ kind }) => kind);
    };
    assert.deepEqual(await kindsKept(), ["minecraft:bat"]);

    const config = configFile(t, 'adapter = "mine.toml"');
    const adapter = path.join(path.dirname(config), "mine.toml");
    writeFileSync(adapter, 'game = "minecraft"\nhide.kinds = ["bat"]');
    assert.deepEqual(await kindsKept("--config", config), ["minecraft:painting"]);

    writeFileSync(adapter, 'game = "minecraft"\nhide.kind = ["bat"]');
    const { status, stderr } = await run(
      "serve",
      "--config",
      config,
      "--data",
      scratchFolder(t),
      "--listen",
      "127.0.0.1:0",
    );
    assert.equal(status, 1);
    assert.match(stderr, /mine\.toml: line 2: unknown key hide\.kind /);
  });

  test("one server", { concurrency: true }, async (outer) => {
    const config = configFile(outer, '[black_box]\nhidden = ["ghost"]\n');
    const server = await serveApi(outer, "--config", config);
    const cases = [];
    const it = (name, body) => cases.push(outer.test(name, body));

    it("keeps the game's own ticks, at its own rate", async (t) => {
      const plugin = await server.plugin(t, { name: "exact", tickRate: 64 });
      const [ann, bob, cat] = [player("Ann"), player("Bob"), player("Cat")];
      const header = { label: "Ann v Bob", kind: "duel", attributes: { arena: "3" } };
      record(plugin, [ann, bob], { header });
      const first = 5_000_000_000;
      const look = { yaw: -90, pitch: 45, health: 13.5, sprinting: true, onGround: true };
      plugin.tell(push(first, { bodies: [ann.arrives(0.5), cat.arrives(1)] }));
      plugin.tell(push(first + 1, { bodies: [ann.at(0.751, look), bob.arrives(3)] }));
      const blow = { kind: "attack", actor: ann.uuid, target: bob.uuid };
      plugin.tell(push(first + 2, { marks: [{ kind: "swing", actor: ann.uuid }, blow] }));
      plugin.tell(push(first + 3, { bodies: [{ uuid: bob.uuid, gone: true }] }));
      plugin.tell(direct({ mark: { kind: "duel:won", actor: ann.uuid } }));
      plugin.tell(push(first + 4, { bodies: [ann.at(2)] }));
      const receipt = await plugin.call({ stop: 1 });
      assert.deepEqual([receipt.firstTick, receipt.lastTick], [first, first + 4]);
      assert.deepEqual(plugin.events("warning"), []);

      const [entry] = await server.list("--server", "exact");
      assert.deepEqual([entry.id, entry.digest], [receipt.id, receipt.digest]);
      const rows = await server.rows(receipt.id);
      const since = (name) => track(rows, name).map(([tick, x]) => `${tick - first}:${x}`);
      assert.deepEqual(since("Ann"), ["0:0.5", "1:0.751", "2:0.751", "3:0.751", "4:2"]);
      assert.deepEqual(since("Bob"), ["1:3", "2:3"]);
      const { yaw, pitch, health, sprinting, on_ground, action } = rows.find(
        (row) => row.tick === first + 2 && row.actor === "Ann",
      );
      assert.deepEqual(
        [(yaw + 360) % 360, pitch, health, sprinting, on_ground, action],
        [270, 45, 13.5, 1, 1, "hit:Bob"],
      );

      const info = await server.info(receipt.id);
      assert.deepEqual(namesIn(info), ["Ann", "Bob"]);
      assert.deepEqual(
        [info.label, info.kind, info.attributes, info.tick_rate, info.interrupted],
        ["Ann v Bob", "duel", { arena: "3" }, 64, false],
      );
      assert.equal(info.marks["duel:won"], 1);
      assert(Math.abs(Date.parse(info.started) - Date.now()) < 600_000);
    });

    it("watches a box with its ground, and cuts to another world", async (t) => {
      const plugin = await server.plugin(t, { name: "box" });
      const [ann, bob] = [player("Ann"), player("Bob")];
      const floor = (x) => ({ at: { x, y: 3, z: 0 }, palette: ["minecraft:stone"] });
      const pit = { world: "pit", dimension: "minecraft:the_nether" };
      plugin.tell(push(undefined, { sections: [floor(0), floor(-1), floor(9)] }));
      plugin.tell(push(undefined, { ...pit, sections: [floor(0)] }));
      plugin.tell(push(0, { sections: [{ at: floor(-1).at }] }));
      record(plugin, []);
      plugin.tell(direct({ watch: 8 }));
      plugin.tell(push(1, { bodies: [ann.arrives(2), bob.arrives(100)] }));
      plugin.tell(direct({ cutTo: { ...anchor, world: "pit" } }));
      plugin.tell(push(2, { world: "pit", bodies: [ann.at(4)] }));
      const { id } = await plugin.call({ stop: 1 });

      const info = await server.info(id);
      assert.deepEqual(
        info.scenes.map((scene) => [
          scene.first_tick,
          scene.world,
          scene.dimension,
          scene.sections,
        ]),
        [
          [1, "minecraft:overworld", "", 1],
          [2, "pit", "minecraft:the_nether", 1],
        ],
      );
      assert.deepEqual(namesIn(info), ["Ann"]);
      assert.deepEqual(track(await server.rows(id), "Ann").flat(), [1, 2, 2, 4]);
    });

    it("leaves out what makes no sense, says why, and keeps the rest", async (t) => {
      const plugin = await server.plugin(t, { name: "bad" });
      const [ann, bob] = [player("Ann"), player("Bob")];
      record(plugin, [ann, bob]);
      const arrivals = { bodies: [ann.arrives(NaN), bob.arrives(1)] };
      await plugin.refuses(push(10, arrivals), "INVALID", RegExp(`${ann.uuid}.*not a number`));
      await plugin.call(push(11, { bodies: [ann.at(2)] }));
      await plugin.refuses(push(5, { bodies: [ann.at(3)] }), "INVALID", /5 .* after tick 11/);
      await plugin.refuses(push(11), "INVALID", /tick 11 does not come after/);
      await plugin.refuses(push(2 ** 60), "LIMIT", /beyond 2\^53/);

      const cube = (cells) => ({ sections: [{ palette: ["minecraft:stone"], cells }] });
      const leavesOut = async (changes, code, message) => {
        await plugin.refuses(push(undefined, changes), code, message);
      };
      await leavesOut({ bodies: [bob.at(Infinity)] }, "INVALID", /not a number/);
      await leavesOut({ bodies: [bob.at(9, { yaw: NaN })] }, "INVALID", /not a finite/);
      await leavesOut({ bodies: [player("Cat").at(0)] }, "NOT_FOUND", /has not been described/);
      await leavesOut({ bodies: [{ uuid: "Ann", gone: true }] }, "INVALID", /"Ann" is not a UUID/);
      await leavesOut(
        { bodies: [{ uuid: ann.uuid, tracks: [{ name: "A B" }] }] },
        "INVALID",
        /track name/,
      );
      await leavesOut({ marks: [{ kind: "Won" }] }, "INVALID", /mark kind "Won"/);
      await leavesOut(
        { marks: [{ kind: "chat", actor: randomUUID() }] },
        "NOT_FOUND",
        /not in the feed/,
      );
      await leavesOut({ blocks: [{ at: { x: 2 ** 30 } }] }, "INVALID", /blocks out/);
      await leavesOut({ world: "w".repeat(1025) }, "LIMIT", /1024 bytes/);
      await leavesOut(cube([0]), "INVALID", /needs 4096 cells/);
      await leavesOut(cube(Array(4096).fill(65536)), "INVALID", /outside its palette/);
      await plugin.refuses({ record: { recorder: 1 } }, "INVALID", /not in use/);
      await plugin.refuses({ record: {} }, "INVALID", /not 0/);
      await plugin.refuses(direct({ watch: NaN }), "INVALID", /radius/);
      await plugin.refuses(direct({}), "UNSUPPORTED", /direction/);
      await plugin.refuses(direct({ reset: {} }, 2), "NOT_FOUND", /no recorder 2/);

      await plugin.call(push(12));
      const { id } = await plugin.call({ stop: 1 });
      const rows = await server.rows(id);
      assert.deepEqual(track(rows, "Ann").flat(), [11, 2, 12, 3]);
      assert.deepEqual(track(rows, "Bob").flat(), [10, 1, 11, 1, 12, 1]);
      await plugin.refuses({ stop: 1 }, "NOT_FOUND", /no recorder 1/);
      await plugin.call(push(2 ** 52));
    });

    it("has nothing to record for a plugin with no feed and no proxy", async (t) => {
      const plugin = await server.plugin(t);
      for (const call of [{ record: { recorder: 1 } }, push(1), { capture: { place: anchor } }]) {
        await plugin.refuses(call, "INVALID", /not a proxy, and the hello named no feed/);
      }
    });

    it("warns of a recorder's limit, and keeps what it had", async (t) => {
      const plugin = await recordWalk(t, server, "limit", 30, { maxSeconds: 1 });
      const [warning] = plugin.events("warning");
      assert.equal(warning.recorder, 1);
      assert.match(warning.message, /limit of 1 seconds/);
      await plugin.refuses(direct({ reset: {} }), "LIMIT", /stopped itself/);
      assert.equal((await plugin.call({ stop: 1 })).lastTick, 19);
    });

    it("holds a plugin to 256 recorders", async (t) => {
      const plugin = await server.plugin(t, { name: "many" });
      for (let recorder = 1; recorder <= 256; ++recorder) {
        plugin.tell({ record: { recorder } });
      }
      await plugin.refuses({ record: { recorder: 257 } }, "LIMIT", /256 recorders/);
      await plugin.call({ cancel: 1 });
      await plugin.call({ record: { recorder: 257 } });
      assert.deepEqual(plugin.events("warning"), []);
      await plugin.call({ goodbye: {} });
    });

    it("closes a tick every 50 ms for regions that push by themselves", async (t) => {
      const feed = { name: "folia", clocked: true };
      const regions = [await server.plugin(t, feed), await server.plugin(t, feed)];
      const players = [player("Ann"), player("Bob")];
      record(regions[0], players);
      await regions[0].call({ ping: {} });
      const start = performance.now();
      await Promise.all(
        regions.map(async (region, i) => {
          for (let x = 0; x <= 10; ++x) {
            // Each region counts its own ticks, which are of no use to anybody else.
            const worlds = [{ bodies: [players[i].arrives(x)] }];
            await region.call({ push: { tick: 1000 * i - x, worlds, tps: 20 - 10 * i } });
            await sleep(50 * (i + 1));
          }
        }),
      );
      const { id, firstTick, lastTick } = await regions[0].call({ stop: 1 });
      assert(lastTick - firstTick <= (performance.now() - start) / 50 + 20);

      const rows = await server.rows(id);
      for (const name of ["Ann", "Bob"]) {
        const xs = track(rows, name).map(([, x]) => x);
        assert.deepEqual(
          xs.toSorted((a, b) => a - b),
          xs,
        );
        assert(new Set(xs).size > 1, `${name} never moved`);
        assert.equal(xs.at(-1), 10);
      }
    });

    it("lets plugins share a feed, whose time one of them keeps", async (t) => {
      const feed = { name: "shared" };
      const [pusher, duels] = [await server.plugin(t, feed), await server.plugin(t, feed)];
      const hello = { version: 1, token: server.token, feed: { ...feed, tickRate: 64 } };
      await new RawPlugin(t, server.where).refuses({ hello }, "INVALID", /with tick_rate 20/);

      const [ann, bob] = [player("Ann"), player("Bob")];
      record(duels, [ann, bob]);
      await duels.call({ ping: {} });
      await pusher.call(push(100, { bodies: [ann.arrives(1)] }));
      await duels.call(push(undefined, { bodies: [bob.arrives(7)] }));
      await pusher.call(push(101, { bodies: [ann.at(2)] }));
      await pusher.call({ goodbye: {} });

      // Its actors went with it, and its successor counts from the start.
      const reloaded = await server.plugin(t, feed);
      await reloaded.call(push(0));
      await reloaded.call(push(1, { bodies: [ann.arrives(3)] }));
      const rows = await server.rows((await duels.call({ stop: 1 })).id);
      assert.deepEqual(track(rows, "Ann").flat(), [100, 1, 101, 2, 103, 3]);
      assert.deepEqual(track(rows, "Bob").flat(), [101, 7, 102, 7, 103, 7]);
    });

    it("gives the time to another plugin once its keeper has gone silent", async (t) => {
      const feed = { name: "vanished host" };
      const [stale, fresh] = [await server.plugin(t, feed), await server.plugin(t, feed)];
      await stale.call(push(500));
      await sleep(2100);
      record(fresh, []);
      fresh.tell(push(0));
      fresh.tell(push(1));
      const { firstTick, lastTick } = await fresh.call({ stop: 1 });
      assert.deepEqual([firstTick, lastTick], [501, 502]);
    });

    it("keeps spectators and the hidden out of captures, while a hide lasts", async (t) => {
      const plugin = await server.plugin(t, { name: "hides" });
      const vanish = await server.plugin(t);
      const [sam, mod, fan, ghost] = ["Sam", "Mod", "Fan", "Ghost"].map((name) => player(name));
      await vanish.call({ hide: { player: mod.uuid } });
      const spectating = fan.arrives(3, { presence: "SPECTATING" });
      plugin.tell(push(0, { bodies: [sam.arrives(0), mod.arrives(1), spectating] }));
      plugin.tell(push(1, { bodies: [ghost.arrives(2)] }));
      let tick = 2;
      const capture = (subject, ticks = 1) => {
        plugin.socket.cork(); // However slow this test is, the feed must not seem paused.
        const answer = plugin.ask({ capture: subject });
        for (const end = tick + ticks; tick < end; ++tick) {
          plugin.tell(push(tick));
        }
        plugin.socket.uncork();
        return answer;
      };

      const header = { kind: "report", label: "reach" };
      const { receipt } = await capture({ player: "sam", header, secondsAfter: 1 }, 30);
      assert.deepEqual([receipt.firstTick, receipt.lastTick], [0, 22]);
      const info = await server.info(receipt.id);
      assert.deepEqual([namesIn(info), info.kind, info.captured], [["Sam"], "report", true]);
      assert.equal((await capture({ player: mod.uuid })).error.code, "NOT_FOUND");
      assert.equal((await capture({ player: "Sam", secondsAfter: 61 })).error.code, "LIMIT");
      assert.equal((await capture({})).error.code, "INVALID");

      // One plugin cannot take back another's hide.
      await plugin.call({ hide: { player: mod.uuid, on: false } });
      assert.equal((await capture({ player: "Mod" })).error.code, "NOT_FOUND");
      await vanish.call({ goodbye: {} });
      const shown = tick;
      const place = (await capture({ place: anchor, radius: 8 })).receipt;
      const rows = await server.rows(place.id);
      assert.deepEqual(track(rows, "Mod"), [[shown, 1]]);
      assert.deepEqual(namesIn(await server.info(place.id)), ["Mod", "Sam"]);
    });

    it("lists, pins, shares and removes", async (t) => {
      const header = { label: "Grand final ✓", kind: "final" };
      const plugin = await recordWalk(t, server, "catalog", 5, { header });
      const { id, digest } = await plugin.call({ stop: 1 });
      const find = async (search) =>
        (await plugin.call({ list: { server: "catalog", ...search } })).entries;
      const [entry] = await find({});
      assert.deepEqual(
        [entry.id, entry.digest, entry.label, entry.ticks, entry.players[0].name],
        [id, digest, header.label, 5, "Ann"],
      );

      const stranger = randomUUID();
      const at = (x) => ({ x, y: 64, z: 0 });
      for (const [meets, fails] of [
        [{ id }, { id: "0123456789ab" }],
        [{ player: "ann" }, { player: "Bob" }],
        [{ kind: "final" }, { kind: "duel" }],
        [{ label: "GRAND" }, { label: "%" }],
        [{ since: entry.started }, { since: entry.started + 1000 }],
        [{ until: entry.started }, { until: entry.started - 1 }],
        [{ world: "" }, { world: "pit" }],
        [{ from: at(-9), to: at(2) }, { from: at(-9) }],
        [{ seenBy: entry.players[0].uuid }, { seenBy: stranger }],
        [{ limit: 1 }, { limit: 0 }],
      ]) {
        const found = await Promise.all([find(meets), find(fails)]);
        assert.deepEqual([found[0].length, found[1].length], [1, 0], Object.keys(meets)[0]);
      }
      await plugin.refuses({ list: { limit: 1001 } }, "LIMIT", /1000 entries/);

      await plugin.call({ share: { id } });
      await plugin.call({ pin: { id } });
      const [{ pinned, shared }] = await find({ seenBy: stranger });
      assert(pinned && shared);
      await plugin.refuses({ remove: id }, "INVALID", /is pinned/);
      await plugin.call({ pin: { id, on: false } });
      await plugin.call({ remove: id });
      for (const call of [{ remove: id }, { pin: { id } }, { share: { id } }, { fetch: id }]) {
        await plugin.refuses(call, "NOT_FOUND", /no recording/);
      }
      await plugin.refuses({ fetch: "../api.token" }, "NOT_FOUND", /no recording/);
    });

    it("fetches a long file in parts, and imports it again as it is", async (t) => {
      const plugin = await server.plugin(t, { name: "bytes" });
      record(plugin, []);
      const note = () => ({ kind: "note", text: randomBytes(3000).toString("base64") });
      for (let tick = 0; tick < 50; ++tick) {
        plugin.tell(push(tick, { marks: Array.from({ length: 10 }, note) }));
      }
      const { id, digest } = await plugin.call({ stop: 1 });
      const file = await plugin.fetch(id);
      assert(plugin.responses.some(({ part }) => part));
      const copy = path.join(scratchFolder(t), "copy.aimg");
      writeFileSync(copy, file);
      assert.match(await succeed("verify", copy), RegExp(digest));

      const cut = randomInt(1, file.length);
      plugin.tell({ upload: file.subarray(0, cut) });
      const imported = await plugin.call({ importFile: file.subarray(cut) });
      assert.notEqual(imported.id, id);
      assert.deepEqual(await plugin.fetch(imported.id), file);

      file[file.length >> 1] ^= 1;
      await plugin.refuses({ importFile: file }, "CORRUPT", /./);
      await plugin.refuses({ importFile: Buffer.from("tick,actor") }, "CORRUPT", /./);
    });

    await Promise.all(cases);
  });

  test("a cancel or a goodbye discards a recording, and a drop keeps it", async (t) => {
    const server = await serveApi(t);
    const pending = () => readdirSync(path.join(server.data, "pending"));
    const [cancels, leaves, stops, drops] = await Promise.all(
      ["cancels", "leaves", "stops", "drops"].map((name) => recordWalk(t, server, name, 33)),
    );
    await until("four journals", () => pending().filter((f) => f.endsWith(".aimg")).length === 4);

    await cancels.call({ cancel: 1 });
    await leaves.call({ goodbye: {} });
    await leaves.hungUp();
    stops.tell({ stop: 1 });
    stops.tell({ goodbye: {} });
    drops.socket.destroy();
    await until("the journals to go", () => pending().length === 0);

    const entries = await server.list();
    assert.deepEqual(entries.map((one) => [one.server, one.ticks, one.interrupted]).sort(), [
      ["drops", 33, true],
      ["stops", 33, false],
    ]);
    const info = await server.info(entries.find(({ interrupted }) => interrupted).id);
    assert(info.interrupted && info.complete);
  });

  test("SIGTERM keeps recordings, signed, and answers a waiting capture", async (t) => {
    const key = path.join(scratchFolder(t), "key");
    writeFileSync(key, randomBytes(32).toString("hex"));
    const server = await serveApi(t, "--key-file", key);
    const plugin = await recordWalk(t, server, "arena", 33);
    const capture = plugin.call({ capture: { player: "Ann", secondsAfter: 60 } });
    await plugin.call({ ping: {} });
    assert.equal((await server.process.finish("SIGTERM")).status, 0);
    await plugin.hungUp();
    assert.equal((await capture).lastTick, 32);
    assert.equal(plugin.events("closing")[0].code, "UNAVAILABLE");

    const entries = await server.list();
    assert.deepEqual(entries.map((one) => [one.kind, one.ticks, one.interrupted]).sort(), [
      ["capture", 33, false],
      ["recording", 33, true],
    ]);
    for (const { id } of entries) {
      await succeed("verify", id, "--data", server.data, "--key-file", key);
    }
  });

  test("a server with a key imports only what that key signed", async (t) => {
    const [key, trace] = ["key", "trace.csv"].map((name) => path.join(scratchFolder(t), name));
    writeFileSync(key, randomBytes(32).toString("hex"));
    writeFileSync(trace, "tick,actor,x,y,z\n0,Ann,0,64,0\n");
    const file = async (...flags) => readFileSync(await importRecording(t, trace, ...flags));
    const plugin = await (await serveApi(t, "--key-file", key)).plugin(t);
    await plugin.call({ importFile: await file("--key-file", key) });
    await plugin.refuses({ importFile: await file() }, "CORRUPT", /not signed/);
  });

  test("a crash loses no more than the last second", async (t) => {
    const first = await serveApi(t);
    await recordWalk(t, first, "arena", 70);
    const folder = path.join(first.data, "pending");
    const name = await until("a journal", () => readdirSync(folder).find((f) => /aimg$/.test(f)));
    const journalled = async () => {
      const { stdout } = await run("info", path.join(folder, name), "--json");
      return JSON.parse(stdout || "{}").ticks;
    };
    await poll("the journal to catch up", async () => (await journalled()) >= 50);
    await first.process.crash();

    const second = await serveApi(t, "--data", first.data);
    const [entry] = (await (await second.plugin(t)).call({ list: {} })).entries;
    assert(entry.interrupted && entry.ticks >= 50, JSON.stringify(entry));
  });
});
