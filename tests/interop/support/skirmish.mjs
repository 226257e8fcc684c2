// A short recording to watch through the proxy, and a live world that goes on around it.

/** @import { TestContext } from "node:test" */
/** @import { Connection } from "./upstream-connection.mjs" */
/** @import { Upstream } from "./upstream.mjs" */
/** @import { Point } from "./world.mjs" */

import { McprWriter, text } from "./mcpr-writer.mjs";
import { configFile, scratchFolder, serve, succeed } from "./program.mjs";
import { stateOf } from "./upstream-level.mjs";
import { startUpstream } from "./upstream.mjs";

/** The blocks that the recording turns to gold on its tenth tick. All are far from the spawn. */
export const gilded = {
  air: { x: 2, y: 64, z: 2 },
  ground: { x: 3, y: 63, z: 2 },
  oldSign: { x: 4, y: 64, z: 2 },
  newSign: { x: 5, y: 64, z: 2 },
  changing: { x: 2, y: 65, z: 3 },
};

/**
 * Starts a scripted server and a proxy, whose catalog has the recording: Ghost walks east for a
 * second, and is hit on the way.
 *
 * @param {TestContext} t
 * @param {string[]} staff
 * @param {Parameters<typeof startUpstream>[1] & { config?: string }} [options]
 */
export async function startNetwork(t, staff, options = {}) {
  const level = { name: "minecraft:overworld", type: "minecraft:overworld" };
  const overworld = { ...level, minY: -64, worldHeight: 384 };
  const mcpr = new McprWriter("1.21.1");
  mcpr.configure([overworld]);
  mcpr.enter("login", overworld, { x: 8, y: 64, z: 8 });
  mcpr.chunk(overworld, 0, 0, [[{ x: 0, y: 63, z: 0 }, stateOf(mcpr.release, "obsidian")]]);
  mcpr.list(2, "Ghost");
  mcpr.spawn(2, "player", { x: 2.5, y: 64, z: 5.5 });
  for (mcpr.tick = 1; mcpr.tick <= 20; mcpr.tick++) {
    mcpr.write("rel_entity_move", { entityId: 2, dX: 1024, dY: 0, dZ: 0, onGround: true });
    for (const location of mcpr.tick === 10 ? Object.values(gilded) : []) {
      mcpr.write("block_change", { location, type: stateOf(mcpr.release, "gold_block") });
    }
    if (mcpr.tick === 12) {
      const cause = { sourceTypeId: 0, sourceCauseId: 0, sourceDirectId: 0 };
      mcpr.write("damage_event", { entityId: 2, ...cause });
    }
  }

  const data = scratchFolder(t);
  await succeed("import", mcpr.save(t), "--data", data);
  const [{ id }] = JSON.parse(await succeed("list", "--json", "--data", data));
  const upstream = await startUpstream(t, options);
  const config = configFile(t, `staff = ${JSON.stringify(staff)}\n${options.config ?? ""}`);
  const address = `127.0.0.1:${upstream.port}`;
  const proxy = await serve(t, "--upstream", address, "--data", data, "--config", config);
  return { upstream, proxy, id: String(id) };
}

/** @param {string} words */
const signOf = (words) => ({ type: "compound", value: { words: text(words) } });

/**
 * Sends the spawn's chunk again, with a sign in it.
 *
 * @param {Connection} link
 * @param {string} words
 */
export function sendChunkWithSign(link, words) {
  link.level.set(gilded.oldSign, "oak_sign");
  const blockEntities = [{ ...gilded.oldSign, type: 7, nbtData: signOf(words) }];
  link.write("map_chunk", { ...link.level.chunk(link.release, 0, 0), blockEntities });
}

/**
 * @param {Connection} link
 * @param {Point} location
 * @param {string} words
 */
function placeSign(link, location, words) {
  link.setBlock(location, "oak_sign");
  link.write("tile_entity_data", { location, action: 7, nbtData: signOf(words) });
}

/** One of everything that a world has, and a change to each. */
export class Life {
  /** @param {Upstream} upstream */
  constructor(upstream) {
    this.cow = upstream.mob("cow", { x: 12.5, y: 64, z: 3.5 });
    this.rider = upstream.mob("zombie", { x: 12.5, y: 65, z: 3.5 });
    this.leaver = upstream.mob("pig", { x: 1.5, y: 64, z: 12.5 });
    this.neighbour = upstream.player("Neighbour", { x: 6.5, y: 64, z: 12.5 });
    this.latecomer = upstream.player("Latecomer", { x: 9.5, y: 64, z: 14.5 });
  }

