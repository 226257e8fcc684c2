// A capture of each protocol, played to a client of each.

import "./support/game-mends.mjs";

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import minecraftData from "minecraft-data";

import { McprWriter } from "./support/mcpr-writer.mjs";
import { joinGroundless } from "./support/groundless.mjs";
import { Prompter, watchFromRest } from "./support/pageant.mjs";
import { until } from "./support/patience.mjs";
import { scratchFolder, serve, succeed } from "./support/program.mjs";
import { releases } from "./support/releases.mjs";

const level = { name: "minecraft:overworld", type: "minecraft:overworld" };
const overworld = { ...level, minY: -64, worldHeight: 384 };
const start = { x: 8.5, y: 64, z: 8.5 };
const [ann, mob, potion] = [2, 3, 4];

/** Things that came in one version or another. A capture has the newest that its version has. */
const novelties = {
  block: ["golden_dandelion", "oak_shelf", "dried_ghast", "resin_block", "pale_oak_log", "tuff"],
  item: ["golden_dandelion", "iron_spear", "copper_sword", "music_disc_lava_chicken"].concat([
    "red_harness",
    "blue_egg",
    "resin_brick",
    "red_bundle",
    "mace",
  ]),
  kind: ["nautilus", "copper_golem", "happy_ghast", "creaking", "breeze"],
  sound: ["item.spear.hit", "block.shelf.place", "block.iron.place", "block.resin.place"].concat(
    "item.mace.smash_air",
  ),
};

function has(game, sort, name) {
  const { blocksArray, itemsArray, entitiesArray, soundsArray } = game;
  const all = { block: blocksArray, item: itemsArray, kind: entitiesArray, sound: soundsArray };
  return all[sort].some((each) => each.name === name);
}

function noveltiesOf(game) {
  const newest = ([sort, names]) => [sort, names.find((name) => has(game, sort, name))];
  return Object.fromEntries(Object.entries(novelties).map(newest));
}

/** Ann stands in her finery beside a mob. On the next tick she steps, and a block breaks. */
function capture(release) {
  const server = new McprWriter(release);
  const { protocol } = server;
  const game = /** @type {any} */ (server.game);
  const { block, item, kind, sound } = noveltiesOf(game);
  const showTooltip = true;
  const register = (id, ...keys) =>
    server.write("registry_data", { id, entries: keys.map((key) => ({ key })) });

  register("minecraft:trim_material", "minecraft:iron", "minecraft:gold");
  register("minecraft:trim_pattern", "minecraft:rib");
  server.configure([overworld]);
  server.enter("login", overworld, start);
  server.list(ann, "Ann");
  server.spawn(ann, "player", start);
  server.spawn(mob, kind, { ...start, x: 11.5 });
  const boots = server.item("leather_boots", {
    enchantments: { enchantments: [{ id: 1, level: 4 }], showTooltip },
    dyed_color: protocol < 770 ? { color: 0x3366cc, showTooltip } : 0x3366cc,
    trim: { material: { materialId: 1 }, pattern: { patternId: 0 }, showTooltip },
  });
  const equipments = [
    { slot: 0, item: server.item(item) },
    { slot: 1, item: server.item(game.itemsByName.chain ? "chain" : "iron_chain") },
    { slot: 2, item: boots },
  ];
  server.write("entity_equipment", { entityId: ann, equipments });
  server.spawn(potion, protocol < 770 ? "potion" : "splash_potion", { ...start, y: 90 });
  const contents = { potion_contents: { potionId: 25, customEffects: [] } };
  server.write("entity_metadata", {
    entityId: potion,
    metadata: [{ key: 8, type: "item_stack", value: server.item("splash_potion", contents) }],
  });

  server.tick = 2;
  server.write("rel_entity_move", { entityId: ann, dX: 1024, dY: 0, dZ: 0, onGround: true });
  const data = game.blocksByName[block].defaultState;
  server.write("world_event", { effectId: 2001, location: { x: 1, y: 64, z: 1 }, data });
  server.write("sound_effect", {
    sound: { soundId: game.soundsArray.findIndex(({ name }) => name === sound) },
    soundCategory: "player",
    ...{ x: 8, y: 512, z: 8, volume: 1, pitch: 1, seed: 0n },
  });
  server.tick = 4;
  server.write("keep_alive", { keepAliveId: 1n });
  return server;
}

