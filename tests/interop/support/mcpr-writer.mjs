// Writes .mcpr files with minecraft-protocol and prismarine-chunk, and none of our own code.

/** @import { TestContext } from "node:test" */
/** @import { Point } from "./world.mjs" */

import { writeFileSync } from "node:fs";
import path from "node:path";
import { crc32 } from "node:zlib";

import { zipSync } from "fflate";
import minecraftData from "minecraft-data";
import minecraftProtocol from "minecraft-protocol";
import prismarineChunk from "prismarine-chunk";

import { scratchFolder } from "./program.mjs";

/** @typedef {{ name: string, type: string, minY: number, worldHeight: number }} Level */

const millisecondsPerTick = 50;
const still = { x: 0, y: 0, z: 0 };

const nextState = new Map([
  ["success", "configuration"],
  ["finish_configuration", "play"],
  ["start_configuration", "configuration"],
]);

/** @param {number} entity */
export const uuidOf = (entity) => `00000000-0000-4000-8000-${String(entity).padStart(12, "0")}`;

/** @param {string} value */
export const text = (value) => ({ type: "string", value });

/**
 * A profile's `textures` property, in the form that Mojang gives it.
 *
 * @param {string} name
 */
export function skinOf(name) {
  const textures = { SKIN: { url: `http://textures.example/${name}` } };
  const value = btoa(JSON.stringify({ profileName: name, textures }));
  return { name: "textures", value, signature: btoa(`signed for ${name}`) };
}

/** A server's side of one connection. Packets are written at `tick`, which the caller moves on. */
export class McprWriter {
  static self = 1;

  tick = 0;
  #state = "login";
  /** @type {Buffer[]} */
  #frames = [];
  /** @type {Map<string, any>} */
  #serializers = new Map();
  /** @type {Level[]} */
  #levels = [];

  /** @param {string} release */
  constructor(release) {
    this.release = release;
    this.game = minecraftData(release);
    this.protocol = Number(this.game.version.version);
    this.write("success", { uuid: uuidOf(McprWriter.self), username: "Camera", properties: [] });
  }

  /**
   * @param {string} name
   * @param {object} [params]
   * @returns {Buffer}
   */
  encode(name, params = {}) {
    const options = /** @type {any} */ ({
      state: this.#state,
      version: this.release,
      isServer: true,
    });
    if (!this.#serializers.has(this.#state)) {
      this.#serializers.set(this.#state, minecraftProtocol.createSerializer(options));
    }
    // Into zeros of our own: the library steps over the zero that starts an inline registry entry.
    const { proto } = this.#serializers.get(this.#state);
    const packet = Buffer.alloc(proto.sizeOf({ name, params }, "packet"));
    proto.write({ name, params }, packet, 0, "packet");
    return packet;
  }

  /**
   * @param {string} name
   * @param {object} [params]
   */
  write(name, params) {
    this.writeBytes(this.encode(name, params));
    this.#state = nextState.get(name) ?? this.#state;
  }

  /** @param {Buffer} packet */
  writeBytes(packet) {
    const header = Buffer.alloc(8);
    header.writeInt32BE(this.tick * millisecondsPerTick);
    header.writeInt32BE(packet.length, 4);
    this.#frames.push(header, packet);
  }

  /**
   * Sends the registries. Vanilla's dimension types go by name alone, and others with their data.
   *
   * @param {Level[]} levels
   */
  configure(levels) {
    this.#levels = levels;
    const int = (/** @type {number} */ value) => ({ type: "int", value });
    const entries = levels.map(({ type, minY, worldHeight }) => ({
      key: type,
      value: type.startsWith("minecraft:")
        ? undefined
        : { type: "compound", value: { min_y: int(minY), height: int(worldHeight) } },
    }));
    this.write("registry_data", { id: "minecraft:dimension_type", entries });
    this.write("registry_data", {
      id: "minecraft:damage_type",
      entries: [{ key: "minecraft:player_attack" }],
    });
    this.write("registry_data", {
      id: "minecraft:chat_type",
      entries: [{ key: "minecraft:chat" }, { key: "minecraft:msg_command_incoming" }],
    });
    if (this.protocol >= 775) {
      const clocks = [{ key: "minecraft:overworld" }];
      this.write("registry_data", { id: "minecraft:world_clock", entries: clocks });
    }
    this.write("finish_configuration");
  }