  /** @param {Connection} link */
  begin(link) {
    const { cow, rider, leaver, neighbour } = structuredClone({ ...this });
    [cow, rider, leaver, neighbour].forEach((figure) => link.spawn(figure));
    link.move(neighbour, { x: 6.7, y: 64, z: 12.1, yaw: 90, pitch: 45 });
    link.equip(neighbour, "iron_sword");
    link.write("set_passengers", { entityId: cow.id, passengers: [rider.id] });
    const metadata = [
      { key: 0, type: "byte", value: 0x40 },
      { key: 2, type: "optional_component", value: text("Daisy") },
      { key: 9, type: "float", value: 9 },
    ];
    link.write("entity_metadata", { entityId: cow.id, metadata });

    sendChunkWithSign(link, "as it was");
    placeSign(link, gilded.newSign, "first words");
    link.setBlock({ x: -3, y: 64, z: 20 }, "stone");
    this.#light(link, 0x01, 0x11);

    link.setHealth(13);
    link.give(36, "bread", 5);
    link.give(9, "arrow", 64);
    link.write("held_item_slot", { slot: 3 });
    link.write("entity_status", { entityId: link.self.id, entityStatus: 28 });
    const cooldown = { itemID: 5, cooldownGroup: "minecraft:ender_pearl", cooldownTicks: 1e6 };
    link.write("set_cooldown", cooldown);
    this.#effect(link, link.self.id, 1, 0);
    this.#effect(link, link.self.id, 2, 1);
    this.#attributes(link, ["generic.armor", "generic.attack_speed"], 4);

    link.write("game_state_change", { reason: "start_raining", gameMode: 0 });
    link.write("game_state_change", { reason: "rain_level_change", gameMode: 0.5 });
    const border = { x: 0, z: 0, oldDiameter: 900, newDiameter: 900, speed: 0 };
    const warnings = { portalTeleportBoundary: 1000, warningBlocks: 5, warningTime: 15 };
    link.write("initialize_world_border", { ...border, ...warnings });
    link.write("set_ticking_state", { tick_rate: 10, is_frozen: false });
  }

  /** @param {Connection} link */
  goOn(link) {
    const { cow, rider, leaver, neighbour, latecomer } = structuredClone({ ...this });
    link.bundle(() => {
      link.spawn(latecomer);
      link.equip(latecomer, "bow");
    });
    link.remove(leaver);
    link.move(cow, { x: 25.3, y: 64, z: 3.5, yaw: -45 });
    link.move(cow, { x: 25.41, y: 64.2, z: 3.5, yaw: -90 });
    link.swing(neighbour);
    link.damage(cow, neighbour);
    link.setHealth(4, cow);
    link.equip(neighbour, "shield");
    this.#effect(link, rider.id, 3, 2);

    link.setBlock(gilded.changing, "diamond_block");
    link.setBlock({ x: -3, y: 64, z: 20 }, "dirt");
    placeSign(link, gilded.newSign, "second words");
    link.write("unload_chunk", { chunkX: -1, chunkZ: -1 });
    link.write("chunk_batch_start");
    link.write("map_chunk", link.level.chunk(link.release, 2, 0));
    link.write("chunk_batch_finished", { batchSize: 1 });
    this.#light(link, 0x02, 0x22);

    link.setHealth(17);
    link.give(36, "bread", 4);
    link.write("experience", { experienceBar: 0.5, level: 7, totalExperience: 100 });
    link.write("remove_entity_effect", { entityId: link.self.id, effectId: 1 });
    this.#effect(link, link.self.id, 4, 3);
    this.#attributes(link, ["generic.armor"], 8);
    link.setGameMode("creative");
    link.write("abilities", { flags: 0x0f, flyingSpeed: 0.2, walkingSpeed: 0.1 });

    link.setTime(5000, 18_000);
    link.write("game_state_change", { reason: "thunder_level_change", gameMode: 1 });
    link.write("world_border_size", { diameter: 500 });
    link.write("set_title_text", { text: text("A live title") });
  }

  /**
   * @param {Connection} link
   * @param {number} entityId
   * @param {number} effectId
   * @param {number} amplifier
   */
  #effect(link, entityId, effectId, amplifier) {
    link.write("entity_effect", { entityId, effectId, amplifier, duration: 1e6, flags: 0 });
  }

  /**
   * @param {Connection} link
   * @param {string[]} keys
   * @param {number} value
   */
  #attributes(link, keys, value) {
    const modifiers = [{ uuid: "minecraft:bonus", amount: 1, operation: 0 }];
    const properties = keys.map((key) => ({ key, value, modifiers }));
    link.write("entity_update_attributes", { entityId: link.self.id, properties });
  }

  /**
   * @param {Connection} link
   * @param {number} mask Of the one layer whose block light it sets, besides the ninth.
   * @param {number} level
   */
  #light(link, mask, level) {
    const layer = new Array(2048).fill(level);
    link.write("update_light", {
      chunkX: 1,
      chunkZ: 0,
      skyLightMask: [[0, 0x04]],
      blockLightMask: [[0, mask | 0x100]],
      emptySkyLightMask: [[0, mask]],
      emptyBlockLightMask: [],
      skyLight: [layer],
      blockLight: [layer, layer.map((value) => value + 1)],
    });
  }
}
