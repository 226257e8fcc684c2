// Captures that minecraft-protocol and prismarine-chunk write, imported by the real program.

/** @import { TestContext } from "node:test" */
/** @import { Point } from "./support/world.mjs" */

import assert from "node:assert/strict";
import path from "node:path";
import { describe, test } from "node:test";

import { McprWriter, skinOf, text, uuidOf } from "./support/mcpr-writer.mjs";
import { run, scratchFolder, serve, succeed } from "./support/program.mjs";
import { releases } from "./support/releases.mjs";
import { Specimens } from "./support/specimen.mjs";
import { distance, readCsv, tolerance, turn } from "./support/trace.mjs";
import { join } from "./support/viewer.mjs";

const overworld = {
  name: "minecraft:overworld",
  type: "minecraft:overworld",
  minY: -64,
  worldHeight: 384,
};
const nether = {
  name: "minecraft:the_nether",
  type: "minecraft:the_nether",
  minY: 0,
  worldHeight: 256,
};
const lobby = { name: "hub:lobby", type: "hub:low", minY: 32, worldHeight: 48 };

const [ann, bob, zombie, blaze] = [2, 3, 4, 5];
const [fightEnds, netherTick, lobbyTick, lastTick] = [20, 30, 40, 45];
const start = { x: -7.5, y: 65, z: 8.5 };

/** Where the fight has Ann at a tick: 300/4096 of a block further each time. */
const annAt = (/** @type {number} */ tick) => ({ ...start, x: start.x + (300 * tick) / 4096 });

/** The place of a section's nth cell, counted from height `y`. */
const cell = (/** @type {number} */ n, y = 0) => ({ x: n & 15, y: y + (n >> 8), z: (n >> 4) & 15 });

/**
 * One section of each form: 2 blocks, 40, and too many for a palette.
 *
 * @param {any} game
 * @returns {Array<[Point, number]>}
 */
function arena(game) {
  /** @type {(count: number, y: number, state: (n: number) => number) => Array<[Point, number]>} */
  const layer = (count, y, state) =>
    Array.from({ length: count }, (_, n) => [cell(n, y), state(n)]);
  return [
    ...layer(256, 64, () => game.blocksByName.stone.defaultState),
    ...layer(40, 16, (n) => game.blocksByName.oak_stairs.minStateId + n),
    ...layer(600, -64, (n) => 1 + 41 * n),
  ];
}

/** @param {McprWriter} server */
function gear(server) {
  const showTooltip = true;
  const dye = server.protocol < 770 ? { color: 0xff0000, showTooltip } : 0xff0000;
  const sword = server.item("diamond_sword", {
    enchantments: { enchantments: [{ id: 32, level: 5 }], showTooltip },
    custom_name: text("Edge"),
    lore: [text("Sharp"), text("Shiny")],
    damage: 200,
  });
  const tunic = server.item("leather_chestplate", {
    dyed_color: dye,
    trim: { material: { materialId: 3 }, pattern: { patternId: 4 }, showTooltip },
  });
  return [
    { slot: 0, item: sword },
    { slot: 4, item: tunic },
    { slot: 5, item: server.item("iron_helmet") },
  ];
}

/** @param {McprWriter} server */
function setStage(server) {
  server.configure([overworld, nether]);
  server.enter("login", overworld, start);
  server.chunk(overworld, -1, 0, arena(server.game));
  server.list(ann, "Ann");
  server.list(bob, "Bob");
  server.spawn(ann, "player", start);
  server.write("entity_equipment", { entityId: ann, equipments: gear(server) });
  server.spawn(bob, "player", { ...start, z: 10.5 });
  server.spawn(zombie, "zombie", { ...start, z: 3.5 });
  server.write("entity_metadata", {
    entityId: zombie,
    metadata: [
      { key: 2, type: "optional_component", value: text("Fred") },
      { key: 16, type: "boolean", value: true },
    ],
  });
}

/**
 * @param {McprWriter} server
 * @param {number} chatType
 * @param {string} plainMessage
 */
