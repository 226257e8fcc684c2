// Draws the ground as a floor plan: cut through at a height, so that no roof hides the action.

/** @import { Camera, Spot } from "./camera.mjs" */
/** @import { Chunk, Ground } from "./ground.mjs" */
/** @import { Pen, Surface } from "./surface.mjs" */
/** @import { Tint } from "./tints.mjs" */

import { columnOf } from "./ground.mjs";
import { clamp } from "./search.mjs";
import { onPixel } from "./surface.mjs";

/** How far above the cut a wall may end, and still be drawn as its top. */
const tallestWall = 8;
/** Pixels to a block, from which single blocks are outlined. */
const closeZoom = 7;

/**
 * One chunk from above. A column with nothing solid in it has the height -Infinity.
 *
 * @typedef {{ version: number, cut: number, heights: Float64Array, pixels: ImageData }} Plan
 */

/**
 * The plans of 8 by 8 chunks, a pixel to a block.
 *
 * @typedef {Spot & { chunks: Chunk[], image?: OffscreenCanvas }} Sheet
 */

export class Terrain {
  #tints;
  /** @type {Map<string, Sheet>} */
  #sheets = new Map();
  /** @type {Map<Chunk, Plan>} */
  #plans = new Map();

  /**
   * @param {Ground} ground
   * @param {Tint[]} tints By block id.
   */
  constructor(ground, tints) {
    this.ground = ground;
    this.#tints = tints;
    for (const chunk of ground.chunks.values()) {
      const [x, z] = [(chunk.x >> 3) * 128, (chunk.z >> 3) * 128];
      const sheet = this.#sheets.get(`${x},${z}`) ?? { x, z, chunks: [] };
      this.#sheets.set(`${x},${z}`, sheet);
      sheet.chunks.push(chunk);
    }
  }

  /**
   * @param {Surface} surface
   * @param {Camera} camera
   * @param {number} cut The height of a head.
   */
  draw(surface, camera, cut) {
    const { pen } = surface;
    pen.imageSmoothingEnabled = camera.zoom < 1;
    for (const sheet of this.#sheets.values()) {
      if (camera.sees(sheet, 128 * camera.zoom)) {
        const [left, top] = camera.project(sheet).map(onPixel);
        const [right, bottom] = camera.project({ x: sheet.x + 128, z: sheet.z + 128 }).map(onPixel);
        pen.drawImage(this.#imageOf(sheet, camera, cut), left, top, right - left, bottom - top);
      }
    }
    if (camera.zoom >= closeZoom) {
      this.#drawSteps(pen, camera);
    }
  }

  /**
   * The uppermost block that is drawn there.
   *
   * @param {Spot} spot
   * @param {number} cut
   */
  blockAt({ x, z }, cut) {
    const [east, south] = [Math.floor(x), Math.floor(z)];
    const chunk = this.ground.chunks.get(`${east >> 4},${south >> 4}`);
    return chunk && this.#layers(chunk, columnOf(east, south), cut).at(0);
  }

  /**
   * @param {Sheet} sheet
   * @param {Camera} camera
   * @param {number} cut
   */
  #imageOf(sheet, camera, cut) {
    sheet.image ??= new OffscreenCanvas(128, 128);
    for (const chunk of sheet.chunks) {
      const old = this.#plans.get(chunk);
      const stale = old?.version !== chunk.version || old.cut !== cut;
      if (stale && camera.sees({ x: chunk.x * 16, z: chunk.z * 16 }, 17 * camera.zoom)) {
        const plan = this.#survey(chunk, cut);
        this.#plans.set(chunk, plan);
        const [left, top] = [(chunk.x & 7) * 16, (chunk.z & 7) * 16];
        sheet.image.getContext("2d")?.putImageData(plan.pixels, left, top);
      }
    }
    return sheet.image;
  }

