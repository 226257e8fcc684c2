/** @import { TestContext } from "node:test" */
/** @import { Account } from "./support/session-server.mjs" */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";

import minecraftProtocol from "minecraft-protocol";

import { bungeeHost, logIn, playerInfo } from "./support/logins.mjs";
import { plain, textOf } from "./support/nbt.mjs";
import { until } from "./support/patience.mjs";
import { configFile, serve, serveWith, succeed } from "./support/program.mjs";
import { newestRelease, oldestRelease } from "./support/releases.mjs";
import { SessionServer } from "./support/session-server.mjs";
import { offlineUuid, startUpstream } from "./support/upstream.mjs";

/** @type {Account} */
const ada = {
  uuid: "5f0c1a52-7d3e-4b1f-9a60-0c2d4e6f8a01",
  name: "Ada",
  properties: [{ name: "textures", value: "c2tpbg==".repeat(60), signature: "c2lnbmVk" }],
};
/** @type {Account} */
const bo = { uuid: "0b7e9c14-22aa-4c05-8d31-7f6e5d4c3b02", name: "Bo", properties: [] };
const home = "203.0.113.7";
const secret = "front-s3cret";
const backSecret = "back-s3cret";

const online = (/** @type {{ url: string }} */ { url }) =>
  `[login]\nmode = "online"\nsession_server = "${url}"\n`;
const guarded = (/** @type {string} */ mode) => `[login]\nmode = "${mode}"\nsecret = "${secret}"\n`;

/**
 * @param {TestContext} t
 * @param {string} toml
 * @param {{ port: number }} [upstream]
 */
function start(t, toml, upstream) {
  const proxy = upstream ? ["--upstream", `127.0.0.1:${upstream.port}`] : [];
  return serve(t, "--config", configFile(t, toml), ...proxy);
}

/**
 * @param {Awaited<ReturnType<typeof logIn>>} login
 * @param {RegExp} reason
 */
function assertRefused({ profile, refusal }, reason) {
  assert.equal(profile, undefined);
  assert.match(refusal, reason);
}

/**
 * @param {Awaited<ReturnType<typeof serve>>} server
 * @param {RegExp} line
 */
const logged = (server, line) =>
  until(`${line} in the log`, () => line.test(server.process.stderr));

/**
 * Whether a player in the theatre gets past the check for staff.
 *
 * @param {Awaited<ReturnType<typeof logIn>>} login
 */
async function isStaff({ client, packets }) {
  client.write("chat_command", { command: "replay pin 000000000000" });
  const answer = await until("an answer", () =>
    packets
      .filter(({ name }) => name === "system_chat")
      .map(({ data }) => textOf(plain(data.content)))
      .find((text) => /for staff|000000000000/.test(text)),
  );
  return !answer.includes("for staff");
}

