// Draws names and health on the map, where there is room for them.

/** @import { Camera } from "./camera.mjs" */
/** @import { Figure } from "./figures.mjs" */
/** @import { Pen } from "./surface.mjs" */

import { chalk, radiusOf, soot } from "./figures.mjs";
import { fillWith } from "./surface.mjs";

/** @typedef {{ x: number, y: number, width: number, height: number }} Plate By its middle. */

const [mostNames, mostLetters, plateHeight] = [60, 20, 21];

/**
 * @param {Plate} a
 * @param {Plate} b
 */
const overlap = (a, b) =>
  2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;

/**
 * Names those who matter most first. A name that would cover another, or a lead, is left out.
 *
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Figure[]} figures From the least important to the most.
 */
export function drawNames(pen, camera, figures) {
  const named = figures.filter(
    ({ body: { actor }, attended, faint }) =>
      attended || (!faint && actor.shape === "body" && (actor.lead || camera.zoom > 24)),
  );
  /** @type {Plate[]} */
  const taken = named.map((figure) => {
    const [[x, y], side] = [camera.project(figure.body), 2 * radiusOf(figure, camera)];
    return { x, y, width: side, height: side };
  });

  for (const figure of named.slice(-mostNames).reverse()) {
    const { body } = figure;
    const text = captionOf(figure);
    const width = Math.max(pen.measureText(text).width + 12, 30);
    const [x, y] = camera.project(body);
    const gap = radiusOf(figure, camera) * 1.25 + 9 + plateHeight / 2;

    // Of two who are close, the southern has its name beneath it, so neither name comes between.
    const isSouthern = named.some(({ body: other }) => {
      const north = body.z - other.z;
      return north > 0 && Math.hypot(body.x - other.x, north) < Math.max(4, 50 / camera.zoom);
    });
    const plates = (isSouthern ? [y + gap, y - gap] : [y - gap, y + gap]).map((middle) => ({
      x,
      y: middle,
      width,
      height: plateHeight,
    }));
    const free = plates.find((plate) => !taken.some((other) => overlap(plate, other)));
    const plate = free ?? (figure.attended ? plates[0] : null);
    if (plate) {
      taken.push(plate);
      drawPlate(pen, plate, text, figure);
    }
  }
}

/**
 * The name is isolated, so that one from right to left does not take the height with it.
 *
 * @param {Figure} figure
 */
function captionOf({ body: { actor }, rise }) {
  const letters = [...actor.label];
  const name = letters.slice(0, mostLetters).join("") + (letters.length > mostLetters ? "…" : "");
  return `\u2068${name}\u2069${rise ? ` ${rise > 0 ? "↑" : "↓"}${Math.abs(rise)}` : ""}`;
}

/**
 * @param {Pen} pen
 * @param {Plate} plate
 * @param {string} text
 * @param {Figure} figure
 */
function drawPlate(pen, { x, y, width, height }, text, { body, health }) {
  const [left, top] = [x - width / 2, y - height / 2];
  pen.beginPath();
  pen.roundRect(left, top, width, height, 5);
  fillWith(pen, soot);
  pen.fillStyle = `${chalk}33`;
  pen.fillRect(left + 6, top + height - 5, width - 12, 2);
  pen.fillStyle = `${body.actor.colour}dd`;
  pen.fillRect(left + 6, top + height - 5, (width - 12) * health, 2);
  Object.assign(pen, { fillStyle: chalk, textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x, top + 9);
}
