// One row of the table that scripts/bench prints.

/**
 * @typedef {object} Figure
 * @property {string} what
 * @property {string} ours With its unit, as is the baseline.
 * @property {string} [baseline]
 * @property {string} [ratio]
 * @property {string} [target]
 * @property {boolean} [met] Absent if there is no target.
 */

/** @typedef {{ atMost: number } | { atLeast: number }} Target */

/** To three significant figures. */
export const rounded = (/** @type {number} */ value) =>
  value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** @type {(units: string[]) => (value: number) => string} */
const scaled = (units) => (value) => {
  const power = Math.min(Math.max(Math.floor(Math.log10(value) / 3), 0), units.length - 1);
  return `${rounded(value / 1000 ** power)} ${units[power]}`;
};

export const nanoseconds = scaled(["ns", "µs", "ms", "s"]);
export const bytes = scaled(["B", "kB", "MB", "GB"]);

/**
 * @param {number} value
 * @param {(value: number) => string} unit
 * @param {Target} [target]
 */
function judged(value, unit, target) {
  if (!Number.isFinite(value)) {
    throw new Error(`a figure came out as ${value}`);
  }
  if (!target) {
    return {};
  }
  return "atMost" in target
    ? { target: `≤ ${unit(target.atMost)}`, met: value <= target.atMost }
    : { target: `≥ ${unit(target.atLeast)}`, met: value >= target.atLeast };
}

/**
 * A figure that stands alone.
 *
 * @param {string} what
 * @param {number} ours
 * @param {(value: number) => string} unit
 * @param {Target} [target]
 * @returns {Figure}
 */
export const absolute = (what, ours, unit, target) => ({
  what,
  ours: unit(ours),
  ...judged(ours, unit, target),
});

/**
 * Ours as a multiple of the baseline; or with a target of `atLeast`, how many times as fast it is.
 *
 * @param {string} what
 * @param {number} ours
 * @param {number} baseline
 * @param {(value: number) => string} unit
 * @param {Target} [target]
 * @returns {Figure}
 */
export function relative(what, ours, baseline, unit, target) {
  const faster = target !== undefined && "atLeast" in target;
  const ratio = faster ? baseline / ours : ours / baseline;
  const times = (/** @type {number} */ value) => `${rounded(value)}×${faster ? " as fast" : ""}`;
  return {
    what,
    ours: unit(ours),
    baseline: unit(baseline),
    ratio: times(ratio),
    ...judged(ratio, times, target),
  };
}
