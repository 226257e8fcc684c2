// How things are put to people.

/** What cannot be seen, or could reorder or break the text around it. */
const unseen = /[\p{Cc}\p{Default_Ignorable_Code_Point}\u2028\u2029]/gu;
/** Those of them that emoji and some scripts need. */
const joiners = /[\p{Join_Control}\p{Variation_Selector}]/u;

/** @param {string} character */
function speltOut(character) {
  return `[U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}]`;
}

/**
 * Somebody's text, with what is hidden in it spelt out.
 *
 * @param {string} text
 */
export const printable = (text) => text.replace(unseen, (c) => (joiners.test(c) ? c : speltOut(c)));

/**
 * The same with no exceptions, so that nothing unseen passes one name off as another.
 *
 * @param {string} name
 */
export const printableName = (name) => name.replace(unseen, speltOut);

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
