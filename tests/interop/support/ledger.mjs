// What a client holds besides bodies and blocks, lost and kept at a respawn as the retail client
// loses and keeps it. Bots keep nearly all of it, and so would not notice what was never put back.

/** @import { Point, World } from "./world.mjs" */

import { plain } from "./nbt.mjs";

const gameModes = ["survival", "creative", "adventure", "spectator"];

/** The packets whose latest contents are all that there is to know. */
const ofThePlayer = ["abilities", "update_health", "experience", "held_item_slot"];
const ofTheLevel = ["spawn_position", "set_ticking_state", "world_border_center"];

/** @param {Point} at */
const placeKey = ({ x, y, z }) => `${x},${y},${z}`;

/** @param {Array<[number, number]>} mask */
const bitsOf = ([[high, low] = [0, 0]]) =>
  [...Array(64).keys()].filter((bit) => ((bit < 32 ? low : high) >>> (bit % 32)) & 1);

export class Ledger {
  /** @type {Record<string, any>} */
  player = {};
  /** @type {Record<string, any>} */
  level = {};
  /** @type {Map<string, Record<string, any>>} Block entities, light and biomes, by chunk. */
  chunks = new Map();
  /** @type {Map<number, Record<string, any>>} Attributes, effects and riders, by entity. */
  entities = new Map();
  /** @type {number | undefined} The game mode that the tab list has the player in. */
  listedMode;

  #world;
  #blockAt;

  /**
   * @param {World} world
   * @param {(at: Point) => string | undefined} blockAt
   */
  constructor(world, blockAt) {
    this.#world = world;
    this.#blockAt = blockAt;
  }

  /**
   * Call it before the world or the bot has heard of the packet.
   *
   * @param {string} name
   * @param {any} packet
   */
  apply(name, packet) {
    if (name === "login" || name === "respawn") {
      if (name === "login" || packet.worldState.name !== this.#world.name) {
        this.level = {};
        this.chunks.clear();
        this.entities.clear();
      }
      this.entities.delete(this.#world.self.id);
      this.player = { mode: packet.worldState.gamemode };
      this.level.dimension = packet.worldState.dimension;
    }
    this.#applyToPlayer(name, packet);
    this.#applyToLevel(name, packet);
    this.#applyToChunks(name, packet);
    this.#applyToEntities(name, packet);
  }

  /**
   * @param {string} name
   * @param {any} packet
   */
  #applyToPlayer(name, packet) {
    const { player } = this;
    const own = packet?.entityId === this.#world.self.id;
    if (ofThePlayer.includes(name)) {
      player[name] = packet;
    } else if (name === "position") {
      player.position = { ...packet, teleportId: 0 };
    } else if (name === "game_state_change" && packet.reason === "change_game_mode") {
      player.mode = gameModes[packet.gameMode];
    } else if (name === "window_items" && packet.windowId === 0) {
      player.inventory = [...packet.items];
    } else if (name === "set_slot" && packet.windowId === 0) {
      (player.inventory ??= [])[packet.slot] = packet.item;
    } else if (name === "set_cooldown") {
      player[`cooldown ${packet.itemID ?? packet.cooldownGroup}`] = packet.cooldownTicks > 0;
    } else if (name === "entity_status" && own && packet.entityStatus >= 24) {
      player.operatorLevel = packet.entityStatus - 24;
    } else if (name === "entity_metadata" && own) {
      for (const { key, value } of packet.metadata) {
        player[`metadata ${key}`] = value;
      }
    } else if (name === "player_info" && packet.action.update_game_mode) {
      for (const { uuid, gamemode } of packet.data) {
        this.listedMode = uuid === this.#world.self.uuid ? gamemode : this.listedMode;
      }
    }
  }

  /**
   * @param {string} name
   * @param {any} packet
   */
  #applyToLevel(name, packet) {
    const { level } = this;
    if (ofTheLevel.includes(name) || name === "update_time") {
      level[name] = packet;
    } else if (name === "initialize_world_border" || name === "world_border_size") {
      level.border = packet.newDiameter ?? packet.diameter;
    } else if (name === "game_state_change" && packet.reason.endsWith("_raining")) {
      level.raining = packet.reason === "start_raining";
    } else if (name === "game_state_change" && packet.reason.endsWith("_level_change")) {
      level[packet.reason] = packet.gameMode;
    }
  }

  /**
   * @param {string} name
   * @param {any} packet
   */
  #applyToChunks(name, packet) {
    if (name === "map_chunk") {
      /** @type {Record<string, any>} */
      const chunk = {};
      for (const { x, y, z, nbtData } of packet.blockEntities) {
        const at = { x: packet.x * 16 + x, y, z: packet.z * 16 + z };
        chunk[placeKey(at)] = nbtData && plain(nbtData);
      }
      this.chunks.set(`${packet.x},${packet.z}`, chunk);
    } else if (name === "unload_chunk") {
      this.chunks.delete(`${packet.chunkX},${packet.chunkZ}`);
    } else if (name === "tile_entity_data") {
      this.#chunkOf(packet.location)[placeKey(packet.location)] = plain(packet.nbtData);
    } else if (name === "block_change") {
      this.#change(packet.location, packet.type);
    } else if (name === "multi_block_change") {
      const { x, y, z } = packet.chunkCoordinates;
      for (const bits of packet.records) {
        const at = { x: x * 16 + ((bits >> 8) & 15), y: y * 16 + (bits & 15) };
        this.#change({ ...at, z: z * 16 + ((bits >> 4) & 15) }, bits >>> 12);
      }
    } else if (name === "update_light") {
      const chunk = this.#chunkOf({ x: packet.chunkX * 16, y: 0, z: packet.chunkZ * 16 });
      for (const source of ["Sky", "Block"]) {
        const lit = `${source.toLowerCase()}Light`;
        bitsOf(packet[`empty${source}LightMask`]).forEach((bit) => (chunk[lit + bit] = 0));
        bitsOf(packet[`${lit}Mask`]).forEach((bit, i) => (chunk[lit + bit] = packet[lit][i][0]));
      }
    }
  }

  /**
   * @param {string} name
   * @param {any} packet
   */
  #applyToEntities(name, packet) {
    const entity = () => {
      this.entities.set(packet.entityId, this.entities.get(packet.entityId) ?? {});
      return /** @type {Record<string, any>} */ (this.entities.get(packet.entityId));
    };
    if (name === "entity_destroy") {
      packet.entityIds.forEach((/** @type {number} */ id) => this.entities.delete(id));
    } else if (name === "entity_effect") {
      entity()[`effect ${packet.effectId}`] = packet.amplifier;
    } else if (name === "remove_entity_effect") {
      delete entity()[`effect ${packet.effectId}`];
    } else if (name === "set_passengers") {
      entity().riders = packet.passengers;
    } else if (name === "entity_update_attributes") {
      for (const { key, ...attribute } of packet.properties) {
        entity()[key] = attribute;
      }
    }
  }

  /** @param {Point} at */
  #chunkOf({ x, z }) {
    return this.chunks.get(`${x >> 4},${z >> 4}`) ?? {};
  }

  /**
   * A block entity goes with its block.
   *
   * @param {Point} at
   * @param {number} state
   */
  #change(at, state) {
    const chunk = this.#chunkOf(at);
    if (
      placeKey(at) in chunk &&
      this.#blockAt(at) !== this.#world.game.blocksByStateId[state].name
    ) {
      delete chunk[placeKey(at)];
    }
  }
}
