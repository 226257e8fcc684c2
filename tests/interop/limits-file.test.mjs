// Recordings that are too large, or claim to be, given to each command that reads one.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { MiB, zstdBomb, zstdZeros } from "./support/bombs.mjs";
import { until } from "./support/patience.mjs";
import { capPrograms, importRecording, run, scratchFolder } from "./support/program.mjs";
import { serveApi } from "./support/raw-plugin.mjs";
import { tap, varint } from "./support/tap.mjs";
import { writeDance } from "./support/trace.mjs";
import { offlineUuid } from "./support/upstream.mjs";

capPrograms({ mebibytes: 192, seconds: 60 });

const sha256 = (...parts) => createHash("sha256").update(Buffer.concat(parts)).digest();
const u32 = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");

/** The preamble, the count of no sections, and the first link. */
const frontSize = 11 + 4 + 32;

/** A short recording with no ground and one segment, as the payload of each record by its type. */
async function specimen(t) {
  const file = readFileSync(await importRecording(t, writeDance(t, { ticks: 10 })));
  const payloads = /** @type {any} */ ({});
  for (let at = frontSize; at < file.length;) {
    const size = file.readUInt32BE(at + 1);
    payloads[String.fromCharCode(file[at])] = file.subarray(at + 5, at + 5 + size);
    at += 5 + size + 32;
  }

  /** The file with other payloads, and with an index and a chain that vouch for them. */
  function forged(changes = {}) {
    const { H, T, S } = { ...payloads, ...changes };
    const entry = (type, payload) => [Buffer.from(type), varint(payload.length)];
    const I = Buffer.concat([...entry("T", T), ...entry("S", S), varint(10)]);
    const parts = [file.subarray(0, frontSize)];
    let [ofHeader, link] = [Buffer.of(), file.subarray(frontSize - 32, frontSize)];
    for (const [type, payload] of Object.entries({ H, T, S, I, E: u32(I.length) })) {
      const record = Buffer.concat([Buffer.from(type), u32(payload.length), payload]);
      link = sha256(ofHeader, link, record);
      ofHeader = type === "H" ? link : ofHeader;
      parts.push(record, link);
    }
    return Buffer.concat(parts);
  }
  assert.deepEqual(forged(), file);
  return { file, payloads, forged };
}

function written(t, bytes, size = bytes.length) {
  const file = path.join(scratchFolder(t), "bad.aimg");
  writeFileSync(file, bytes);
  truncateSync(file, size);
  return file;
}

async function assertRefused(file, cause) {
  for (const [command, ...rest] of [
    ["verify"],
    ["hits"],
    ["serve", "--listen", "127.0.0.1:0"],
    ...["csv", "html", "mcpr"].map((kind) => ["export", "-o", `${file}.${kind}`]),
  ]) {
    const { status, stderr } = await run(command, file, ...rest);
    // A review page shows what can be read, and says that it does not verify.
    assert(status === 1 || (status === 0 && stderr.includes("the page says so")), stderr);
    assert.match(stderr, cause, `${command}: ${stderr}`);
  }
}

test("a file of 512 MiB is read, and a longer one is not", async (t) => {
  const { file } = await specimen(t);
  const { stderr } = await run("verify", written(t, file, 512 * MiB));
  assert.match(stderr, /does not end as it should/);
  await assertRefused(written(t, file, 512 * MiB + 1), /536870913 bytes, and the limit is 5368/);
});

test("a length that a file only declares takes no memory", async (t) => {
  const { file } = await specimen(t);
  const [sectionCount, headerSize, indexSize] = [11, frontSize + 1, file.length - 36];
  for (const at of [sectionCount, headerSize, indexSize]) {
    for (const length of [500 * MiB, 2 ** 32 - 1]) {
      const edited = Buffer.from(file);
      edited.writeUInt32BE(length, at);
      await assertRefused(written(t, edited), /edited|damaged/);
    }
  }
});

test("compressed data is inflated up to its limit, and a bomb is not", async (t) => {
  const { file, payloads, forged } = await specimen(t);
  const range = payloads.S.subarray(0, payloads.S.indexOf("28b52ffd", 0, "hex"));
  const server = await serveApi(t);
  const plugin = await server.plugin(t);
  const viewer = tap(t, server, "Viewer");
  await until("the viewer", () => server.process.stderr.includes("Viewer joined"));

  for (const [most, put] of /** @type {any} */ ([
    [32 * MiB, (frame) => forged({ T: frame })],
    [64 * MiB, (frame) => forged({ S: Buffer.concat([range, frame]) })],
  ])) {
    // Zeros make no sense either, which is found only once they are inflated.
    await assertRefused(written(t, put(zstdZeros(most))), /malformed/);

    for (const bomb of [zstdZeros(most + 1), zstdBomb(2 ** 36), zstdBomb(2 ** 36, 1000)]) {
      await assertRefused(written(t, put(bomb)), /larger than it may be/);
      const play = { playback: 1, viewers: [offlineUuid("Viewer")], file: put(bomb) };
      await plugin.refuses({ play }, "CORRUPT", /larger than it may be/);
    }
  }
  await plugin.call({ play: { playback: 1, viewers: [offlineUuid("Viewer")], file } });
  assert(viewer.connected);
});