  /**
   * @param {Chunk} chunk
   * @param {number} column
   * @param {number} y
   */
  #isSolid(chunk, column, y) {
    const id = chunk.block(column, y);
    return id !== undefined && this.#tints[id].opacity === 1;
  }

  /**
   * The blocks that are seen in a column, from the top down to the first that is solid.
   *
   * @param {Chunk} chunk
   * @param {number} column
   * @param {number} cut
   */
  #layers(chunk, column, cut) {
    const isSolid = (/** @type {number} */ y) => this.#isSolid(chunk, column, y);
    let top = cut;
    while (top < cut + tallestWall && isSolid(top) && isSolid(top + 1)) {
      top++;
    }

    /** @type {Array<{ id: number, y: number }>} */
    const layers = [];
    chunk.descend(column, top === cut + tallestWall ? cut : top, (id, y) => {
      const { opacity } = this.#tints[id];
      return opacity > 0 && (layers.push({ id, y }) >= 12 || opacity === 1);
    });
    return layers;
  }

  /**
   * @param {Chunk} chunk
   * @param {number} cut
   * @returns {Plan}
   */
  #survey(chunk, cut) {
    const heights = new Float64Array(256).fill(-Infinity);
    const pixels = new ImageData(16, 16);
    for (let column = 0; column < 256; column++) {
      let [red, green, blue, cover] = [0, 0, 0, 0];
      const tall = this.#isSolid(chunk, column, cut + 1);
      for (const { id, y } of this.#layers(chunk, column, cut)) {
        const { rgb, opacity } = this.#tints[id];
        const share = (1 - cover) * opacity;
        const light = share * (opacity === 1 ? lightAt(y - cut, tall) : 1);
        red += rgb[0] * light;
        green += rgb[1] * light;
        blue += rgb[2] * light;
        cover += share;
        heights[column] = opacity === 1 ? (tall && y >= cut ? cut + 1 : y) : -Infinity;
      }
      pixels.data.set([red / cover, green / cover, blue / cover, 255 * cover], 4 * column);
    }
    return { version: chunk.version, cut, heights, pixels };
  }

  /**
   * A line wherever the height changes, and a shadow as if the light were in the north-west.
   *
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #drawSteps(pen, camera) {
    const { zoom } = camera;
    const [from, to] = [camera.unproject(0, 0), camera.unproject(camera.width, camera.height)];
    const heightsOf = (/** @type {number} */ x, /** @type {number} */ z) => {
      const chunk = this.ground.chunks.get(`${x},${z}`);
      return chunk && this.#plans.get(chunk)?.heights;
    };
    const [lines, shadows] = [new Path2D(), new Path2D()];
    for (let z = Math.floor(from.z / 16); z <= to.z / 16; z++) {
      for (let x = Math.floor(from.x / 16); x <= to.x / 16; x++) {
        const [here, west, north] = [heightsOf(x, z), heightsOf(x - 1, z), heightsOf(x, z - 1)];
        here?.forEach((height, i) => {
          const westDrop = ((i & 15 ? here[i - 1] : west?.[i + 15]) ?? height) - height;
          const northDrop = ((i >> 4 ? here[i - 16] : north?.[i + 240]) ?? height) - height;
          if (!westDrop && !northDrop) {
            return;
          }
          const [left, top] = camera.project({ x: x * 16 + (i & 15), z: z * 16 + (i >> 4) });
          if (westDrop) {
            lines.rect(onPixel(left), top, 1, zoom);
            shadows.rect(left, top, clamp(westDrop, 0, 3) * 0.12 * zoom, zoom);
          }
          if (northDrop) {
            lines.rect(left, onPixel(top), zoom, 1);
            shadows.rect(left, top, zoom, clamp(northDrop, 0, 3) * 0.12 * zoom);
          }
        });
      }
    }
    pen.fillStyle = "rgb(10 12 20 / 14%)";
    pen.fill(shadows);
    pen.fillStyle = "rgb(10 12 20 / 24%)";
    pen.fill(lines);
  }
}

/**
 * The floor is in full light. What is over a head is dark, and what is below fades with depth.
 *
 * @param {number} height Above the cut.
 * @param {boolean} tall Whether its column is solid just above the cut.
 */
function lightAt(height, tall) {
  if (height >= 0) {
    return tall ? 0.55 : 0.76;
  }
  return height === -1 ? 1.07 : Math.max(1 + (height + 2) * 0.04, 0.72);
}

/**
 * Lines at whole blocks, or further apart from far away, and a stronger one at each fourth.
 *
 * @param {Surface} surface
 * @param {Camera} camera
 */
export function drawGrid(surface, camera) {
  const { pen } = surface;
  const step = 4 ** Math.max(0, Math.ceil(Math.log(9 / camera.zoom) / Math.log(4)));
  const [from, to] = [camera.unproject(0, 0), camera.unproject(camera.width, camera.height)];
  pen.fillStyle = surface.colour("grid");
  for (const every of [step, 4 * step]) {
    for (let x = Math.ceil(from.x / every) * every; x < to.x; x += every) {
      pen.fillRect(onPixel(camera.project({ x, z: 0 })[0]), 0, 1, camera.height);
    }
    for (let z = Math.ceil(from.z / every) * every; z < to.z; z += every) {
      pen.fillRect(0, onPixel(camera.project({ x: 0, z })[1]), camera.width, 1);
    }
  }
}