function say(server, chatType, plainMessage) {
  const signature = Buffer.alloc(256, 1);
  server.write("player_chat", {
    globalIndex: 1,
    senderUuid: uuidOf(ann),
    index: 1,
    signature,
    plainMessage,
    timestamp: 1n,
    salt: 2n,
    previousMessages: [{ id: 0, signature }, { id: 3 }],
    filterType: 0,
    type: { chatType },
    networkName: text("Ann"),
  });
}

/**
 * What happens in the fight besides Ann's walk, by tick.
 *
 * @param {McprWriter} server
 * @returns {Record<number, () => void>}
 */
function events(server) {
  const state = (/** @type {string} */ name) => server.game.blocksByName[name].defaultState;
  /** @param {number} value */
  const health = (value) =>
    server.write("entity_metadata", {
      entityId: bob,
      metadata: [{ key: 9, type: "float", value }],
    });
  return {
    3() {
      const by = { sourceCauseId: ann + 1, sourceDirectId: ann + 1 };
      server.write("animation", { entityId: ann, animation: 0 });
      server.write("damage_event", { entityId: bob, sourceTypeId: 0, ...by });
      server.write("hurt_animation", { entityId: bob, yaw: 0 });
      health(12.5);
    },
    5() {
      server.write("block_change", { location: { x: -3, y: 65, z: 2 }, type: state("glass") });
      server.write("multi_block_change", {
        chunkCoordinates: { x: -1, y: 4, z: 0 },
        records: [(state("gold_block") << 12) | 0x120],
      });
    },
    7() {
      const to = { x: 20.25, y: 70, z: -4, dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags: {} };
      server.write("entity_teleport", { entityId: zombie, ...to, onGround: false });
    },
    9() {
      const sound = { soundId: 20 };
      const heard = { x: 8, y: 520, z: 8, volume: 1, pitch: 1, seed: 1n };
      server.write("sound_effect", { sound, soundCategory: "hostile", ...heard });
      server.write("sound_effect", { sound, soundCategory: "master", ...heard });
      say(server, 0, "gg");
      say(server, 1, "a whisper");
    },
    11() {
      server.writeBytes(server.encode("entity_destroy", { entityIds: [ann, bob] }).subarray(0, -1));
    },
    13() {
      const equipments = [{ slot: 0, item: server.item("bow") }];
      server.write("entity_equipment", { entityId: ann, equipments });
    },
    15() {
      server.write("entity_status", { entityId: bob, entityStatus: 3 });
      health(0);
    },
    17() {
      server.write("entity_destroy", { entityIds: [bob] });
      server.write("player_remove", { players: [uuidOf(bob)] });
    },
  };
}

/**
 * A fight, a visit to the nether, and a move to another server.
 *
 * @param {string} release
 */
function evening(release) {
  const server = new McprWriter(release);
  /** @type {(name: string, y: number) => Array<[Point, number]>} */
  const block = (name, y) => [[{ x: 1, y, z: 1 }, server.game.blocksByName[name].defaultState]];

  setStage(server);
  const script = events(server);
  while (++server.tick <= fightEnds) {
    const look = { yaw: 3 * server.tick, pitch: -server.tick };
    server.write("entity_move_look", { entityId: ann, dX: 300, dY: 0, dZ: 0, ...look });
    script[server.tick]?.();
  }

  server.tick = netherTick;
  server.enter("respawn", nether, { x: 1.5, y: 41, z: 1.5 });
  server.chunk(nether, 0, 0, block("netherrack", 40));
  server.spawn(blaze, "blaze", { x: 3, y: 42, z: 3 });

  server.tick = lobbyTick;
  server.write("start_configuration");
  server.configure([lobby]);
  server.enter("login", lobby, { x: 1.5, y: 51, z: 1.5 });
  server.chunk(lobby, 0, 0, block("quartz_block", 50));
  // ReplayMod spawns the player who is recording.
  server.list(McprWriter.self, "Camera");
  server.spawn(McprWriter.self, "player", { x: 1.5, y: 51, z: 1.5 });

  server.tick = lastTick;
  server.write("keep_alive", { keepAliveId: 1n });
  return server;
}

/**
 * @param {TestContext} t
 * @param {McprWriter} server
 */
async function importFrom(t, server) {
  const recording = path.join(scratchFolder(t), "capture.aimg");
  const { status, stderr } = await run("import", server.save(t), "-o", recording);
  assert.equal(status, 0, stderr);
  return { recording, stderr, info: JSON.parse(await succeed("info", recording, "--json")) };
}

