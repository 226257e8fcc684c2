// Which part of the world the map shows. North is up, so x runs right and z down.

import { clamp } from "./search.mjs";

/** @typedef {{ x: number, z: number }} Spot */
/** @typedef {Spot & { zoom: number }} Shot Its middle, and pixels to a block. */

const [leastZoom, mostZoom] = [0.02, 200];

export class Camera {
  x = 0;
  z = 0;
  zoom = 16;
  width = 1;
  height = 1;
  /** Whether the reviewer has taken these over. */
  panned = false;
  zoomed = false;
  /** @type {Shot | undefined} Where it is heading. With none, it cuts to the next. */
  #goal;

  /** @param {Spot} spot */
  project({ x, z }) {
    return [(x - this.x) * this.zoom + this.width / 2, (z - this.z) * this.zoom + this.height / 2];
  }

  /**
   * @param {number} left
   * @param {number} top
   * @returns {Spot}
   */
  unproject(left, top) {
    return {
      x: this.x + (left - this.width / 2) / this.zoom,
      z: this.z + (top - this.height / 2) / this.zoom,
    };
  }

  /**
   * @param {Spot} spot
   * @param {number} margin In pixels.
   */
  sees(spot, margin) {
    const [left, top] = this.project(spot);
    return Math.min(left, top, this.width - left, this.height - top) > -margin;
  }

  /**
   * Drags the world by so many pixels.
   *
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.x -= right / this.zoom;
    this.z -= down / this.zoom;
    this.panned = true;
  }

  /**
   * @param {number} factor
   * @param {number[]} [pivot] The pixel that stays where it is. By default the middle.
   */
  zoomBy(factor, pivot) {
    const zoom = clamp(this.zoom * factor, leastZoom, mostZoom);
    if (pivot) {
      const [left, top] = pivot;
      const kept = zoom / this.zoom - 1;
      this.zoom = zoom;
      this.pan((this.width / 2 - left) * kept, (this.height / 2 - top) * kept);
    }
    this.zoom = zoom;
    this.zoomed = true;
  }

  /** Takes back what the reviewer took over, and frames afresh. */
  reset() {
    this.panned = this.zoomed = false;
    this.#goal = undefined;
  }

  /**
   * Keeps the spots in view. It moves only when they stray or huddle, since a map that never rests
   * is hard to read.
   *
   * @param {Spot[]} spots
   * @param {number} leastSpan In blocks.
   * @param {number} ease How much of the way to go now, from 0 to 1.
   */
  keep(spots, leastSpan, ease) {
    if (this.panned || spots.length === 0) {
      return;
    }
    const best = this.#shotOf(spots, leastSpan);
    const cuts = !this.#goal;
    if (!this.#goal || !this.#holds(this.#goal, spots) || best.zoom > 1.7 * this.#goal.zoom) {
      this.#goal = best;
    }
    const { x, z, zoom } = this.#goal;
    const part = cuts || !this.sees(best, 0) ? 1 : ease;
    this.x += (x - this.x) * part;
    this.z += (z - this.z) * part;
    this.zoom *= this.zoomed ? 1 : (zoom / this.zoom) ** part;
  }

  /**
   * @param {Spot} spot
   * @param {number} span In blocks.
   */
  centre(spot, span) {
    Object.assign(this, this.#shotOf([spot], span));
    this.#goal = undefined;
  }

  /**
   * @param {Spot[]} spots
   * @param {number} leastSpan
   * @returns {Shot}
   */
  #shotOf(spots, leastSpan) {
    const [[west, east], [north, south]] = [spots.map((s) => s.x), spots.map((s) => s.z)].map(
      (values) => [Math.min(...values), Math.max(...values)],
    );
    const fit = (/** @type {number} */ pixels, /** @type {number} */ blocks) =>
      pixels / Math.max(blocks * 1.45, leastSpan);
    const zoom = Math.min(fit(this.width, east - west), fit(this.height, south - north));
    return {
      x: (west + east) / 2,
      z: (north + south) / 2,
      zoom: this.zoomed ? this.zoom : clamp(zoom, leastZoom, mostZoom),
    };
  }

  /**
   * @param {Shot} shot
   * @param {Spot[]} spots
   */
  #holds(shot, spots) {
    const reach = 0.4 / (this.zoomed ? this.zoom : shot.zoom);
    return spots.every(
      ({ x, z }) =>
        Math.abs(x - shot.x) < this.width * reach && Math.abs(z - shot.z) < this.height * reach,
    );
  }
}