describe("online mode", { concurrency: 3 }, () => {
  test("an account gets in, encrypted, under its own name, UUID and skin", async (t) => {
    const sessions = await SessionServer.start(t, [ada, bo]);
    const theatre = await start(t, `staff = ["${ada.uuid}"]\n${online(sessions)}`);

    for (const release of [oldestRelease, newestRelease]) {
      const login = await logIn(t, theatre, { name: "aDA", account: ada, sessions, release });
      assert.deepEqual(login.profile, ada);
      assert(login.client.cipher && login.entered);
      assert(await isStaff(login));
    }
    assert(!(await isStaff(await logIn(t, theatre, { name: "Bo", account: bo, sessions }))));
  });

  test("a failed session check is refused, and told apart from an outage", async (t) => {
    const sessions = await SessionServer.start(t, [ada, bo]);
    const upstream = await startUpstream(t);
    const proxy = await start(t, online(sessions), upstream);

    assertRefused(await logIn(t, proxy, { name: "Ada", sessions }), /session is not valid/);
    assertRefused(await logIn(t, proxy, { name: "Ada", account: bo, sessions }), /not valid/);
    await logged(proxy, /refused Ada from 127\.0\.0\.1: the session server does not vouch/);
    assertRefused(
      await logIn(t, proxy, { name: "A&username=Bo#", account: bo, sessions }),
      /valid/,
    );
    assert.equal(sessions.asked.at(-1), "A&username=Bo#");

    const profile = (name = "Ada") => JSON.stringify({ id: ada.uuid, name });
    /** @type {Array<(response: import("node:http").ServerResponse) => void>} */
    const outages = [
      (response) => response.writeHead(503).end(profile()),
      (response) => response.writeHead(429).end(),
      (response) => response.end("<html>"),
      (response) => response.end(profile("Bo")),
      (response) => response.end(profile().padEnd(1 << 20)),
      (response) => response.destroy(),
    ];
    for (const outage of outages) {
      sessions.faults.set("Ada", outage);
      assertRefused(await logIn(t, proxy, { name: "Ada", account: ada, sessions }), /not answer/);
    }
    await logged(proxy, /session server failed: it answered with status 503/);
    assert.equal(upstream.connections.length, 0);
  });

  test("a session server that hangs holds up nobody else, nor the exit", async (t) => {
    const sessions = await SessionServer.start(t, [ada, bo]);
    sessions.faults.set("Ada", () => undefined);
    const theatre = await start(t, online(sessions));

    const waiting = logIn(t, theatre, { name: "Ada", account: ada, sessions });
    await until("the question", () => sessions.asked.includes("Ada"));
    assert((await logIn(t, theatre, { name: "Bo", account: bo, sessions })).entered);
    assert.equal((await theatre.process.finish("SIGTERM")).status, 0);
    assertRefused(await waiting, /closing|not answering/);
  });

  test("the session server's certificate must be trusted, and be its own", async (t) => {
    const sessions = await SessionServer.start(t, [ada]);
    const right = await sessions.secure("IP:127.0.0.1");
    const wrong = await sessions.secure("DNS:other.test");

    for (const [served, trusted] of [
      [right, right],
      [right, wrong],
      [wrong, wrong],
    ]) {
      const environment = { SSL_CERT_FILE: trusted.certificate };
      const theatre = await serveWith(t, environment, "--config", configFile(t, online(served)));
      const { entered } = await logIn(t, theatre, { name: "Ada", account: ada, sessions });
      assert.equal(entered, trusted === right);
    }
    assert.deepEqual(sessions.asked, ["Ada"]);
  });

  for (const [release, protocol] of /** @type {const} */ ([
    ["1.7.10", undefined],
    ["1.8.8", undefined],
    ["1.19.2", undefined],
    [newestRelease, 9999],
  ])) {
    test(`a client of ${protocol ?? release} is checked, and relayed`, async (t) => {
      const sessions = await SessionServer.start(t, [ada]);
      const upstream = await startUpstream(t, {
        release,
        script: (c) => {
          const text = `Hello ${c.received("login_start")[0].username}`;
          c.write("disconnect", { reason: JSON.stringify({ text }) });
          c.end();
        },
      });
      const proxy = await start(t, online(sessions), upstream);

      const options = { name: "ada", account: ada, sessions, release, protocol };
      assert.match((await logIn(t, proxy, options)).refusal, /Hello Ada/);
    });
  }
});

