// A capture of a melee, with what a vanilla server would send of it. Each player chases the next,
// jumps, strikes, and is knocked back.

/** @import { TestContext } from "node:test" */

import { McprWriter } from "../interop/support/mcpr-writer.mjs";
import { newestRelease } from "../interop/support/releases.mjs";
import { turn } from "../interop/support/trace.mjs";
import { groundLevel, Level, stateOf } from "../interop/support/upstream-level.mjs";

export const fighters = 50;
const viewDistance = 8;

/** From 0 up to 1, and the same on every run. */
function seededRandom(seed = 1) {
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

const angleByte = (/** @type {number} */ degrees) => Math.floor((turn(0, degrees) * 256) / 360);
const onGrid = (/** @type {number} */ coordinate) => Math.round(coordinate * 4096);

class Fighter {
  velocity = { x: 0, y: 0, z: 0 };
  yaw = 0;
  pitch = 0;
  health = 20;
  hits = 0;
  #cooldown = 0;
  #random;
  #sent;

  /**
   * @param {number} entityId
   * @param {() => number} random
   */
  constructor(entityId, random) {
    this.entityId = entityId;
    this.#random = random;
    this.at = { x: 40 * random() - 20, y: groundLevel, z: 40 * random() - 20 };
    this.#sent = { ...this.at };
  }

  get onGround() {
    return this.at.y === groundLevel;
  }

  /**
   * @param {Fighter} target
   * @param {McprWriter} out
   */
  act(target, out) {
    const { at, velocity } = this;
    const [dx, dz] = [target.at.x - at.x, target.at.z - at.z];
    const aim = (-Math.atan2(dx, dz) * 180) / Math.PI;
    this.yaw += 0.4 * turn(this.yaw, aim) + 6 * (this.#random() - 0.5);
    this.pitch = 0.8 * this.pitch + 6 * (this.#random() - 0.4);

    const [push, friction] = this.onGround ? [0.127, 0.546] : [0.025, 0.91];
    const heading = (this.yaw * Math.PI) / 180;
    velocity.x -= push * Math.sin(heading);
    velocity.z += push * Math.cos(heading);
    velocity.y = this.onGround && this.#random() < 0.08 ? 0.42 : velocity.y;
    at.x += velocity.x;
    at.y = Math.max(groundLevel, at.y + velocity.y);
    at.z += velocity.z;
    velocity.x *= friction;
    velocity.y = this.onGround ? 0 : (velocity.y - 0.08) * 0.98;
    velocity.z *= friction;

    if (--this.#cooldown <= 0 && Math.hypot(dx, dz) < 3) {
      this.#cooldown = 12 + 30 * this.#random();
      out.write("animation", { entityId: this.entityId, animation: 0 });
      if (this.#random() < 0.6) {
        target.#takeBlow(this, heading, out);
      }
    }
  }

  /** @param {McprWriter} out */
  sendMove(out) {
    const { entityId, at, onGround } = this;
    const [dX, dY, dZ] = /** @type {const} */ (["x", "y", "z"]).map(
      (axis) => onGrid(at[axis]) - onGrid(this.#sent[axis]),
    );
    const [yaw, pitch] = [angleByte(this.yaw), angleByte(this.pitch)];
    out.write("entity_move_look", { entityId, dX, dY, dZ, yaw, pitch, onGround });
    out.write("entity_head_rotation", { entityId, headYaw: yaw });
    this.#sent = { ...at };
  }

  /**
   * @param {Fighter} attacker
   * @param {number} heading Radians.
   * @param {McprWriter} out
   */
  #takeBlow(attacker, heading, out) {
    const { entityId } = this;
    const source = { sourceCauseId: attacker.entityId + 1, sourceDirectId: attacker.entityId + 1 };
    attacker.hits += 1;
    this.health = this.health > 3 ? this.health - 3 : 20;
    this.velocity = { x: -0.4 * Math.sin(heading), y: 0.36, z: 0.4 * Math.cos(heading) };
    out.write("damage_event", { entityId, sourceTypeId: 0, ...source });
    out.write("entity_velocity", { entityId, velocity: this.velocity });
    const metadata = [{ key: 9, type: "float", value: this.health }];
    out.write("entity_metadata", { entityId, metadata });
  }
}

/**
 * A floor, with stones strewn on it so that no two chunks are the same.
 *
 * @param {McprWriter} out
 * @param {Level} level
 * @param {() => number} random
 */
function layGround(out, level, random) {
  const [grass, stone] = ["grass_block", "stone"].map((block) => stateOf(out.release, block));
  for (let x = -viewDistance; x <= viewDistance; x++) {
    for (let z = -viewDistance; z <= viewDistance; z++) {
      /** @type {Parameters<McprWriter["chunk"]>[3]} */
      const floor = Array.from({ length: 256 }, (_, i) => [
        { x: i & 15, y: groundLevel - 1, z: i >> 4 },
        random() < 0.1 ? stone : grass,
      ]);
      out.chunk(level, x, z, floor);
    }
  }
}

/**
 * @param {TestContext} t
 * @param {number} ticks
 */
export function writeFight(t, ticks) {
  const random = seededRandom();
  const level = new Level("minecraft:overworld");
  const out = new McprWriter(newestRelease);
  out.configure([level]);
  out.enter("login", level, { x: 0, y: groundLevel, z: 0 });
  layGround(out, level, random);

  const all = Array.from({ length: fighters }, (_, i) => new Fighter(100 + i, random));
  for (const { entityId, at } of all) {
    out.list(entityId, `Fighter${entityId}`);
    out.spawn(entityId, "player", at);
  }
  while (++out.tick < ticks) {
    const round = Math.floor(out.tick / 200);
    all.forEach((fighter, i) =>
      fighter.act(all[(i + 1 + (round % (fighters - 1))) % fighters], out),
    );
    all.filter((_, i) => (out.tick + i) % 2 === 0).forEach((fighter) => fighter.sendMove(out));
  }
  return { file: out.save(t), hits: all.reduce((sum, { hits }) => sum + hits, 0) };
}
