// The blocks of one scene as of one frame, from what review/ground.cpp writes.

import { readRows } from "./parts.mjs";
import { between, countUpTo } from "./search.mjs";

/** @typedef {{ frame: number, x: number, y: number, z: number, id: number }} Placed */
/** @typedef {{ palette: number[], low?: Uint8Array, high?: Uint8Array }} Section */

/**
 * @typedef {object} GroundParts
 * @property {Map<number, Section>} sections
 * @property {Placed[]} layout Sections, where a scene has them.
 * @property {Placed[]} changes Blocks, from a frame on.
 */

/** @returns {Promise<GroundParts>} */
export async function readGround() {
  /** @type {GroundParts} */
  const { sections, layout, changes } = { sections: new Map(), layout: [], changes: [] };
  const origin = { frame: 0, x: 0, y: 0, z: 0 };

  await readRows("sections", (row) => {
    const id = row.varint();
    const palette = Array.from({ length: row.varint() }, () => row.varint());
    const low = palette.length > 1 ? row.raw(4096) : undefined;
    sections.set(id, { palette, low, high: palette.length > 256 ? row.raw(4096) : undefined });
  });
  await readRows("layout", (row) => {
    const frame = (layout.at(-1) ?? origin).frame + row.varint();
    layout.push({ frame, x: row.zigzag(), y: row.zigzag(), z: row.zigzag(), id: row.varint() });
  });
  await readRows("changes", (row) => {
    const last = changes.at(-1) ?? origin;
    const frame = last.frame + row.varint();
    const [x, y, z] = [last.x + row.zigzag(), last.y + row.zigzag(), last.z + row.zigzag()];
    changes.push({ frame, x, y, z, id: row.varint() });
  });
  return { sections, layout, changes };
}

/** Sixteen blocks square, and of any height. */
export class Chunk {
  /** @type {Map<number, Section | undefined>} By height; undefined where there are only changes. */
  sections = new Map();
  /** @type {Map<number, number | undefined>} */
  changed = new Map();
  /** @type {number[]} The heights of `sections`, from the top down. */
  levels = [];
  /** Rises with each change. */
  version = 0;

  /**
   * @param {number} x
   * @param {number} z
   */
  constructor(x, z) {
    this.x = x;
    this.z = z;
  }

  /**
   * @param {number} column Counts along x, then z.
   * @param {number} y
   * @returns {number | undefined} Its id, if it was recorded.
   */
  block(column, y) {
    const changed = this.changed.get(y * 256 + column);
    const section = this.sections.get(y >> 4);
    if (changed !== undefined || !section) {
      return changed;
    }
    const cell = ((y & 15) << 8) | column;
    return section.palette[((section.high?.[cell] ?? 0) << 8) | (section.low?.[cell] ?? 0)];
  }

  /**
   * The blocks that were recorded in a column from `top` down, until `visit` returns true.
   *
   * @param {number} column
   * @param {number} top
   * @param {(id: number, y: number) => boolean} visit
   */
  descend(column, top, visit) {
    for (const level of this.levels) {
      for (let y = Math.min(top, level * 16 + 15); y >= level * 16; y--) {
        const id = this.block(column, y);
        if (id !== undefined && visit(id, y)) {
          return;
        }
      }
    }
  }
}

/**
 * @param {number} x
 * @param {number} z
 */
export const columnOf = (x, z) => ((z & 15) << 4) | (x & 15);

export class Ground {
  /** @type {Map<string, Chunk>} */
  chunks = new Map();
  #changes;
  /** @type {Array<number | undefined>} What each change that is applied took the place of. */
  #replaced = [];

  /**
   * @param {GroundParts} parts
   * @param {import("./motion.mjs").Span} scene
   */
  constructor({ sections, layout, changes }, { frame, frames }) {
    const add = (/** @type {number} */ x, /** @type {number} */ z) => {
      const chunk = this.chunks.get(`${x},${z}`) ?? new Chunk(x, z);
      this.chunks.set(`${x},${z}`, chunk);
      return chunk;
    };
    for (const { x, y, z, id } of between(layout, frame, frame)) {
      add(x, z).sections.set(y, sections.get(id));
    }
    this.#changes = between(changes, frame, frame + frames - 1).map(({ frame, x, y, z, id }) => {
      const chunk = add(x >> 4, z >> 4);
      chunk.sections.set(y >> 4, chunk.sections.get(y >> 4));
      return { frame, chunk, cell: y * 256 + columnOf(x, z), id };
    });
    for (const chunk of this.chunks.values()) {
      chunk.levels = [...chunk.sections.keys()].sort((a, b) => b - a);
    }
  }

  /**
   * Makes or undoes changes, until the blocks are those of this frame.
   *
   * @param {number} frame
   */
  windTo(frame) {
    const wanted = countUpTo(this.#changes, frame);
    while (this.#replaced.length < wanted) {
      const { chunk, cell, id } = this.#changes[this.#replaced.length];
      this.#replaced.push(chunk.changed.get(cell));
      chunk.changed.set(cell, id);
      chunk.version++;
    }
    while (this.#replaced.length > wanted) {
      const { chunk, cell } = this.#changes[this.#replaced.length - 1];
      chunk.changed.set(cell, this.#replaced.pop());
      chunk.version++;
    }
  }
}