/** Returns the names that needed a stand-in. */
async function checkPlays(viewer, source) {
  const act = new Prompter(viewer, 0);
  const { game } = act;
  const recorded = noveltiesOf(minecraftData(source));
  const shown = (sort, standIn) => (has(game, sort, recorded[sort]) ? recorded[sort] : standIn);

  const from = viewer.packets.length;
  await watchFromRest(viewer, `of-${source}`);
  const { equipment } = act.body("Ann");
  assert.equal(equipment.main_hand, shown("item", "barrier"));
  assert.match(equipment.off_hand, /^(iron_)?chain$/);
  assert.equal(act.body(shown("kind", "armor_stand")).position.x, 11.5);
  const thrown = act.body(act.protocol < 770 ? "potion" : "splash_potion").metadata.item_stack;
  assert.equal(thrown.components[0].data.potionId, 25);

  const { item: boots } = viewer.packets
    .slice(from)
    .flatMap(({ name, data }) => (name === "entity_equipment" ? data.equipments : []))
    .find(({ slot }) => slot === 2);
  const looks = Object.fromEntries(boots.components.map(({ type, data }) => [type, data]));
  const materials = viewer.world.registries.get("minecraft:trim_material");
  assert.equal(looks.enchantment_glint_override, true);
  assert.equal(looks.dyed_color.color ?? looks.dyed_color, 0x3366cc);
  assert.equal(materials[looks.trim.material.materialId].name, "minecraft:gold");

  const take = await act.take("step 2");
  assert.equal(act.body("Ann").position.x, 8.75);
  const crumbled = take.of("world_event").map(({ data }) => game.blocksByStateId[data].name);
  const block = shown("block", recorded.block === "golden_dandelion" ? undefined : "stone");
  assert.deepEqual(crumbled, [block].filter(Boolean));
  assert.deepEqual(take.soundNames, [shown("sound")].filter(Boolean));

  const missing = Object.entries(recorded).filter(([sort, name]) => !has(game, sort, name));
  return [...new Set(missing.map(([, name]) => `minecraft:${name}`))].sort();
}

test("a capture of each version plays on each", { concurrency: true }, async (outer) => {
  const folder = scratchFolder(outer);
  const files = releases.map((release) => path.join(folder, `of-${release}.aimg`));
  await Promise.all(
    releases.map((release, n) => succeed("import", capture(release).save(outer), "-o", files[n])),
  );
  const theatre = await serve(outer, ...files);

  const watchAll = async (t, release, name) => {
    const viewer = await joinGroundless(t, theatre, { release, name, hasCorePack: true });
    const missing = [];
    for (const source of releases) {
      missing.push(await checkPlays(viewer, source));
    }
    await viewer.send("leave");
    t.diagnostic(`stand-ins, by capture: ${missing.map(({ length }) => length).join(" ")}`);
    const newer = missing.slice(releases.indexOf(release) + 1);
    assert(
      newer.every(({ length }) => length > 0),
      "a newer capture has nothing new",
    );

    // A playback's list is logged as it grows, so it may come in part before it comes whole.
    const report = new RegExp(`${name} on \\S+ sees stand-ins for (\\d+) names?: (.*)\n`, "g");
    const logged = () => [...theatre.process.stderr.matchAll(report)];
    const wanted = missing.flatMap((names) =>
      names.length ? `${names.length} ${names.join(", ")}` : [],
    );
    const lines = () => logged().map(([, count, names]) => `${count} ${names}`);
    await until(`the log to list ${wanted.join("; ")}`, () =>
      wanted.every((line) => lines().includes(line)),
    );
    const named = logged().flatMap(([, , names]) => names.split(", "));
    assert.deepEqual(new Set(named), new Set(missing.flat()));
  };
  await Promise.all(
    releases.map((release, n) => outer.test(release, (t) => watchAll(t, release, `Viewer${n}`))),
  );
});