describe("behind a proxy", { concurrency: 3 }, () => {
  test("Velocity's word is taken, and a forged signature is refused", async (t) => {
    const config = configFile(t, 'staff = ["ADA"]\n[login]\nmode = "velocity"\nsecret_file = "s"');
    writeFileSync(path.join(path.dirname(config), "s"), `${secret}\r\n`);
    const theatre = await serve(t, "--config", config);

    const signed = playerInfo(ada, home, secret);
    const login = await logIn(t, theatre, { name: "Anyone", playerInfo: signed });
    assert.deepEqual(login.profile, ada);
    assert(await isStaff(login));
    const other = await logIn(t, theatre, {
      name: "Ada",
      playerInfo: playerInfo(bo, home, secret),
    });
    assert(!(await isStaff(other)));

    const edited = Buffer.from(signed.toString("latin1").replace("Ada", "Eve"), "latin1");
    for (const forged of [
      playerInfo(ada, home, "guess"),
      edited,
      signed.subarray(0, 31),
      undefined,
    ]) {
      assertRefused(await logIn(t, theatre, { name: "Ada", playerInfo: forged }), /its proxy/);
    }
    await logged(theatre, /not signed with the secret[^]*did not come through Velocity/);
    assert(!theatre.process.stderr.includes(secret));
  });

  test("BungeeGuard's token must be right, and goes no further", async (t) => {
    const theatre = await start(t, guarded("bungeeguard"));
    const withTokens = (/** @type {string[]} */ ...tokens) =>
      logIn(t, theatre, { name: "Ada", host: bungeeHost(ada, home, ...tokens) });

    assert.deepEqual((await withTokens(secret)).profile, ada);
    for (const tokens of [[], [""], [secret.slice(0, -1)], [`${secret}x`], [secret, "second"]]) {
      assertRefused(await withTokens(...tokens), /its proxy/);
    }
    await logged(theatre, /token is missing or wrong/);
    assert(!theatre.process.stderr.includes(secret.slice(0, -1)));
  });

  test("BungeeCord's word is taken only from a listed address", async (t) => {
    const from = (/** @type {string} */ proxies) =>
      start(t, `[login]\nmode = "bungeecord"\nproxies = [${proxies}]`);
    const forwarded = { name: "Ada", host: bungeeHost(ada, home) };

    const listed = await from('"10.0.0.5", "127.0.0.0/8"');
    assert.deepEqual((await logIn(t, listed, forwarded)).profile, ada);
    assertRefused(await logIn(t, listed, { name: "Ada" }), /its proxy/);

    const unlisted = await from('"127.0.0.2"');
    assertRefused(await logIn(t, unlisted, forwarded), /its proxy/);
    await logged(unlisted, /127\.0\.0\.1: that address is not in login\.proxies/);
    const status = await minecraftProtocol.ping({ host: "127.0.0.1", port: unlisted.port });
    assert.match(JSON.stringify(status), /Afterimage/);
  });
});

