// The other tests mean something only if their client can fail. Here a scripted server makes each
// mistake in turn.

/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import minecraftData from "minecraft-data";
import minecraftProtocol from "minecraft-protocol";
import prismarineChunk from "prismarine-chunk";

import { defer } from "./support/cleanup.mjs";
import { Viewer } from "./support/viewer.mjs";

const release = "1.21.11";
const game = minecraftData(release);
const login = /** @type {any} */ (game.loginPacket);
const Column = /** @type {any} */ (prismarineChunk)(release);

const ids = { player: 101, arrow: 102, unused: 103 };
const uuidOf = (/** @type {number} */ id) => `00000000-0000-4000-8000-000000000${id}`;
const text = (/** @type {string} */ value) => ({ type: "string", value });

/** @typedef {[name: string, packet: object]} Packet */

/**
 * @param {number} id
 * @param {string} name
 * @param {object[]} [properties]
 * @returns {Packet}
 */
const profile = (id, name, properties = []) => [
  "player_info",
  { action: { add_player: true }, data: [{ uuid: uuidOf(id), player: { name, properties } }] },
];

/**
 * @param {number} entityId
 * @param {string} kind
 * @returns {Packet}
 */
const spawn = (entityId, kind, objectUUID = uuidOf(entityId)) => [
  "spawn_entity",
  {
    entityId,
    objectUUID,
    type: game.entitiesByName[kind].id,
    objectData: 0,
    x: 0.0001,
    y: 64,
    z: 0,
    pitch: 0,
    yaw: 0,
    headPitch: 0,
    velocity: { x: 0, y: 0, z: 0 },
  },
];

/**
 * @param {number} entityId
 * @param {number} key
 * @param {string} type
 * @returns {Packet}
 */
const metadata = (entityId, key, type) => [
  "entity_metadata",
  { entityId, metadata: [{ key, type, value: 1 }] },
];

/** @param {number} [worldHeight] */
function sections(worldHeight = 384) {
  const column = new Column({ minY: -64, worldHeight });
  column.setBlockStateId({ x: 0, y: -64, z: 0 }, game.blocksByName.stone.defaultState);
  return /** @type {Buffer} */ (column.dump());
}

/** @returns {Packet} */
const chunk = (changes = {}) => [
  "map_chunk",
  {
    x: 0,
    z: 0,
    heightmaps: [],
    chunkData: sections(),
    blockEntities: [],
    skyLightMask: [[0, 2 ** 26 - 1]],
    skyLight: Array(26).fill(Array(2048).fill(0xff)),
    blockLightMask: [],
    blockLight: [],
    emptySkyLightMask: [],
    emptyBlockLightMask: [],
    ...changes,
  },
];

/** @param {Packet} packet */
function encode([name, params]) {
  const options = { state: "play", isServer: true, version: release };
  const serializer = minecraftProtocol.createSerializer(/** @type {any} */ (options));
  return /** @type {Buffer} */ (serializer.createPacketBuffer({ name, params }));
}

