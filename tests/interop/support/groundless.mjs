// A viewer for tests that do not look at the ground. Reading chunks is nearly all of a bot's work.

/** @import { TestContext } from "node:test" */
/** @import { Options } from "./viewer.mjs" */

import assert from "node:assert/strict";

import { defer } from "./cleanup.mjs";
import { Viewer } from "./viewer.mjs";
import { Reader } from "./wire.mjs";
import { chunkKey } from "./world.mjs";

/**
 * Reads no more of a chunk than where it is.
 *
 * @param {Viewer} viewer
 */
function skimChunks({ client, world }) {
  const [, [{ type }]] = /** @type {any} */ (world.game).protocol.play.toClient.types.packet;
  const { deserializer } = client;
  const parse = deserializer.parsePacketBuffer.bind(deserializer);
  deserializer.parsePacketBuffer = (/** @type {Buffer} */ buffer) => {
    const reader = new Reader(buffer);
    if (type[1].mappings[`0x${reader.varInt().toString(16).padStart(2, "0")}`] !== "map_chunk") {
      return parse(buffer);
    }
    const key = chunkKey(reader.take(4).readInt32BE(), reader.take(4).readInt32BE());
    const data = { name: "skimmed_chunk", params: { key } };
    return { data, metadata: { size: buffer.length }, buffer };
  };
  client.on("skimmed_chunk", (/** @type {{ key: string }} */ { key }) => world.chunks.add(key));
}

/**
 * As `join`, and as strict about every other packet.
 *
 * @param {TestContext} t
 * @param {{ port: number }} server
 * @param {Options} [options]
 */
export async function joinGroundless(t, { port }, options) {
  const viewer = new Viewer(port, options);
  viewer.client.on(
    "state",
    (/** @type {string} */ state) => state === "play" && skimChunks(viewer),
  );
  defer(t, async () => {
    await viewer.close();
    assert.ifError(viewer.fault);
  });
  await viewer.until("the loading screen to close", () => viewer.world.entered);
  return viewer;
}
