// Draws what has just happened on the map, fading as it recedes.

/** @import { Camera } from "./camera.mjs" */
/** @import { Mark } from "./marks.mjs" */
/** @import { Pen } from "./surface.mjs" */
/** @import { Viewing } from "./viewing.mjs" */

import { strokeEdged } from "./figures.mjs";
import { between, clamp } from "./search.mjs";
import { fillWith, traceCircle, tracePath } from "./surface.mjs";

/** In seconds. Any other kind that has a place is a ripple. */
const flashTimes = new Map([
  ["attack", 0.25],
  ["death", 3],
  ["chat", 0],
]);
const mostFlashes = 200;

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Viewing} viewing
 */
export function drawFlashes(pen, camera, viewing) {
  const { recording, position, scene } = viewing;
  const since = Math.max(position - 3 * recording.tickRate, scene.frame);
  const ageOf = (/** @type {Mark} */ { frame, kind }) =>
    (position - frame) / recording.tickRate / (flashTimes.get(kind) ?? 0.8);
  const marks = between(recording.marks, since, position).filter((mark) => ageOf(mark) < 1);

  for (const mark of marks.slice(-mostFlashes)) {
    if (!mark.place) {
      continue;
    }
    const age = ageOf(mark);
    const [x, y] = camera.project(mark.place);
    pen.globalAlpha = 1 - age ** 2;
    if (mark.kind === "attack") {
      const victim = mark.target && recording.motion.body(mark.target, mark.frame);
      tracePath(pen, [x, y], camera.project(victim ?? mark.place));
      strokeEdged(pen, 2);
    } else if (mark.kind === "death") {
      const arm = Math.max(0.25 * camera.zoom, 5);
      tracePath(pen, [x - arm, y - arm], [x + arm, y + arm], [x, y], [x + arm, y - arm]);
      pen.lineTo(x - arm, y + arm);
      strokeEdged(pen, 3);
    } else if (mark.kind === "explosion" || mark.kind === "blast") {
      const power = clamp(mark.numbers[0] || 4, 0.5, 64);
      traceCircle(pen, x, y, power * camera.zoom * (0.6 + 0.4 * age));
      fillWith(pen, "#ffc46b66");
      strokeEdged(pen, 1.5);
    } else {
      traceCircle(pen, x, y, Math.max(0.6 * camera.zoom, 10) * (1 + age));
      strokeEdged(pen, 1);
    }
  }
  pen.globalAlpha = 1;
}
