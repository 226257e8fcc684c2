// Draws the lanes of the timeline: the ruler, the marks and the plots.

/** @import { Series } from "./plots.mjs" */
/** @import { Recording } from "./recording.mjs" */
/** @import { Pen, Surface } from "./surface.mjs" */

import { extraColour } from "./cast.mjs";
import { fillWith, onPixel, strokeWith, traceCircle, tracePath } from "./surface.mjs";
import { clockTime } from "./words.mjs";

const rulerSeconds = [0.1, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600];

export class Lanes {
  #recording;

  /** @param {Recording} recording */
  constructor(recording) {
    this.#recording = recording;
  }

  /** @param {Surface} surface */
  drawRuler(surface) {
    const pen = surface.clear();
    pen.fillStyle = surface.colour("muted");
    pen.font = surface.font(400);
    pen.textBaseline = "middle";
    for (const { seconds, left, decimals } of this.#graduations(surface)) {
      const text = clockTime(seconds, decimals);
      pen.fillRect(left, surface.height - 12, 1, 12);
      if (left + 5 + pen.measureText(text).width < surface.width) {
        pen.fillText(text, left + 5, surface.height - 7);
      }
    }
  }

  /**
   * Hits are a stroke in the attacker's colour. Above them are the glyphs of style.css's lists.
   *
   * @param {Surface} surface
   */
  drawMarks(surface) {
    const pen = this.#begin(surface);
    const [ink, muted] = [surface.colour("ink"), surface.colour("muted")];
    const drawn = new Set();
    const { marks } = this.#recording;
    // Where glyphs would cover each other the first is drawn, and a death matters most.
    for (const { frame, kind, actor } of marks.filter((m) => m.kind === "death").concat(marks)) {
      const x = this.#leftOf(frame, surface);
      const glyph = glyphOf(kind);
      const place = glyph === "attack" ? Math.round(x) : -1 - Math.round(x / 7);
      if (drawn.has(place)) {
        continue;
      }
      drawn.add(place);

      const y = 9;
      if (glyph === "attack") {
        pen.fillStyle = actor?.colour ?? extraColour;
        pen.fillRect(onPixel(x - 1), 18, 2, surface.height - 21);
      } else if (glyph === "death") {
        tracePath(pen, [x - 4, y - 4], [x + 4, y + 4], [x, y], [x + 4, y - 4], [x - 4, y + 4]);
        strokeWith(pen, ink, 2);
      } else if (glyph === "chat") {
        traceCircle(pen, x, y, 3);
        strokeWith(pen, muted, 1.5);
      } else {
        tracePath(pen, [x - 4, y], [x, y - 4], [x + 4, y], [x, y + 4]);
        fillWith(pen, muted);
      }
    }
  }

  /**
   * @param {Surface} surface
   * @param {Array<{ series: Series, colour: string, faint?: boolean }>} lines
   * @param {number} most The value at the top.
   */
  drawPlot(surface, lines, most) {
    const pen = this.#begin(surface);
    const topOf = (/** @type {number} */ value) =>
      4 + (surface.height - 8) * (1 - Math.max(value, 0) / most);
    for (const { series, colour, faint } of lines) {
      pen.beginPath();
      series.points.forEach(({ frame, value }, i) => {
        const until = series.points[i + 1]?.frame ?? this.#recording.frames;
        if (Number.isFinite(value)) {
          const joined = Number.isFinite(series.points[i - 1]?.value);
          pen[joined ? "lineTo" : "moveTo"](this.#leftOf(frame, surface), topOf(value));
          pen.lineTo(this.#leftOf(until, surface), topOf(value));
        }
      });
      pen.globalAlpha = faint ? 0.3 : 1;
      strokeWith(pen, colour, faint ? 1 : 1.5);
    }
  }

  /**
   * Wipes a lane down to what they all share: the graduations, the scenes and any damage.
   *
   * @param {Surface} surface
   * @returns {Pen}
   */
  #begin(surface) {
    const pen = surface.clear();
    pen.fillStyle = surface.colour("line");
    for (const { left } of this.#graduations(surface).slice(1)) {
      pen.fillRect(left, 0, 1, surface.height);
    }
    pen.fillStyle = surface.colour("muted");
    for (const { frame } of this.#recording.scenes.slice(1)) {
      pen.fillRect(onPixel(this.#leftOf(frame, surface)), 0, 1, surface.height);
    }
    pen.fillStyle = surface.colour("damage");
    for (const { frame, frames } of this.#recording.damage) {
      const width = Math.max(this.#leftOf(frames, surface), 2);
      pen.fillRect(this.#leftOf(frame, surface), 0, width, surface.height);
    }
    return pen;
  }

  /**
   * @param {number} frame
   * @param {Surface} surface
   */
  #leftOf(frame, surface) {
    return (frame / Math.max(this.#recording.frames - 1, 1)) * surface.width;
  }

  /** @param {Surface} surface */
  #graduations(surface) {
    const { frames, tickRate } = this.#recording;
    const leftAt = (/** @type {number} */ seconds) => this.#leftOf(seconds * tickRate, surface);
    const step = rulerSeconds.find((seconds) => leftAt(seconds) >= 64) ?? frames / tickRate;
    return Array.from({ length: Math.floor((frames - 1) / tickRate / step) + 1 }, (_, i) => ({
      seconds: i * step,
      left: onPixel(leftAt(i * step)),
      decimals: step < 1 ? 1 : 0,
    }));
  }
}

/** @param {string} kind */
export const glyphOf = (kind) => (["attack", "death", "chat"].includes(kind) ? kind : "other");
