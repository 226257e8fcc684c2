// Each body's state and tracks as of the frame on show.

/** @import { Actor } from "./cast.mjs" */
/** @import { Body, TrackValue } from "./motion.mjs" */
/** @import { Viewing } from "./viewing.mjs" */

import { byId, element, nameTag, setText } from "./dom.mjs";
import { State, poseOf } from "./motion.mjs";
import { Pager } from "./pager.mjs";
import { brief, figure, grouped, printable, spoken } from "./words.mjs";

/** @type {Array<[number, string]>} */
const stateWords = [
  [State.sprinting, "sprinting"],
  [State.handRaised, "hand raised"],
  [State.burning, "burning"],
  [State.invisible, "invisible"],
  [State.glowing, "glowing"],
];

/** @param {Body} body */
function describeBody(body) {
  const { actor, state } = body;
  return [
    `yaw ${body.yaw}°, pitch ${body.pitch}°`,
    actor.named && !actor.player && spoken(actor.kind),
    spoken(actor.item || actor.block),
    poseOf(body) !== "standing" && poseOf(body),
    actor.player && !(state & State.onGround) && "off the ground",
    ...stateWords.map(([bit, word]) => state & bit && word),
  ].filter(Boolean);
}

/** @param {Map<string, TrackValue>} [tracks] */
function describeTracks(tracks = new Map()) {
  return [...tracks].map(([name, value]) => {
    const label = name
      .replace(/^effect\/(.*:)?/, "")
      .replace(/^team\/([^/]*)\//, "$1 ")
      .replaceAll("_", " ");
    if (typeof value === "string") {
      return `${label}: ${value.startsWith("minecraft:") ? spoken(value) : printable(value)}`;
    }
    return `${label}: ${typeof value === "number" ? brief(value) : value.label}`;
  });
}

/** @param {Viewing} viewing */
export function showRoster(viewing) {
  const { actors, motion, plots } = viewing.recording;
  const rowOf = (/** @type {Actor} */ actor) => {
    const button = element("button", "", nameTag(actor));
    button.ariaLabel = `Follow ${actor.label}`;
    viewing.redraw();
    return element("li", "", button, element("span", "position"), element("p", "state"));
  };
  const pager = new Pager(byId("bodies-rows"), rowOf, (actor) =>
    viewing.follow(actor === viewing.followed ? null : actor),
  );
  pager.show(actors.toSorted((a, b) => +b.lead - +a.lead));
  byId("bodies").classList.toggle("empty", actors.length === 0);
  setText(byId("bodies-count"), grouped(actors.length));

  let lastShown = 0;
  viewing.on("draw", () => {
    const { frame, playing } = viewing;
    // Nobody reads faster than this, and laying the rows out costs more than the map.
    if (byId("bodies").hidden || (playing && performance.now() - lastShown < 400)) {
      return;
    }
    lastShown = performance.now();
    const tracks = motion.tracks(frame);
    const world = describeTracks(tracks.get(null));
    setText(byId("world-tracks"), world.length > 0 ? ["World", ...world].join(" · ") : "");
    for (const [actor, row] of pager.rows) {
      const [button, position, state] = row.children;
      const body = motion.body(actor, frame);
      const health = `health ${brief(plots.health.get(actor)?.at(frame) ?? NaN)}`;
      const words = body && [...describeBody(body), ...describeTracks(tracks.get(actor))];
      const place = body && [body.x, body.y, body.z].map((value) => figure(value, 2)).join(", ");
      button.ariaPressed = String(actor === viewing.followed);
      row.classList.toggle("ahead", !body);
      setText(position, place ?? "not there");
      setText(
        state,
        words ? [...(actor.shape === "body" ? [health] : []), ...words].join(" · ") : "",
      );
    }
  });
}
