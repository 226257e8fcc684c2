// The plugin API's sockets, token, handshake and frames.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { poll, until } from "./support/patience.mjs";
import { run, scratchFolder, succeed } from "./support/program.mjs";
import { RawPlugin, encode, framed, player, push, serveApi } from "./support/raw-plugin.mjs";

const socketsIn = (data) => readdirSync(data).filter((name) => name.endsWith(".sock"));

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}

/** Puts a player into a feed for forty ticks, and leaves them there. */
async function pushPlayer(t, server, name) {
  const plugin = await server.plugin(t, { name: `${name}'s server` });
  const who = player(name);
  for (let tick = 0; tick < 40; ++tick) {
    plugin.tell(push(tick, { bodies: [who.arrives(tick)] }));
  }
  await plugin.call({ ping: {} });
  return { plugin, who };
}

describe("the plugin API's connection", { concurrency: true }, () => {
  test("one server", { concurrency: true }, async (outer) => {
    const server = await serveApi(outer);
    const { token, where } = server;
    const cases = [];
    const it = (name, body) => cases.push(outer.test(name, body));

    it("makes a token that only its owner can read, and listens in the data folder", async (t) => {
      assert.equal(statSync(path.join(server.data, "api.token")).mode & 0o777, 0o600);
      assert.match(token, /^[0-9a-f]{64}$/);
      const plugin = new RawPlugin(t, { path: path.join(server.data, "api.sock") });
      const welcome = await plugin.call({ hello: { version: 1, token } });
      assert.deepEqual(welcome, { version: 1, proxy: false });
    });

    it("refuses a wrong token, and serves nothing that was sent behind it", async (t) => {
      const nearly = token.slice(0, -1) + (token.endsWith("0") ? "1" : "0");
      for (const wrong of [nearly, token.slice(0, -1), `${token}0`, "", undefined]) {
        const plugin = new RawPlugin(t, where);
        const hello = (id, given) => encode({ id, hello: { version: 1, token: given } });
        plugin.socket.write(
          Buffer.concat([hello(1, wrong), hello(2, token), encode({ id: 3, list: {} })]),
        );
        await plugin.hungUp();
        assert.deepEqual(
          plugin.responses.map(({ id, error }) => [id, error?.code]),
          [[1, "DENIED"]],
        );
      }
      assert(!server.process.stderr.includes(token.slice(0, 20)));
    });

    it("refuses another version by name, and anything but a hello at first", async (t) => {
      const isTurnedAway = async (call, code, message) => {
        const plugin = new RawPlugin(t, where);
        await plugin.refuses(call, code, message);
        await plugin.hungUp();
      };
      await isTurnedAway({ hello: { version: 2, token } }, "UNSUPPORTED", /version 2 .* version 1/);
      await isTurnedAway({ list: {} }, "INVALID", /must be a hello/);
      await isTurnedAway({ hello: { version: 1, token, feed: {} } }, "INVALID", /needs a name/);
      await isTurnedAway(
        { hello: { version: 1, token, feed: { name: "a", tickRate: 0 } } },
        "INVALID",
        /1 to/,
      );
    });

    it("refuses a second hello and an unknown call, and goes on", async (t) => {
      const plugin = await server.plugin(t);
      await plugin.refuses({ hello: { version: 1, token } }, "INVALID", /already/);
      // Id 99, and an empty message as field 500.
      plugin.socket.write(framed(Buffer.from([0x08, 99, 0xa2, 0x1f, 0])));
      await plugin.call({ ping: {} });
      assert.equal(plugin.responses.find(({ id }) => id === 99).error.code, "UNSUPPORTED");
    });

    it("reads frames that are split at every byte", async (t) => {
      const plugin = new RawPlugin(t, where);
      const hello = encode({ hello: { version: 1, token } });
      for (const byte of Buffer.concat([hello, encode({ id: 7, ping: {} })])) {
        plugin.socket.write(Buffer.of(byte));
        await sleep(1);
      }
      await plugin.until("the ping's answer", () => plugin.responses.length > 0);
      assert.deepEqual(plugin.responses, [{ id: 7, done: {}, body: "done" }]);
    });

    it("hangs up on a long frame at its length, and on one that is not a message", async (t) => {
      const stranger = new RawPlugin(t, where);
      stranger.socket.write(Buffer.from([0, 0, 0x10, 1]));
      const greedy = await server.plugin(t);
      await greedy.call({ upload: Buffer.alloc((4 << 20) - 7) });
      greedy.socket.write(Buffer.from([0, 0x40, 0, 1]));
      const garbled = await server.plugin(t);
      garbled.socket.write(framed(Buffer.from([0x2a, 0x7f, 1])));

      const isCutOff = async (plugin, code, message) => {
        await plugin.hungUp();
        const [closing] = plugin.events("closing");
        assert.equal(closing.code, code);
        assert.match(closing.message, message);
      };
      await isCutOff(stranger, "LIMIT", /4097 bytes is past the limit of 4096/);
      await isCutOff(greedy, "LIMIT", /4194305 bytes is past the limit of 4194304/);
      await isCutOff(garbled, "INVALID", /does not hold a message/);
    });

    it("hangs up on a caller that never says hello", async (t) => {
      const silent = new RawPlugin(t, where);
      await silent.hungUp();
      assert.match(silent.events("closing")[0].message, /no hello within 10 seconds/);
    });

    it("thins the warnings of requests that fail and have no id", async (t) => {
      const plugin = await server.plugin(t);
      plugin.socket.write(Buffer.concat(Array(1000).fill(encode({ stop: 1 }))));
      await plugin.call({ ping: {} });
      const warnings = plugin.events("warning");
      assert.deepEqual(warnings[0], { code: "NOT_FOUND", message: "there is no recorder 1" });
      assert(warnings.length >= 20 && warnings.length < 120, `${warnings.length} warnings`);
    });

    await Promise.all(cases);
  });

  // On a server of its own: under sanitizers, the flood would make others miss the deadline.
  test("drops a plugin that does not read, and goes on serving the rest", async (t) => {
    const server = await serveApi(t, "--metrics", "127.0.0.1:0");
    const other = await server.plugin(t);
    const deaf = await server.plugin(t);
    deaf.socket.pause();
    // Each is answered with more than it takes to ask.
    deaf.socket.write(Buffer.concat(Array(50_000).fill(encode({ id: 1, stop: 1 }))));
    await until("the drop", () => /is dropped: it does not read/.test(server.process.stderr));
    await other.call({ ping: {} });
    deaf.socket.resume();
    await deaf.hungUp();
    const [metrics] = /http:\/\/[^/]+/.exec(server.process.stderr);
    await poll("the drop to be counted", async () =>
      /^afterimage_connections_dropped_total 1$/m.test(
        await (await fetch(`${metrics}/metrics`)).text(),
      ),
    );
  });

  test("a crash's socket is replaced, the token lasts, and a clean stop leaves none", async (t) => {
    const first = await serveApi(t);
    await first.process.crash();
    assert.deepEqual(socketsIn(first.data), ["api.sock"]);
    const late = await run("capture", "Ann", "--data", first.data);
    assert.equal(late.status, 1);
    assert.match(late.stderr, /no server is running with the data folder/);

    const second = await serveApi(t, "--data", first.data);
    assert.equal(second.address, path.join(first.data, "api.sock"));
    assert.equal(second.token, first.token);
    await second.plugin(t);
    await second.process.finish("SIGTERM");
    assert.deepEqual(socketsIn(first.data), []);
  });

  test("processes share a data folder, and capture finds whichever has the player", async (t) => {
    const arena = await serveApi(t);
    const lobby = await serveApi(
      t,
      "--data",
      arena.data,
      "--listen",
      `127.0.0.1:${await freePort()}`,
    );
    assert.equal(lobby.address, path.join(arena.data, `api-${lobby.port}.sock`));
    const third = await serveApi(t, "--data", arena.data);
    assert.equal(third.address, path.join(arena.data, "api-0-1.sock"));
    await third.process.finish("SIGTERM");
    await pushPlayer(t, arena, "Ann");
    await pushPlayer(t, lobby, "Bob");
    const { who: cat } = await pushPlayer(t, lobby, "Cat");

    const capture = async (...args) => {
      const printed = await succeed("capture", ...args, "--data", arena.data);
      assert.match(printed, /^[0-9a-z]{12}\n$/);
      const { server, ticks, captured } = await arena.info(printed.trim());
      return [server, ticks, captured];
    };
    assert.deepEqual(
      await Promise.all([capture("ann"), capture("Bob", "--seconds", "1"), capture(cat.uuid)]),
      [
        ["Ann's server", 40, true],
        ["Bob's server", 20, true],
        ["Cat's server", 40, true],
      ],
    );

    const nobody = await run("capture", "Dan", "--data", arena.data);
    assert.equal(nobody.status, 1);
    assert.match(nobody.stderr, /no player called Dan has been seen/);

    await lobby.process.finish("SIGTERM");
    assert.deepEqual(socketsIn(arena.data), ["api.sock"]);
    await arena.plugin(t);
  });

  test("capture dials a socket only in its turn, and asks a process once", async (t) => {
    const data = path.join(scratchFolder(t), "data");
    mkdirSync(data);
    const seen = [];
    for (const name of ["api.sock", "api-9.sock"]) {
      const slow = createServer((socket) => {
        seen.push(`dialled ${name}`);
        socket.once("data", async () => {
          await sleep(100);
          seen.push(`asked ${name}`);
          socket.destroy();
        });
      });
      await once(slow.listen(path.join(data, name)), "listening");
      t.after(() => slow.close());
    }
    await pushPlayer(t, await serveApi(t, "--data", data), "Ann");

    // The server has dialled them too, to see whether they were abandoned.
    seen.length = 0;
    await succeed("capture", "Ann", "--data", data);
    assert.deepEqual(seen, ["dialled api.sock", "asked api.sock", "dialled api-9.sock"]);
  });

  test("a data folder may be too deep for a socket's address", async (t) => {
    const scratch = scratchFolder(t);
    const data = path.join(scratch, "deep".repeat(40));
    const server = await serveApi(t, "--data", data);
    await until("a warning", () => /more than 107 bytes/.test(server.process.stderr));
    server.where.path = path.join(scratch, "short.sock");
    symlinkSync(path.join(data, "api.sock"), server.where.path);
    await pushPlayer(t, server, "Ann");
    await succeed("capture", "Ann", "--data", data);
  });

  test("--api moves it to TCP, and a token may be the operator's own", async (t) => {
    const [data, elsewhere] = [scratchFolder(t), scratchFolder(t)];
    const token = randomBytes(12).toString("base64");
    writeFileSync(path.join(data, "api.token"), `\uFEFF${token}\r\n`, { mode: 0o600 });
    const server = await serveApi(t, "--data", data, "--api", "127.0.0.1:0");
    assert.equal(server.token, token);
    assert.deepEqual(socketsIn(data), []);
    await pushPlayer(t, server, "Ann");
    await succeed("capture", "Ann", "--data", data, "--api", server.address);

    const capture = async () => {
      const { status, stderr } = await run(
        ...["capture", "Ann", "--data", elsewhere, "--api", server.address],
      );
      assert.equal(status, 1);
      return stderr;
    };
    assert.match(await capture(), /api\.token: cannot open/);
    writeFileSync(path.join(elsewhere, "api.token"), "0".repeat(64));
    assert.match(await capture(), /the token is not the one/);
  });

  test("a token that is too short to be a secret stops the server", async (t) => {
    const data = path.join(scratchFolder(t), "data");
    mkdirSync(data);
    writeFileSync(path.join(data, "api.token"), "\n");
    const { status, stderr } = await run("serve", "--listen", "127.0.0.1:0", "--data", data);
    assert.equal(status, 1);
    assert.match(stderr, /api\.token: a token needs at least 16 characters/);
  });
});
