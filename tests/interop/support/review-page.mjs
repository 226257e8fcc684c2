// A review page as its user meets it: by what it says, and by the pixels of its canvases.

/// <reference lib="dom" />

/** @import { Page } from "playwright-core" */

import assert from "node:assert/strict";

import { poll } from "./patience.mjs";

export class ReviewPage {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.page.textContent(selector)) ?? "";
  }

  async tick() {
    return Number(await this.text("#tick"));
  }

  /**
   * Waits until the page has drawn this tick.
   *
   * @param {number} tick
   */
  reaches(tick) {
    return poll(`tick ${tick}`, async () => (await this.text("#tick")) === String(tick));
  }

  /** Waits for whatever was just done to be drawn. */
  async drawn() {
    await this.page.evaluate(async () => {
      await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
    });
  }

  /**
   * Follows a link to a tick.
   *
   * @param {number} tick
   * @param {string} [more] The rest of the address.
   */
  async goTo(tick, more = "") {
    await this.page.evaluate((fragment) => {
      const arrived = new Promise((resolve) => addEventListener("hashchange", resolve));
      history.replaceState(null, "", "#");
      location.hash = fragment;
      return arrived.then(() => null);
    }, `tick=${tick}${more}`);
    await this.reaches(tick);
    await this.drawn();
  }

  /** @param {string} selector */
  async box(selector) {
    const box = await this.page.locator(selector).boundingBox();
    assert(box, `${selector} is not on show`);
    return { ...box, middle: { x: box.x + box.width / 2, y: box.y + box.height / 2 } };
  }

  /** Pixels to a block, by the map's scale bar. */
  async zoom() {
    return (await this.box("#scale-bar")).width / Number.parseFloat(await this.text("#scale-text"));
  }

  /** @param {string} name As the list of bodies has it. */
  colourOf(name) {
    return this.page
      .locator("#bodies-rows .name", { has: this.page.getByText(name, { exact: true }) })
      .locator(".swatch")
      .evaluate((dot) => dot.style.backgroundColor.match(/\d+/g)?.map(Number) ?? []);
  }

  /**
   * Where a canvas has patches of just this colour, in pixels from its middle.
   *
   * @param {string} selector
   * @param {number[]} rgb
   * @param {number} [least] The side of the smallest patch that counts.
   */
  pixelsOf(selector, rgb, least = 1) {
    return this.page.locator(selector).evaluate(
      (/** @type {HTMLCanvasElement} */ canvas, { rgb, least }) => {
        // Chromium warns of a canvas that is read often, so this reads a copy.
        const { width, height } = canvas;
        const pen = new OffscreenCanvas(width, height).getContext("2d");
        pen?.drawImage(canvas, 0, 0);
        const data = pen?.getImageData(0, 0, width, height).data ?? [];
        const fits = (/** @type {number} */ i) =>
          data[4 * i] === rgb[0] && data[4 * i + 1] === rgb[1] && data[4 * i + 2] === rgb[2];
        const found = [];
        for (let i = 0, far = least - 1; i < width * height; i++) {
          if (fits(i) && fits(i + far) && fits(i + far * width) && fits(i + far * width + far)) {
            const [x, y] = [(i % width) + least / 2, Math.floor(i / width) + least / 2];
            found.push({ x: x - width / 2, y: y - height / 2 });
          }
        }
        return found;
      },
      { rgb, least },
    );
  }

  /**
   * Where the map draws someone, in pixels from its middle, and the yaw that their nose points at.
   *
   * @param {string} name
   */
  async sight(name) {
    const disc = await this.pixelsOf("#map", await this.colourOf(name), 5);
    if (disc.length === 0) {
      return null;
    }
    const { x, y } = meanOf(disc);
    const radius = Math.max(...disc.map((pixel) => Math.hypot(pixel.x - x, pixel.y - y))) + 3;
    const white = await this.pixelsOf("#map", [255, 255, 255]);
    const nose = meanOf(
      white.filter((pixel) => Math.abs(Math.hypot(pixel.x - x, pixel.y - y) - radius - 5) < 2.5),
    );
    return { x, y, yaw: (Math.atan2(x - nose.x, nose.y - y) * 180) / Math.PI };
  }

  /**
   * What the map says of a place, and the colour that it has.
   *
   * @param {number} east Blocks from the middle of the map.
   * @param {number} south
   */
  async pointAt(east, south) {
    const [{ middle }, zoom] = [await this.box("#map"), await this.zoom()];
    const [x, y] = [middle.x + east * zoom, middle.y + south * zoom];
    await this.page.mouse.move(x, y);
    await this.drawn();
    const colour = await this.page.locator("#map").evaluate(
      (/** @type {HTMLCanvasElement} */ canvas, [right, down]) => {
        const pen = new OffscreenCanvas(1, 1).getContext("2d");
        pen?.drawImage(
          canvas,
          -Math.round(canvas.width / 2 + right),
          -Math.round(canvas.height / 2 + down),
        );
        return [...(pen?.getImageData(0, 0, 1, 1).data ?? [])];
      },
      [east * zoom, south * zoom],
    );
    const [red, green, blue] = colour;
    return { says: await this.text("#place"), red, green, blue };
  }

  /** The text of each cell of the table of hits. */
  rows() {
    return this.page.$$eval("#hit-rows tr", (rows) =>
      rows.map((row) => [...row.children].map((cell) => cell.textContent)),
    );
  }
}

/** @param {Array<{ x: number, y: number }>} pixels */
function meanOf(pixels) {
  const mean = (/** @type {"x" | "y"} */ axis) =>
    pixels.reduce((sum, pixel) => sum + pixel[axis], 0) / pixels.length;
  return { x: mean("x"), y: mean("y") };
}
