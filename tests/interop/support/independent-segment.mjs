// The segments of docs/format.md. See independent-reader.mjs.
import assert from "node:assert/strict";
import { readColumns } from "./independent-container.mjs";

/** @import { Cursor } from "./independent-container.mjs" */
/** @typedef {{names: string[], actors: unknown[]}} Tables */
/** @typedef {(branch: string) => void} Note Told each predictor, and branch of one, that is used. */
/** @typedef {bigint[]} Pair */
/** @typedef {"yaw" | "pitch" | "head" | "x" | "y" | "z"} Part */
/** @typedef {Record<Part, bigint> & {state: number, health: number}} Sample */
/** @typedef {(k: number) => Sample} Past The sample k before the one being guessed. */
/** @typedef {null | number | string | {actor: number}} Value */

const SPRINTING = 1 << 3;
const ON_GROUND = 1 << 4;
/** @type {[string, Part[]][]} */
const MOTION = [
  ["yaw", ["yaw"]],
  ["pitch", ["pitch"]],
  ["head", ["head"]],
  ["height", ["y"]],
  ["walk", ["x", "z"]],
];

/** @type {(a: bigint) => bigint} */
const abs = (a) => (a < 0n ? -a : a);
/** @type {(a: bigint, b: bigint) => bigint} */
const mod = (a, b) => ((a % b) + b) % b;
/** @type {(a: bigint, b: bigint) => bigint} */
const div = (a, b) => (2n * a + (a < 0n ? -b : b)) / (2n * b);
/** @type {(a: Pair, b: Pair) => Pair} */
const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
/** @type {(a: Pair, b: Pair) => Pair} */
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
/** @type {(pair: Pair, times: bigint, over: bigint) => Pair} */
const scale = (pair, times, over) => pair.map((part) => div(part * times, over));

/** @param {bigint} a */
function sin(a) {
  const h = mod(a, 2048n) * (2048n - mod(a, 2048n));
  return div(16384n * h, 5242880n - h) * (mod(a, 4096n) >= 2048n ? -1n : 1n);
}

/** @param {Pair} pair @param {bigint} a */
function turn([x, z], a) {
  const cos = sin(a + 1024n);
  return [div(x * cos - z * sin(a), 4096n), div(x * sin(a) + z * cos, 4096n)];
}

/** Predictor 3. @param {Past} past @param {bigint} steps N. @param {Note} note */
function physics(past, steps, note) {
  /** @template T @param {string} branch @param {T} value */
  const took = (branch, value) => (note(branch), value);
  /** @type {(k: number) => boolean} */
  const ground = (k) => (past(k).state & ON_GROUND) !== 0;
  /** @type {(k: number) => boolean} */
  const sprinting = (k) => (past(k).state & SPRINTING) !== 0;
  /** @type {(k: number) => Pair} */
  const p = (k) => [past(k).x, past(k).z];
  /** @type {(k: number) => bigint} */
  const rise = (k) => past(k).y - past(k + 1).y;
  /** @type {(k: number) => bigint} */
  const facing = (k) => (past(k).yaw * 4096n) / steps;
  /** @type {(k: number) => Pair} */
  const boost = (k) =>
    sprinting(k) && ground(k + 1) && abs(rise(k) - 420n) <= 1n
      ? took("boost: a sprint jump", turn([0n, 200n], facing(k)))
      : took("boost: none", [0n, 0n]);
  /** @type {(k: number) => Pair} */
  const coast = (k) => {
    const grip = ground(k + 2) ? took("coast: on ground", 546n) : took("coast: in air", 910n);
    return plus(scale(minus(p(k + 1), p(k + 2)), grip, 1000n), boost(k));
  };
  /** @type {(k: number) => bigint} */
  const strength = (k) =>
    (ground(k + 1) ? took("strength: on ground", 10n) : took("strength: in air", 2n)) *
    (sprinting(k) ? took("strength: sprinting", 13n) : took("strength: walking", 10n));

  function fall() {
    if (ground(1)) {
      return ground(0) ? took("fall: standing", 0n) : took("fall: jumping", 420n);
    }
    return ground(0)
      ? took("fall: landing", -mod(past(1).y, 1000n))
      : took("fall: in air", div((rise(1) - 80n) * 980n, 1000n));
  }

  function stride() {
    const push = minus(minus(p(1), p(2)), coast(1));
    if (abs(push[0]) + abs(push[1]) > 2n * strength(1)) {
      return took("stride: knocked", coast(0));
    }
    const steered = turn(scale(push, strength(0), strength(1)), facing(0) - facing(1));
    return took("stride: steered", plus(coast(0), steered));
  }

  return { height: () => [past(1).y + fall()], walk: () => plus(p(1), stride()) };
}

