// Draws a hit's measurements on the map.

/** @import { Camera } from "./camera.mjs" */
/** @import { Figure } from "./figures.mjs" */
/** @import { Hit } from "./hits.mjs" */
/** @import { Pen } from "./surface.mjs" */

import { bearingOf, chalk, soot, strokeEdged } from "./figures.mjs";
import { fillWith, strokeWith, traceCircle, tracePath } from "./surface.mjs";

/** @param {number[]} point */
const spotOf = ([x, , z]) => ({ x, z });

/**
 * What goes beneath the bodies: the range, the usual reach, the crosshair and the hitbox.
 *
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Hit} hit
 * @param {Figure[]} figures
 */
export function drawRange(pen, camera, hit, figures) {
  const [left, top] = camera.project(spotOf(hit.eye));
  const [east, up, south] = hit.nearest.map((value, axis) => value - hit.eye[axis]);
  const bearing = Math.atan2(south, east);
  // A reach is measured through the air, so from above it looks shorter.
  const radiusAt = (/** @type {number} */ reach) =>
    Math.sqrt(Math.max(reach ** 2 - up ** 2, 0)) * camera.zoom;

  // The ground is dimmed, so that the measurements read on sand and snow too.
  pen.fillStyle = "rgb(14 22 40 / 30%)";
  pen.fillRect(0, 0, camera.width, camera.height);

  pen.save();
  pen.beginPath();
  pen.arc(left, top, radiusAt(hit.reach_high), bearing - 0.3, bearing + 0.3);
  pen.arc(left, top, radiusAt(hit.reach_low), bearing + 0.3, bearing - 0.3, true);
  pen.closePath();
  fillWith(pen, `${hit.attacker.colour}66`);
  strokeWith(pen, `${hit.attacker.colour}dd`, 1.5);

  pen.lineCap = "butt";
  pen.setLineDash([7, 6]);
  pen.beginPath();
  pen.arc(left, top, radiusAt(hit.usual_reach), bearing - 0.75, bearing + 0.75);
  strokeEdged(pen, 2);

  for (const { body, scale } of figures) {
    if (body.actor === hit.attacker) {
      const length = (hit.reach_high + 1) * camera.zoom * Math.cos((body.pitch * Math.PI) / 180);
      const gaze = bearingOf(body);
      pen.setLineDash([2, 4]);
      tracePath(pen, [left, top], [left + length * Math.cos(gaze), top + length * Math.sin(gaze)]);
      strokeWith(pen, chalk, 1.5);
    } else if (body.actor === hit.victim) {
      const side = body.actor.width * scale * camera.zoom;
      const [x, y] = camera.project(body);
      pen.setLineDash([]);
      pen.beginPath();
      pen.rect(x - side / 2, y - side / 2, side, side);
      strokeEdged(pen, 1.5);
    }
  }
  pen.restore();
}

/**
 * What goes over them: the line from the eye to the hitbox, and its length.
 *
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Hit} hit
 */
export function drawReach(pen, camera, hit) {
  const ends = [hit.eye, hit.nearest].map((point) => camera.project(spotOf(point)));
  tracePath(pen, ...ends);
  strokeEdged(pen, 2);
  for (const [x, y] of ends) {
    traceCircle(pen, x, y, 3);
    strokeWith(pen, soot, 2);
    fillWith(pen, chalk);
  }

  const [[x0, y0], [x1, y1]] = ends;
  if (Math.hypot(x1 - x0, y1 - y0) > 70) {
    const [x, y, text] = [(x0 + x1) / 2, (y0 + y1) / 2, hit.reach.toFixed(2)];
    const width = pen.measureText(text).width + 14;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - 10, width, 20, 10);
    strokeWith(pen, soot, 2);
    fillWith(pen, chalk);
    Object.assign(pen, { fillStyle: soot, textAlign: "center", textBaseline: "middle" });
    pen.fillText(text, x, y + 0.5);
  }
}
