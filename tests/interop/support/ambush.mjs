// A fight with something of everything that a review page shows, pushed as a plugin would push it.
// Ann and Bob duel by a ruin while Cy shoots at them. When Bob is dead, Ann goes to the Nether.

/** @import { TestContext } from "node:test" */
/** @import { Body, Changes, Mark, Point } from "../../../protocol/api/node/types.mjs" */

import { writeFileSync } from "node:fs";
import path from "node:path";

import { Afterimage } from "../../../protocol/api/node/afterimage.mjs";
import { ClientHost } from "./client-host.mjs";
import { scratchFolder } from "./program.mjs";

/** Its first tick, and then the frames since that at which things happen. */
export const ambush = { firstTick: 5000, tnt: 200, blast: 280, death: 760, nether: 820, end: 900 };
export const charge = { x: 4, y: 64, z: 7 };

/** @param {number} n */
export const uuidOf = (n) => `00000000-0000-4000-8000-${String(n).padStart(12, "0")}`;
const [ann, bob, cy, zombie] = [1, 2, 3, 4].map(uuidOf);

const trees = [
  [-15, -9],
  [-19, 5],
  [15, 11],
  [21, -3],
  [-3, 14],
  [2, -15],
];

/** @param {Point} at */
function meadowBlock({ x, y, z }) {
  const speck = (Math.imul(x * 73 + z * 151, 0x9e3779b1 + x * z) >>> 9) % 100;
  const hill = Math.hypot(x + 24, z * 1.2 + 16) + Math.sin(x / 2) + Math.cos(z / 3);
  const pond = Math.hypot(x + 11, (z - 10) * 1.5) + Math.sin(x / 2.5) + Math.cos(z / 2);
  const ruin = Math.max(Math.abs(x - 12), Math.abs(z + 8));
  const top = 63 + Math.max(0, Math.floor((15 - hill) / 3));
  const tree = Math.min(...trees.map(([east, south]) => Math.hypot(x - east, z - south)));

  if (ruin <= 4 && y >= 63 && y <= 67) {
    const wall = speck < 35 ? "mossy_stone_bricks" : "stone_bricks";
    const standing = ruin === 4 && !(x === 8 && Math.abs(z + 7) <= 1);
    return standing ? wall : ({ 63: "oak_planks", 67: "dark_oak_slab" }[y] ?? "air");
  }
  if (pond < 6 && y <= 63 && y > 60 + pond / 2.4) {
    return "water[level=0]";
  }
  if (y > top) {
    const plant = y === top + 1 && pond > 8 && speck < 7 ? "short_grass" : "air";
    return tree === 0 && y < 69 ? "oak_log" : tree < 3 && y >= 68 && y < 71 ? "oak_leaves" : plant;
  }
  const track = Math.abs(z - 2 + x * 0.35 + 2 * Math.sin(x / 6)) < 1.5 && x < 8;
  const turf = track ? (speck < 20 ? "coarse_dirt" : "dirt_path") : "grass_block[snowy=false]";
  return pond < 7.5 ? "sand" : y === top ? turf : y > 60 ? "dirt" : "stone";
}

/** @param {Point} at */
function netherBlock({ x, y, z }) {
  const hollow = Math.hypot(x, z * 1.6) + 2 * Math.sin(x / 3) < 13;
  if (hollow && y === 63 && z > 3) {
    return "lava";
  }
  return !hollow || y < 63 || y > 66 ? "netherrack" : y === 63 ? "soul_sand" : "air";
}

/**
 * @param {(at: Point) => string} blockAt
 * @param {number} across How many sections it reaches from the origin.
 */
function sectionsOf(blockAt, across) {
  return Array.from({ length: 8 * across ** 2 }, (_, i) => {
    const [column, side] = [i >> 1, 2 * across];
    const at = {
      x: (column % side) - across,
      y: 3 + (i & 1),
      z: Math.floor(column / side) - across,
    };
    const blocks = Array.from({ length: 4096 }, (_, n) =>
      blockAt({ x: at.x * 16 + (n & 15), y: at.y * 16 + (n >> 8), z: at.z * 16 + ((n >> 4) & 15) }),
    );
    const names = [...new Set(blocks)];
    const cells = blocks.map((block) => names.indexOf(block));
    return { at, palette: names.map((name) => `minecraft:${name}`), cells };
  });
}

