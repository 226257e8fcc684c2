// The catalog from the command line, with each database's own shell as the witness.

/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { behindTls, newDatabase, noPostgres } from "./support/postgres.mjs";
import { importRecording, recordDemo, run, scratchFolder, succeed } from "./support/program.mjs";
import { writeDance } from "./support/trace.mjs";

const unknownId = "0123456789ab";

/**
 * @param {string} program
 * @param {...string} args
 */
const shell = (program, ...args) => execFileSync(program, args, { encoding: "utf8" }).trim();

/**
 * @typedef {object} Site
 * @property {string} data
 * @property {string[]} flags That name the catalog.
 * @property {(statement: string) => string} sql
 */

/** @param {TestContext} t */
function sqliteSite(t) {
  const data = path.join(scratchFolder(t), "data");
  /** @param {string} statement */
  const sql = (statement) => shell("sqlite3", path.join(data, "catalog.db"), statement);
  return { data, flags: ["--data", data], sql };
}

/** @param {TestContext} t */
function postgresSite(t) {
  const url = newDatabase();
  const { data, flags } = sqliteSite(t);
  /** @param {string} statement */
  const sql = (statement) => shell("psql", "-XAt", url, "-c", statement);
  return { data, flags: [...flags, "--database", url], sql };
}

/**
 * @param {string} name
 * @param {(t: TestContext, site: Site) => Promise<void>} body
 */
function testOnEach(name, body) {
  test(`${name} (SQLite)`, (t) => body(t, sqliteSite(t)));
  test(`${name} (PostgreSQL)`, { skip: noPostgres }, (t) => body(t, postgresSite(t)));
}

/**
 * Imports into the catalog, and returns the id.
 *
 * @param {Site} site
 * @param {...string} args
 */
async function add(site, ...args) {
  const printed = await succeed(...site.flags, "import", ...args);
  assert.match(printed, /^[0-9a-hjkmnp-tv-z]{12}\n$/);
  return printed.trim();
}

/**
 * @param {Site} site
 * @param {...string} args
 * @returns {Promise<any[]>}
 */
const list = async (site, ...args) =>
  JSON.parse(await succeed("list", "--json", ...args, ...site.flags));

/**
 * @param {string[]} args
 * @param {number} status
 * @param {RegExp} cause
 */
async function assertFails(args, status, cause) {
  const result = await run(...args);
  assert.equal(result.status, status, `afterimage ${args.join(" ")}:\n${result.stderr}`);
  assert.match(result.stderr, cause);
  assert.doesNotMatch(result.stderr, /hunter2/);
  assert.equal(result.stdout, "");
}

/**
 * @param {TestContext} t
 * @param {string} name
 * @param {string[]} [players]
 */
const dance = (t, name, players) => writeDance(t, { name, players, ticks: 60 });

/** @param {TestContext} t */
function writeKey(t) {
  const file = path.join(scratchFolder(t), "key");
  writeFileSync(file, randomBytes(16).toString("hex"));
  return file;
}

testOnEach("a file comes out as it went in, and its ground is stored once", async (t, site) => {
  const original = await recordDemo(t);
  const id = await add(site, original);
  const sections = site.sql("SELECT count(*) FROM sections");
  assert(Number(sections) > 0);
  assert.notEqual(await add(site, original), id);
  assert.equal(site.sql("SELECT count(*) FROM sections"), sections);

  const exported = path.join(scratchFolder(t), "out.aimg");
  await succeed("export", id, "-o", exported, ...site.flags);
  assert.deepEqual(readFileSync(exported), readFileSync(original));
  assert.equal(await succeed("info", id, ...site.flags), await succeed("info", original));
  assert.equal(existsSync(site.data), !site.flags.includes("--database"));

  site.sql("DELETE FROM sections");
  const holed = await run("export", id, "-o", exported, ...site.flags);
  assert.equal(holed.status, 0);
  assert.match(holed.stderr, /warning: .*section [0-9a-f]{40} is lost/);
  await succeed("export", id, "-o", path.join(scratchFolder(t), "out.csv"), ...site.flags);
  await assertFails(["verify", id, ...site.flags], 1, /error: .*section/);

  await add(site, original);
  assert.match(await succeed("verify", id, ...site.flags), /whole/);
});

