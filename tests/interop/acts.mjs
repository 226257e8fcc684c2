// What a replay shows and sounds like, act by act, and what a client must be sent for each.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";

import { plain, textOf } from "./support/nbt.mjs";
import { Pageant, Take } from "./support/pageant.mjs";
import { distance, turn } from "./support/trace.mjs";

const at = (x, z, y = 64) => ({ x, y, z });
const angleBetween = (a, b) => Math.abs(turn(a, b));
const middleOf = ({ x, y, z }) => ({ x: x + 0.5, y: y + 0.5, z: z + 0.5 });

/** A body of the recording, and the changes that a push can make to it. */
function cast(actor, home, usual = {}) {
  const uuid = randomUUID();
  const is = (sample = {}) => ({ uuid, sample: { position: home, ...usual, ...sample } });
  return {
    uuid,
    home,
    is,
    enters: (sample = {}) => ({ ...is(sample), actor }),
    leaves: { uuid, gone: true },
    has: (...tracks) => ({ uuid, tracks }),
    does: (kind, more = {}) => ({ kind, actor: uuid, ...more }),
  };
}

const thing = (kind, home, more = {}) => cast({ kind: `minecraft:${kind}`, ...more }, home);
const standing = { onGround: true };

const ann = cast({ name: "Ann" }, at(4.5, 4.5), standing);
const bob = cast({ name: "Bob" }, at(4.5, 6.5), { ...standing, yaw: 180 });
const eve = cast({ name: "Eve" }, at(6.5, 6.5), { ...standing, invisible: true });
const fred = thing("zombie", at(1.5, 1.5), { name: "Fred", baby: true });
const horse = thing("horse", at(14.5, 1.5));

const wall = at(2, 9);
const lane = 14;

export const pageant = new Pageant({
  sections: [
    { at: { x: 0, y: 3, z: 0 }, palette: ["minecraft:grass_block"] },
    { at: { x: 0, y: 4, z: 0 }, palette: ["minecraft:air"] },
  ],
  bodies: [ann, bob, eve, fred, horse].map((body) => body.enters()),
});

const marks = (...list) => ({ marks: list });
const bodies = (...list) => ({ bodies: list });
const sound = (text, place, ...numbers) => ({ kind: "sound", text, place, numbers });
const event = (id, data, text = "") => ({
  kind: "world_event",
  place: middleOf(wall),
  numbers: [id, data],
  text,
});
const pick = (list, ...keys) => list.map((item) => keys.map((key) => item[key]));
const stateOf = (act, block) => act.game.blocksByName[block].defaultState;

/**
 * An item stack as its name and its components.
 *
 * @returns {Record<string, any>}
 */
function looksOf(act, { itemId, components }) {
  const parts = components.map(({ type, data }) => [type, data]);
  return { name: act.game.items[itemId].name, ...Object.fromEntries(parts) };
}

/** In blocks a tick. */
function velocityOf(act, { velocity: { x, y, z } }) {
  const unit = act.protocol < 773 ? 8000 : 1;
  return { x: x / unit, y: y / unit, z: z / unit };
}

pageant.act(
  "swing: either hand",
  [marks(ann.does("swing"), bob.does("swing", { numbers: [1] }))],
  async (act) => {
    assert.deepEqual(pick((await act.step()).of("animation"), "entityId", "animation"), [
      [act.body("Ann").id, 0],
      [act.body("Bob").id, 3],
    ]);
  },
);

