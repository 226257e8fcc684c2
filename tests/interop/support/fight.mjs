// Two mineflayer bots, with their own physics, fight on flying-squid.

/** @import { Viewer } from "./viewer.mjs" */

const ticksBetweenBlows = 10;
const reach = 3.5;

/**
 * Circles and jumps at the other, and strikes when in reach. Returns how to stop.
 *
 * @param {Viewer} fighter
 * @param {Viewer} opponent
 * @param {number} blows How many it may strike.
 */
function engage({ bot }, opponent, blows) {
  let sinceBlow = 0;
  const onTick = () => {
    const target = bot.entities[opponent.world.self.id];
    if (!target) {
      return;
    }
    const distance = bot.entity.position.distanceTo(target.position);
    bot.lookAt(target.position.offset(0, 1.6, 0), true);
    bot.setControlState("forward", distance > 2);
    bot.setControlState("left", distance <= reach);
    bot.setControlState("jump", sinceBlow === 2);
    if (++sinceBlow >= ticksBetweenBlows && distance <= reach && blows-- > 0) {
      sinceBlow = 0;
      bot.attack(target);
    }
  };
  bot.physicsEnabled = true;
  bot.on("physicsTick", onTick);
  return () => {
    bot.off("physicsTick", onTick);
    bot.clearControlStates();
  };
}

/**
 * Ends when `loser`, who strikes only twice, has died. Both then stand still.
 *
 * @param {Viewer} winner
 * @param {Viewer} loser
 */
export async function fight(winner, loser) {
  await winner.until("sight of the loser", () => winner.bot.entities[loser.world.self.id]);
  await loser.until("sight of the winner", () => loser.bot.entities[winner.world.self.id]);

  const stops = [engage(winner, loser, Infinity), engage(loser, winner, 2)];
  const stop = () => stops.forEach((stopOne) => stopOne());
  loser.bot.once("death", stop);
  try {
    await loser.until("a death", () => loser.received("update_health").some((h) => h.health <= 0));
  } finally {
    stop();
  }
}
