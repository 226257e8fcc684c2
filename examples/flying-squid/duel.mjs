// A plugin for flying-squid, which runs behind Afterimage's proxy. `/duel NAME` records a fight to
// the death, and both players then watch it where it happened. docs/plugins.md says how to load it.

import { Afterimage } from "../../protocol/api/node/afterimage.mjs";

/** @typedef {any} Player flying-squid has no typings. */
/** @typedef {{ fighters: Player[], recorder: ReturnType<Afterimage["record"]> }} Duel */

/** @type {Afterimage} */
let afterimage;
/** @type {Map<Player, Duel>} */
const duels = new Map();

/**
 * @this {{ settings: { data?: string } }}
 * @param {any} serv
 */
export function server(serv) {
  afterimage = new Afterimage({ plugin: "duel", data: this.settings.data });
  afterimage.on("connect", () => serv.info("Connected to Afterimage"));
  afterimage.on("warning", (warning) => serv.warn(warning.message));
  serv.on("close", () => afterimage.close());

  serv.commands.add({
    base: "duel",
    info: "Fight a player, and then watch the replay",
    usage: "/duel <player>",
    tab: ["player"],
    onlyPlayer: true,
    action: (/** @type {string} */ name, /** @type {{ player: Player }} */ { player }) =>
      start(player, serv.getPlayer(name), serv.overworld),
  });
}

/** @param {Player} player */
export function player(player) {
  player.on("attack_done", (/** @type {{ attackedEntity: Player }} */ { attackedEntity }) => {
    if (attackedEntity.health <= 0) {
      finish(attackedEntity, player);
    }
  });
  player.on("disconnected", () => {
    const duel = take(player);
    duel?.recorder.cancel();
    duel?.fighters.forEach((fighter) => fighter.chat(`${player.username} left the duel.`));
  });
}

/**
 * Returns why not, if it cannot start.
 *
 * @param {Player} challenger
 * @param {Player | null} opponent
 * @param {unknown} overworld
 */
function start(challenger, opponent, overworld) {
  if (!opponent || opponent === challenger) {
    return "Usage: /duel <another player>";
  }
  const fighters = [challenger, opponent];
  if (fighters.some((fighter) => duels.has(fighter))) {
    return "One of you is already in a duel.";
  }
  // A recorder follows people only in its anchor's world, which is the overworld unless it is named.
  if (fighters.some((fighter) => fighter.world !== overworld)) {
    return "You must both be in the overworld.";
  }

  const label = `${challenger.username} against ${opponent.username}`;
  const recorder = afterimage.record(challenger.position, { kind: "duel", label });
  for (const fighter of fighters) {
    recorder.follow(fighter.uuid);
    duels.set(fighter, { fighters, recorder });
    fighter.chat(`${label}: fight!`);
  }
}

/**
 * Ends the duel that a player is in, if any, and returns it.
 *
 * @param {Player} player
 */
function take(player) {
  const duel = duels.get(player);
  duel?.fighters.forEach((fighter) => duels.delete(fighter));
  return duel;
}

/**
 * @param {Player} loser
 * @param {Player} winner
 */
async function finish(loser, winner) {
  const duel = take(loser);
  if (!duel) {
    return;
  }
  const { fighters, recorder } = duel;
  const tell = (/** @type {string} */ text) => fighters.forEach((fighter) => fighter.chat(text));
  const offDeathScreen = new Promise((resolve) => {
    loser.once("requestRespawn_done", resolve).once("disconnected", resolve);
  });

  try {
    const { id } = await recorder.mark({ kind: "duel:won", actor: winner.uuid }).stop();
    await offDeathScreen;
    const viewers = fighters.map(({ uuid }) => uuid);
    await afterimage.play(id, viewers, {
      onEnd: (playback) => playback.stop(),
      onLeave: (viewer) => fighters[viewers.indexOf(viewer)].chat("The replay is over."),
    });
    tell(`${winner.username} won. This is replay ${id}.`);
  } catch (error) {
    tell(`There is no replay: ${/** @type {Error} */ (error).message}`);
  }
}
