/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { importRecording, run, scratchFolder, serve, succeed } from "./support/program.mjs";
import { writeCsv, writeDance } from "./support/trace.mjs";

/**
 * @param {TestContext} t
 * @param {string} name
 * @param {string | Buffer} contents
 */
function writeScratch(t, name, contents) {
  const file = path.join(scratchFolder(t), name);
  writeFileSync(file, contents);
  return file;
}

/**
 * @param {TestContext} t
 * @param {...string} options
 */
const shortRecording = (t, ...options) =>
  importRecording(t, writeDance(t, { ticks: 100 }), ...options);

/**
 * Asserts that a command exits with `status`, and gives the cause on standard error alone.
 *
 * @param {string[]} args
 * @param {number} status
 * @param {RegExp} cause
 */
async function assertFails(args, status, cause) {
  const result = await run(...args);
  assert.equal(result.status, status, `afterimage ${args.join(" ")}:\n${result.stderr}`);
  assert.match(result.stderr, cause);
  assert.equal(result.stdout, "");
}

test("--help names every command", async () => {
  const help = await succeed("--help");
  for (const command of ["import", "export", "info", "verify", "serve"]) {
    assert.match(help, new RegExp(`^\\s+${command}\\b`, "m"));
  }
});

test("wrong usage exits with 2", async () => {
  await assertFails([], 2, /command/i);
  await assertFails(["rewind"], 2, /rewind|command/i);
  await assertFails(["info"], 2, /required/);
  await assertFails(["info", "a.aimg", "--yaml"], 2, /--yaml/);
  await assertFails(["export", "a.aimg"], 2, /required/);
  await assertFails(["import", "a.csv", "-o", "a.aimg", "--look-steps", "many"], 2, /look-steps/);
  await assertFails(["serve", "--listen", "127.0.0.1:99999"], 2, /99999|--listen/);
});

test("a missing file exits with 1, and is named", async (t) => {
  const missing = path.join(scratchFolder(t), "missing");
  const output = path.join(scratchFolder(t), "output");
  await assertFails(["import", `${missing}.csv`, "-o", `${output}.aimg`], 1, /missing\.csv/);
  await assertFails(["export", `${missing}.aimg`, "-o", `${output}.csv`], 1, /missing\.aimg/);
  await assertFails(["info", `${missing}.aimg`], 1, /missing\.aimg/);
  await assertFails(["verify", `${missing}.aimg`], 1, /missing\.aimg/);
  await assertFails(["serve", "--listen", "127.0.0.1:0", `${missing}.aimg`], 1, /missing\.aimg/);
});

test("a file that is no recording exits with 1", async (t) => {
  const file = writeScratch(t, "notes.aimg", "These are not the blocks of a recording.\n");
  await assertFails(["info", file], 1, /notes\.aimg/);
});

test("a bad CSV row is named by its line, and leaves no file behind", async (t) => {
  const source = writeScratch(t, "bad.csv", "tick,actor,x,y,z\n0,Alex,0,64,0\n1,Alex,east,64,0\n");
  const output = path.join(scratchFolder(t), "bad.aimg");
  await assertFails(["import", source, "-o", output], 1, /\b3\b.*east/);
  assert(!existsSync(output));
});

test("a port that is in use exits with 1", async (t) => {
  const recording = await shortRecording(t);
  const address = `127.0.0.1:${(await serve(t, recording)).port}`;
  await assertFails(["serve", "--listen", address, recording], 1, /in use/);
});