describe("in front of a server", { concurrency: 3 }, () => {
  const forwarding = (/** @type {string} */ mode) =>
    `[forwarding]\nmode = "${mode}"\n${mode === "bungeecord" ? "" : `secret = "${backSecret}"`}`;

  /**
   * Asks as Paper does, with any id and the newest version that it takes.
   *
   * @param {TestContext} t
   */
  const startAsking = (t) =>
    startUpstream(t, {
      async script(c) {
        const question = { messageId: -77, channel: "velocity:player_info", data: Buffer.of(4) };
        c.write("login_plugin_request", question);
        await c.next("login_plugin_response");
        await c.logIn(ada);
        await c.configure();
        c.enter();
      },
    });

  /**
   * Runs one of the manual's config files, with only its addresses and its folder changed.
   *
   * @param {TestContext} t
   * @param {string} heading
   * @param {SessionServer} sessions
   */
  async function followManual(t, heading, sessions) {
    const manual = readFileSync(path.join(import.meta.dirname, "../../docs/setup.md"), "utf8");
    const [, toml] = manual.split(`## ${heading}`)[1].match(/```toml\n(listen[^`]*)```/) ?? [];
    const mocked = toml.replace(/^mode = .online.$/m, `$&\nsession_server = "${sessions.url}"`);
    assert(!toml.includes("online") || mocked !== toml, "it would ask Mojang's own server");
    const config = configFile(t, mocked);
    const folder = path.dirname(config);
    writeFileSync(path.join(folder, "forwarding.secret"), `${secret}\n`);

    const upstream = await startAsking(t);
    const flags = ["--config", config, "--data", folder];
    const proxy = await serve(t, ...flags, "--upstream", `127.0.0.1:${upstream.port}`);
    const firstCapture = async () => {
      const connection = await upstream.connection("Ada");
      await until("Ada to be in the world", () => connection.received("teleport_confirm")[0]);
      connection.kill(connection.self);
      await logged(proxy, /saved capture/);
      return JSON.parse(await succeed("list", "--json", ...flags))[0];
    };
    return { upstream, proxy, firstCapture };
  }

  test("as the manual has it for Paper alone, an account is signed for and captured", async (t) => {
    const sessions = await SessionServer.start(t, [ada]);
    const { upstream, proxy, firstCapture } = await followManual(t, "Paper on its own", sessions);

    const { packets } = await logIn(t, proxy, { name: "ada", account: ada, sessions });
    assert(!packets.some(({ name }) => name === "login_plugin_request"));
    const connection = await upstream.connection("Ada");
    assert.equal(connection.received("login_start")[0].playerUUID, ada.uuid);
    assert.deepEqual(connection.received("login_plugin_response"), [
      { messageId: -77, data: playerInfo(ada, "127.0.0.1", secret) },
    ]);
    assert.deepEqual((await firstCapture()).players, [{ name: "Ada", uuid: ada.uuid }]);
  });

  test("as the manual has it behind Velocity, the player's own address gets through", async (t) => {
    const sessions = await SessionServer.start(t, []);
    const { upstream, proxy, firstCapture } = await followManual(t, "Velocity with", sessions);

    await logIn(t, proxy, { name: "Ada", playerInfo: playerInfo(ada, home, secret) });
    const [answer] = (await upstream.connection("Ada")).received("login_plugin_response");
    assert.deepEqual(answer.data, playerInfo(ada, home, secret));
    const { server, players } = await firstCapture();
    assert.deepEqual([server, players], ["survival", [{ name: "Ada", uuid: ada.uuid }]]);
  });

  test("one kind of forwarding is turned into another, under the other secret", async (t) => {
    const upstream = await startAsking(t);
    const proxy = await start(t, guarded("bungeeguard") + forwarding("velocity"), upstream);

    await logIn(t, proxy, { name: "Ada", host: bungeeHost(ada, home, secret) });
    const connection = await upstream.connection("Ada");
    assert.equal(connection.handshake.serverHost, "play.test");
    const [answer] = connection.received("login_plugin_response");
    assert.deepEqual(answer.data, playerInfo(ada, home, backSecret));
    assert.doesNotMatch(proxy.process.stderr, /did not ask/);
  });

  test("a server that does not ask for Velocity's forwarding is warned of", async (t) => {
    const proxy = await start(t, forwarding("velocity"), await startUpstream(t));

    await logIn(t, proxy, { name: "Ada" });
    await logged(proxy, /the upstream server did not ask who Ada is/);
  });

  test("the server behind gets its own BungeeGuard token, and not ours", async (t) => {
    const upstream = await startUpstream(t);
    const proxy = await start(t, guarded("bungeeguard") + forwarding("bungeeguard"), upstream);

    await logIn(t, proxy, { name: "Ada", host: bungeeHost(ada, home, secret) });
    const fields = (await upstream.connection("Ada")).handshake.serverHost.split("\0");
    assert.deepEqual(fields.slice(0, 3), ["play.test", home, ada.uuid.replaceAll("-", "")]);
    assert.deepEqual(JSON.parse(fields[3]), [
      ...ada.properties,
      { name: "bungeeguard-token", value: backSecret },
    ]);
  });

  test("a client cannot write its own forwarding into ours", async (t) => {
    const upstream = await startUpstream(t);
    const proxy = await start(t, forwarding("bungeecord"), upstream);

    await logIn(t, proxy, { name: "Eve", host: bungeeHost(ada, home) });
    const eve = { uuid: offlineUuid("Eve"), name: "Eve", properties: [] };
    const { handshake } = await upstream.connection("Eve");
    assert.equal(handshake.serverHost, bungeeHost(eve, "127.0.0.1"));
  });
});
