// What a client knows, kept the way the retail client keeps it. Blocks are left to
// prismarine-chunk, and judging the packets to rules.mjs.
//
// mineflayer tracks entities too, but more loosely: it adds relative moves to the position rather
// than to a base on a grid of 1/4096, from 1.21.2 on it reads a teleport's float angles as bytes,
// and it makes up an entity for any id that it has not seen.

import minecraftData from "minecraft-data";

import { plain } from "./nbt.mjs";

/** @typedef {{ x: number, y: number, z: number }} Point */

/**
 * @typedef {object} Profile
 * @property {string} name
 * @property {Array<{ name: string, value: string, signature?: string }>} properties
 */

/**
 * @typedef {object} Body
 * @property {number} id
 * @property {string} uuid
 * @property {string} kind Without its namespace: `zombie`.
 * @property {string} [name] A player's.
 * @property {Point} position
 * @property {Point} base What the next relative move is added to.
 * @property {number} yaw Degrees, as are the other angles.
 * @property {number} pitch
 * @property {number} headYaw
 * @property {boolean} onGround
 * @property {Record<string, any>} metadata By minecraft-data's keys: `pose`, `health`.
 * @property {Record<string, string>} equipment Item names by slot: `main_hand`, `head`.
 */

const equipmentSlots = ["main_hand", "off_hand", "feet", "legs", "chest", "head", "body", "saddle"];
const stepsPerBlock = 4096;

/** The dimension types that a client with the core pack knows by name alone. */
const coreDimensions = new Map([
  ["minecraft:overworld", { min_y: -64, height: 384, has_skylight: 1 }],
  ["minecraft:the_nether", { min_y: 0, height: 256, has_skylight: 0 }],
  ["minecraft:the_end", { min_y: 0, height: 256, has_skylight: 0 }],
]);

/** @param {number} angle In 256ths of a turn. */
const degrees = (angle) => (angle * 360) / 256;

/** @param {Point} point */
const pointOf = ({ x, y, z }) => ({ x, y, z });

/**
 * @param {number} base
 * @param {number} steps
 */
const moved = (base, steps) =>
  steps === 0 ? base : (Math.round(base * stepsPerBlock) + steps) / stepsPerBlock;

/**
 * @param {number} x
 * @param {number} z
 */
export const chunkKey = (x, z) => `${x},${z}`;

export class World {
  /** @type {Map<string, Array<{ name: string, data: any }>>} */
  registries = new Map();
  /** @type {Map<string, Map<string, number[]>>} By registry, then by name. */
  tags = new Map();
  /** @type {Map<string, Profile>} The player-info entries, by UUID. */
  profiles = new Map();
  /** @type {Map<number, Body>} */
  bodies = new Map();
  /** @type {Set<string>} */
  chunks = new Set();

  /** The world's name, which changes with each respawn that clears it. */
  name = "";
  dimension = { min_y: 0, height: 0, has_skylight: 0 };
  centre = { x: 0, z: 0 };
  viewDistance = 0;
  self = { id: -1, uuid: "" };
  /** @type {Point | undefined} Where the server last put the viewer. */
  placedAt;
  #toldChunksFollow = false;

  /** @param {string} release */
  constructor(release) {
    this.game = minecraftData(release);
    this.protocol = Number(this.game.version.version);
  }

  /** Whether the retail client would have closed its loading screen. */
  get entered() {
    const at = this.placedAt;
    return (
      this.#toldChunksFollow &&
      at !== undefined &&
      this.chunks.has(chunkKey(Math.floor(at.x / 16), Math.floor(at.z / 16)))
    );
  }

  /** @param {string} kind */
  metadataKeys(kind) {
    return this.game.entitiesByName[kind].metadataKeys ?? [];
  }

