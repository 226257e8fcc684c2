// A push that is too long for one frame, as several.

import { AfterimageError } from "./error.mjs";
import { copyPush, frame } from "./wire.mjs";

/** @typedef {{ worlds: object[], bytes: Buffer }} Part Some changes, and their frame. */

/**
 * Only the last part has the tick. An item that is too long by itself is left out.
 *
 * @param {any} push From `copyPush`, with its sections taken out.
 * @param {(warning: AfterimageError) => void} warn
 * @returns {Part[]}
 */
export function partsOf(push, warn) {
  const whole = fit(push);
  if (!(whole instanceof AfterimageError)) {
    return [whole];
  }
  const { tick, worlds, ...pace } = { ...push };

  /** @type {(items: object[]) => Part[]} */
  const halve = (items) => {
    const part = fit(copyPush({ ...pace, worlds: items }));
    if (!(part instanceof AfterimageError)) {
      return [part];
    }
    if (items.length === 1) {
      warn(part);
      return [];
    }
    const half = items.length >> 1;
    return [...halve(items.slice(0, half)), ...halve(items.slice(half))];
  };
  const items = [...worlds.flatMap(stateOf), ...worlds.flatMap(tracksAndMarksOf)];
  return [...halve(items), { worlds: [], bytes: frame({ push: { ...pace, tick } }) }];
}

/**
 * @param {any} push
 * @returns {Part | AfterimageError}
 */
function fit(push) {
  try {
    return { worlds: push.worlds, bytes: frame({ push }) };
  } catch (error) {
    if (error instanceof AfterimageError) {
      return error;
    }
    throw error;
  }
}

/** @typedef {{ world: string, dimension: string } & Record<Lists, any[]>} Changes */
/** @typedef {"blocks" | "bodies" | "tracks" | "marks"} Lists */

/** @param {Changes} changes */
const stateOf = ({ world, dimension, blocks, bodies }) => [
  { world, dimension: dimension || null },
  ...blocks.map((block) => ({ world, blocks: [block] })),
  ...bodies.map((body) => ({ world, bodies: [{ ...body, tracks: [] }] })),
];

/** @param {Changes} changes These may name an actor of any world, and so follow all state. */
const tracksAndMarksOf = ({ world, bodies, tracks, marks }) => [
  ...bodies
    .filter((body) => body.tracks.length > 0)
    .map((body) => ({ world, bodies: [{ uuid: body.uuid, tracks: body.tracks }] })),
  ...tracks.map((track) => ({ world, tracks: [track] })),
  ...marks.map((mark) => ({ world, marks: [mark] })),
];