/** @param {number} frame One at which somebody strikes. */
const isBobsBlow = (frame) => frame % 57 === 38;

/**
 * The two circle each other, closing to strike.
 *
 * @param {number} frame
 * @param {1 | -1} side
 */
function fighterAt(frame, side) {
  const turn = frame / 45 + 0.7 * Math.sin(frame / 23);
  const sinceBlow = frame % 19;
  const isReeling = frame >= 76 && isBobsBlow(frame - sinceBlow) === (side === 1);
  const knocked = isReeling ? 1.9 * Math.sin((Math.PI * sinceBlow) / 19) : 0;
  const apart = 1.38 + 0.2 * Math.sin(frame / 7) + 7 * Math.exp(-frame / 18) + knocked;
  const [x, z] = [2 + 5 * Math.sin(frame / 70), 1 + 2.5 * Math.cos(frame / 45)];
  return { x: x + side * apart * Math.cos(turn), y: 64, z: z + side * apart * Math.sin(turn) };
}

/**
 * @param {Point} position
 * @param {Point} target
 */
function facing(position, target, stray = 0) {
  const yaw = (Math.atan2(position.x - target.x, target.z - position.z) * 180) / Math.PI;
  return { position, yaw: yaw + stray, onGround: true };
}

/** @type {Array<[number, string | undefined, string]>} */
const talk = [
  [12, bob, "1v1 by the ruin, no bows"],
  [40, ann, "go on then"],
  [170, bob, "who is shooting??"],
  [300, cy, "not me"],
  [520, undefined, "The arena closes in 5 minutes"],
  [780, bob, "how did that even reach, reporting"],
];

/** @returns {Generator<Changes>} The meadow's, a tick at a time. */
function* fight() {
  const health = { [ann]: 20, [bob]: 20 };
  const archer = { x: 10.5, y: 64, z: -6.5 };
  for (let frame = 0; frame < ambush.nether; frame++) {
    const moment = Math.min(frame, ambush.death);
    const [a, b] = [fighterAt(moment, 1), fighterAt(moment, -1)];
    /** @type {Mark[]} */
    const marks = talk.flatMap(([at, actor, text]) =>
      at === frame ? { kind: "chat", actor, text } : [],
    );
    if (frame >= 76 && frame <= ambush.death && frame % 19 === 0) {
      const [actor, target] = isBobsBlow(frame) ? [bob, ann] : [ann, bob];
      const [from, to] = actor === ann ? [a, b] : [b, a];
      const push = [(to.x - from.x) / 8, 0.36, (to.z - from.z) / 8];
      health[target] = Math.max(health[target] - (frame % 5 === 0 ? 1.5 : 0.6), 0.5);
      marks.push(
        { kind: "swing", actor },
        { kind: "attack", actor, target, numbers: [frame % 5 === 0 ? 1 : 0] },
        { kind: "hurt", actor: target, target: actor },
        { kind: "knockback", actor: target, numbers: push },
      );
    }
    if (frame === ambush.death) {
      marks.push({ kind: "death", actor: bob, target: ann }, { kind: "duel:won", actor: ann });
    }

    const walker = { x: -9 + frame / 200, y: 64, z: -6 + Math.sin(frame / 60) };
    const presence = frame > ambush.death ? "DEAD" : "ALIVE";
    /** @type {Body[]} */
    const bodies = [
      { uuid: ann, sample: { ...facing(a, b, 9 * Math.sin(frame / 5)), health: health[ann] } },
      { uuid: bob, sample: { ...facing(b, a), health: health[bob], presence } },
      { uuid: cy, sample: facing(archer, b) },
      { uuid: zombie, sample: facing(walker, a) },
    ];
    if (frame === 0) {
      ["Ann", "Bob", "Cy"].forEach((name, i) => (bodies[i].actor = { name }));
      bodies[0].tracks = [{ name: "main_hand", text: "minecraft:iron_sword" }];
      bodies[3].actor = { kind: "minecraft:zombie" };
    }
    if (frame % 20 === 0) {
      const spike = 90 * Math.exp(-(((frame - 440) / 70) ** 2));
      const pings = [38 + (frame % 7), 105 + (frame % 23) + spike, 61];
      pings.forEach((ping, i) =>
        marks.push({ kind: "ping", actor: uuidOf(i + 1), numbers: [ping] }),
      );
      marks.push({ kind: "server", numbers: [frame >= ambush.blast && frame < 340 ? 16.5 : 20] });
    }

    const flown = frame % 130;
    if (frame > 100 && flown <= 14) {
      const position = { x: archer.x - 1.2 * flown, y: 65.4, z: archer.z + 0.5 * flown };
      const actor = flown === 0 ? { kind: "minecraft:arrow" } : undefined;
      const uuid = uuidOf(100 + frame - flown);
      bodies.push(flown === 14 ? { uuid, gone: true } : { uuid, actor, sample: { position } });
    }
    yield { bodies, marks: [...marks, ...blastMarks(frame)], blocks: blastBlocks(frame) };
  }
}