testOnEach("a signature survives the catalog, which never has the key", async (t, site) => {
  const key = writeKey(t);
  const signed = await importRecording(t, dance(t, "dance"), "--key-file", key);
  const id = await add(site, signed);
  await succeed("verify", id, "--key-file", key, ...site.flags);
  await assertFails(["verify", id, "--key-file", writeKey(t), ...site.flags], 1, /key/);
  await assertFails(["import", signed, "--key-file", writeKey(t), ...site.flags], 1, /key/);

  const converted = await add(site, dance(t, "new"), "--key-file", key);
  await succeed("verify", converted, "--key-file", key, ...site.flags);
});

testOnEach("list searches, newest first", async (t, site) => {
  const first = await add(site, dance(t, "Semi"), "--kind", "duel", "--server", "arena-1");
  const second = await add(site, dance(t, "Final", ["Steve", "Zoë"]));
  const info = await succeed("info", first, "--json", ...site.flags);
  const { digest, started, actors } = JSON.parse(info);

  const [, { size, ...entry }] = await list(site);
  assert(size > 0);
  assert.deepEqual(entry, {
    id: first,
    server: "arena-1",
    label: "Semi",
    kind: "duel",
    captured: false,
    started,
    tick_rate: 20,
    ticks: 60,
    players: actors.slice(0, 2).map((/** @type {any} */ { name, uuid }) => ({ name, uuid })),
    pinned: false,
    shared: false,
    interrupted: false,
    digest,
  });

  for (const [search, expected] of [
    [[], [second, first]],
    [["--limit", "1"], [second]],
    [
      ["--player", "STEVE"],
      [second, first],
    ],
    [["--player", "zoë"], [second]],
    [["--player", actors[0].uuid], [first]],
    [["--player", "zombie"], []],
    [["--kind", "recording"], [second]],
    [["--label", "emi"], [first]],
    [["--server", "arena-1"], [first]],
    [
      ["--since", "1h", "--until", "2999-01-01T10:30"],
      [second, first],
    ],
    [["--since", "2999-01-01"], []],
    [["--until", "1h"], []],
    [["--world", "nether"], []],
    [["--at", "-100000,70,1990"], []],
    [
      ["--at", "-100000,70,2000"],
      [second, first],
    ],
    [
      ["--at", "-100000,70,1990", "--to", "0,70,2000"],
      [second, first],
    ],
  ]) {
    const found = (await list(site, ...search)).map(({ id }) => id);
    assert.deepEqual(found, expected, search.join(" "));
  }
  assert.match(
    await succeed("list", ...site.flags),
    new RegExp(`^${first} +${started} +0:03.0 +duel +arena-1 +Alex,Steve +- +Semi$`, "m"),
  );
});

testOnEach("pin, share, delete and prune", async (t, site) => {
  const source = dance(t, "dance");
  const [kept, deleted] = await Promise.all([1, 2, 3].map(() => add(site, source)));
  const marks = () => site.sql(`SELECT pinned, shared FROM recordings WHERE id = '${kept}'`);
  for (const [command, expected] of [
    ["share", "0|1"],
    ["pin", "1|1"],
    ["unshare", "1|0"],
    ["unpin", "0|0"],
    ["pin", "1|0"],
  ]) {
    await succeed(command, kept, ...site.flags);
    assert.equal(marks(), expected);
  }

  await assertFails(["delete", kept, ...site.flags], 1, /pinned/);
  await succeed("delete", deleted, ...site.flags);
  for (const command of ["pin", "share", "delete", "info", "verify"]) {
    await assertFails([command, deleted, ...site.flags], 1, new RegExp(`no recording ${deleted}`));
  }

  site.sql("UPDATE recordings SET ended = ended - 2 * 86400000");
  /** @param {...string} limits */
  const prune = (...limits) => succeed("prune", ...limits, ...site.flags);
  assert.match(await prune("--max-age", "3d", "--max-size", "1MB"), /^removed 0 recordings/);
  assert.match(await prune("--max-age", "36h"), /^removed 1 recording /);
  await add(site, source);
  assert.match(await prune("--max-size", "1"), /^removed 1 recording /);
  assert.equal(site.sql("SELECT id FROM recordings"), kept);

  site.sql("UPDATE catalog_version SET version = 7");
  await assertFails(["list", ...site.flags], 1, /schema version 7/);
});