pageant.act(
  "hurt: by whom, of what, from which side, and with whose cry",
  [
    marks(bob.does("hurt", { target: ann.uuid, text: "minecraft:player_attack" })),
    marks(bob.does("hurt", { target: eve.uuid })),
    marks(bob.does("hurt", { text: "minecraft:lava" }), fred.does("hurt")),
  ],
  async (act) => {
    const [victim, attacker] = [act.body("Bob").id, act.body("Ann").id];
    const ahead = await act.step();
    const [damage] = ahead.of("damage_event");
    const types = act.viewer.world.registries.get("minecraft:damage_type");
    assert.deepEqual([damage.entityId, damage.sourceCauseId], [victim, attacker + 1]);
    assert.equal(types[damage.sourceTypeId].name, "minecraft:player_attack");
    assert.deepEqual(ahead.of("hurt_animation"), [{ entityId: victim, yaw: 90 }]);
    assert.deepEqual(pick(ahead.sounds, "name", "place"), [["entity.player.hurt", bob.home]]);

    assert.equal(Math.abs((await act.step()).of("hurt_animation")[0].yaw), 180);
    assert.deepEqual(pick((await act.step()).sounds, "name", "pitch"), [
      ["entity.player.hurt_on_fire", 1],
      ["entity.zombie.hurt", 1.5],
    ]);
  },
);

const attack = (victim, hit) => ann.does("attack", { target: victim.uuid, numbers: [hit] });

pageant.act(
  "attack: plain, critical, sweeping, sprinting, and on a shield",
  [[attack(bob, 0)], [attack(bob, 1)], [attack(bob, 2), attack(eve, 2)], [attack(bob, 4)]]
    .concat([[attack(bob, 8)]])
    .map((list) => marks(...list)),
  async (act) => {
    const victim = act.body("Bob").id;
    assert.deepEqual((await act.step()).soundNames, ["entity.player.attack.strong"]);

    const critical = await act.step();
    assert.deepEqual(critical.of("animation"), [{ entityId: victim, animation: 4 }]);
    assert.deepEqual(critical.soundNames, ["entity.player.attack.crit"]);

    const sweep = await act.step();
    assert.deepEqual(sweep.particles, ["sweep_attack"]);
    assert(distance(sweep.of("world_particles")[0], at(4.5, 5.5, 64.9)) < 0.01);
    assert.deepEqual(sweep.soundNames, ["entity.player.attack.sweep"]);

    assert.deepEqual((await act.step()).soundNames, ["entity.player.attack.knockback"]);

    const blocked = await act.step();
    const statuses = act.protocol < 770 ? [{ entityId: victim, entityStatus: 29 }] : [];
    assert.deepEqual(blocked.of("entity_status"), statuses);
    assert.deepEqual(pick(blocked.sounds, "name", "place"), [["item.shield.block", bob.home]]);
  },
);

pageant.act(
  "knockback: a velocity",
  [0.4, 30].map((x) => marks(bob.does("knockback", { numbers: [x, 0.36, -0.1] }))),
  async (act) => {
    const [push] = (await act.step()).of("entity_velocity");
    assert.equal(push.entityId, act.body("Bob").id);
    assert(distance(velocityOf(act, push), { x: 0.4, y: 0.36, z: -0.1 }) < 0.001);
    const [fling] = (await act.step()).of("entity_velocity");
    assert(distance(velocityOf(act, fling), { x: 3.9, y: 0.047, z: -0.013 }) < 0.001);
  },
);

const wardrobe = [
  "minecraft:diamond_sword[glint=true]",
  "minecraft:splash_potion[dye=00ff80,potion=strong_healing]",
  "minecraft:leather_boots[dye=FF0000, glint=true, colour=blue]",
  "minecraft:iron_leggings[trim_material=gold,trim_pattern=rib]",
  "minecraft:leather_chestplate[dye=red,trim_material=cheese,trim_pattern=rib]",
];

pageant.act(
  "equip: items keep their glint, dye, potion and trim",
  [wardrobe, wardrobe.map(() => "")].map((items) =>
    marks(...items.map((text, slot) => ann.does("equip", { text, numbers: [slot] }))),
  ),
  async (act) => {
    const worn = (await act.step()).of("entity_equipment").flatMap((each) => each.equipments);
    worn.sort((a, b) => a.slot - b.slot);
    const [sword, potion, boots, leggings, tunic] = worn.map(({ item }) => looksOf(act, item));
    const entry = (registry, id) => act.viewer.world.registries.get(registry)[id].name;

    assert.deepEqual(sword, { name: "diamond_sword", enchantment_glint_override: true });
    assert.equal(potion.potion_contents.potionId, 25);
    assert.equal(potion.potion_contents.customColor, 0x00ff80);
    assert.equal(boots.dyed_color.color ?? boots.dyed_color, 0xff0000);
    assert.equal(boots.enchantment_glint_override, true);
    const { material, pattern } = leggings.trim;
    assert.equal(entry("minecraft:trim_material", material.materialId), "minecraft:gold");
    assert.equal(entry("minecraft:trim_pattern", pattern.patternId), "minecraft:rib");
    assert.deepEqual(tunic, { name: "leather_chestplate" });

    await act.step();
    assert.deepEqual(act.body("Ann").equipment, {});
  },
);