/** @param {any} info */
function assertSummary({ actors, scenes, marks, ticks }) {
  assert.equal(ticks, lastTick + 1);
  assert.deepEqual(
    actors.map((/** @type {any} */ { uuid, kind, name }) => [uuid, kind, name]).sort(),
    [
      [uuidOf(McprWriter.self), "minecraft:player", "Camera"],
      [uuidOf(ann), "minecraft:player", "Ann"],
      [uuidOf(bob), "minecraft:player", "Bob"],
      [uuidOf(zombie), "minecraft:zombie", "Fred"],
      [uuidOf(blaze), "minecraft:blaze", ""],
    ],
  );
  assert.deepEqual(
    scenes.map((/** @type {any} */ s) => [s.first_tick, s.anchor, s.world, s.dimension]),
    [
      [0, [0, 0, 0], overworld.name, overworld.type],
      [netherTick, [1, 41, 1], nether.name, nether.type],
      [lobbyTick, [1, 51, 1], lobby.name, lobby.type],
    ],
  );
  const once = ["swing", "attack", "hurt", "teleport", "sound", "chat", "equip", "death", "quit"];
  assert.deepEqual(marks, Object.fromEntries(once.map((kind) => [kind, 1])));
}

/**
 * @param {TestContext} t
 * @param {string} recording
 */
async function assertMotion(t, recording) {
  const csv = path.join(scratchFolder(t), "capture.csv");
  await succeed("export", recording, "-o", csv);
  const rows = readCsv(csv);
  const rowsOf = (/** @type {string} */ name) => rows.filter((row) => row.actor === name);
  /** @param {Record<string, string>} row */
  const place = ({ x, y, z }) => ({ x: Number(x), y: Number(y), z: Number(z) });

  assert.equal(rowsOf("Ann").length, netherTick);
  for (const row of rowsOf("Ann")) {
    const steps = Math.min(Number(row.tick), fightEnds);
    assert(distance(place(row), annAt(steps)) <= tolerance.distance, `tick ${row.tick}`);
    assert(Math.abs(turn(Number(row.yaw), (3 * steps * 360) / 256)) < 0.1, `tick ${row.tick}`);
    assert(Math.abs(turn(Number(row.pitch), (-steps * 360) / 256)) < 0.1, `tick ${row.tick}`);
  }
  const healths = rowsOf("Bob").map((row) => Number(row.health));
  assert.deepEqual(healths, [...Array(3).fill(20), ...Array(12).fill(12.5)]);
  assert.deepEqual(place(rowsOf("Fred")[7]), { x: 20.25, y: 70, z: -4 });
}

/**
 * @param {TestContext} t
 * @param {string} recording
 * @param {string} release
 */
async function assertWatched(t, recording, release) {
  const viewer = await join(t, await serve(t, recording), { release });
  const { world } = viewer;
  const body = (/** @type {string} */ name) =>
    viewer.bodies().find((seen) => (seen.name ?? seen.kind) === name) ?? assert.fail(`no ${name}`);
  /** @type {(at: Point, name: string) => Promise<unknown>} */
  const sees = (at, name) => viewer.until(name, () => viewer.blockAt(at) === name);
  await viewer.control("pause");

  await viewer.control("seek 0t");
  await sees({ x: -15, y: 64, z: 2 }, "stone");
  const column = /** @type {any} */ (viewer.bot.world.getColumn(-1, 0));
  for (const [at, state] of arena(world.game)) {
    assert.equal(column.getBlockStateId(at), state, JSON.stringify(at));
  }
  assert.deepEqual(body("Ann").equipment, {
    main_hand: "diamond_sword",
    chest: "leather_chestplate",
    head: "iron_helmet",
  });
  assert.deepEqual(world.profiles.get(body("Ann").uuid)?.properties, [skinOf("Ann")]);
  assert.equal(body("zombie").metadata.baby, true);

  await viewer.control(`seek ${fightEnds}t`);
  await sees({ x: -3, y: 65, z: 2 }, "glass");
  await sees({ x: -15, y: 64, z: 2 }, "gold_block");
  assert.equal(body("Ann").equipment.main_hand, "bow");

  await viewer.control(`seek ${netherTick}t`);
  await sees({ x: 1, y: 40, z: 1 }, "netherrack");
  await viewer.control(`seek ${lobbyTick}t`);
  await sees({ x: 1, y: 50, z: 1 }, "quartz_block");
}