test("SQLite's file is in WAL mode, and sound", async (t) => {
  const site = sqliteSite(t);
  const source = await recordDemo(t);
  await Promise.all([1, 2, 3, 4].map(() => add(site, source)));
  assert.equal(site.sql("PRAGMA journal_mode"), "wal");
  assert.equal(site.sql("PRAGMA auto_vacuum"), "1");
  assert.equal(site.sql("PRAGMA integrity_check"), "ok");
  assert.equal(site.sql("SELECT count(*) FROM recordings"), "4");
});

test("a catalog that SQLite cannot open is an error with the system's reason", async (t) => {
  const site = sqliteSite(t);
  mkdirSync(path.join(site.data, "catalog.db"), { recursive: true });
  await assertFails(["list", ...site.flags], 1, /catalog\.db: .*Is a directory/);
});

test("a reply that ends in a full TLS record is read whole", { skip: noPostgres }, async (t) => {
  const site = postgresSite(t);
  await add(site, dance(t, "dance"));
  site.sql(`INSERT INTO recordings
    SELECT lpad(n::text, 12, '0'), server, label, folded_label, kind, started, ended, ticks,
           tick_rate, size, digest, captured, interrupted
    FROM recordings, generate_series(1, 299) AS n`);

  const url = await behindTls(t, site.flags.at(-1));
  const listed = await succeed("list", "--json", "--limit", "500", "--database", url);
  assert.equal(JSON.parse(listed).length, 300);
});

test("only what is stored makes a data folder", async (t) => {
  const site = sqliteSite(t);
  const file = path.join(scratchFolder(t), "dance.aimg");
  await succeed("import", dance(t, "dance"), "-o", file, ...site.flags);
  await succeed("verify", file, ...site.flags);
  assert.deepEqual(await list(site), []);
  await assertFails(["info", "duel.aimgg", ...site.flags], 1, /duel\.aimgg: cannot open/);
  await assertFails(["info", unknownId, ...site.flags], 1, /no such file.*no catalog/);
  await assertFails(["pin", unknownId, ...site.flags], 1, /no catalog/);
  await assertFails(["prune", ...site.flags], 1, /no catalog/);

  writeFileSync(file, readFileSync(file).subarray(0, -1));
  await assertFails(["import", file, ...site.flags], 1, /dance\.aimg/);
  assert(!existsSync(site.data));
});

test("recover saves what is whole of a cut file", async (t) => {
  const key = writeKey(t);
  const file = await importRecording(t, writeDance(t, { ticks: 12_000 }), "--key-file", key);
  const whole = readFileSync(file);
  writeFileSync(file, whole.subarray(0, Math.floor(whole.length * 0.7)));
  const saved = path.join(scratchFolder(t), "saved.aimg");

  await assertFails(["recover", file, "-o", saved, "--key-file", writeKey(t)], 1, /key/);
  assert.match((await run("recover", file, "-o", saved)).stderr, /without --key-file/);
  await succeed("recover", file, "-o", saved, "--key-file", key);
  await succeed("verify", saved, "--key-file", key);
  const { complete, interrupted, ticks } = JSON.parse(await succeed("info", saved, "--json"));
  assert(complete && interrupted);
  assert(ticks > 0 && ticks < 12_000);
});

test("a database that is away is an error, and no error has its password", async (t) => {
  const host = `host=${scratchFolder(t)}`;
  const away = `postgresql://ann:hunter2@/replays?${host}`;
  await assertFails(["list", "--database", away], 1, /PostgreSQL/);
  await assertFails(["import", dance(t, "dance"), "--database", away], 1, /PostgreSQL/);
  await assertFails(["list", "--database", `postgresql://ann:x/hunter2@/db?${host}`], 1, /URL/);
  await assertFails(["list", "--databse", away], 2, /--databse/);
});

test("a malformed search or limit is wrong usage", async () => {
  await assertFails(["list", "--since", "2026-02-30"], 2, /--since/);
  await assertFails(["list", "--at", "1,2"], 2, /--at/);
  await assertFails(["list", "--to", "1,2,3"], 2, /--at/);
  await assertFails(["list", "--limit", "0"], 2, /--limit/);
  await assertFails(["prune", "--max-age", "30"], 2, /--max-age/);
  await assertFails(["prune", "--max-size", "-1"], 2, /--max-size/);
  await assertFails(["prune", "--max-size", "99999999999TB"], 2, /--max-size/);
  await assertFails(["import", "a.aimg", "--label", "new"], 2, /--label/);
  await assertFails(["recover", "a.aimg", "-o", "a.csv"], 2, /\.aimg/);
  await assertFails(["pin"], 2, /required/);
});
