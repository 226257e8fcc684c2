// A plugin for flying-squid with which nobody dies.

/** @param {any} fighter */
export function player(fighter) {
  fighter.on("attack", (/** @type {any} */ { attackedEntity }) => (attackedEntity.health = 20));
}
