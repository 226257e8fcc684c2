// The recording's parts, as review/document.cpp appends them to the page.

/** @param {string} name */
export const partsNamed = (name) => [...document.querySelectorAll(`script[data-part="${name}"]`)];

/** @param {Element} part */
export function inflate(part) {
  const text = atob(part.textContent);
  const deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    deflated[i] = text.charCodeAt(i);
  }
  const inflated = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(inflated).arrayBuffer();
}

/**
 * Each part of this name, parsed.
 *
 * @param {string} name
 * @returns {Promise<any[]>}
 */
export async function readJson(name) {
  const parts = await Promise.all(partsNamed(name).map(inflate));
  return parts.map((part) => JSON.parse(utf8.decode(part)));
}

/**
 * Calls `read` for each row of a `RowStream`.
 *
 * @param {string} name
 * @param {(row: ByteReader) => void} read
 */
export async function readRows(name, read) {
  for (const part of partsNamed(name)) {
    for (const rows = new ByteReader(new Uint8Array(await inflate(part))); !rows.done;) {
      read(rows);
    }
  }
}

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reads what a `ByteWriter` wrote. */
export class ByteReader {
  #bytes;
  #view;
  #at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get done() {
    return this.#at >= this.#bytes.length;
  }

  /** Exact up to 2^53, which shifts would not be. */
  varint() {
    let value = 0;
    for (let weight = 1, byte = 128; byte >= 128; weight *= 128) {
      byte = this.#bytes[this.#at++];
      value += (byte & 127) * weight;
    }
    return value;
  }

  zigzag() {
    const value = this.varint();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  double() {
    return this.#view.getFloat64((this.#at += 8) - 8);
  }

  /** @param {number} size */
  raw(size) {
    return this.#bytes.subarray(this.#at, (this.#at += size));
  }

  sized() {
    return new ByteReader(this.raw(this.varint()));
  }

  text() {
    return utf8.decode(this.raw(this.varint()));
  }

  /**
   * @template T
   * @param {readonly T[]} actors
   * @returns {T | null}
   */
  actor(actors) {
    return actors[this.varint() - 1] ?? null;
  }
}
