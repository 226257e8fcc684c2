// How things are put to people.

/** What could reorder or break the text around it, and so pass one name off as another. */
const hiddenControls = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/**
 * Somebody's text, with each control character spelt out.
 *
 * @param {string} text
 */
export function printable(text) {
  const code = (/** @type {string} */ control) => control.charCodeAt(0).toString(16).toUpperCase();
  return text.replace(hiddenControls, (control) => `[U+${code(control).padStart(4, "0")}]`);
}

/**
 * `minecraft:iron_sword[glint=true]` becomes `iron sword`.
 *
 * @param {string} name
 */
export const spoken = (name) => printable(stemOf(name).replaceAll("_", " "));

/**
 * A server's own name for a world is kept as it is, and the game's is spoken.
 *
 * @param {{ world: string, dimension: string }} scene
 */
export const worldOf = ({ world, dimension }) =>
  world === "" || world.startsWith("minecraft:") ? spoken(world || dimension) : printable(world);

/**
 * A name without its namespace and its properties.
 *
 * @param {string} name
 */
export const stemOf = (name) => name.replace(/\[.*/s, "").replace(/^[^:]*:/, "");

/**
 * `1:05.50`, or `1:02:05.50` from an hour on.
 *
 * @param {number} seconds
 * @param {number} [decimals]
 */
export function clockTime(seconds, decimals = 2) {
  const steps = Math.floor(seconds * 10 ** decimals + 1e-6);
  const whole = Math.floor(steps / 10 ** decimals);
  const padded = (/** @type {number} */ value, width = 2) => String(value).padStart(width, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const start = hours > 0 ? `${hours}:${padded(minutes)}` : minutes;
  const end = decimals > 0 ? `.${padded(steps % 10 ** decimals, decimals)}` : "";
  return `${start}:${padded(whole % 60)}${end}`;
}

/**
 * `2026-03-14T20:05:09Z` becomes `2026-03-14 20:05 UTC`.
 *
 * @param {string} time
 */
export const calendarTime = (time) => time.replace(/T(\d+:\d+).*/, " $1 UTC");

/** @param {number} count */
export const grouped = (count) => count.toLocaleString("en");

/**
 * `1 actor`, `2,000 actors`.
 *
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A number to so many decimals, or a dash where there is none.
 *
 * @param {number | null | undefined} value
 * @param {number} decimals
 * @param {string} [unit]
 */
export function figure(value, decimals, unit = "") {
  return Number.isFinite(value) ? Number(value).toFixed(decimals) + unit : "–";
}

/**
 * With at most two decimals, and no more than it needs.
 *
 * @param {number} value
 */
export const brief = (value) => (Number.isFinite(value) ? String(Number(value.toFixed(2))) : "–");