const block = (name, placed) => ({
  kind: "block",
  place: wall,
  text: `minecraft:${name}`,
  numbers: [placed],
});

const placings = [
  ["oak_stairs[facing=east]", "block.wood.place"],
  ["red_wool", "block.wool.place"],
  ["obsidian", "block.stone.place"],
  ["wheat", "item.crop.plant"],
];

pageant.act(
  "block: each has its own sound when placed, and crumbles when broken",
  [...placings.map(([name]) => marks(block(name, 1))), marks(block("cherry_planks", 0))],
  async (act) => {
    for (const [, name] of placings) {
      const { sounds } = await act.step();
      assert.deepEqual(pick(sounds, "name", "place", "category"), [
        [name, middleOf(wall), "block"],
      ]);
    }
    const broken = await act.step();
    assert.deepEqual(broken.of("world_event"), [
      { effectId: 2001, location: wall, data: stateOf(act, "cherry_planks"), global: false },
    ]);
    assert.deepEqual(broken.sounds, []);
  },
);

const gust = "minecraft:entity.wind_charge.wind_burst";

pageant.act(
  "explosion and blast: by their size",
  [
    { kind: "explosion" },
    { kind: "explosion", numbers: [6] },
    { kind: "blast", numbers: [1] },
    { kind: "blast", numbers: [1.2], text: gust },
  ].map((mark) => marks({ ...mark, place: wall })),
  async (act) => {
    const all = await act.step(4);
    const [big, small] = ["explosion_emitter", "explosion"];
    assert.deepEqual(all.particles, [big, big, small, "gust_emitter_small"]);
    assert.deepEqual(pick(all.sounds, "name", "volume", "pitch"), [
      ["entity.generic.explode", 4, 0.7],
      ["entity.generic.explode", 6, 0.5],
      ["entity.generic.explode", 1, 1],
      ["entity.wind_charge.wind_burst", 4, 0.7],
    ]);
  },
);

pageant.act(
  "mount and dismount: a seat",
  [marks(ann.does("mount", { target: horse.uuid })), marks(ann.does("dismount"))],
  async (act) => {
    const entityId = act.body("horse").id;
    const passengers = [act.body("Ann").id];
    assert.deepEqual((await act.step()).of("set_passengers"), [{ entityId, passengers }]);
    assert.deepEqual((await act.step()).of("set_passengers"), [{ entityId, passengers: [] }]);
  },
);

const apples = thing("item", at(5, 4), { item: "minecraft:golden_apple[glint=true]" });
const pickup = marks(ann.does("pickup", { target: apples.uuid, numbers: [3] }));

pageant.act(
  "pickup: the item flies to its collector, and what is left of it stays",
  [bodies(apples.enters()), pickup, { ...pickup, ...bodies(apples.leaves) }],
  async (act) => {
    await act.step();
    const { id, metadata } = act.body("item");
    const looks = { name: "golden_apple", enchantment_glint_override: true };
    assert.deepEqual(looksOf(act, metadata.item), looks);

    const taken = await act.step();
    assert.deepEqual(taken.of("collect"), [
      { collectedEntityId: id, collectorEntityId: act.body("Ann").id, pickupItemCount: 3 },
    ]);
    assert.deepEqual(taken.of("entity_destroy"), [{ entityIds: [id] }]);
    await act.viewer.until("the rest of the stack", () => act.find("item"));
    assert.equal((await act.step()).of("collect").length, 1);
    assert.equal(act.find("item"), undefined);
  },
);

