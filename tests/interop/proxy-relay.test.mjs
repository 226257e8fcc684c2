// What passes through the proxy: all of it, unchanged and in order.

import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { describe, test } from "node:test";

import minecraftProtocol from "minecraft-protocol";

import { packetsOf } from "./support/capture.mjs";
import { until } from "./support/patience.mjs";
import { serve, sharedFile } from "./support/program.mjs";
import { releases } from "./support/releases.mjs";
import { assertUnchanged, tap } from "./support/tap.mjs";
import { trickle } from "./support/relay.mjs";
import { startUpstream } from "./support/upstream.mjs";

const proxyFor = (t, { port }) => serve(t, "--upstream", `127.0.0.1:${port}`);

/** A little of everything, in both directions. */
async function tour(upstream, connection, client) {
  const zombie = upstream.mob("zombie", { x: 4, y: 64, z: 4 });
  connection.bundle(() => {
    connection.spawn(zombie);
    connection.equip(zombie, "iron_sword");
  });
  connection.damage(connection.self, zombie, "mob_attack");
  connection.announce("long enough to be compressed ".repeat(20));
  client.walk({ x: 9, y: 64, z: 9 });
  client.write("chat_command", { command: `msg Bo ${"x".repeat(240)}` });
  await connection.keepAlive();
  connection.respawn(upstream.nether);
  await connection.ping();
  await connection.reconfigure();
  await connection.ping();
}