/** An empty tag for each that the registries name, whichever registry it belongs to. */
function emptyTags() {
  const names = new Set(JSON.stringify(login.dimensionCodec).match(/(?<="#)minecraft:[\w/]+/g));
  const tags = [...names].map((tagName) => ({ tagName, entries: [] }));
  return Object.keys(login.dimensionCodec).map((tagType) => ({ tagType, tags }));
}

/**
 * @typedef {object} Script
 * @property {Array<Packet | Buffer>} [packets] Sent after a sound start.
 * @property {Buffer} [frame] Sent after those, as it is.
 * @property {(registries: any) => void} [editRegistries]
 * @property {object[]} [tags]
 */

/**
 * Plays a script to a viewer, and resolves if the viewer takes all of it.
 *
 * @param {TestContext} t
 * @param {Script} script
 */
async function watch(t, { packets = [], frame, editRegistries, tags = emptyTags() }) {
  const registryCodec = structuredClone(login.dimensionCodec);
  editRegistries?.(registryCodec);
  /** @type {any} */
  const server = minecraftProtocol.createServer({
    host: "127.0.0.1",
    port: 0,
    version: release,
    "online-mode": false,
    ...{ registryCodec }, // Missing from the library's typings.
    // A viewer that has seen a mistake hangs up in the middle of the script.
    errorHandler: (client) => client.socket.destroy(),
  });
  defer(t, () => server.socketServer.close());

  server.on("login", (/** @type {any} */ client) => {
    client.once("state", () => client.write("tags", { tags }));
  });
  server.on("playerJoin", (/** @type {any} */ client) => {
    /** @type {Array<Packet | Buffer>} */
    const script = [
      ["login", { ...login, entityId: 1 }],
      chunk(),
      profile(ids.player, "Alex", [{ name: "textures", value: "e30=", signature: "c2ln" }]),
      spawn(ids.player, "player"),
      spawn(ids.arrow, "arrow"),
      ...packets,
    ];
    script.forEach((packet) => client.writeRaw(Buffer.isBuffer(packet) ? packet : encode(packet)));
    if (frame) {
      client.framer.write(frame);
    }
    client.writeRaw(encode(["system_chat", { content: text("The end"), isActionBar: false }]));
  });
  await once(server, "listening");

  const viewer = new Viewer(server.socketServer.address().port, { release });
  defer(t, () => viewer.close());
  await viewer.until("the script's end", () => viewer.messages.length > 0);
  return viewer;
}

const swing = encode(["animation", { entityId: ids.player, animation: 0 }]);
const long = encode(["system_chat", { content: text("x".repeat(300)), isActionBar: true }]);
const delimiter = encode(["bundle_delimiter", {}]);

test("the client takes sound packets", async (t) => {
  const viewer = await watch(t, { packets: [metadata(ids.player, 16, "byte"), swing, long] });

  const [alex, arrow] = viewer.bodies();
  assert.deepEqual([alex.name, alex.metadata], ["Alex", { player_mode_customisation: 1 }]);
  assert.equal(arrow.kind, "arrow");
  assert.equal(viewer.blockAt({ x: 0, y: -64, z: 0 }), "stone");
});

test("the client adds relative moves to a rounded base, which a teleport leaves", async (t) => {
  const still = { dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags: {}, onGround: true };
  const viewer = await watch(t, {
    packets: [
      ["entity_teleport", { entityId: ids.player, x: 100, y: 100, z: 100, ...still }],
      ["rel_entity_move", { entityId: ids.player, dX: 2048, dY: 0, dZ: 0, onGround: true }],
    ],
  });

  assert.deepEqual(viewer.bodies()[0].position, { x: 0.5, y: 64, z: 0 });
});

/** @type {Array<[mistake: string, complaint: RegExp, script: Script]>} */
const mistakes = [
  ["a trailing byte", /1 trailing/, { packets: [Buffer.concat([swing, Buffer.of(0)])] }],
  ["a short packet", /cannot be read/, { packets: [swing.subarray(0, -1)] }],
  ["an unknown packet", /no packet has the id|cannot be read/, { packets: [Buffer.of(0xff, 1)] }],
  [
    "compression below the threshold",
    /below the threshold/,
    { frame: Buffer.concat([Buffer.of(swing.length), deflateSync(swing)]) },
  ],
  [
    "a wrong inflated size",
    /inflates to/,
    { frame: Buffer.concat([Buffer.of(0x80, 0x08), deflateSync(long)]) },
  ],
  [
    "an oversized bundle",
    /bundle holds 4097/,
    { packets: [delimiter, ...Array(4097).fill(swing), delimiter] },
  ],

  ["a wrong metadata index", /no metadata index/, { packets: [metadata(ids.arrow, 16, "byte")] }],
  [
    "skin layers at an older version's index",
    /serializer byte, not float/,
    { packets: [metadata(ids.player, 17, "byte")] },
  ],
  ["a long name", /too long/, { packets: [profile(ids.unused, "SeventeenLetters_")] }],
  [
    "equipment with no entry",
    /cannot be read/,
    { packets: [["entity_equipment", { entityId: ids.player, equipments: [] }]] },
  ],
  [
    "a swing of something not living",
    /arrow is not living/,
    { packets: [["animation", { entityId: ids.arrow, animation: 0 }]] },
  ],
  [
    "attributes of something not living",
    /arrow is not living/,
    { packets: [["entity_update_attributes", { entityId: ids.arrow, properties: [] }]] },
  ],
  ["a player with no entry", /before its player-info/, { packets: [spawn(ids.unused, "player")] }],
  [
    "a UUID in use",
    /UUID .* is in use/,
    { packets: [spawn(ids.unused, "zombie", uuidOf(ids.arrow))] },
  ],
  [
    "the viewer's own entity id",
    /id 1 is in use/,
    { packets: [spawn(1, "zombie", uuidOf(ids.unused))] },
  ],
  [
    "an unsigned skin",
    /unsigned/,
    { packets: [profile(ids.unused, "Sam", [{ name: "textures", value: "e30=" }])] },
  ],
  ["an entity never spawned", /no entity 103/, { packets: [metadata(ids.unused, 0, "byte")] }],

  ["too few sections", /too few sections/, { packets: [chunk({ chunkData: sections(368) })] }],
  [
    "a trailing byte in chunk data",
    /chunk data has 1 trailing/,
    { packets: [chunk({ chunkData: Buffer.concat([sections(), Buffer.of(0)]) })] },
  ],
  [
    "blocks in a section that counts none",
    /block count 0/,
    { packets: [chunk({ chunkData: sections().fill(0, 0, 2) })] },
  ],
  ["missing light", /sky light/, { packets: [chunk({ skyLightMask: [], skyLight: [] })] }],
  ["a chunk out of range", /too far/, { packets: [chunk({ x: 100 })] }],
  [
    "a block change outside the loaded chunks",
    /not loaded/,
    { packets: [["block_change", { location: { x: 16, y: 0, z: 0 }, type: 1 }]] },
  ],

  [
    "a missing registry",
    /frog_variant is empty/,
    { editRegistries: (registries) => delete registries["minecraft:frog_variant"] },
  ],
  [
    "a missing damage type",
    /damage_type lacks/,
    { editRegistries: (registries) => registries["minecraft:damage_type"].entries.pop() },
  ],
  ["a tag that is named but not sent", /lacks #minecraft:/, { tags: [] }],
];

for (const [mistake, complaint, script] of mistakes) {
  test(`the client refuses ${mistake}`, (t) => assert.rejects(watch(t, script), complaint));
}
