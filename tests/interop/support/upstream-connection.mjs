// What the scripted server can tell one player, in the same words for every protocol.

/** @import { Socket } from "node:net" */
/** @import { Figure, Upstream } from "./upstream.mjs" */
/** @import { Level } from "./upstream-level.mjs" */
/** @import { Point } from "./world.mjs" */

import assert from "node:assert/strict";

import { skinOf, text } from "./mcpr-writer.mjs";
import { stateOf } from "./upstream-level.mjs";
import { Link } from "./upstream-link.mjs";
import { registriesOf, tagsOf } from "./upstream-registries.mjs";

/** @typedef {"survival" | "creative" | "adventure" | "spectator"} GameMode */
/** @typedef {Point & { yaw?: number, pitch?: number }} Place Angles are in degrees. */

const gameModes = ["survival", "creative", "adventure", "spectator"];
const abilities = { survival: 0, creative: 0x0d, adventure: 0, spectator: 0x07 };
const stepsPerBlock = 4096;
const chunksPerBatch = 9;
const inventorySize = 46;
const deathStatus = 3;
const still = { dx: 0, dy: 0, dz: 0 };

/** @param {number} degrees */
const angleByte = (degrees) => (Math.floor((degrees * 256) / 360) << 24) >> 24;

/** @param {Point} point */
const pointOf = ({ x, y, z }) => ({ x, y, z });

export class Connection extends Link {
  /** @type {Figure} The player, from `logIn` on. Its position is the last that either side gave. */
  self = /** @type {any} */ (undefined);
  /** @type {Array<{ name: string, count: number } | undefined>} By slot of the player's window. */
  inventory = new Array(inventorySize).fill(undefined);
  /** @type {GameMode} */
  gameMode = "survival";
  /** Whether the script has run to its end. */
  ready = false;

  #upstream;
  /** @type {Map<number, Point>} What each entity's next relative move is added to. */
  #bases = new Map();
  #serial = 0;
  #chatIndex = 0;

  /**
   * @param {Socket} socket
   * @param {Upstream} upstream
   */
  constructor(socket, upstream) {
    super(socket, upstream.release);
    this.#upstream = upstream;
    this.level = upstream.overworld;

    for (const name of ["position", "position_look"]) {
      this.on(name, (at) => (this.self.position = pointOf(at)));
    }
    // Vanilla answers a click that is out of date with the whole window.
    this.on("window_click", ({ stateId }) => stateId === -1 && this.sendInventory());
  }

  /** All that a vanilla server does between a client's `login_start` and its first step. */
  async join() {
    await this.logIn();
    await this.configure();
    this.enter();
  }

