// The limits of the theatre's and the proxy's connections, each at its edge and just past it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { describe, test } from "node:test";
import { deflateSync } from "node:zlib";

import { MiB, nestedNbt } from "./support/bombs.mjs";
import { defer } from "./support/cleanup.mjs";
import { text } from "./support/mcpr-writer.mjs";
import { poll, until } from "./support/patience.mjs";
import { capPrograms, importRecording, serve } from "./support/program.mjs";
import { serveApi } from "./support/raw-plugin.mjs";
import { tap, varint } from "./support/tap.mjs";
import { writeDance } from "./support/trace.mjs";
import { startUpstream } from "./support/upstream.mjs";

const isCapped = capPrograms({ mebibytes: 320, seconds: 120 });

const range = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const framed = (...parts) => Buffer.concat([varint(Buffer.concat(parts).length), ...parts]);
/** Protocol 775, an empty host name, port 0, and on to the status (1) or to login (2). */
const handshake = (next) => Buffer.of(7, 0x00, 0x87, 0x06, 0, 0, 0, next);
const loginStart = (name) => framed(Buffer.of(0), framed(Buffer.from(name)), Buffer.alloc(16));

/** A socket that sends these bytes and no more, and keeps what it hears as `heard`. */
async function dial(t, { port }, ...bytes) {
  const socket = Object.assign(connect(port, "127.0.0.1"), { heard: "" });
  defer(t, () => socket.destroy());
  socket.on("data", (more) => (socket.heard += more.toString("latin1"))).on("error", () => {});
  await once(socket, "connect");
  socket.write(Buffer.concat(bytes));
  return socket;
}

/** So many of those, oldest first. */
async function flood(t, server, count, ...bytes) {
  const sockets = [];
  while (sockets.length < count) {
    sockets.push(await dial(t, server, ...bytes));
  }
  return sockets;
}

const stillOpen = (sockets) => sockets.filter((socket) => !socket.closed).length;

/** A packet of this size for a channel that nobody has. */
function payload(client, direction, size, filling = Buffer.alloc(size)) {
  const { mappings } = client.game.protocol.play[direction].types.packet[1][0].type[1];
  const id = Number(Object.keys(mappings).find((key) => mappings[key] === "custom_payload"));
  return Buffer.concat([Buffer.of(id), framed(Buffer.from("a:b")), filling], size);
}

