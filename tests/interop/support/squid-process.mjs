// flying-squid, in a process of its own because it takes over its process's input, exit and
// errors. squid.mjs starts this, and is told the port and when things happen.

import { createRequire } from "node:module";

import { mend } from "./squid-mends.mjs";
import { groundLevel, stateOf } from "./upstream-level.mjs";
import { patience } from "./patience.mjs";

const load = createRequire(import.meta.url);
const { createMCServer } = load("flying-squid");
const { Vec3 } = load("vec3");

const { release, plugins } = JSON.parse(process.argv[2]);
const swordDamage = 5;
const Column = load("prismarine-chunk")(release);

/** @param {object} message */
const tell = (message) => process.send?.({ ...message, time: process.hrtime.bigint() });

const serv = createMCServer({
  host: "127.0.0.1",
  port: 0,
  version: release,
  "online-mode": false,
  "max-players": 10,
  "max-entities": 100,
  "view-distance": 2,
  "player-list-text": { header: "flying-squid", footer: release },
  gameMode: 0,
  difficulty: 1,
  generation: { name: "empty", options: {} },
  kickTimeout: patience,
  plugins,
  // With this, an error ends the process instead of being logged.
  debug: () => {},
});
mend(serv);

serv.overworld.chunkGenerator = () => {
  const column = new Column();
  for (let i = 0; i < 16 * 16; i++) {
    const at = new Vec3(i & 15, groundLevel - 1, i >> 4);
    column.setBlockStateId(at, stateOf(release, "grass_block"));
  }
  return column;
};
serv.getSpawnPoint = async () => new Vec3(2.5 + 3 * serv.players.length, groundLevel, 8.5);

serv.on("ready", () => tell({ port: serv.listeningPort }));
serv.on("changeTime", () => tell({ age: serv.tickCount }));
serv.on("newPlayer", (/** @type {any} */ player) => {
  const moved = (/** @type {any} */ { x, y, z }) =>
    tell({ moved: player.username, to: { x, y, z } });
  player._client.on("position", moved).on("position_look", moved);
  // It knows nothing of weapons, and a fight of fists takes twenty blows.
  player.on("attack", (/** @type {any} */ attack) => (attack.damage = swordDamage));
});

process.on("message", (/** @type {any} */ { at, block, banish }) => {
  if (banish) {
    serv.getPlayer(banish).world = serv.netherworld;
    tell({ banished: banish });
  } else {
    serv.setBlock(serv.overworld, new Vec3(at.x, at.y, at.z), stateOf(release, block));
  }
});
process.on("disconnect", () => process.exit());