  /** @param {{ uuid?: string, name?: string }} [identity] As a forwarding proxy would give it. */
  async logIn(identity = {}) {
    const { name = this.received("login_start")[0].username, uuid } = identity;
    this.self = this.#upstream.player(name, this.#upstream.spawnPoint, uuid);
    if (this.#upstream.compression >= 0) {
      this.compress(this.#upstream.compression);
    }
    this.write("success", { uuid: this.self.uuid, username: name, properties: [] });
    await this.next("login_acknowledged");
  }

  async configure() {
    const brand = Buffer.from("\x08scripted");
    this.write("custom_payload", { channel: "minecraft:brand", data: brand });
    this.write("feature_flags", { features: ["minecraft:vanilla"] });
    const core = { namespace: "minecraft", id: "core", version: this.release };
    this.write("select_known_packs", { packs: [core] });
    const { packs } = await this.next("select_known_packs");

    const registries = registriesOf(this.protocol);
    for (const { id, entries } of registries) {
      const names = entries.map(({ key }) => ({ key }));
      this.write("registry_data", { id, entries: packs.length > 0 ? names : entries });
    }
    this.write("tags", { tags: tagsOf(registries) });
    this.write("finish_configuration");
    await this.next("finish_configuration");
  }

  /** Starts play, in `level` and at the player's position. */
  enter() {
    this.#bases.clear();
    this.#chatIndex = 0;
    this.write("login", {
      entityId: this.self.id,
      worldNames: this.#upstream.levels.map(({ name }) => name),
      maxPlayers: 20,
      viewDistance: Math.max(2, this.#upstream.radius),
      simulationDistance: 2,
      enableRespawnScreen: true,
      worldState: this.#worldState(),
    });
    this.write("difficulty", { difficulty: "normal", difficultyLocked: false });
    this.write("held_item_slot", { slot: 0 });
    this.declareCommands(["msg", "report"]);
    this.list(this.self, this.gameMode);
    this.#arrive(this.self.position);
  }

  /** Goes back to configuration and into play again, as when a network switches servers. */
  async reconfigure() {
    this.write("start_configuration");
    await this.next("configuration_acknowledged");
    await this.configure();
    this.enter();
  }

  /**
   * After a death, or into another dimension.
   *
   * @param {Level} [level]
   * @param {Place} [at]
   */
  respawn(level = this.level, at = this.#upstream.spawnPoint) {
    if (level !== this.level) {
      this.#bases.clear();
    }
    this.level = level;
    this.write("respawn", { worldState: this.#worldState(), copyMetadata: 0 });
    this.#arrive(at);
  }

  /** @param {string[]} names Each takes any text. */
  declareCommands(names) {
    const rest = { name: "text", parser: "brigadier:string", properties: "GREEDY_PHRASE" };
    const nodes = [
      { flags: { command_node_type: 0 }, children: names.map((_, i) => i + 2) },
      { flags: { command_node_type: 2, has_command: 1 }, children: [], extraNodeData: rest },
      ...names.map((name) => ({
        flags: { command_node_type: 1 },
        children: [1],
        extraNodeData: { name },
      })),
    ];
    this.write("declare_commands", { nodes, rootIndex: 0 });
  }

  /**
   * Moves the player, and returns the id that the client must confirm.
   *
   * @param {Place} to
   */
  teleport(to) {
    const teleportId = ++this.#serial;
    this.self.position = pointOf(to);
    this.write("position", { teleportId, yaw: 0, pitch: 0, ...to, ...still, flags: {} });
    return teleportId;
  }

  /**
   * Centres the view on a place, and sends the chunks around it in batches.
   *
   * @param {Point} around
   */
  sendChunks(around) {
    const [chunkX, chunkZ] = [Math.floor(around.x / 16), Math.floor(around.z / 16)];
    this.write("update_view_position", { chunkX, chunkZ });

    const { radius } = this.#upstream;
    const span = Array.from({ length: 2 * radius + 1 }, (_, i) => i - radius);
    const offsets = span.flatMap((x) => span.map((z) => [x, z]));
    // Farthest first, so that a client whose loading screen has closed has them all.
    offsets.sort((a, b) => Math.hypot(...b) - Math.hypot(...a));
    while (offsets.length > 0) {
      const batch = offsets.splice(0, chunksPerBatch);
      this.write("chunk_batch_start");
      for (const [x, z] of batch) {
        this.write("map_chunk", this.level.chunk(this.release, chunkX + x, chunkZ + z));
      }
      this.write("chunk_batch_finished", { batchSize: batch.length });
    }
  }

  /**
   * Tells this player alone. `Upstream.setBlock` changes the world itself.
   *
   * @param {Point} location
   * @param {string} block
   */
  setBlock(location, block) {
    this.write("block_change", { location, type: stateOf(this.release, block) });
  }

  /**
   * Adds a player to the tab list.
   *
   * @param {Figure} player
   * @param {GameMode} [mode]
   */
  list({ uuid, name = "" }, mode = "survival") {
    const player = { name, properties: [skinOf(name)] };
    this.write("player_info", {
      action: {
        add_player: true,
        update_game_mode: true,
        update_listed: true,
        update_latency: true,
      },
      data: [{ uuid, player, gamemode: gameModes.indexOf(mode), listed: 1, latency: 30 }],
    });
  }

  /** @param {Figure} player */
  unlist({ uuid }) {
    this.write("player_remove", { players: [uuid] });
  }

  /**
   * @param {GameMode} mode
   * @param {Figure} [player]
   */
  setGameMode(mode, player = this.self) {
    const gamemode = gameModes.indexOf(mode);
    const data = [{ uuid: player.uuid, gamemode }];
    this.write("player_info", { action: { update_game_mode: true }, data });
    if (player === this.self) {
      this.gameMode = mode;
      this.write("game_state_change", { reason: "change_game_mode", gameMode: gamemode });
      this.#sendAbilities();
    }
  }

  /**
   * Shows a figure where it now is. A player is listed first.
   *
   * @param {Figure} figure
   */
  spawn(figure) {
    if (figure.kind === "player") {
      this.list(figure);
    }
    this.#bases.set(figure.id, figure.position);
    this.write("spawn_entity", {
      entityId: figure.id,
      objectUUID: figure.uuid,
      type: this.game.entitiesByName[figure.kind].id,
      ...figure.position,
      pitch: 0,
      yaw: 0,
      headPitch: 0,
      objectData: 0,
      velocity: { x: 0, y: 0, z: 0 },
    });
  }

  /** @param {Figure} figure */
  sees(figure) {
    return this.#bases.has(figure.id);
  }

  /**
   * Moves a figure: by a relative move if that reaches, and otherwise by a teleport.
   *
   * @param {Figure} figure
   * @param {Place} [to]
   */
  move(figure, to = figure.position) {
    const base = this.#bases.get(figure.id);
    assert(base, `${this.self.name} has not been sent entity ${figure.id}`);
    figure.position = pointOf(to);
    this.#bases.set(figure.id, figure.position);

    const { yaw = 0, pitch = 0 } = to;
    const [dX, dY, dZ] = /** @type {const} */ (["x", "y", "z"]).map(
      (axis) => Math.round(to[axis] * stepsPerBlock) - Math.round(base[axis] * stepsPerBlock),
    );
    const common = { entityId: figure.id, ...figure.position, onGround: true };
    const bytes = { yaw: angleByte(yaw), pitch: angleByte(pitch) };
    if ([dX, dY, dZ].every((steps) => Math.abs(steps) < 2 ** 15)) {
      this.write("entity_move_look", { ...common, dX, dY, dZ, ...bytes });
    } else if (this.protocol < 768) {
      this.write("entity_teleport", { ...common, ...bytes });
    } else {
      this.write("sync_entity_position", { ...common, ...still, yaw, pitch });
    }
    if (to.yaw !== undefined) {
      this.write("entity_head_rotation", { entityId: figure.id, headYaw: bytes.yaw });
    }
  }

  /** @param {...Figure} figures */
  remove(...figures) {
    figures.forEach(({ id }) => this.#bases.delete(id));
    this.write("entity_destroy", { entityIds: figures.map(({ id }) => id) });
  }

  /** @param {Figure} figure */
  swing({ id }) {
    this.write("animation", { entityId: id, animation: 0 });
  }

  /**
   * @param {Figure} figure
   * @param {string} item For the main hand.
   */
  equip({ id }, item) {
    const equipments = [{ slot: 0, item: this.#stack({ name: item, count: 1 }) }];
    this.write("entity_equipment", { entityId: id, equipments });
  }

  /**
   * @param {Figure} victim
   * @param {Figure} [attacker]
   * @param {string} [type]
   */
  damage(victim, attacker, type = attacker ? "player_attack" : "generic") {
    const source = attacker ? attacker.id + 1 : 0;
    this.write("damage_event", {
      entityId: victim.id,
      sourceTypeId: this.#idOf("damage_type", `minecraft:${type}`),
      sourceCauseId: source,
      sourceDirectId: source,
    });
  }

  /**
   * @param {number} health
   * @param {Figure} [figure]
   */
  setHealth(health, figure = this.self) {
    const metadata = [{ key: 9, type: "float", value: health }];
    this.write("entity_metadata", { entityId: figure.id, metadata });
    if (figure === this.self) {
      this.write("update_health", { health, food: 20, foodSaturation: 5 });
    }
  }

  /** @param {Figure} [figure] */
  kill(figure = this.self) {
    if (figure === this.self) {
      this.write("death_combat_event", {
        playerId: figure.id,
        message: text(`${figure.name} died`),
      });
    }
    this.write("entity_status", { entityId: figure.id, entityStatus: deathStatus });
    this.setHealth(0, figure);
  }

  /**
   * @param {number} slot 36 is the first of the hotbar.
   * @param {string} name
   * @param {number} [count]
   */
  give(slot, name, count = 1) {
    this.inventory[slot] = { name, count };
    const item = this.#stack(this.inventory[slot]);
    this.write("set_slot", { windowId: 0, stateId: ++this.#serial, slot, item });
  }

  sendInventory() {
    this.write("window_items", {
      windowId: 0,
      stateId: ++this.#serial,
      items: this.inventory.map((stack) => this.#stack(stack)),
      carriedItem: this.#stack(undefined),
    });
  }

  /**
   * Public player chat, unsigned.
   *
   * @param {Figure} from
   * @param {string} message
   * @param {string} [type]
   */
  chat(from, message, type = "chat") {
    this.write("player_chat", {
      globalIndex: this.#chatIndex++,
      senderUuid: from.uuid,
      index: 0,
      plainMessage: message,
      timestamp: BigInt(Date.now()),
      salt: 0n,
      previousMessages: [],
      filterType: 0,
      type: { chatType: this.#idOf("chat_type", `minecraft:${type}`) },
      networkName: text(from.name ?? ""),
    });
  }

  /**
   * @param {Figure} from
   * @param {string} message
   */
  whisper(from, message) {
    this.chat(from, message, "msg_command_incoming");
  }

  /** @param {string} message */
  announce(message) {
    this.write("system_chat", { content: text(message), isActionBar: false });
  }

  /**
   * @param {number} age The world's, in ticks.
   * @param {number} [timeOfDay]
   */
  setTime(age, timeOfDay = 6000) {
    this.write("update_time", {
      age: BigInt(age),
      time: BigInt(timeOfDay),
      tickDayTime: true,
      clockUpdates: [{ id: 0, totalTicks: timeOfDay, partialTick: 0, rate: 1 }],
    });
  }

  /** Sends a keep-alive, and waits for its answer. */
  async keepAlive() {
    const id = BigInt(++this.#serial);
    this.write("keep_alive", { keepAliveId: id });
    await this.until(`the answer to keep-alive ${id}`, () =>
      this.received("keep_alive").some(({ keepAliveId }) => BigInt(keepAliveId) === id),
    );
  }

  /** Sends a ping. By the time that it is answered, the client has had all that went before. */
  async ping() {
    const id = ++this.#serial;
    this.write("ping", { id });
    await this.until(`pong ${id}`, () => this.received("pong").some((pong) => pong.id === id));
  }

  /** Teleports the player to where they are, and waits until they confirm it. */
  async teleportInPlace() {
    const id = this.teleport(this.self.position);
    await this.until(`the confirmation of teleport ${id}`, () =>
      this.received("teleport_confirm").some(({ teleportId }) => teleportId === id),
    );
  }

  /** @param {() => void} writePackets */
  bundle(writePackets) {
    this.write("bundle_delimiter");
    writePackets();
    this.write("bundle_delimiter");
  }

  /** @param {string} reason */
  kick(reason) {
    this.write("kick_disconnect", { reason: text(reason) });
    this.end();
  }

  /** @param {Place} at */
  #arrive(at) {
    this.#sendAbilities();
    this.teleport(at);
    this.setTime(this.#upstream.age);
    const location = { x: 0, y: this.#upstream.spawnPoint.y, z: 0 };
    const globalPos = { dimensionName: this.level.name, location };
    this.write("spawn_position", { location, angle: 0, globalPos, yaw: 0, pitch: 0 });
    this.write("game_state_change", { reason: "level_chunks_load_start", gameMode: 0 });
    this.sendInventory();
    this.setHealth(20);
    this.write("experience", { experienceBar: 0, level: 0, totalExperience: 0 });
    this.sendChunks(at);
  }

  #sendAbilities() {
    const flags = abilities[this.gameMode];
    this.write("abilities", { flags, flyingSpeed: 0.05, walkingSpeed: 0.1 });
  }

  #worldState() {
    return {
      dimension: this.#idOf("dimension_type", this.level.type),
      name: this.level.name,
      hashedSeed: 7n,
      gamemode: this.gameMode,
      previousGamemode: 255,
      isFlat: true,
      portalCooldown: 0,
      seaLevel: 63,
    };
  }

  /**
   * @param {string} registry
   * @param {string} name
   */
  #idOf(registry, name) {
    const found = registriesOf(this.protocol).find(({ id }) => id === `minecraft:${registry}`);
    const id = found?.entries.findIndex(({ key }) => key === name) ?? -1;
    assert(id >= 0, `${registry} has no ${name}`);
    return id;
  }

  /** @param {{ name: string, count: number } | undefined} stack */
  #stack(stack) {
    return {
      itemCount: stack?.count ?? 0,
      itemId: stack && this.game.itemsByName[stack.name].id,
      addedComponentCount: 0,
      removedComponentCount: 0,
      components: [],
      removeComponents: [],
    };
  }
}