describe("the relay", { concurrency: 3 }, () => {
  for (const compression of [256, -1]) {
    test(`changes nothing but the command tree, compression at ${compression}`, async (t) => {
      const upstream = await startUpstream(t, { compression, radius: 0 });
      const proxy = await proxyFor(t, upstream);
      for (const [i, release] of releases.entries()) {
        const client = tap(t, proxy, `Ada${i}`, { release });
        const connection = await upstream.connection(`Ada${i}`);
        await tour(upstream, connection, client);

        assertUnchanged(client, connection);
        const names = client
          .received("declare_commands")[0]
          .nodes.map((n) => n.extraNodeData?.name);
        assert(
          ["msg", "report", "replay"].every((name) => names.includes(name)),
          release,
        );
      }
    });
  }

  test("takes packets that are split at every byte", async (t) => {
    const upstream = await startUpstream(t, { radius: 0 });
    const proxy = await trickle(t, await proxyFor(t, await trickle(t, upstream)));
    await Promise.all(
      releases.map(async (release, i) => {
        const client = tap(t, proxy, `Ada${i}`, { release });
        const connection = await upstream.connection(`Ada${i}`);
        await tour(upstream, connection, client);
        assertUnchanged(client, connection);
      }),
    );
  });

  const vanilla = sharedFile("corpus/vanilla-770.mcpr");
  test("passes on a capture of Mojang's server", { skip: vanilla.skip }, async (t) => {
    const packets = [...packetsOf(vanilla.file, "1.21.5")];
    const answers = { success: "login_acknowledged", finish_configuration: "finish_configuration" };
    const script = async (connection) => {
      connection.self = { name: "Ada" };
      connection.compress(256);
      for (const { name, bytes } of packets.filter((packet) => packet.name !== "compress")) {
        connection.writeBytes(bytes);
        if (answers[name]) {
          await connection.next(answers[name]);
        }
      }
      await connection.ping();
    };
    const upstream = await startUpstream(t, { script });
    const client = tap(t, await proxyFor(t, upstream), "Ada", { release: "1.21.5" });

    assertUnchanged(client, await upstream.connection("Ada"));
    assert(client.inbound.length > packets.length && client.received("map_chunk").length > 0);
  });

  test("relays a version that it does not know, command tree and all", async (t) => {
    const upstream = await startUpstream(t, { radius: 0 });
    const client = tap(t, await proxyFor(t, upstream), "Ada", { protocol: 9999 });
    const connection = await upstream.connection("Ada");
    await tour(upstream, connection, client);

    assertUnchanged(client, connection);
    assert.equal(client.received("declare_commands")[0].nodes.length, 4);
  });

  test("relays the server list's ping", async (t) => {
    const { port } = await proxyFor(t, await startUpstream(t));
    const status = await minecraftProtocol.ping({ host: "127.0.0.1", port, version: "1.21.4" });
    assert.match(JSON.stringify(status), /"description":{"text":"A scripted server"}/);
  });

  test("hangs up on a server-list ping that sends more than one needs", async (t) => {
    const upstream = await startUpstream(t);
    const { port } = await proxyFor(t, upstream);
    const handshake = Buffer.from([7, 0, 47, 1, 0x61, 0, 0, 1]);
    const socket = connect({ host: "127.0.0.1", port }).resume();
    socket.write(handshake);
    const connection = await until("the relay", () =>
      upstream.connections.find((c) => c.handshake),
    );
    socket.write(Buffer.alloc(2000, 0x7f));
    await once(socket, "close");
    await until("the relay to end", () => !connection.connected);
    assert.equal(connection.socket.bytesRead, handshake.length);
  });

  test("goes on copying bytes after a frame that it cannot read", async (t) => {
    const upstream = await startUpstream(t, { radius: 0 });
    const proxy = await proxyFor(t, upstream);
    const client = tap(t, proxy, "Ada");
    const connection = await upstream.connection("Ada");
    await connection.ping();

    // It claims to inflate to 300 bytes.
    const nonsense = Buffer.from([5, 0xac, 0x02, 1, 2, 3]);
    let copied = Buffer.alloc(0);
    client.socket
      .removeAllListeners("data")
      .on("data", (bytes) => (copied = Buffer.concat([copied, bytes])));
    connection.socket.write(nonsense);
    await until("the warning", () => proxy.process.stderr.includes("does not inflate"));
    connection.socket.write("and more");
    await until("the bytes", () => copied.length >= nonsense.length + 8);
    assert.deepEqual(copied, Buffer.concat([nonsense, Buffer.from("and more")]));
  });

  test("says why it cannot record a server that encrypts", async (t) => {
    const key = { serverId: "", publicKey: Buffer.alloc(162), verifyToken: Buffer.alloc(4) };
    const script = (connection) => connection.write("encryption_begin", key);
    const proxy = await proxyFor(t, await startUpstream(t, { script }));
    const client = tap(t, proxy, "Ada");
    await until("the server's key", () => client.received("encryption_begin").length > 0);
    await until("the warning", () => /not recorded.*online-mode=false/.test(proxy.process.stderr));
  });

  test("passes on a kick, and hangs up when either end does", async (t) => {
    const upstream = await startUpstream(t, { radius: 0 });
    const proxy = await proxyFor(t, upstream);
    const [ada, bo] = ["Ada", "Bo"].map((name) => tap(t, proxy, name));

    (await upstream.connection("Ada")).kick("Flying");
    await until("Ada to be gone", () => !ada.connected);
    assert.match(JSON.stringify(ada.received("kick_disconnect")), /Flying/);

    const connection = await upstream.connection("Bo");
    bo.socket.destroy();
    await until("Bo to be gone", () => !connection.connected);
  });

  test("tells a player when the server is down, and when it stops itself", async (t) => {
    const placeholder = createServer().listen(0, "127.0.0.1");
    await once(placeholder, "listening");
    const closed = Object(placeholder.address());
    await once(placeholder.close(), "close");
    const early = tap(t, await proxyFor(t, closed), "Ada");
    await until("the refusal", () => !early.connected);
    assert.match(early.received("disconnect")[0].reason, /cannot be reached/);

    const upstream = await startUpstream(t, { radius: 0 });
    const proxy = await proxyFor(t, upstream);
    const late = tap(t, proxy, "Bo");
    await (await upstream.connection("Bo")).ping();
    await proxy.process.finish("SIGTERM");
    await until("the farewell", () => !late.connected);
    assert.match(JSON.stringify(late.received("kick_disconnect")), /is stopping/);
  });
});