/**
 * Fields that minecraft-data lays out differently from ViaVersion, whom we follow, with the first
 * and last protocol where it does.
 *
 * @type {Record<string, [number, number]>}
 */
const disputed = {
  "component bees": [773, 775],
  "component blocks_attacks": [775, 775],
  "component can_break": [767, 775],
  "component can_place_on": [767, 775],
  "component custom_model_data": [768, 768],
  "component damage_resistant": [775, 775],
  "component damage_type": [775, 775],
  "component food": [767, 767],
  "component instrument": [775, 775],
  "component jukebox_playable": [775, 775],
  "component potion_contents": [767, 767],
  "component provides_banner_patterns": [775, 775],
  "component provides_trim_material": [775, 775],
  "component written_book_content": [767, 775],
  "serializer optional_global_pos": [767, 772],
};

/** @type {typeof disputed} More, where only an entry that is spelled out differs. */
const disputedInline = {
  "component chicken/sound_variant": [775, 775],
  "component chicken/variant": [775, 775],
  "component instrument": [767, 767],
  "component painting/variant": [770, 775],
  "component trim": [767, 768],
  "component zombie_nautilus/variant": [775, 775],
  "serializer painting_variant": [767, 775],
};

/**
 * Metadata entries that hold each item component, serializer and particle of a version.
 *
 * @param {McprWriter} server
 * @param {boolean} inline
 * @returns {Array<[string, { type: string, value: unknown }]>}
 */
function everyField(server, inline) {
  const specimens = new Specimens(/** @type {any} */ (server.game.protocol).types, inline);
  /** @type {Array<[string, { type: string, value: unknown }]>} */
  const fields = [];
  for (const { type, data } of specimens.everyKind("SlotComponent")) {
    const value = server.item("stick", { [type]: data });
    fields.push([`component ${type}`, { type: "item_stack", value }]);
  }
  for (const entry of specimens.everyKind("entityMetadataEntry")) {
    fields.push([`serializer ${entry.type}`, entry]);
  }
  for (const value of specimens.everyKind("Particle")) {
    fields.push([`particle ${value.type}`, { type: "particle", value }]);
  }
  const covers = ([first, last] = [0, 0]) => first <= server.protocol && server.protocol <= last;
  return fields.filter(
    ([name]) => !covers(disputed[name]) && !(inline && covers(disputedInline[name])),
  );
}

for (const release of releases) {
  describe(`a capture of ${release}`, () => {
    test("imports, but for its one garbled packet, and plays", async (t) => {
      const { recording, stderr, info } = await importFrom(t, evening(release));

      assert.match(stderr, /^warning: could not read 1 packets? \(entity_destroy: 1\)\n$/);
      assertSummary(info);
      await assertMotion(t, recording);
      await assertWatched(t, recording, release);
    });

    for (const inline of [false, true]) {
      const entries = inline ? "spelled out" : "by id";
      test(`is read past every kind of field, with registry entries ${entries}`, async (t) => {
        const server = new McprWriter(release);
        server.configure([overworld]);
        server.enter("login", overworld, start);
        // Each cow is named after its field, by an entry that lies behind that field.
        const fields = everyField(server, inline);
        for (const [index, [name, entry]] of fields.entries()) {
          const entityId = 100 + index;
          const naming = { key: 2, type: "optional_component", value: text(name) };
          server.spawn(entityId, "cow", start);
          server.write("entity_metadata", { entityId, metadata: [{ ...entry, key: 99 }, naming] });
        }
        const { stderr, info } = await importFrom(t, server);

        const named = new Set(info.actors.map((/** @type {any} */ actor) => actor.name));
        assert(fields.length > 150);
        const unread = fields.map(([name]) => name).filter((name) => !named.has(name));
        assert.deepEqual(unread, []);
        assert.equal(stderr, "");
      });
    }
  });
}