/** @param {number} frame */
const blastMarks = (frame) =>
  frame === ambush.blast ? [{ kind: "explosion", place: charge, numbers: [4] }] : [];

/** @param {number} frame */
function blastBlocks(frame) {
  const [air, tnt] = ["minecraft:air", "minecraft:tnt"];
  if (frame !== ambush.blast) {
    return frame === ambush.tnt ? [{ at: charge, became: tnt, was: air }] : [];
  }
  const crater = Array.from({ length: 50 }, (_, n) => ({
    x: charge.x + (n % 5) - 2,
    y: 63 - Math.floor(n / 25),
    z: charge.z + (Math.floor(n / 5) % 5) - 2,
  })).filter(({ x, y, z }) => Math.hypot(x - charge.x, y - 64, z - charge.z) < 2.5);
  const holes = crater.map((at) => ({ at, became: air, was: `minecraft:${meadowBlock(at)}` }));
  return [{ at: charge, became: air, was: tnt }, ...holes];
}

/**
 * Records what `play` pushes to a server of its own, and returns the path of the file.
 *
 * @param {TestContext} t
 * @param {number} tickRate
 * @param {(afterimage: Afterimage, data: string) => Promise<{ id: string }>} play
 */
export async function recordPushes(t, tickRate, play) {
  const { data } = await new ClientHost(t).start();
  const afterimage = new Afterimage({ data, feed: { name: "survival", tickRate } });
  try {
    const file = path.join(scratchFolder(t), "pushed.aimg");
    writeFileSync(file, await afterimage.fetch((await play(afterimage, data)).id));
    return file;
  } finally {
    await afterimage.close();
  }
}

/** @param {TestContext} t */
export function recordAmbush(t) {
  const nether = { world: "nether", dimension: "minecraft:the_nether" };
  const anchor = { x: 0, y: 64, z: 0 };
  const worlds = [
    { sections: sectionsOf(meadowBlock, 2) },
    { ...nether, sections: sectionsOf(netherBlock, 2) },
  ];
  return recordPushes(t, 20, (afterimage) => {
    afterimage.push({ worlds });
    const recorder = afterimage.record(anchor, { label: "Bob killed by Ann", kind: "duel" });
    recorder.watch(31);
    let tick = ambush.firstTick;
    for (const changes of fight()) {
      afterimage.push({ tick: tick++, worlds: [changes] });
    }
    recorder.cutTo({ ...anchor, world: nether.world });
    for (let frame = 0; frame <= ambush.end - ambush.nether; frame++) {
      const sample = facing({ x: frame / 8 - 6, y: 64, z: 0.5 }, { x: 20, y: 64, z: 0.5 });
      afterimage.push({ tick: tick++, worlds: [{ ...nether, bodies: [{ uuid: ann, sample }] }] });
    }
    return recorder.stop();
  });
}