const crack = (stage) => ann.does("breaking", { place: middleOf(wall), numbers: [stage] });

pageant.act(
  "breaking: cracks, which a stop or a seek takes away",
  [marks(crack(2)), marks(crack(-1)), marks(crack(9), { ...crack(4), actor: undefined })].concat(
    marks(block("stone", 0)),
  ),
  async (act) => {
    const cracks = (take) => take.of("block_break_animation");
    const miner = { entityId: act.body("Ann").id, location: wall };
    assert.deepEqual(cracks(await act.step()), [{ ...miner, destroyStage: 2 }]);
    assert.deepEqual(cracks(await act.step()), [{ ...miner, destroyStage: -1 }]);

    for (const ending of ["step", `seek ${act.first + 9}t`]) {
      await act.seek(1);
      const both = cracks(await act.step());
      assert.deepEqual(pick(both, "destroyStage").flat(), [9, 4]);
      assert.notEqual(both[0].entityId, both[1].entityId);
      const mended = both.map((each) => ({ ...each, destroyStage: -1 }));
      assert.deepEqual(cracks(await act.take(ending)), mended);
    }
  },
);

pageant.act("shield_disabled: a crack", [marks(bob.does("shield_disabled"))], async (act) => {
  const take = await act.step();
  const statuses = act.protocol < 770 ? [{ entityId: act.body("Bob").id, entityStatus: 30 }] : [];
  assert.deepEqual(take.of("entity_status"), statuses);
  assert.deepEqual(take.soundNames, ["item.shield.break"]);
});

pageant.act(
  "death and respawn: the body falls, puffs, and is new when it returns",
  [
    { ...marks(bob.does("hurt"), bob.does("death")), ...bodies(bob.is({ presence: "DEAD" })) },
    { ...marks(bob.does("respawn")), ...bodies(bob.is()) },
  ],
  async (act) => {
    const { viewer } = act;
    const corpse = act.body("Bob");
    const fall = await act.step();
    const [death, puff] = [3, 60].map((entityStatus) => ({ entityId: corpse.id, entityStatus }));
    const statuses = fall.of("entity_status");
    // A client that stalls for a second has the puff already.
    assert.deepEqual(statuses, statuses.length > 1 ? [death, puff] : [death]);
    assert.deepEqual([corpse.metadata.health, corpse.metadata.pose], [0, 7]);
    assert.deepEqual(fall.soundNames, ["entity.player.death"]);

    await viewer.until("the corpse to go", () => !act.find("Bob"));
    assert.deepEqual(viewer.received("entity_status").at(-1), puff);
    await act.step();
    assert.equal(act.body("Bob").metadata.health, 20);
  },
);

pageant.act(
  "totem: its burst, which has its own sound",
  [marks(bob.does("totem"))],
  async (act) => {
    const take = await act.step();
    assert.deepEqual(take.of("entity_status"), [
      { entityId: act.body("Bob").id, entityStatus: 35 },
    ]);
    assert.deepEqual(take.sounds, []);
  },
);

pageant.act(
  "teleport: a whole position, and no footstep",
  [at(7.5, 4.5), ann.home].map((position) => ({
    ...marks(ann.does("teleport")),
    ...bodies(ann.is({ position })),
  })),
  async (act) => {
    const take = await act.step();
    const [leap] = take.of(act.protocol < 768 ? "entity_teleport" : "sync_entity_position");
    assert.deepEqual([leap.entityId, leap.x], [act.body("Ann").id, 7.5]);
    assert.deepEqual(take.sounds, []);
  },
);

pageant.act("chat: a line", [marks(ann.does("chat", { text: "gg\n§cok" }))], async (act) => {
  await act.step();
  assert.equal(act.viewer.recordedChat.at(-1), "[replay] <Ann> gg cok");
});