describe("the theatre", { concurrency: true }, () => {
  const open = async (t) => serve(t, await importRecording(t, writeDance(t)));

  async function assertServed(client) {
    const answers = () => client.inbound.filter(({ name }) => name === "tab_complete").length;
    const count = answers();
    client.write("tab_complete", { transactionId: count, text: "/replay " });
    await until("an answer", () => answers() > count || !client.connected);
    assert(client.connected);
  }

  async function enter(t, theatre, name) {
    const client = tap(t, theatre, name);
    await until(`${name} to be let in`, () => client.state === "play" || !client.connected);
    await assertServed(client);
    return client;
  }

  async function farewell(client) {
    await until("the disconnection", () => !client.connected);
    return JSON.stringify(client.received("kick_disconnect"));
  }

  test("takes a packet of 64 KiB, and turns away whoever sends or declares more", async (t) => {
    const theatre = await open(t);
    const viewer = await enter(t, theatre, "Viewer");
    viewer.writeBytes(payload(viewer, "toServer", 65_536));

    const bomb = deflateSync(Buffer.alloc(32 * MiB));
    for (const [frame, cause] of /** @type {Array<[Buffer, RegExp]>} */ ([
      [framed(varint(65_537), deflateSync(payload(viewer, "toServer", 65_537))), /65537 .* over/],
      [varint(65_537), /a frame of 65537 bytes is over/],
      [varint(2 ** 31 - 1), /a frame is over/],
      [framed(varint(2 ** 31 - 1), bomb), /2147483647 bytes is over/],
      [framed(varint(65_536), bomb), /does not inflate to its 65536 bytes/],
    ])) {
      const client = await enter(t, theatre, "Other");
      client.socket.write(frame);
      assert.match(await farewell(client), cause);
    }
    await assertServed(viewer);
  });

  test("goes on when a viewer claims to be nowhere, or very far out", async (t) => {
    const viewer = await enter(t, await open(t), "Viewer");
    for (const x of [NaN, Infinity, -1e308, 2 ** 63, 1e9 + 1, -1e9, 3e7]) {
      viewer.walk({ x, y: x, z: x });
      viewer.write("look", { yaw: x, pitch: x, flags: {} });
      await assertServed(viewer);
      await assertServed(viewer);
    }
    for (const { x, y, z } of viewer.received("position")) {
      assert(Math.hypot(x, y, z) < 3e7, `it was sent to ${x}, ${y}, ${z}`);
    }
  });

  test("ends a login that stalls at any step, and keeps who got in", async (t) => {
    const theatre = await open(t);
    const viewer = await enter(t, theatre, "Viewer");
    const started = performance.now();
    const stalled = await Promise.all([
      dial(t, theatre),
      dial(t, theatre, handshake(1)),
      dial(t, theatre, handshake(2)),
      dial(t, theatre, handshake(2), loginStart("Slow")),
    ]);
    await until("the first deadline", () => stillOpen(stalled) < stalled.length);
    assert(performance.now() - started > 29_000);
    await until("the other deadlines", () => stillOpen(stalled) === 0);
    assert.match(stalled[2].heard, /took too long/);
    await assertServed(viewer);
  });

  test("has room for 1,024 callers who say nothing, and then the oldest gives way", async (t) => {
    const theatre = await open(t);
    const viewer = await enter(t, theatre, "Viewer");
    const silent = await flood(t, theatre, 1024);
    await assertServed(viewer);
    assert.equal(stillOpen(silent), 1024);

    await enter(t, theatre, "Late");
    await until("the oldest to give way", () => silent[0].closed);
    assert.equal(stillOpen(silent), 1023);
  });

  test("has room for 256 pings that never end, and then the oldest gives way", async (t) => {
    const theatre = await open(t);
    const viewer = await enter(t, theatre, "Viewer");
    // Its deadline is before any of theirs.
    const earlier = await dial(t, theatre);
    const pings = await flood(t, theatre, 256, handshake(1));
    await assertServed(viewer);
    assert.equal(stillOpen(pings), 256);

    const next = await dial(t, theatre, handshake(1), framed(Buffer.of(0)));
    await until("the status", () => next.heard.includes("Afterimage"));
    await assertServed(viewer);
    await until("the oldest to give way", () => pings[0].closed);
    assert.deepEqual([stillOpen(pings), earlier.closed], [255, false]);
  });

  test("goes on when its descriptors run out, and accepts again when they are back", async (t) => {
    const theatre = await open(t);
    const viewer = await enter(t, theatre, "Viewer");
    execFileSync("prlimit", ["--nofile=64", `--pid=${theatre.process.pid}`]);
    const silent = await flood(t, theatre, 100);
    const late = tap(t, theatre, "Late");
    await assertServed(viewer);
    assert.equal(late.state, "login");

    silent.forEach((socket) => socket.destroy());
    await until("the last to be let in", () => late.state === "play");
  });
});

