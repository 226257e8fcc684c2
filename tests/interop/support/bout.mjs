// A short fight with something in it for each control, and a server to watch it on.

/** @import { TestContext } from "node:test" */
/** @import { Viewer } from "./viewer.mjs" */

import { Afterimage } from "../../../protocol/api/node/afterimage.mjs";
import { defer } from "./cleanup.mjs";
import { serveApi } from "./raw-plugin.mjs";

/** In the order of their UUIDs, which is how they are recorded. Cy is invisible. */
export const cast = {
  Ann: "00000000-0000-4000-8000-00000000000a",
  Bob: "00000000-0000-4000-8000-00000000000b",
  Cy: "00000000-0000-4000-8000-00000000000c",
};

/** The ticks at which things happen. */
export const cues = {
  hit: 100,
  bell: 120,
  bow: 150,
  round: 200,
  totem: 250,
  death: 300,
  respawn: 320,
  secondScene: 400,
  last: 499,
};

/**
 * Ann walks east along z = 0.5, a tenth of a block a tick, so where she is tells the tick.
 *
 * @param {number} tick
 */
function bodiesAt(tick) {
  const { Ann, Bob, Cy } = cast;
  const named = (/** @type {string} */ name) => (tick === 0 ? { name } : undefined);
  const dead = tick >= cues.death && tick < cues.respawn;
  const health = tick >= cues.hit && tick < cues.death ? 14 : 20;
  return [
    {
      uuid: Ann,
      actor: named("Ann"),
      sample: { position: { x: tick / 10, y: 64, z: 0.5 }, yaw: -90 },
      tracks: [{ name: "main_hand", text: tick < cues.bow ? "diamond_sword" : "bow" }],
    },
    {
      uuid: Bob,
      actor: named("Bob"),
      sample: {
        position: { x: 11, y: 64, z: 2.5 },
        health,
        burning: tick >= cues.totem && tick < cues.death,
        presence: dead ? "DEAD" : "ALIVE",
      },
      tracks: [{ name: "off_hand", text: "totem_of_undying" }],
    },
    {
      uuid: Cy,
      actor: named("Cy"),
      sample: { position: { x: 3, y: 64, z: -4 }, invisible: true },
    },
  ];
}

/** @param {number} tick */
function marksAt(tick) {
  const { Ann, Bob } = cast;
  const marks = {
    [cues.hit]: [
      { kind: "swing", actor: Ann },
      { kind: "attack", actor: Ann, target: Bob },
      { kind: "hurt", actor: Bob, target: Ann, text: "minecraft:player_attack" },
    ],
    [cues.bell]: [{ kind: "sound", actor: Ann, text: "minecraft:block.bell.use" }],
    [cues.round]: [{ kind: "duel:round" }],
    [cues.totem]: [{ kind: "totem", actor: Bob }],
    [cues.death]: [{ kind: "death", actor: Bob, target: Ann }],
    [cues.respawn]: [{ kind: "respawn", actor: Bob }],
  };
  return marks[tick] ?? [];
}

/**
 * Starts a server whose catalog has the bout, with a plugin.
 *
 * @param {TestContext} t
 * @param {...string} flags
 */
export async function serveBout(t, ...flags) {
  const server = await serveApi(t, ...flags);
  const plugin = new Afterimage({ plugin: "test", data: server.data, feed: { name: "ring" } });
  defer(t, () => plugin.close());

  const recorder = plugin.record({ x: 0, y: 64, z: 0 }, { label: "The bout" });
  recorder.follow(...Object.values(cast));
  for (let tick = 0; tick <= cues.last; tick++) {
    if (tick === cues.secondScene) {
      recorder.cutTo({ x: 32, y: 64, z: 0 });
    }
    /** @type {any} */
    const changes = { bodies: bodiesAt(tick), marks: marksAt(tick) };
    plugin.push({ tick, worlds: [changes] });
  }
  const { id } = await recorder.stop();
  return { ...server, plugin, id };
}

/**
 * @param {Viewer} viewer
 * @param {string} name
 */
export const bodyOf = (viewer, name) =>
  [...viewer.world.bodies.values()].find((body) => body.name === name);

/** @param {Viewer} viewer */
export const tickOn = (viewer) => Math.round(Number(bodyOf(viewer, "Ann")?.position.x) * 10);

/**
 * The name of the body that a viewer's camera is in.
 *
 * @param {Viewer} viewer
 */
export const eyesOf = (viewer) =>
  viewer.hud.camera && (viewer.world.bodies.get(viewer.hud.camera)?.name ?? "one that has gone");

/** @param {Viewer} viewer */
export const glowing = (viewer) =>
  [...viewer.world.bodies.values()]
    .filter(({ metadata }) => metadata.shared_flags & 0x40)
    .map(({ name }) => name);
