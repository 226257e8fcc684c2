// Draws bodies and projectiles on the map, with the way that they came and where they look.

/** @import { Camera } from "./camera.mjs" */
/** @import { Body } from "./motion.mjs" */
/** @import { Pen } from "./surface.mjs" */

import { State, poseOf } from "./motion.mjs";
import { fillWith, strokeWith, traceCircle, tracePath } from "./surface.mjs";
import { tintOf } from "./tints.mjs";

/** The ground may be of any colour, so whatever is drawn over it is light with a dark edge. */
export const chalk = "#ffffff";
export const soot = "#14171cd9";

/**
 * A body as it is to be drawn.
 *
 * @typedef {object} Figure
 * @property {Body} body
 * @property {Body[]} trail Latest first.
 * @property {number} recent The states of its last few frames, together.
 * @property {number} scale
 * @property {number} health From 0 to 1.
 * @property {number} rise How many blocks above the action it is, if that is more than a few.
 * @property {boolean} attended
 * @property {boolean} measured Whether a hit is on show, which its flourishes would hide.
 * @property {boolean} plain Whether it is one of a crowd, and so is drawn with fewer strokes.
 * @property {boolean} faint
 */

/**
 * In pixels. From far away it is larger than life.
 *
 * @param {Figure} figure
 * @param {Camera} camera
 */
export function radiusOf({ body: { actor }, scale }, camera) {
  const least = actor.lead ? 5.5 : 3.5;
  return Math.max((actor.shape === "body" ? actor.width * scale : 0.3) * 0.5 * camera.zoom, least);
}

/**
 * As a canvas counts angles.
 *
 * @param {Body} body
 */
export const bearingOf = (body) => ((body.yaw + 90) * Math.PI) / 180;

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Figure[]} figures From the least important to the most.
 */
export function drawFigures(pen, camera, figures) {
  pen.lineCap = "round";
  figures.forEach((figure) => drawTrail(pen, camera, figure));
  for (const figure of figures) {
    const { body } = figure;
    const [left, top] = camera.project(body);
    pen.save();
    pen.globalAlpha = figure.faint || body.state & State.invisible ? 0.45 : 1;
    pen.translate(left, top);
    (body.actor.shape === "body" ? drawBody : drawThing)(pen, camera, figure);
    pen.restore();
  }
}

/**
 * It fades in a few steps, since a stroke for each frame of each body would be too many.
 *
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Figure} figure
 */
function drawTrail(pen, camera, { body, trail, faint, plain }) {
  const { lead, shape, colour } = body.actor;
  const spots = plain ? trail.filter((_, age) => age % 4 === 0) : trail;
  const points = [body, ...spots].map((spot) => camera.project(spot));
  const steps = plain ? 1 : 6;
  const length = Math.ceil(points.length / steps);
  pen.save();
  Object.assign(pen, { lineCap: "butt", lineJoin: "bevel" });
  for (let step = 0; step < steps; step++) {
    pen.globalAlpha = (faint || plain ? 0.4 : 0.85) * (1 - step / steps);
    tracePath(pen, ...points.slice(step * length, (step + 1) * length + 1));
    if (lead && !plain) {
      strokeWith(pen, `${chalk}80`, 4.5);
    }
    strokeWith(pen, colour, 2.5);
    if (shape === "dart" || shape === "ball") {
      strokeWith(pen, chalk, 1);
    }
  }
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Figure} figure
 */
function drawBody(pen, camera, figure) {
  const { body } = figure;
  const recent = figure.measured ? 0 : figure.recent;
  const { colour, lead } = body.actor;
  const radius = radiusOf(figure, camera);
  pen.rotate(bearingOf(body));

  if (lead && !figure.plain && !figure.measured) {
    const length = radius + Math.max(1.7 * camera.zoom, 16);
    const glow = pen.createRadialGradient(0, 0, radius, 0, 0, length);
    glow.addColorStop(0, `${colour}99`);
    glow.addColorStop(1, `${colour}00`);
    tracePath(pen, [0, 0]);
    pen.arc(0, 0, length, -0.5, 0.5);
    fillWith(pen, glow);
  }
  if (recent & State.swung) {
    pen.beginPath();
    pen.arc(0, 0, radius * 1.25 + 8, -0.9, 0.9);
    strokeEdged(pen, 1.5);
  }
  if (recent & State.hurt) {
    traceCircle(pen, 0, 0, radius * 1.15 + 5);
    fillWith(pen, `${chalk}99`);
  }

  const nose = 3.5 + radius * 0.22;
  tracePath(pen, [radius - 1, -nose], [radius + nose + 1, 0], [radius - 1, nose]);
  pen.moveTo(radius + 1.5, 0);
  pen.arc(0, 0, radius + 1.5, 0, 2 * Math.PI);
  strokeWith(pen, soot, 1.5);
  fillWith(pen, body.state & State.burning ? "#ffd24a" : chalk);
  traceCircle(pen, 0, 0, radius);
  fillWith(pen, colour);
  if (poseOf(body) !== "standing") {
    traceCircle(pen, 0, 0, radius * 0.4);
    fillWith(pen, soot);
  }
}

const thingColours = {
  body: chalk,
  dart: chalk,
  ball: "#5fd6c0",
  drop: "#f2d65c",
  crate: "#b08f5a",
};

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Figure} figure
 */
function drawThing(pen, camera, figure) {
  const { body, trail } = figure;
  const { shape, kind, block, width } = body.actor;
  const radius = radiusOf(figure, camera);
  let colour = thingColours[shape];
  if (shape === "dart") {
    // An arrow's own yaw is mirrored in Minecraft, and it points the way that it flew in any game.
    const from = trail.find(({ x, z }) => x !== body.x || z !== body.z);
    const yaw = (body.yaw * Math.PI) / 180;
    pen.rotate(from ? Math.atan2(body.z - from.z, body.x - from.x) : Math.PI / 2 - yaw);
    const [tail, barb] = [-1.8 * radius, 0.8 * radius];
    tracePath(pen, [radius * 1.6, 0], [tail, -barb], [tail / 2, 0], [tail, barb]);
  } else if (shape === "ball") {
    traceCircle(pen, 0, 0, radius);
  } else if (shape === "drop") {
    tracePath(pen, [radius, 0], [0, radius], [-radius, 0], [0, -radius]);
  } else {
    const half = Math.max((width / 2) * camera.zoom, 4);
    if (block || kind.endsWith("tnt")) {
      colour = `rgb(${tintOf(block || kind).rgb.join(" ")})`;
    }
    pen.beginPath();
    pen.roundRect(-half, -half, 2 * half, 2 * half, half / 4);
  }
  pen.closePath();
  strokeWith(pen, soot, 2.5);
  fillWith(pen, colour);
}

/**
 * Strokes the path in chalk, with a dark edge.
 *
 * @param {Pen} pen
 * @param {number} width
 */
export function strokeEdged(pen, width) {
  strokeWith(pen, "#14171c8c", width + 2);
  strokeWith(pen, chalk, width);
}
