// docs/format.md is enough to read a recording: the reader here was written from it alone.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { constants, zstdCompressSync, zstdDecompressSync } from "node:zlib";

import { sha256 } from "./support/independent-container.mjs";
import { readRecording } from "./support/independent-reader.mjs";
import { importRecording, sharedFile } from "./support/program.mjs";

const golden = (name) => readFileSync(new URL(`../golden/1/${name}`, import.meta.url));
const expected = JSON.parse(golden("recording.json").toString());

/** An unsigned file with an edit to the payload of its last record of a type, and sound links. */
function relinked(name, type, edit) {
  const file = golden(name);
  const firstLink = sha256(file.subarray(0, 11));
  const start = file.indexOf(firstLink) + 32;
  const records = [];
  for (let at = start; at < file.length; at += 5 + file.readUInt32BE(at + 1) + 32) {
    records.push([file[at], file.subarray(at + 5, at + 5 + file.readUInt32BE(at + 1))]);
  }
  const edited = records.findLast(([code]) => code === type.charCodeAt(0));
  edited[1] = edit(edited[1]);

  const links = [];
  const parts = records.flatMap(([code, payload]) => {
    const prefix = Buffer.of(code, 0, 0, 0, 0);
    prefix.writeUInt32BE(payload.length, 1);
    links.push(sha256(...links.slice(0, 1), links.at(-1) ?? firstLink, prefix, payload));
    return [prefix, payload, links.at(-1)];
  });
  return Buffer.concat([file.subarray(0, start), ...parts]);
}

function flipped(bytes, at) {
  return Buffer.from(bytes.with(at, bytes.at(at) ^ 1));
}

for (const [name, key] of [["recording.aimg"], ["signed.aimg", "golden"], ["journal.aimg"]]) {
  test(`${name} decodes to recording.json`, () => {
    assert.deepEqual(readRecording(golden(name), { key }), expected);
  });

  test(`${name} is refused with any one byte flipped`, () => {
    const file = golden(name);
    for (const at of file.keys()) {
      const damaged = flipped(file, at);
      assert.throws(() => readRecording(damaged, { key }), assert.AssertionError, `byte ${at}`);
    }
  });
}

test("a signed file is refused with the wrong key, or none", () => {
  assert.throws(() => readRecording(golden("signed.aimg"), { key: "silver" }), /first link/);
  assert.throws(() => readRecording(golden("signed.aimg")), /needs a key/);
});

test("a fault is refused even when every link fits", () => {
  const flip = (at) => (bytes) => flipped(bytes, at);
  const flipAfter = (text) => (bytes) => flipped(bytes, bytes.indexOf(text) + text.length);
  const extend = (bytes) => Buffer.concat([bytes, Buffer.of(0)]);
  const params = { [constants.ZSTD_c_checksumFlag]: 1 };
  const inFrame = (edit) => (frame) =>
    zstdCompressSync(edit(zstdDecompressSync(frame)), { params });
  const air = zstdCompressSync("\x01\x03air", { params });
  const otherSection = (bytes) => Buffer.concat([bytes.subarray(0, 1), air, sha256(air)]);
  /** @type {[string, string, Function, RegExp][]} */
  const faults = [
    ["recording.aimg", "H", flip(-1), /identity/],
    ["recording.aimg", "I", flip(-1), /index/],
    ["recording.aimg", "E", flip(-1), /size of I/],
    ["journal.aimg", "G", flip(-1), /its hash/],
    ["journal.aimg", "G", otherSection, /its key/],
    ["journal.aimg", "S", extend, /left over/],
    ["journal.aimg", "B", inFrame(extend), /left over/],
    ["journal.aimg", "U", inFrame(flipAfter("attack")), /totals of marks/],
    ["journal.aimg", "U", inFrame(flipAfter("inputs")), /totals of channels/],
    ["journal.aimg", "U", inFrame((bytes) => bytes.with(-2, 0)), /stretches/],
  ];
  for (const [name, type, edit, error] of faults) {
    assert.throws(() => readRecording(relinked(name, type, edit)), error);
  }
});

test("a torn tail is ignored in a journal, and refused in a finished file", () => {
  const journal = golden("journal.aimg");
  const earlier = expected.samples.filter(([tick]) => tick <= 40);
  assert.deepEqual(readRecording(journal.subarray(0, -1)).samples, earlier);
  const padded = (file) => Buffer.concat([file, Buffer.alloc(100)]);
  assert.deepEqual(readRecording(padded(journal)), expected);
  assert.throws(() => readRecording(padded(golden("recording.aimg"))), /its link/);
});

test("the golden recording uses every predictor, and these branches of predictor 3", () => {
  const used = new Set();
  readRecording(golden("recording.aimg"), { note: (branch) => used.add(branch) });
  const branches = {
    predictor: ["0", "1", "2", "3"],
    fall: ["standing", "jumping", "landing", "in air"],
    boost: ["a sprint jump", "none"],
    coast: ["on ground", "in air"],
    strength: ["on ground", "in air", "sprinting"],
    stride: ["knocked", "steered"],
  };
  const unused = Object.entries(branches)
    .flatMap(([formula, names]) => names.map((name) => `${formula}: ${name}`))
    .filter((branch) => !used.has(branch));
  assert.deepEqual(unused, []);
});

for (const name of ["duel.csv", "melee.csv"]) {
  const { file, skip } = sharedFile(`traces/${name}`);
  test(`${name}, once imported, decodes to its positions within 1 mm`, { skip }, async (t) => {
    const { actors, samples } = readRecording(readFileSync(await importRecording(t, file)));
    const positions = new Map(
      samples.map(([tick, actor, position]) => [`${tick},${actors[actor][2]}`, position]),
    );
    const rows = readFileSync(file, "utf8").trim().split("\n").slice(1);
    assert.equal(samples.length, rows.length);
    for (const row of rows) {
      const [tick, actor, ...fields] = row.split(",");
      const position = positions.get(`${tick},${actor}`);
      assert(
        position?.every((part, axis) => Math.abs(part - Number(fields[axis])) <= 0.001),
        `${row} is at ${position}`,
      );
    }
  });
}
