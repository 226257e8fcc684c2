/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import net from "node:net";
import { describe, test } from "node:test";

import minecraftData from "minecraft-data";
import minecraftProtocol from "minecraft-protocol";

import { defer } from "./support/cleanup.mjs";
import { until } from "./support/patience.mjs";
import { importRecording, serve } from "./support/program.mjs";
import { newestRelease, oldestRelease } from "./support/releases.mjs";
import { Trace, writeDance } from "./support/trace.mjs";
import { join, Viewer } from "./support/viewer.mjs";

/** @param {TestContext} t */
async function serveDance(t) {
  const file = writeDance(t);
  return { theatre: await serve(t, await importRecording(t, file)), trace: new Trace(file) };
}

/**
 * @param {{ port: number }} theatre
 * @returns {Promise<any>}
 */
const ping = ({ port }, version = newestRelease) =>
  minecraftProtocol.ping({ host: "127.0.0.1", port, version, noPongTimeout: 60_000 });

describe("a connection", { concurrency: 3 }, () => {
  test("the server list shows the client's own protocol, and who is watching", async (t) => {
    const { theatre } = await serveDance(t);

    for (const release of [oldestRelease, newestRelease]) {
      const status = await ping(theatre, release);
      assert.equal(status.version.protocol, minecraftData(release).version.version);
      assert.equal(status.players.online, 0);
      assert.match(JSON.stringify(status.description), /Afterimage/);
      assert("latency" in status, "the ping was not echoed");
    }

    await join(t, theatre);
    assert.equal((await ping(theatre)).players.online, 1);
  });

  test("an unsupported version is told which are supported", async (t) => {
    const { theatre } = await serveDance(t);
    const release = "1.20.6";

    const { version } = await ping(theatre, release);
    assert.notEqual(version.protocol, minecraftData(release).version.version);

    const viewer = new Viewer(theatre.port, { release });
    await viewer.until("the refusal", () => !viewer.connected);
    assert.match(viewer.farewell ?? "", /1\.21.*26\.1/);
  });

  test("packets of 256 bytes or more are compressed, both ways", async (t) => {
    const viewer = await join(t, (await serveDance(t)).theatre);

    assert.deepEqual(viewer.received("compress"), [{ threshold: 256 }]);
    assert(viewer.client.inflated > 0);
    assert(viewer.client.largestPlain < 256);
    assert.equal((await viewer.send(`watch ${"x".repeat(243)}`)).color, "red");
  });

  test("a viewer who answers keep-alives stays, and one who does not is dropped", async (t) => {
    const { theatre } = await serveDance(t);
    const awake = await join(t, theatre, { name: "Awake" });
    const asleep = await join(t, theatre, { name: "Asleep", keepAlive: false });

    await asleep.until("the server to give up", () => !asleep.connected);
    assert(asleep.received("keep_alive").length > 0);
    await awake.until("a second keep-alive", () => awake.received("keep_alive").length >= 2);
    await awake.control("status");
  });

  test("a viewer who stops reading is dropped, while another misses no frame", async (t) => {
    const { theatre, trace } = await serveDance(t);
    const reader = await join(t, theatre, { name: "Reader" });
    // With keep-alives on, the bot would give up by itself if a busy server took 30 s over this.
    const stalled = await join(t, theatre, { name: "Stalled", keepAlive: false });

    stalled.client.socket.unpipe().pause();
    // It goes on asking for a whole new stage, and so learns when nobody is listening.
    const timer = setInterval(
      () => stalled.client.write("chat_command", { command: "replay watch dance" }),
      50,
    );
    defer(t, () => clearInterval(timer));
    await stalled.until("the server to give up", () => !stalled.connected);

    assert.equal((await ping(theatre)).players.online, 1);
    const shown = reader.frames.length;
    await reader.until("more frames", () => reader.frames.length > shown);
    trace.assertPlays(reader.frames, 0, 1);
  });

  test("garbage closes its own connection and no other", async (t) => {
    const { theatre, trace } = await serveDance(t);
    const viewer = await join(t, theatre);

    const noise = createHash("shake256", { outputLength: 65_536 }).update("noise").digest();
    // Protocol 775, an empty host name, port 0, and on to login.
    const handshake = Buffer.of(7, 0x00, 0x87, 0x06, 0, 0, 0, 2);
    const garbage = {
      noise,
      "a web request": Buffer.from("GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".repeat(4)),
      "an endless length": Buffer.alloc(16, 0xff),
      "a frame beyond the limit": Buffer.of(0x80, 0x80, 0x80, 0x01),
      "an empty frame": Buffer.of(0),
      "noise after a handshake": Buffer.concat([handshake, noise]),
      "a name longer than its packet": Buffer.concat([handshake, Buffer.of(3, 0x00, 0x7f, 0x41)]),
    };
    for (const [name, bytes] of Object.entries(garbage)) {
      const socket = net.connect(theatre.port, "127.0.0.1");
      defer(t, () => socket.destroy());
      await once(socket, "connect");
      // A reset is as good a refusal as any.
      socket
        .on("error", () => socket.destroy())
        .resume()
        .write(bytes);
      await until(`${name} to be refused`, () => socket.closed);
    }

    const player = await join(t, theatre, { name: "Garbled" });
    player.client.framer.write(noise.subarray(0, 100));
    await player.until("noise in play to be refused", () => !player.connected);

    const tick = await viewer.control("pause");
    trace.assertShows(viewer.bodies(), tick);
  });

  for (const signal of /** @type {const} */ (["SIGTERM", "SIGINT"])) {
    test(`${signal} tells the viewers why, and exits with 0`, async (t) => {
      const { theatre } = await serveDance(t);
      const viewer = await join(t, theatre);

      const { status, stdout } = await theatre.process.finish(signal);
      assert.equal(status, 0);
      assert.equal(stdout.trimEnd().split("\n").length, 1, "logs belong on standard error");
      await viewer.until("the disconnection", () => !viewer.connected);
      assert(viewer.farewell);
    });
  }
});
