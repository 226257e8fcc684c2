/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { logIn } from "./support/logins.mjs";
import { patience, until } from "./support/patience.mjs";
import { configFile, run, scratchFolder, serve, succeed } from "./support/program.mjs";
import { writeDance } from "./support/trace.mjs";
import { startUpstream } from "./support/upstream.mjs";

const root = path.resolve(import.meta.dirname, "../..");
const shipped = path.join(root, "config/afterimage.toml");

/**
 * Runs a command that reads the config, and makes nothing.
 *
 * @param {TestContext} t
 * @param {string} toml
 */
const load = (t, toml) =>
  run("list", "--config", configFile(t, toml), "--data", scratchFolder(t), "--database", "");

/**
 * @param {string} what
 * @param {() => Promise<unknown>} condition
 */
async function poll(what, condition) {
  const deadline = performance.now() + patience;
  while (!(await condition())) {
    assert(performance.now() < deadline, `gave up waiting for ${what}`);
    await sleep(20);
  }
}

/** @param {string} data A folder whose recordings are to be two days old. */
function backdate(data) {
  const sql = "UPDATE recordings SET ended = ended - 2 * 86400000";
  execFileSync("sqlite3", [path.join(data, "catalog.db"), sql]);
}

describe("the config file", { concurrency: 3 }, () => {
  test("the shipped one serves, and each key that it shows is real and documented", async (t) => {
    assert((await logIn(t, await serve(t, "--config", shipped), { name: "Ada" })).entered);

    const manual = readFileSync(path.join(root, "docs/config.md"), "utf8");
    const keys = new Set();
    let section = "";
    for (const line of readFileSync(shipped, "utf8").split("\n")) {
      section = /^\[(\w+)\]/.exec(line)?.[1].concat(".") ?? section;
      const name = /^#(\w+) = /.exec(line)?.[1];
      if (name) {
        const { status, stderr } = await load(t, section + line.slice(1));
        assert(status === 0 || stderr.includes("is only for the mode"), `${line}: ${stderr}`);
        assert(manual.includes(`\`${section}${name}\``), `${name} is not in the manual`);
        keys.add(section + name);
      }
    }
    const source = readFileSync(path.join(root, "server/cli/config.cpp"), "utf8");
    const known = [...source.matchAll(/^ +\{"([\w.]+)", (?:to|config)\./gm)].map(([, key]) => key);
    assert.deepEqual(keys, new Set(known));
  });

  test("a mistake is an error that names the file, the line and the key", async (t) => {
    for (const [toml, message] of /** @type {[string, RegExp][]} */ ([
      ["# a\n\nupsteam = 1", /line 3: unknown key upsteam$/m],
      ["[trigger]\ndeath = true", /line 1: unknown key trigger$/m],
      ["[triggers]\nstaff = []", /line 2: .* triggers.staff \(there is staff above the first/],
      ["Radius = 9", /line 1: unknown key Radius \(there is radius under \[black_box\]/],
      ["login = 'online'", /line 1: login must be a section/],
      ["[[login]]", /line 1: login must be a section/],
      ["\r\nown_captures = 'true'\r\n", /line 2: own_captures must be true or false/],
      ["listen = 25565", /line 1: listen must be "HOST:PORT"/],
      ["listen = 'host:65536'", /line 1: listen must be "HOST:PORT"/],
      ["staff = 'Ada'", /line 1: staff must be a list/],
      ["staff = ['Ada, Bo']", /line 1: staff must be .* name or UUID/],
      ["black_box.radius = 97", /line 1: black_box.radius must be .* from 8 to 96/],
      ["black_box.radius = '9'", /line 1: black_box.radius must be .* without quotes/],
      ["black_box.max_chunks = -1", /line 1: black_box.max_chunks must be/],
      ["black_box.window = 60", /line 1: black_box.window must be a time .* with its unit/],
      ["black_box.window = '9s'", /line 1: black_box.window must be a time from "10s"/],
      ["retention.max_size = '20'", /line 1: retention.max_size must be a size/],
      ["triggers.commands = ['/report']", /line 1: triggers.commands must be .* no slash/],
      ["[login]\nmode = 'modern'", /line 2: login.mode must be one of "offline", /],
      ["[login]\nmode = 'velocity'", /line 2: login.mode needs a secret/],
      ["[login]\nmode = 'velocity'\nsecret = ''", /line 3: login.secret must be/],
      ["[login]\nsecret = 'hunter2'", /line 2: login.secret is only for the modes/],
      ["[login]\nmode = 'bungeecord'", /line 2: login.mode needs proxies/],
      ["[login]\nmode = 'bungeecord'\nproxies = []", /line 3: login.proxies must have an address/],
      ["[login]\nproxies = ['proxy.test']", /line 2: login.proxies must be .* IP address/],
      ["[login]\nsession_server = 'ftp://a.test'", /line 2: login.session_server must be a URL/],
      ["[forwarding]\nmode = 'bungeeguard'", /line 2: forwarding.mode needs a secret/],
      ["[forwarding]\nsecret = 'hunter2'\nsecret_file = 'f'", /line 2: .* cannot both/],
      ["[forwarding]\nsecret = hunter2", /line 2: /],
      ["[forwarding]\nsecret = trustno1hunter2", /line 2: /],
      ["# old Mac\rlogin.secret = 'hunter2'", /line 1: Error while parsing comment/],
      ["server = 'a'\nserver = 'b'", /line 2: .*server/],
    ])) {
      const { status, stderr } = await load(t, toml);
      assert.equal(status, 1, toml);
      assert.match(stderr, /^error: .*afterimage\.toml: line/);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /hunter2|'tru/);
    }
  });

  test("every command reads it, with paths from its folder, and flags win", async (t) => {
    const toml = '\uFEFFdata = "replays"\r\nkey_file = "key"\r\n[retention]\r\nmax_age = "1 d"\r\n';
    const config = configFile(t, toml);
    const beside = (/** @type {string} */ name) => path.join(path.dirname(config), name);
    writeFileSync(beside("key"), "a secret\n");
    const count = async (/** @type {string[]} */ ...flags) =>
      JSON.parse(await succeed("list", "--json", ...flags)).length;

    const id = (await succeed("--config", config, "import", writeDance(t, { ticks: 1 }))).trim();
    assert(existsSync(beside("replays/catalog.db")));
    await succeed("verify", id, "--data", beside("replays"), "--key-file", beside("key"));
    assert.equal(await count("--config", config), 1);
    assert.equal(await count("--config", config, "--data", scratchFolder(t)), 0);

    backdate(beside("replays"));
    assert.match(await succeed("prune", "--config", config, "--max-age", "3d"), /^removed 0 /);
    assert.match(await succeed("prune", "--config", config), /^removed 1 /);
  });

  test("a server prunes by itself", async (t) => {
    const config = configFile(t, 'data = "."\nretention.max_age = "1m"');
    await succeed("import", writeDance(t, { ticks: 1 }), "--config", config);
    backdate(path.dirname(config));
    const list = async () => JSON.parse(await succeed("list", "--json", "--config", config));
    assert.equal((await list()).length, 1);

    await serve(t, "--config", config);
    await poll("the prune", async () => (await list()).length === 0);
  });

  test("only serve needs the secrets' files, and says what is wrong with one", async (t) => {
    const config = configFile(t, 'data = "d"\n[login]\nmode = "velocity"\nsecret_file = "absent"');
    await succeed("list", "--config", config);
    const { status, stderr } = await run("serve", "--config", config, "--listen", "127.0.0.1:0");
    assert.equal(status, 1);
    assert.match(stderr, /absent: /);

    writeFileSync(path.join(path.dirname(config), "absent"), "\uFEFFhunter2");
    const marked = await run("serve", "--config", config, "--listen", "127.0.0.1:0");
    assert.match(marked.stderr, /absent: save it without its byte order mark/);
  });

  test("a proxy cannot be its own upstream", async (t) => {
    const { port } = await startUpstream(t);
    const addresses = ["--listen", `127.0.0.1:${port}`, "--upstream", `localhost:${port}`];
    const { status, stderr } = await run("serve", "--data", scratchFolder(t), ...addresses);
    assert.equal(status, 1);
    assert.match(stderr, /its own upstream/);
  });

  test("listening beyond loopback with unchecked names is refused", async (t) => {
    const { status, stderr } = await run(
      "serve",
      "--data",
      scratchFolder(t),
      "--listen",
      "0.0.0.0:0",
    );
    assert.equal(status, 1);
    assert.match(stderr, /cannot listen on 0\.0\.0\.0:0: .*offline_mode = true/);
  });
});

test("metrics follow the players, and a taken port is an error", async (t) => {
  const upstream = await startUpstream(t);
  const config = configFile(t, `metrics = "127.0.0.1:0"\nupstream = "127.0.0.1:${upstream.port}"`);
  const proxy = await serve(t, "--config", config);
  const [, address] = await until("the address", () =>
    /http:\/\/(\S+)\//.exec(proxy.process.stderr),
  );
  const get = (/** @type {string} */ route) => fetch(`http://${address}${route}`);
  const metrics = async () => {
    const lines = (await (await get("/metrics")).text()).trimEnd().split("\n");
    const samples = lines.filter((line) => !line.startsWith("# "));
    samples.forEach((line) => assert.match(line, /^afterimage_\w+(\{le="[^"]+"\})? [\d.e-]+$/));
    return Object.fromEntries(samples.map((s) => s.slice(11).split(" ")).map(([k, v]) => [k, +v]));
  };

  await poll("health", async () => (await get("/health")).status === 200);
  assert.equal((await get("/other")).status, 404);
  assert.equal((await metrics()).players, 0);

  const { client } = await logIn(t, proxy, { name: "Ada" });
  await logIn(t, proxy, { name: "two words" });
  await poll("a player in the ring", async () => {
    const now = await metrics();
    return now.players === 1 && now.logins_refused_total === 1 && now.black_box_bytes > 0;
  });
  const now = await metrics();
  assert(now.forwarded_packets_total > 10 && now.loop_cpu_seconds_total > 0);
  assert(now.tick_seconds_count > 0 && now.tick_seconds_sum > 0);
  assert.equal(now['tick_seconds_bucket{le="+Inf"}'], now.tick_seconds_count);
  client.end();
  await poll("the player to leave", async () => (await metrics()).players === 0);

  const flags = ["--data", scratchFolder(t), "--listen", "127.0.0.1:0", "--metrics", address];
  assert.match((await run("serve", ...flags)).stderr, /error: cannot serve metrics on .* taken/);
});