  /**
   * @param {string} name minecraft-protocol's name for the packet.
   * @param {any} packet
   */
  apply(name, packet) {
    const body = this.bodies.get(packet?.entityId);
    if (body) {
      this.#applyTo(body, name, packet);
    }

    switch (name) {
      case "success":
        this.self.uuid = packet.uuid;
        break;
      case "registry_data":
        this.registries.set(
          packet.id,
          packet.entries.map((/** @type {any} */ { key, value }) => ({
            name: key,
            data: value && plain(value),
          })),
        );
        break;
      case "tags":
        for (const { tagType, tags } of packet.tags) {
          const named = tags.map((/** @type {any} */ tag) => [tag.tagName, tag.entries]);
          this.tags.set(tagType, new Map(named));
        }
        break;
      case "login":
        this.self.id = packet.entityId;
        this.viewDistance = packet.viewDistance;
        this.name = "";
        this.#enter(packet.worldState);
        break;
      case "respawn":
        this.#enter(packet.worldState);
        break;
      case "position":
        this.placedAt = pointOf(packet);
        break;
      case "game_state_change":
        this.#toldChunksFollow ||= packet.reason === "level_chunks_load_start";
        break;
      case "update_view_distance":
        this.viewDistance = packet.viewDistance;
        break;
      case "update_view_position":
        this.centre = { x: packet.chunkX, z: packet.chunkZ };
        break;
      case "map_chunk":
        this.chunks.add(chunkKey(packet.x, packet.z));
        break;
      case "unload_chunk":
        this.chunks.delete(chunkKey(packet.chunkX, packet.chunkZ));
        break;
      case "player_info":
        for (const { uuid, player } of packet.action.add_player ? packet.data : []) {
          this.profiles.set(uuid, this.profiles.get(uuid) ?? player);
        }
        break;
      case "player_remove":
        packet.players.forEach((/** @type {string} */ uuid) => this.profiles.delete(uuid));
        break;
      case "spawn_entity":
        this.#spawn(packet);
        break;
      case "collect":
        // Every stack that we drop is of one, so none is left over.
        if (this.bodies.get(packet.collectedEntityId)?.kind !== "experience_orb") {
          this.bodies.delete(packet.collectedEntityId);
        }
        break;
      case "entity_destroy":
        packet.entityIds.forEach((/** @type {number} */ id) => this.bodies.delete(id));
        break;
    }
  }

  /** @param {{ name: string, dimension: number }} world */
  #enter({ name, dimension }) {
    if (name !== this.name) {
      this.bodies.clear();
      this.chunks.clear();
      this.centre = { x: 0, z: 0 };
    }
    const type = this.registries.get("minecraft:dimension_type")?.[dimension];
    this.name = name;
    this.dimension = type?.data ?? coreDimensions.get(type?.name ?? "");
    this.placedAt = undefined;
    this.#toldChunksFollow = false;
  }

  /** @param {any} packet */
  #spawn(packet) {
    this.bodies.set(packet.entityId, {
      id: packet.entityId,
      uuid: packet.objectUUID,
      kind: this.game.entities[packet.type].name,
      name: this.profiles.get(packet.objectUUID)?.name,
      position: pointOf(packet),
      base: pointOf(packet),
      yaw: degrees(packet.yaw),
      pitch: degrees(packet.pitch),
      headYaw: degrees(packet.headPitch), // minecraft-data misnames it.
      onGround: false,
      metadata: {},
      equipment: {},
    });
  }

  /**
   * @param {Body} body
   * @param {string} name
   * @param {any} packet
   */
  #applyTo(body, name, packet) {
    const move = () => {
      const { x, y, z } = body.base;
      body.base = { x: moved(x, packet.dX), y: moved(y, packet.dY), z: moved(z, packet.dZ) };
      body.position = body.base;
    };
    /** @param {(angle: number) => number} toDegrees */
    const turn = (toDegrees) => {
      body.yaw = toDegrees(packet.yaw);
      body.pitch = toDegrees(packet.pitch);
    };

    body.onGround = packet.onGround ?? body.onGround;
    switch (name) {
      case "rel_entity_move":
        move();
        break;
      case "entity_look":
        turn(degrees);
        break;
      case "entity_move_look":
        move();
        turn(degrees);
        break;
      case "sync_entity_position":
        body.position = body.base = pointOf(packet);
        turn(Number);
        break;
      case "entity_teleport":
        body.position = pointOf(packet);
        if (this.protocol < 768) {
          body.base = body.position;
          turn(degrees);
        } else {
          turn(Number);
        }
        break;
      case "entity_head_rotation":
        body.headYaw = degrees(packet.headYaw);
        break;
      case "entity_metadata":
        for (const { key, value } of packet.metadata) {
          body.metadata[this.metadataKeys(body.kind)[key]] = value;
        }
        break;
      case "entity_equipment":
        for (const { slot, item } of packet.equipments) {
          if (item.itemCount > 0) {
            body.equipment[equipmentSlots[slot]] = this.game.items[item.itemId].name;
          } else {
            delete body.equipment[equipmentSlots[slot]];
          }
        }
        break;
    }
  }
}