pageant.act(
  "chat: one who lies dead is still named, and the server is not",
  [
    bodies(bob.is({ presence: "DEAD" })),
    marks(bob.does("chat", { text: "hacker" }), { kind: "chat", text: "Ann wins" }),
    bodies(bob.is()),
  ],
  async (act) => {
    await act.step(2);
    const lines = act.viewer.recordedChat.slice(-2);
    assert.deepEqual(lines, ["[replay] <Bob> hacker", "[replay] Ann wins"]);
  },
);

pageant.act(
  "sound: as it was sent, but never the master's, the interface's or a song",
  [
    marks(
      sound("minecraft:block.bell.use", wall, 2, 0.5, 4),
      bob.does("sound", { text: "entity.player.burp" }),
      sound("minecraft:ui.button.click", wall, 1, 1, 0),
      sound("minecraft:ui.toast.in", wall, 1, 1, 10),
      sound("minecraft:music_disc.cat", wall, 4, 1, 2),
      sound("music.credits", wall, 1, 1, 1),
    ),
  ],
  async (act) => {
    assert.deepEqual((await act.step()).sounds, [
      { name: "block.bell.use", category: "block", place: wall, volume: 2, pitch: 0.5 },
      { name: "entity.player.burp", category: "player", place: bob.home, volume: 1, pitch: 1 },
    ]);
  },
);

pageant.act(
  "world_event: with this version's block, and no count or song that would run away",
  [
    marks(event(2001, 1, "minecraft:copper_bulb")),
    marks(event(2007, 0xf82423), event(1023, 0), event(2011, 2e9), event(1010, 3), event(77, 0)),
  ],
  async (act) => {
    assert.deepEqual(pick((await act.step(2)).of("world_event"), "effectId", "data", "global"), [
      [2001, stateOf(act, "copper_bulb"), false],
      [2007, 0xf82423, false],
      [1023, 0, true],
      [2011, 64, false],
    ]);
  },
);

pageant.act(
  "a body that lands without moving is said to",
  [false, true].map((onGround) => bodies(ann.is({ onGround }))),
  async (act) => {
    assert.deepEqual(pick((await act.step(2)).of("rel_entity_move"), "onGround"), [
      [false],
      [true],
    ]);
  },
);

const guest = cast({ name: "Guest" }, at(1.5, 12.5));

pageant.act(
  "ping, server and a caller's own kind draw nothing, and quit only a leaving",
  [
    bodies(guest.enters()),
    marks(ann.does("ping", { numbers: [80] }), { kind: "server", numbers: [19, 52] }),
    marks(ann.does("duel:won")),
    { ...marks(guest.does("quit", { text: "Timed out" })), ...bodies(guest.leaves) },
  ],
  async (act) => {
    await act.step();
    const { frames } = act.viewer;
    const drawn = frames.length;
    await act.step(3);
    const names = frames.slice(drawn).flatMap(({ packets }) => packets.map(({ name }) => name));
    assert.deepEqual(
      names.filter((name) => name !== "update_time"),
      ["entity_destroy", "player_remove"],
    );
  },
);

const glass = "minecraft:glass";

pageant.act(
  "a sound that the server sent takes the place of the one that its mark would make",
  [
    marks(
      ...[attack(bob, 0), bob.does("hurt"), fred.does("hurt")],
      sound("minecraft:entity.player.attack.weak", ann.home),
      sound("minecraft:entity.player.hurt_freeze", at(4.5, 7)),
    ),
    marks(block("glass", 1)),
    marks(sound("minecraft:block.glass.place", middleOf(wall))),
    marks(sound("minecraft:block.glass.place", middleOf(wall))),
    marks(event(2001, 0, glass), block("glass", 0)),
  ],
  async (act) => {
    assert.deepEqual((await act.step()).soundNames, [
      "entity.player.attack.weak",
      "entity.player.hurt_freeze",
      "entity.zombie.hurt",
    ]);
    assert.deepEqual((await act.step(2)).soundNames, ["block.glass.place"]);
    assert.deepEqual((await act.step()).soundNames, ["block.glass.place"]);
    assert.equal((await act.step()).noises.length, 1);
  },
);