test("info describes a recording, in JSON and in words", async (t) => {
  const place = { x: 0, y: 64, z: 0 };
  const source = writeCsv(t, "scuffle", [
    { tick: 0, actor: "Alex", kind: "minecraft:player", ...place, action: "swing" },
    { tick: 0, actor: "Bob", kind: "minecraft:zombie", ...place, action: "" },
    { tick: 1, actor: "Alex", kind: "minecraft:player", ...place, action: "swing" },
    { tick: 2, actor: "Alex", kind: "minecraft:player", ...place, action: "" },
  ]);
  const recording = await importRecording(t, source);

  const info = JSON.parse(await succeed("info", recording, "--json"));
  for (const key of ["format", "label", "started", "scenes"]) {
    assert(key in info, `there is no ${key}`);
  }
  assert.equal(info.tick_rate, 20);
  assert.equal(info.ticks, 3);
  assert.deepEqual(
    info.actors.map((/** @type {any} */ { name, kind }) => [name, kind]),
    [
      ["Alex", "minecraft:player"],
      ["Bob", "minecraft:zombie"],
    ],
  );
  assert.deepEqual(info.marks, { swing: 2 });
  assert.equal(info.complete, true);
  assert.match(info.digest, /^[0-9a-f]{64}$/);

  const words = await succeed("info", recording);
  assert.match(words, /Alex/);
  assert(words.includes(info.digest));
});

test("verify accepts a whole file, and rejects one that is edited, cut or added to", async (t) => {
  const recording = await shortRecording(t);
  await succeed("verify", recording);

  const whole = readFileSync(recording);
  const flipped = (/** @type {number} */ at) =>
    Buffer.from(whole.map((byte, index) => (index === at ? byte ^ 1 : byte)));
  for (const bytes of [
    ...[0, 20, whole.length >> 1, whole.length - 1].map(flipped),
    whole.subarray(0, -1),
    whole.subarray(0, whole.length >> 1),
    Buffer.concat([whole, Buffer.of(0)]),
  ]) {
    await assertFails(["verify", writeScratch(t, "edited.aimg", bytes)], 1, /edited\.aimg/);
  }
});

test("a signed file verifies with its own key alone", async (t) => {
  const key = writeScratch(t, "key", "correct horse battery staple 0123");
  const otherKey = writeScratch(t, "key", "correct horse battery staple 4567");
  const signed = await shortRecording(t, "--key-file", key);
  const unsigned = await shortRecording(t);

  await succeed("verify", signed, "--key-file", key);
  await assertFails(["verify", signed, "--key-file", otherKey], 1, /key/);
  await assertFails(["verify", signed], 1, /key/);
  await assertFails(["verify", unsigned, "--key-file", key], 1, /key|signed/);
});

test("diff names the first tick, actor and field that differ, and exits 1", async (t) => {
  const trace = (/** @type {number} */ ticks, /** @type {number} */ stray) => {
    const rows = Array.from({ length: ticks }, (_, tick) => [
      `${tick},Ann,${tick},64,0,0,0`,
      `${tick},Bob,0,64,${tick < stray ? 0.25 : 0.251},0,0`,
    ]);
    const text = ["tick,actor,x,y,z,yaw,pitch", ...rows.flat()].join("\n");
    return importRecording(t, writeScratch(t, "trace.csv", text));
  };
  const [whole, strayed, short] = await Promise.all([trace(50, 50), trace(50, 41), trace(30, 50)]);

  assert.equal(await succeed("diff", whole, whole), "No difference.\n");
  const { status, stdout, stderr } = await run("diff", whole, strayed);
  assert.deepEqual([status, stderr], [1, ""]);
  assert.deepEqual(
    stdout.split("\n").map((line) => line.trim().replace(/ +/g, " ")),
    ["tick 41: Bob differs in z", `${whole}: 0.25`, `${strayed}: 0.251`, ""],
  );

  assert.match(
    (await run("diff", whole, short)).stdout,
    /^tick 30: the recording differs in its last/,
  );
  assert.match(await succeed("diff", whole, short, "--overlap"), /^No difference in what both/);
  await assertFails(["diff", whole], 2, /recordings/);
  await assertFails(["diff", whole, whole, whole], 2, /recordings/);
  await assertFails(["diff", whole, "absent.aimg"], 1, /absent\.aimg/);
});