describe("the proxy", { concurrency: 3 }, () => {
  async function network(t, options = {}) {
    const upstream = await startUpstream(t, { radius: 0, ...options });
    const flags = ["--upstream", `127.0.0.1:${upstream.port}`, "--metrics", "127.0.0.1:0"];
    const proxy = await serveApi(t, ...flags);
    const plugin = await proxy.plugin(t);
    const [metrics] = /http:\S+/.exec(proxy.process.stderr);
    return {
      upstream,
      proxy,
      monitor: { port: Number(new URL(metrics).port) },
      /** The server's end of a new player's connection, with the client as `client`. */
      async join(name) {
        const client = tap(t, proxy, name);
        const connection = await upstream.connection(name);
        await connection.ping();
        return Object.assign(connection, { client });
      },
      /** Waits for a counter to move from 0, and gives it. */
      async counted(name) {
        const pattern = RegExp(`^afterimage_${name}_total (\\d+)`, "m");
        const read = async () => Number(pattern.exec(await (await fetch(metrics)).text())[1]);
        await poll(name, read);
        return read();
      },
      /** Of the player's past, and of the second that follows. */
      capture: async (player) => (await plugin.call({ capture: { player, secondsAfter: 1 } })).id,
      /** Waits for its memory to be under this. A sanitizer holds on to what was freed. */
      shrunkTo(mebibytes) {
        const status = () => readFileSync(`/proc/${proxy.process.pid}/status`, "utf8");
        const held = () => Number(/RssAnon:\s*(\d+)/.exec(status())[1]) / 1024;
        return until("memory to be given back", () => !isCapped || held() < mebibytes);
      },
      logged: (pattern) => until(`${pattern}`, () => pattern.test(proxy.process.stderr)),
    };
  }

  test("reads a frame of 2 MiB less a byte, and relays a longer one unread", async (t) => {
    const { proxy, join, logged } = await network(t, { compression: -1 });
    const ada = await join("Ada");
    const largest = payload(ada, "toClient", 2 * MiB - 1, randomBytes(2 * MiB));
    ada.writeBytes(largest);
    await ada.ping();
    assert(ada.client.inbound.some(({ bytes }) => bytes.equals(largest)));
    assert.doesNotMatch(proxy.process.stderr, /no longer recorded/);

    const larger = payload(ada, "toClient", 2 * MiB);
    ada.writeBytes(larger);
    await ada.ping();
    assert(ada.client.inbound.some(({ bytes }) => bytes.equals(larger)));
    await logged(/Ada is no longer recorded first-hand: a frame is over the limit/);
  });

  test("inflates 8 MiB from the server and 2 from a client, and relays more unread", async (t) => {
    const { proxy, join, capture, logged } = await network(t);
    const [ada, bo] = [await join("Ada"), await join("Bo")];
    const exchange = async (extra) => {
      const down = payload(ada, "toClient", 8 * MiB + extra);
      const up = payload(bo, "toServer", 2 * MiB - 1 + extra);
      ada.socket.write(framed(varint(down.length), deflateSync(down)));
      bo.client.writeBytes(up);
      await Promise.all([ada.ping(), bo.ping()]);
      assert(ada.client.inbound.some(({ bytes }) => bytes.equals(down)));
      assert(bo.inbound.some(({ bytes }) => bytes.equals(up)));
    };
    await exchange(0);
    assert.doesNotMatch(proxy.process.stderr, /no longer recorded/);
    const cy = await join("Cy");
    await capture("Ada");

    await exchange(1);
    await logged(/Ada is no longer recorded first-hand: a packet of 8388609 bytes/);
    await logged(/Bo is no longer recorded first-hand: a packet of 2097152 bytes/);
    await cy.ping();
    await Promise.all(["Ada", "Cy"].map(capture));
  });

  test("keeps no memory for each connection that has sent one large packet", async (t) => {
    const { upstream, join, logged, shrunkTo } = await network(t);
    for (let n = 0; n < 8; ++n) {
      const player = await join(`p${n}`);
      // Neither end has to take it, so the claim is enough.
      player.client.socket.pause();
      player.socket.write(framed(varint(8 * MiB), Buffer.of(1, 2, 3)));
    }
    await logged(/p7 is no longer recorded/);
    await shrunkTo(32);
    assert.equal(upstream.players.length, 8);
  });

  test("reads NBT 512 deep, and passes on and counts what is deeper", async (t) => {
    const { join, counted, capture } = await network(t);
    const ada = await join("Ada");
    const id = ada.encode("system_chat", { content: text("") }).subarray(0, 1);
    for (const depth of [512, 513, 500_000]) {
      const packet = Buffer.concat([id, nestedNbt(depth), Buffer.of(0)]);
      ada.writeBytes(packet);
      await ada.ping();
      assert(ada.client.inbound.some(({ bytes }) => bytes.equals(packet)));
    }
    await capture("Ada");
    assert.equal(await counted("unread_packets"), 2);
  });

  test("passes on positions that are NaN or far out, and records none of them", async (t) => {
    const { upstream, proxy, join, capture } = await network(t);
    const ada = await join("Ada");
    const pig = upstream.mob("pig", { x: 5, y: 64, z: 5 });
    ada.spawn(pig);
    const wild = [NaN, Infinity, -1e308, 1e9 + 1];
    for (const x of wild) {
      ada.client.walk({ x, y: 64, z: 8.5 });
      ada.client.walk({ x: 8.5, y: x, z: 8.5 });
      ada.move(pig, { x, y: 64, z: 5 });
      await ada.ping();
    }
    assert.equal(ada.received("position").length, 2 * wild.length);
    assert.deepEqual(
      ada.client.received("sync_entity_position").map(({ x }) => x),
      wild,
    );

    const rows = await proxy.rows(await capture("Ada"));
    const places = new Set(rows.map(({ actor, x, y }) => `${actor} ${x} ${y}`));
    assert.deepEqual([...places].sort(), ["Ada 8.5 64", "pig 5 64"]);
  });

  test("keeps its own time when the world's age leaps or goes back", async (t) => {
    const { proxy, join, capture } = await network(t);
    const started = performance.now();
    const ada = await join("Ada");
    let id = "";
    for (const ages of [[2n ** 63n - 1n, -(2n ** 63n)], [-(2n ** 63n)], [2n ** 63n - 1n, 0n]]) {
      ages.forEach((age) => ada.setTime(/** @type {any} */ (age)));
      id = await capture("Ada");
    }
    const { ticks, scenes } = await proxy.info(id);
    assert(ticks >= 60 && ticks <= (performance.now() - started) / 50 + 20, `${ticks} ticks`);
    assert.equal(scenes.length, 1);
  });

  test("holds 64 MiB for a client that does not read, and then drops only that", async (t) => {
    const { join, counted, logged, shrunkTo } = await network(t, { compression: -1 });
    const [slow, other] = [await join("Slow"), await join("Other")];
    const mebibyte = framed(payload(slow, "toClient", MiB - 3));
    const send = (count) => range(count, () => slow.socket.write(mebibyte));
    const { socket } = slow.client;
    socket.removeAllListeners("data").pause();
    const before = socket.bytesRead;

    send(63);
    await until("the proxy to take it all", () => slow.socket.writableLength === 0);
    await other.ping();
    socket.resume();
    await until("the client to catch up", () => socket.bytesRead >= before + 63 * MiB);
    await shrunkTo(60);

    socket.pause();
    send(128); // The kernel's buffers take an unknown part.
    await logged(/Slow was dropped: the client has stopped reading/);
    assert.equal(await counted("connections_dropped"), 1);
    await other.ping();
    socket.resume();
  });

  test("answers a request for metrics of 8 KiB, and holds nothing of a longer one", async (t) => {
    const { monitor, join } = await network(t);
    const ada = await join("Ada");
    const request = (size) =>
      Buffer.from(`${"GET /metrics HTTP/1.1\r\nA: ".padEnd(size - 4, "a")}\r\n\r\n`);
    for (const [size, status] of [
      [8193, 431],
      [8192, 200],
    ]) {
      const socket = await dial(t, monitor, request(size));
      await until("the answer", () => socket.closed);
      assert.match(socket.heard, RegExp(`^HTTP/1.1 ${status} `));
    }

    const endless = await dial(t, monitor);
    const letters = Buffer.alloc(MiB, "a");
    range(400, () => endless.write(letters));
    await until("the refusal", () => endless.closed);
    assert.match(endless.heard, /^HTTP\/1.1 431 /);
    await ada.ping();
  });

  test("lets a player in through a flood of pings and of callers who say nothing", async (t) => {
    const { proxy, join } = await network(t);
    const ada = await join("Ada");
    const pings = await flood(t, proxy, 260, handshake(1));
    const silent = await flood(t, proxy, 1100);
    await join("Late");
    await ada.ping();
    await until(
      "the oldest to give way",
      () => stillOpen(pings) <= 256 && stillOpen(silent) < 1024,
    );
  });
});
