// Lists that are nearly the same, told as one: each line once, with the protocols that have it.

import { versions } from "./versions.mjs";

/** @typedef {{name: string, fields?: string[]}} Entry `fields` are C++ initializers. */
/** @typedef {{key: string, entry: Entry, since: number, until: number}} Line */

/**
 * The most keys that two lists have in the same order. Neither list repeats a key.
 * @param {string[]} before
 * @param {string[]} after
 */
function unmoved(before, after) {
  /** @typedef {{key: string, place: number, previous: Run | undefined}} Run */
  const places = new Map(before.map((key, place) => [key, place]));
  /** For each length, the run in order that ends earliest. @type {Run[]} */
  const best = [];
  for (const key of after) {
    const place = places.get(key);
    if (place !== undefined) {
      const length = best.findLastIndex((run) => run.place < place) + 1;
      best[length] = { key, place, previous: best[length - 1] };
    }
  }

  /** @type {Set<string>} */
  const keys = new Set();
  for (let run = best.at(-1); run; run = run.previous) {
    keys.add(run.key);
  }
  return keys;
}

/**
 * `lines` with one more version told. A line that moved or changed ends, and a new one begins.
 * @param {Line[]} lines
 * @param {Entry[]} entries
 * @param {number} protocol
 */
function extended(lines, entries, protocol) {
  const fresh = entries.map((entry) => {
    return { key: JSON.stringify(entry), entry, since: protocol, until: protocol };
  });
  const isCurrent = (/** @type {Line} */ line) => line.until === protocol - 1;
  const kept = unmoved(
    lines.filter(isCurrent).map(({ key }) => key),
    fresh.map(({ key }) => key),
  );

  const result = lines.flatMap((line) => {
    if (!isCurrent(line) || !kept.has(line.key)) {
      return [line];
    }
    const passed = fresh.splice(0, fresh.findIndex(({ key }) => key === line.key) + 1);
    return [...passed.slice(0, -1), { ...line, until: protocol }];
  });
  return [...result, ...fresh];
}

/**
 * The initializer of a `NameRow`, or of a row that starts with one. Open ends are left out, so a
 * new version changes only the lines that it must.
 * @param {Line} line
 */
function initializer({ entry, since, until }) {
  const ended = until !== versions.at(-1)?.protocol;
  const began = since !== versions.at(0)?.protocol;
  const range = ended ? [since, until] : began ? [since] : [];
  const name = `{${[JSON.stringify(entry.name), ...range].join(", ")}}`;
  return entry.fields ? `{${[name, ...entry.fields].join(", ")}},` : `${name},`;
}

/**
 * The rows of a table in which a version's ids count the rows that it has.
 * @param {(data: import("./versions.mjs").GameData, protocol: number) => Entry[]} entriesOf
 */
export function history(entriesOf) {
  /** @type {Line[]} */
  let lines = [];
  for (const { data, protocol } of versions) {
    lines = extended(lines, entriesOf(data, protocol), protocol);
  }
  return lines.map(initializer);
}
