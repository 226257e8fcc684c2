// Packets that decode, but that the retail client disconnects on or silently ignores.

/** @import { Body, World } from "./world.mjs" */

import assert from "node:assert/strict";

import { checkChunk } from "./chunk-rules.mjs";
import { chunkKey } from "./world.mjs";

const maxNameLength = 16;

/** A key that is missing here fails the test, until someone has looked up its serializer. */
const serializers = new Map(
  Object.entries({
    shared_flags: "byte",
    air_supply: "int",
    custom_name: "optional_component",
    custom_name_visible: "boolean",
    silent: "boolean",
    no_gravity: "boolean",
    pose: "pose",
    ticks_frozen: "int",
    living_entity_flags: "byte",
    health: "float",
    sleeping_pos: "optional_block_pos",
    player_absorption: "float",
    score: "int",
    player_mode_customisation: "byte",
    mob_flags: "byte",
    client_flags: "byte",
    baby: "boolean",
    item: "item_stack",
    item_stack: "item_stack",
    fireworks_item: "item_stack",
    shot_at_angle: "boolean",
    pierce_level: "byte",
    in_ground: "boolean",
    fuse: "int",
    block_state: "block_state",
    show_bottom: "boolean",
  }),
);

/** Swings of either hand. */
const swings = [0, 3];

/**
 * The client ignores a packet about an entity that it does not have.
 *
 * @param {World} world
 * @param {number} id
 * @returns {Pick<Body, "kind">}
 */
function entity(world, id) {
  const found = id === world.self.id ? { kind: "player" } : world.bodies.get(id);
  assert(found, `there is no entity ${id}`);
  return found;
}

/**
 * @param {World} world
 * @param {number} id
 */
function checkLiving(world, id) {
  const { kind } = entity(world, id);
  assert(world.metadataKeys(kind)[9] === "health", `${kind} is not living`);
}

/**
 * @param {World} world
 * @param {{ itemCount: number, itemId?: number, components?: any[] }} stack
 */
function checkItem(world, { itemCount, itemId, components = [] }) {
  assert(itemCount === 0 || Number(itemId) in world.game.items, `there is no item ${itemId}`);
  for (const { data } of components.filter(({ type }) => type === "trim")) {
    for (const part of ["material", "pattern"]) {
      const id = data[part][`${part}Id`];
      const entry = world.registries.get(`minecraft:trim_${part}`)?.[id];
      assert(id === undefined || entry, `there is no trim ${part} ${id}`);
    }
  }
}

/**
 * @param {World} world
 * @param {{ x: number, z: number }} chunk
 * @param {number} state
 */
function checkBlockChange(world, { x, z }, state) {
  assert(world.chunks.has(chunkKey(x, z)), `chunk ${chunkKey(x, z)} is not loaded`);
  assert(state in world.game.blocksByStateId, `there is no block state ${state}`);
}

/**
 * @param {World} world
 * @param {{ worldState: { dimension: number } }} packet
 */
function checkDimension(world, { worldState: { dimension } }) {
  const type = world.registries.get("minecraft:dimension_type")?.[dimension];
  assert(type, `there is no dimension type ${dimension}`);
}

/** @type {Record<string, (world: World, packet: any) => void>} By minecraft-protocol's names. */
const rules = {
  login: checkDimension,
  respawn: checkDimension,
  map_chunk: checkChunk,

  success(_world, { username }) {
    assert(username.length <= maxNameLength, `the name ${username} is too long`);
  },

  player_info(world, { action, data }) {
    for (const { uuid, player } of action.add_player ? data : []) {
      assert(player.name.length <= maxNameLength, `the name ${player.name} is too long`);
      const known = world.profiles.get(uuid)?.name ?? player.name;
      assert(known === player.name, `the UUID of ${player.name} is in use by ${known}`);
      for (const { name, signature } of player.properties) {
        assert(name !== "textures" || signature, `the skin of ${player.name} is unsigned`);
      }
    }
  },

  spawn_entity(world, { entityId, objectUUID, type }) {
    const kind = world.game.entities[type]?.name;
    assert(kind, `there is no entity type ${type}`);
    for (const other of [world.self, ...world.bodies.values()]) {
      assert(other.id !== entityId, `the entity id ${entityId} is in use`);
      assert(other.uuid !== objectUUID, `the UUID ${objectUUID} is in use`);
    }
    const introduced = kind !== "player" || world.profiles.has(objectUUID);
    assert(introduced, "a player is spawned before its player-info entry");
  },

  entity_metadata(world, { entityId, metadata }) {
    const { kind } = entity(world, entityId);
    for (const { key: index, type, value } of metadata) {
      const key = world.metadataKeys(kind)[index];
      assert(key, `${kind} has no metadata index ${index}`);
      const mainHand = world.protocol < 774 ? "byte" : "humanoid_arm";
      const expected = key === "player_main_hand" ? mainHand : serializers.get(key);
      assert(type === expected, `${key} of ${kind} has the serializer ${type}, not ${expected}`);
      if (type === "item_stack") {
        checkItem(world, value);
      }
    }
  },

  entity_equipment(world, { entityId, equipments }) {
    checkLiving(world, entityId);
    const slots = world.protocol < 770 ? 7 : 8;
    for (const { slot, item } of equipments) {
      assert(slot < slots, `there is no equipment slot ${slot}`);
      checkItem(world, item);
    }
  },

  animation(world, { entityId, animation }) {
    if (swings.includes(animation)) {
      checkLiving(world, entityId);
    }
  },

  entity_update_attributes(world, { entityId }) {
    checkLiving(world, entityId);
  },

  collect(world, { collectedEntityId, collectorEntityId }) {
    entity(world, collectedEntityId);
    checkLiving(world, collectorEntityId);
  },

  damage_event(world, { sourceTypeId }) {
    const type = world.registries.get("minecraft:damage_type")?.[sourceTypeId];
    assert(type, `there is no damage type ${sourceTypeId}`);
  },

  block_change(world, { location: { x, z }, type }) {
    checkBlockChange(world, { x: x >> 4, z: z >> 4 }, type);
  },

  multi_block_change(world, { chunkCoordinates, records }) {
    for (const record of records) {
      checkBlockChange(world, chunkCoordinates, record >>> 12);
    }
  },
};

/** Their `entityId` is new, or is only a key. */
const needNoEntity = new Set(["login", "spawn_entity", "block_break_animation"]);

/**
 * Throws if the retail client, knowing `world`, would refuse or ignore the packet.
 *
 * @param {World} world
 * @param {string} name
 * @param {any} packet
 */
export function checkPacket(world, name, packet) {
  if (packet?.entityId !== undefined && !needNoEntity.has(name)) {
    entity(world, packet.entityId);
  }
  rules[name]?.(world, packet);
}
