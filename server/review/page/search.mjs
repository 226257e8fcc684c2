// Finding a moment in a list that is in order of time.

/**
 * How many of the items are at or before `frame`.
 *
 * @param {ReadonlyArray<{ frame: number }>} items
 * @param {number} frame
 */
export function countUpTo(items, frame) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    [low, high] = items[middle].frame <= frame ? [middle + 1, high] : [low, middle];
  }
  return low;
}

/**
 * The items from one frame to another, both included.
 *
 * @template {{ frame: number }} T
 * @param {readonly T[]} items
 * @param {number} first
 * @param {number} last
 */
export function between(items, first, last) {
  return items.slice(countUpTo(items, Math.ceil(first) - 1), countUpTo(items, last));
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