/** Nine strides of 0.9 blocks, on grass and then from x = 4 on wool. */
function walk(more = {}, alongside = undefined) {
  const walker = cast({ name: "Walker" }, at(0.5, lane + 0.5), { ...standing, ...more });
  const place = (tick) => at(0.5 + 0.9 * tick, lane + 0.5);
  const ticks = Array.from({ length: 9 }, (_, tick) => ({
    ...bodies(walker[tick === 0 ? "enters" : "is"]({ position: place(tick), yaw: 10 * tick })),
    ...marks(...(alongside?.(tick, place(tick)) ?? [])),
  }));
  const blocks = [4, 5, 6, 7, 8].map((x) => ({
    at: at(x, lane, 63),
    became: "minecraft:white_wool",
    was: "minecraft:grass_block",
  }));
  return [{ ...ticks[0], blocks }, ...ticks.slice(1), bodies(walker.leaves)];
}

pageant.act(
  "a walker moves and turns on every tick, and treads by the block",
  walk(),
  async (act) => {
    await act.step();
    const take = await act.step(8);
    assert.equal(take.of("entity_move_look").length, 8);
    assert.equal(take.of("entity_head_rotation").length, 8);
    assert.deepEqual(take.of("entity_metadata"), []);
    const [grass, wool] = ["block.grass.step", "block.wool.step"];
    assert.deepEqual(take.soundNames, [grass, wool, wool, wool]);
    assert.deepEqual((await act.playTo(1, -1)).noises, []);
  },
);

pageant.act("one who sneaks is not heard", walk({ pose: "SNEAKING" }), async (act) => {
  assert.deepEqual((await act.step(9)).sounds, []);
});

pageant.act(
  "one whose steps the server sent gets no others",
  walk({}, (tick, place) => (tick % 2 ? [sound("minecraft:block.sand.step", place)] : [])),
  async (act) => {
    assert.deepEqual((await act.step(9)).soundNames, Array(4).fill("block.sand.step"));
  },
);

const props = [
  thing("ender_pearl", at(4.5, 4.5, 65.5)),
  thing("splash_potion", at(4.5, 6.5, 65.5), { item: "minecraft:splash_potion[potion=poison]" }),
  thing("end_crystal", at(12.5, 12.5)),
  thing("falling_block", at(13.5, 12.5, 70), { block: "minecraft:anvil" }),
  thing("tnt", at(14.5, 12.5)),
  thing("lightning_bolt", at(15.5, 12.5)),
];

pageant.act(
  "pearls, potions, crystals, falling blocks and TNT look and sound like themselves",
  [bodies(...props.map((prop) => prop.enters())), {}, bodies(...props.map((prop) => prop.leaves))],
  async (act) => {
    const arrival = await act.step();
    assert.deepEqual(arrival.soundNames.sort(), [
      "entity.ender_pearl.throw",
      "entity.splash_potion.throw",
      "entity.tnt.primed",
    ]);
    const potion = act.body(act.protocol < 770 ? "potion" : "splash_potion");
    assert.equal(looksOf(act, potion.metadata.item_stack).potion_contents.potionId, 28);
    assert.equal(act.body("end_crystal").metadata.show_bottom, false);
    const anvil = arrival
      .of("spawn_entity")
      .find((it) => it.entityId === act.body("falling_block").id);
    assert.equal(anvil.objectData, stateOf(act, "anvil"));
    assert(act.find("ender_pearl") && act.find("lightning_bolt"));

    // A client would count a fuse down while paused, and drop the TNT at zero.
    const { id } = act.body("tnt");
    const fuses = () =>
      act.viewer
        .received("entity_metadata")
        .flatMap(({ entityId, metadata }) => (entityId === id ? metadata : []))
        .filter(({ type }) => type === "int");
    await act.viewer.until("the fuse to be set back twice", () => fuses().length >= 3);
    assert(fuses().every(({ value }) => value > 1000 && value === fuses()[0].value));

    assert.deepEqual((await act.step(2)).soundNames.sort(), [
      "entity.player.teleport",
      "entity.splash_potion.break",
    ]);
    assert.deepEqual((await act.take("step -1")).noises, []);
    assert(act.find("tnt"));
  },
);

