// Parses each packet of an .mcpr file with minecraft-protocol, and prints how many there were.
//
//   mcpr-baseline.mjs FILE RELEASE

import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";

import minecraftProtocol from "minecraft-protocol";

const nextState = new Map([
  ["success", "configuration"],
  ["finish_configuration", "play"],
]);

/**
 * By zlib, which is much quicker than a ZIP library in JavaScript.
 *
 * @param {Buffer} zip
 */
function inflateFirstEntry(zip) {
  const [headerSize, nameSize, extraSize] = [30, zip.readUInt16LE(26), zip.readUInt16LE(28)];
  return inflateRawSync(zip.subarray(headerSize + nameSize + extraSize));
}

const [file, version] = process.argv.slice(2);
const parserOf = (/** @type {any} */ state) =>
  minecraftProtocol.createDeserializer({ state, version, customPackets: undefined });

const frames = inflateFirstEntry(readFileSync(file));
let parser = parserOf("login");
let packets = 0;
for (let at = 0; at < frames.length; packets++) {
  const end = at + 8 + frames.readInt32BE(at + 4);
  const { name } = parser.parsePacketBuffer(frames.subarray(at + 8, end)).data;
  if (nextState.has(name)) {
    parser = parserOf(nextState.get(name));
  }
  at = end;
}
console.log(packets);