/** @param {() => number} value @param {Cursor} gaps @param {number} count */
function readSteps(value, gaps, count) {
  /** @type {number[]} */
  let values = [];
  for (let gap = -1; gap !== 0;) {
    const held = value();
    gap = gaps.uint();
    assert(values.length + gap < count, "a gap leaves no samples for the value after it");
    values = values.concat(Array(gap || count - values.length).fill(held));
  }
  return values;
}

/** @param {Cursor[]} columns @param {number[]} actors @param {Note} note */
function readRun(
  [runs, keyframes, stateGaps, states, healthGaps, healths, ...residuals],
  actors,
  note,
) {
  const [actor, offset, count, steps] = [
    runs.of(actors),
    runs.uint(),
    runs.uint() + 1,
    runs.bigUint(),
  ];
  const [x, y, z] = keyframes.list(() => keyframes.bigInt(), 3);
  const [yaw, pitch, head] = keyframes.list(() => keyframes.bigUint(), 3);
  const health = readSteps(healths.f32, healthGaps, count);
  /** @type {Sample[]} */
  const samples = readSteps(states.uint, stateGaps, count).map((state, i) => {
    return { x, y, z, yaw, pitch, head, state, health: health[i] };
  });

  for (const [column, [name, parts]] of MOTION.entries()) {
    const predictor = runs.uint();
    const isAngle = name !== "height" && name !== "walk";
    assert(predictor <= (isAngle ? 2 : 3), `${name} has no predictor ${predictor}`);
    for (let i = 1; i < count && predictor !== 0; i++) {
      /** @type {Past} */
      const past = (k) => samples[Math.max(i - k, 0)];
      const guess =
        predictor === 3 && !isAngle
          ? physics(past, steps, note)[name]()
          : parts.map((v) => (predictor === 1 ? past(1)[v] : 2n * past(1)[v] - past(2)[v]));
      for (const [j, part] of parts.entries()) {
        const value = guess[j] + residuals[column].bigInt();
        samples[i][part] = isAngle ? mod(value, steps) : value;
      }
    }
    if (count > 1) {
      note(`predictor: ${predictor}`);
    }
  }
  return { actor, offset, steps, samples };
}

/**
 * Ticks come back as offsets from the segment's first, and places in millimetres.
 * @param {Buffer} frame
 * @param {Tables} tables
 * @param {Note} note
 */
export function readSegment(frame, { names, actors: descriptions }, note) {
  const actors = [...descriptions.keys()];
  const actorsOrNobody = [null, ...actors];
  return readColumns(frame, 17, (columns) => {
    const [tracks, markTimes, marks, details, records, recordBytes] = columns.slice(11);
    /** @type {(() => Value)[]} */
    const values = [
      () => null,
      () => tracks.number(),
      () => tracks.of(names),
      () => ({ actor: tracks.of(actors) }),
    ];
    let markOffset = 0;
    let recordOffset = 0;
    return {
      runs: columns[0].list(() => readRun(columns, actors, note)),
      tracks: tracks.list(() => ({
        owner: tracks.of(actorsOrNobody),
        name: tracks.of(names),
        offset: tracks.uint(),
        value: tracks.of(values)(),
      })),
      marks: markTimes.list(() => {
        const shape = details.uint();
        return {
          offset: (markOffset += markTimes.uint()),
          kind: marks.of(names),
          actor: marks.of(actorsOrNobody),
          target: marks.of(actorsOrNobody),
          place: shape % 2 === 1 ? details.place() : null,
          numbers: details.list(() => details.number(), Math.floor(shape / 2)),
          text: details.text(),
        };
      }),
      records: records.list(() => ({
        offset: (recordOffset += records.uint()),
        channel: records.of(names),
        role: records.of([0, 1, 2, 3, 4, 5]),
        type: records.uint(),
        bytes: recordBytes.take(records.uint()),
      })),
    };
  });
}