pageant.act(
  "a mob keeps its name and its age, and any body its scale",
  [bodies(fred.has({ name: "scale", number: 2.5 })), bodies(fred.has({ name: "scale" }))],
  async (act) => {
    const { id, metadata } = act.body("zombie");
    assert.deepEqual([textOf(plain(metadata.custom_name)), metadata.baby], ["Fred", true]);
    assert.deepEqual(
      (await act.step(2)).of("entity_update_attributes"),
      [2.5, 1].map((value) => ({
        entityId: id,
        properties: [{ key: "generic.scale", value, modifiers: [] }],
      })),
    );
  },
);

pageant.act("highlight and reveal make bodies glow", [], async (act) => {
  const glowing = () => act.viewer.bodies().filter(({ metadata }) => metadata.shared_flags & 0x40);
  for (const [control, names] of [
    ["highlight Bob", ["Bob"]],
    ["reveal on", ["Bob", "Eve"]],
    ["highlight", ["Eve"]],
    ["reveal off", []],
  ]) {
    await act.viewer.send(String(control));
    const shown = () => pick(glowing(), "name").sort().join();
    await act.viewer.until(`${names} to glow`, () => shown() === String(names));
  }
});

// This act is the last, and its arrow stays, however far a slow client lets the play run on.
const arrow = thing("arrow", at(4.5, 4.5, 65.5));
const shot = { x: 1.5, y: 0.5, z: -1.5 };
const arrowAt = (tick) => at(4.5 + shot.x * tick, 4.5 + shot.z * tick, 65.5 + shot.y * tick);

pageant.act(
  "an arrow twangs, flies, points along its way, and holds still when paused or reversed",
  [0, 1, 2, 3, 4, 5, 6, 7, 8].map((tick) =>
    bodies(arrow[tick === 0 ? "enters" : "is"]({ position: arrowAt(tick) })),
  ),
  async (act) => {
    const { viewer } = act;
    const velocities = (take) => take.of("entity_velocity").map((each) => velocityOf(act, each));
    const speed = (velocity) => distance(velocity, { x: 0, y: 0, z: 0 });
    const isHeld = () => {
      const last = velocities(new Take(viewer, viewer.packets)).at(-1);
      if (act.protocol >= 768) {
        return act.body("arrow").metadata.in_ground && speed(last) === 0;
      }
      const heading = (Math.atan2(last.x, last.z) * 180) / Math.PI;
      return speed(last) < 0.003 && angleBetween(heading, 135) < 3;
    };

    const flight = await act.playTo(9);
    assert.equal(flight.soundNames[0], "entity.arrow.shoot");
    assert(velocities(flight).some((velocity) => distance(velocity, shot) < 0.01));

    await act.seek(2);
    const slowed = await act.playTo(3, 0.125);
    assert(velocities(slowed).some((velocity) => Math.abs(velocity.x - shot.x / 8) < 0.01));
    const tick = (await viewer.control("step")) - act.first;
    await viewer.until("the arrow to be held", isHeld);
    const { position, yaw, pitch, metadata } = act.body("arrow");
    assert(distance(position, arrowAt(Math.min(tick, 8))) < 0.002);
    assert(
      angleBetween(yaw, 135) < 1.5 && angleBetween(pitch, 13.3) < 1.5,
      `it points ${yaw}, ${pitch}`,
    );
    assert.equal(metadata.no_gravity, true);

    await act.seek(8);
    const drawn = viewer.frames.length;
    const rewound = await act.playTo(7, -0.125);
    assert(velocities(rewound).every((velocity) => speed(velocity) < 0.003));
    const seen = viewer.frames.slice(drawn).flatMap((frame) => frame.bodies);
    const yaws = seen.filter(({ kind }) => kind === "arrow").map((body) => body.yaw);
    assert(yaws.length > 0 && yaws.every((each) => angleBetween(each, 135) < 1.5));
    assert.deepEqual(rewound.noises, []);
  },
);
