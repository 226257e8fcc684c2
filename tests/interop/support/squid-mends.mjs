// flying-squid 1.12.0 sends some packets that the retail client would refuse, and leaves out some
// that it waits for. This mends those and no more: a hurt is still only an animation, health still
// goes only to its owner, and others still learn of a death only by entity status 3.

/** @typedef {Array<[name: string, packet: object]>} Packets */

const gameModes = ["survival", "creative", "adventure", "spectator"];
const still = { dx: 0, dy: 0, dz: 0, flags: {} };
const chunksFollow = { reason: "level_chunks_load_start", gameMode: 0 };
const lightLayers = 26;
const fullLight = new Array(2048).fill(0xff);

/**
 * @param {any} player
 * @returns {Packets[number]}
 */
function listing({ uuid, username, gameMode }) {
  const data = [{ uuid, player: { name: username, properties: [] }, gamemode: gameMode }];
  return ["player_info", { action: { add_player: true, update_game_mode: true }, data }];
}

/**
 * What to send in place of each kind of packet.
 *
 * @param {any} serv
 * @param {any} player
 * @param {Set<number>} shown The entities that the player's client has.
 * @returns {Record<string, (packet: any) => Packets>}
 */
function replacements(serv, player, shown) {
  const worldState = () => ({
    ...serv.registry.loginPacket.worldState,
    gamemode: gameModes[player.gameMode],
  });
  const floatAngles = serv.registry.version.version >= 768;

  return {
    login: (packet) => [
      ["login", { ...packet, worldState: worldState() }],
      listing(player),
      ["game_state_change", chunksFollow],
    ],
    respawn: () => [
      ["respawn", { worldState: worldState(), copyMetadata: 0 }],
      ["game_state_change", chunksFollow],
    ],
    // It lists nobody to a newcomer, and does not remove a dead player before they spawn again.
    spawn_entity: (packet) => {
      const entity = serv.entities[packet.entityId];
      /** @type {Packets} */
      const packets = entity.type === "player" ? [listing(entity)] : [];
      if (shown.has(entity.id)) {
        packets.push(["entity_destroy", { entityIds: [entity.id] }]);
      }
      shown.add(entity.id);
      return [...packets, ["spawn_entity", packet]];
    },
    entity_destroy: (packet) => {
      packet.entityIds.forEach((/** @type {number} */ id) => shown.delete(id));
      return [["entity_destroy", packet]];
    },
    position: (packet) => [["position", { ...packet, ...still }]],
    entity_teleport: (packet) => {
      const degrees = { yaw: (packet.yaw * 360) / 256, pitch: (packet.pitch * 360) / 256 };
      return floatAngles
        ? [["sync_entity_position", { ...packet, ...still, ...degrees }]]
        : [["entity_teleport", packet]];
    },
    player_info: (packet) =>
      packet.action.remove_player
        ? [["player_remove", { players: [packet.data[0].uuid] }]]
        : [["player_info", packet]],
    map_chunk: (packet) => {
      const skyLightMask = [[0, 2 ** lightLayers - 1]];
      const skyLight = new Array(lightLayers).fill(fullLight);
      return [["map_chunk", { ...packet, skyLightMask, skyLight, emptySkyLightMask: [] }]];
    },
    // Its world never ages.
    update_time: (packet) => [["update_time", { ...packet, age: BigInt(serv.tickCount) }]],
    // Its only sound has a name from 1.8, and is played at a 32nd of its distance from the origin.
    sound_effect: () => [],
  };
}

/** @param {any} serv */
export function mend(serv) {
  serv.on("newPlayer", (/** @type {any} */ player) => {
    player.entityType = serv.registry.entitiesByName.player.id;

    // It looks for the number of the request to respawn, and is given its name.
    player._client.prependListener("client_command", (/** @type {any} */ packet) => {
      packet.actionId = packet.actionId === "perform_respawn" ? 0 : packet.actionId;
    });

    const write = player._client.write.bind(player._client);
    const shown = new Set([player.id]);
    const table = replacements(serv, player, shown);
    player._client.write = (/** @type {string} */ name, /** @type {any} */ packet) => {
      // It tells of the moves of all who are near, even to a player who is still logging in.
      const unknown = "entityId" in packet && !shown.has(packet.entityId);
      if (!unknown || name === "spawn_entity") {
        (table[name]?.(packet) ?? [[name, packet]]).forEach((mended) => write(...mended));
      }
    };
  });

  // Its one call to the outside, for `/ban`.
  serv.getUUIDFromUsername = () => Promise.reject(new Error("names are not looked up"));
}
