// What a process holds, read again and again, and whether that climbs.

import { readFileSync, readdirSync } from "node:fs";

/** @typedef {"memory" | "descriptors" | "threads"} Resource */

/**
 * How far each may rise. Memory, in KiB, leaves room for the allocator's own drift.
 *
 * @type {Record<Resource, number>}
 */
const allowances = { memory: 256, descriptors: 0, threads: 0 };

export const resources = /** @type {Resource[]} */ (Object.keys(allowances));

export class Series {
  /** @type {Array<Record<Resource, number>>} */
  #readings = [];
  #pid;

  /**
   * @param {string} name
   * @param {number | undefined} pid
   */
  constructor(name, pid) {
    this.name = name;
    this.#pid = pid;
  }

  read() {
    const status = readFileSync(`/proc/${this.#pid}/status`, "utf8");
    const field = (/** @type {string} */ name) =>
      Number(RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1]);
    this.#readings.push({
      memory: field("RssAnon") + field("VmSwap"),
      descriptors: readdirSync(`/proc/${this.#pid}/fd`).length,
      threads: field("Threads"),
    });
  }

  /**
   * The lowest of some readings, since a leak raises that and work in hand does not.
   *
   * @param {Resource} resource
   * @param {number} from As for `slice`.
   * @param {number} [to]
   */
  floor(resource, from, to) {
    return Math.min(...this.#readings.slice(from, to).map((reading) => reading[resource]));
  }

  /**
   * Compares the last tenth of the readings with the seventh. The first six are the warm-up, since
   * a proxy remembers for six minutes what each player saw.
   */
  verdicts() {
    const tenth = Math.floor(this.#readings.length / 10);
    return resources.map((resource) => {
      const early = this.floor(resource, 6 * tenth, 7 * tenth);
      const late = this.floor(resource, -tenth);
      const isFlat = late - early <= allowances[resource];
      const unit = resource === "memory" ? " KiB" : "";
      const change = `${early}${unit} after the warm-up, and ${late}${unit} at the end`;
      return {
        isFlat,
        text: `${isFlat ? "flat" : "CLIMBS"}: ${this.name}'s ${resource}, ${change}`,
      };
    });
  }
}
