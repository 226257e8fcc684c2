// The chosen hit's figures in full, beside the map.

/** @import { HitTable } from "./hit-table.mjs" */
/** @import { Viewing } from "./viewing.mjs" */

import { byId, nameTag, onClick, setText } from "./dom.mjs";
import { leastAngleOf, quotedNote, rangeOf } from "./hit-table.mjs";
import { counted, figure } from "./words.mjs";

/**
 * @param {Viewing} viewing
 * @param {HitTable} table
 */
export function showHitCard(viewing, table) {
  const card = byId("hit-card");
  onClick("hit-before", () => table.step(-1));
  onClick("hit-after", () => table.step(1));
  onClick("hit-close", () => viewing.choose(null));

  viewing.on("attend", () => {
    const { hit } = viewing;
    card.hidden = !hit;
    if (!hit) {
      return;
    }
    const { given, moved } = hit.knockback;
    card.style.setProperty("--attacker", hit.attacker.colour);
    byId("card-who").replaceChildren(nameTag(hit.attacker), " hit ", nameTag(hit.victim));
    byId("card-notes").replaceChildren(...hit.notes.map(quotedNote));
    const figures = {
      reach: figure(hit.reach, 2),
      range: rangeOf(hit),
      usual: figure(hit.usual_reach, 2),
      angle: figure(hit.angle, 1, "°"),
      "angle-low": leastAngleOf(hit),
      ping: figure(hit.ping, 0, " ms"),
      moved: figure(moved, 2),
      given: given === null ? "" : `at ${figure(given, 2)}/tick`,
    };
    for (const [name, text] of Object.entries(figures)) {
      setText(byId(`card-${name}`), text);
    }
  });

  viewing.on("draw", () => {
    const ahead = (viewing.hit?.frame ?? 0) - viewing.frame;
    const gap = counted(Math.abs(ahead), "tick");
    const when = ahead > 0 ? `in ${gap}` : `${gap} ago`;
    setText(byId("card-when"), ahead === 0 ? `at ${viewing.timeOf(viewing.frame)}` : when);
  });
}
