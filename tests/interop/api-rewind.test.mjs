// Checking hits through the Node client, against the real program. The Java client's turn is in
// java/Trials.java.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";

import { Afterimage } from "../../protocol/api/node/afterimage.mjs";
import { versions } from "../../scripts/tables/versions.mjs";
import { defer } from "./support/cleanup.mjs";
import { ClientHost } from "./support/client-host.mjs";
import { poll } from "./support/patience.mjs";
import { startUpstream } from "./support/upstream.mjs";
import { join } from "./support/viewer.mjs";

const point = (x, y, z) => ({ x, y, z });
const at = (x, z, rest) => ({ position: point(x, 64, z), ...rest });

function connect(t, host, feed) {
  const afterimage = new Afterimage({ plugin: "test", data: host.data, feed });
  defer(t, () => afterimage.close());
  return afterimage;
}

test("checking hits in a pushed feed", async (t) => {
  const host = await new ClientHost(t).start();
  const afterimage = connect(t, host, { name: "arena" });
  const [ann, bob, drop] = [randomUUID(), randomUUID(), randomUUID()];
  let tick = 699;
  const push = (changes) => afterimage.push({ tick: ++tick, worlds: [changes] });
  const place = (sample, tracks) => push({ bodies: [{ uuid: bob, sample, tracks }] });
  const shot = async (attack) => (await afterimage.validateRay(ann, attack)).outcome;
  const blow = async (attack) => (await afterimage.validateMelee(ann, bob, attack)).outcome;

  // Ann looks along z at Bob, over a dropped item.
  push({
    sections: [{ at: point(0, 4, 0), palette: ["minecraft:air"] }],
    bodies: [
      { uuid: ann, actor: { name: "Ann" }, sample: at(8.5, 0.5) },
      { uuid: bob, actor: { name: "Bob" }, sample: at(8.5, 3.5) },
      { uuid: drop, actor: { kind: "minecraft:item" }, sample: { position: point(8.5, 65.5, 2) } },
    ],
  });
  place(at(10.5, 3.5));

  await t.test("goes back by a tick or by a lag, to Minecraft's hitbox", async () => {
    const { point: where, distance, ...verdict } = await afterimage.validateRay(ann, { tick: 700 });
    assert.deepEqual(verdict, { outcome: "HIT", target: bob, part: "body" });
    const figures = [where.x, where.y, where.z, distance].map((figure) => figure.toFixed(3));
    assert.deepEqual(figures, ["8.500", "65.620", "3.200", "2.700"]);

    assert.equal(await shot(), "MISSED");
    assert.equal(await shot({ lagMs: 45 }), "HIT");
    assert.equal(await shot({ lagMs: 25 }), "MISSED");
    assert.equal(await shot({ lagMs: 25, direction: point(1, 0, 3) }), "HIT");
    assert.equal(await shot({ lagMs: 25, tolerance: 0.75 }), "HIT");
    assert.equal(await blow({ lagMs: 50 }), "HIT");
    assert.equal(await blow({ arc: 10, reach: 4 }), "MISSED");
  });

  await t.test("says why not", async () => {
    assert.equal(await shot({ tick: 701.5 }), "IN_FUTURE");
    assert.equal(await shot({ tick: 699 }), "TOO_OLD");
    assert.equal(await shot({ tick: 700, maxRewindMs: 40 }), "TOO_OLD");
    assert.equal(await shot({ tick: 700, range: 2 }), "MISSED");
    assert.equal(await shot({ tick: 700, ignore: [bob] }), "MISSED");
    const origin = point(8.5, 65.62, 1.5);
    assert.equal(await shot({ tick: 700, origin }), "FALSE_ORIGIN");
    assert.equal(await shot({ tick: 700, origin, originTolerance: 1.1 }), "HIT");
    assert.equal(await blow(), "OUT_OF_REACH");
    assert.equal((await afterimage.validateRay(randomUUID())).outcome, "NO_ATTACKER");
    assert.equal((await afterimage.validateMelee(ann, drop)).outcome, "NO_TARGET");
  });

  await t.test("refuses what makes no sense", async () => {
    const inverted = { sphere: { centre: point(0, 0, 0), radius: -1 } };
    for (const [attack, code, message] of [
      [{ tick: NaN }, "INVALID", /finite/],
      [{ lagMs: Infinity }, "INVALID", /finite/],
      [{ direction: point(0, 0, 0) }, "INVALID", /direction/],
      [{ range: 1e9 }, "INVALID", /10000/],
      [{ eyeHeight: Infinity }, "INVALID", /finite/],
      [{ parts: [{ name: "aura" }] }, "INVALID", /shape/],
      [{ parts: [inverted] }, "INVALID", /inside out/],
      [{ ignore: ["Bob"] }, "INVALID", /UUID/],
      [{ maxRewindMs: 2001 }, "LIMIT", /2000/],
      [{ walls: Array(1025).fill("stone") }, "LIMIT", /1024/],
    ]) {
      await assert.rejects(shot(attack), { code, message });
    }
    await assert.rejects(afterimage.validateMelee(ann, ""), { code: "INVALID", message: /UUID/ });
    await assert.rejects(connect(t, host).validateRay(ann), { message: /no feed/ });
  });

  await t.test("goes by pose, scale and reach, or by the plugin's own parts", async () => {
    place(at(8.5, 4.5, { pose: "SNEAKING" }));
    assert.equal(await shot(), "MISSED");
    place(undefined, [{ name: "scale", number: 1.25 }]);
    assert.deepEqual([await shot(), await blow()], ["HIT", "OUT_OF_REACH"]);
    push({ bodies: [{ uuid: ann, tracks: [{ name: "reach", number: 4 }] }] });
    assert.equal(await blow(), "HIT");

    const parts = [
      { name: "head", sphere: { centre: point(0, 1.3, 0), radius: 0.1 } },
      { name: "leg", capsule: { from: point(0, 0, 0), to: point(0, 0.5, 0), radius: 0.1 } },
      { name: "belt", box: { low: point(-0.2, 0.7, -0.2), high: point(0.2, 0.9, 0.2) } },
    ];
    const part = async (eyeHeight) =>
      (await afterimage.validateRay(ann, { parts, eyeHeight })).part;
    assert.deepEqual(await Promise.all([1.6, 1, 0.3].map(part)), ["head", "belt", "leg"]);
  });

  let standing = "minecraft:air";
  const build = (block) => {
    push({ blocks: [{ at: point(8, 65, 2), became: block, was: standing }] });
    standing = block;
  };

  await t.test("is stopped by the blocks that minecraft-data says are whole", async () => {
    const { blocksArray, blockCollisionShapes } = versions.at(-1).data;
    const { blocks, shapes } = blockCollisionShapes;
    // Feet sink into these a little, but they are drawn whole.
    const soft = ["soul_sand", "mud", "honey_block"];
    const isWhole = (name) =>
      soft.includes(name) || [blocks[name]].flat().every((id) => `${shapes[id]}` === "0,0,0,1,1,1");

    const wrong = [];
    for (const { name } of blocksArray) {
      build(`minecraft:${name}`);
      if ((await shot()) !== (isWhole(name) ? "BLOCKED" : "HIT")) {
        wrong.push(name);
      }
    }
    assert(blocksArray.length > 1000);
    assert.deepEqual(wrong, []);
  });

  await t.test("is stopped by a wall as it then was, or by the plugin's own", async () => {
    build("test:fog[thick=true]");
    assert.deepEqual([await shot(), await shot({ walls: ["test:fog"] })], ["HIT", "BLOCKED"]);
    build("minecraft:oak_slab[type=double]");
    assert.deepEqual([await shot(), await shot({ lagMs: 50 })], ["BLOCKED", "HIT"]);
    assert.equal(await shot({ throughWalls: true }), "HIT");
  });

  await t.test("names a target who has since left, by a later timekeeper's ticks", async () => {
    const successor = connect(t, host, { name: "arena" });
    const bodies = [
      { uuid: ann, actor: { name: "Ann" }, sample: at(2.5, 0.5) },
      { uuid: bob, actor: { name: "Bob" }, sample: at(2.5, 3.5) },
    ];
    await successor.list();
    await afterimage.close();
    successor.push({ tick: 5, worlds: [{ bodies }] });
    successor.push({ tick: 6, worlds: [{ bodies: [{ uuid: bob, gone: true }] }] });
    assert.equal((await successor.validateRay(ann, { tick: 5 })).target, bob);
    assert.equal((await successor.validateRay(ann, { tick: 6 })).outcome, "MISSED");
  });
});

test("checking hits behind the proxy", async (t) => {
  const upstream = await startUpstream(t);
  const host = await new ClientHost(t).start("--upstream", `127.0.0.1:${upstream.port}`);
  const afterimage = connect(t, host);
  const viewer = await join(t, host, { name: "Ada" });
  const ada = await upstream.connection("Ada");
  const { x, y, z } = ada.self.position;
  const zombie = upstream.mob("zombie", point(x + 2, y, z));
  ada.spawn(zombie);
  await viewer.until("the zombie", () => viewer.bodies().length === 1);

  const blow = (direction) => afterimage.validateMelee(ada.self.uuid, zombie.uuid, { direction });
  await poll("the hit", async () => (await blow(point(1, 0, 0))).outcome === "HIT");
  assert.equal((await blow(point(1, 0, 0))).distance.toFixed(2), "1.70");
  assert.equal((await blow(point(-1, 0, 0))).outcome, "MISSED");
});