  /**
   * @param {"login" | "respawn"} packet
   * @param {Level} level
   * @param {Point} at
   */
  enter(packet, level, at) {
    this.write(packet, {
      entityId: McprWriter.self,
      worldNames: this.#levels.map(({ name }) => name),
      maxPlayers: 20,
      viewDistance: 8,
      simulationDistance: 8,
      worldState: {
        dimension: this.#levels.indexOf(level),
        name: level.name,
        hashedSeed: 7n,
        gamemode: "survival",
        previousGamemode: 255,
        death: { dimensionName: level.name, location: still },
        portalCooldown: 0,
        seaLevel: 63,
      },
      copyMetadata: 0,
    });
    const motion = { dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0 };
    this.write("position", { teleportId: 1, ...at, ...motion, flags: {} });
  }

  /**
   * @param {Level} level
   * @param {number} x
   * @param {number} z
   * @param {Array<[Point, number]>} blocks Places within the chunk, and their states.
   */
  chunk(level, x, z, blocks) {
    const Column = /** @type {any} */ (prismarineChunk)(this.release);
    const column = new Column(level);
    for (const [at, state] of blocks) {
      column.setBlockStateId(at, state);
    }
    this.write("map_chunk", {
      x,
      z,
      heightmaps: this.protocol < 770 ? { type: "compound", value: {} } : [{ type: 1, data: [1n] }],
      chunkData: column.dump(),
      blockEntities: [{ x: 1, z: 2, y: 3, type: 1, nbtData: { type: "compound", value: {} } }],
      ...column.dumpLight(),
    });
  }

  /**
   * Adds a player to the list, with every field that the version has.
   *
   * @param {number} entity
   * @param {string} name
   */
  list(entity, name) {
    const actions = ["add_player", "initialize_chat", "update_game_mode", "update_listed"];
    actions.push("update_latency", "update_display_name", "update_list_order", "update_hat");
    const key = { expireTime: 1n, keyBytes: Buffer.alloc(162), keySignature: Buffer.alloc(512) };
    const skin = skinOf(name);
    this.write("player_info", {
      action: Object.fromEntries(actions.map((action) => [action, true])),
      data: [
        {
          uuid: uuidOf(entity),
          player: { name, properties: [skin] },
          chatSession: { uuid: uuidOf(0), publicKey: key },
          gamemode: 0,
          listed: 1,
          latency: 30,
          displayName: text(`[VIP] ${name}`),
          listPriority: 300,
          showHat: true,
        },
      ],
    });
  }

  /**
   * @param {number} entityId
   * @param {string} kind
   * @param {Point} at
   */
  spawn(entityId, kind, at) {
    this.write("spawn_entity", {
      entityId,
      objectUUID: uuidOf(entityId),
      type: this.game.entitiesByName[kind].id,
      ...at,
      pitch: 0,
      yaw: 0,
      headPitch: 0,
      objectData: 0,
      velocity: { x: entityId % 3, y: 0, z: 5 * (entityId % 2) },
    });
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} [components]
   */
  item(name, components = {}) {
    return {
      itemCount: 1,
      itemId: this.game.itemsByName[name].id,
      addedComponentCount: Object.keys(components).length,
      removedComponentCount: 1,
      components: Object.entries(components).map(([type, data]) => ({ type, data })),
      removeComponents: [{ type: "rarity" }],
    };
  }

  /** The frames that were written since this was last called. */
  takeFrames() {
    return Buffer.concat(this.#frames.splice(0));
  }

  /**
   * Returns the file's path.
   *
   * @param {TestContext} t
   */
  save(t) {
    const packets = this.takeFrames();
    const metadata = {
      serverName: "play.example.org",
      duration: Math.max(1, this.tick * millisecondsPerTick),
      date: Date.UTC(2025, 0, 2),
      protocol: this.protocol,
    };
    const file = path.join(scratchFolder(t), "capture.mcpr");
    const zip = zipSync({
      "recording.tmcpr": packets,
      "recording.tmcpr.crc32": Buffer.from(String(crc32(packets))),
      "metaData.json": Buffer.from(JSON.stringify(metadata)),
    });
    writeFileSync(file, zip);
    return file;
  }
}
