// A reader of .aimg files that follows docs/format.md and shares nothing with the program, to show
// that the specification is complete. Change it from the specification, never from the C++.
// It takes text as UTF-8, and does not enforce the limits.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import {
  Cursor,
  readColumns,
  readContainer,
  readEntry,
  sha256,
  whole,
} from "./independent-container.mjs";
import { readSegment } from "./independent-segment.mjs";

/** @import { Note, Value } from "./independent-segment.mjs" */
/** @typedef {{first: number, last: number, anchor: number[], world: string, dimension: string}} Span */
/** @typedef {Span & {ground: {place: number[], section: number}[]}} Scene */
/** @typedef {ReturnType<typeof readSegment> & {first: number, last: number, scene: Scene}} Segment */

const CELLS = 4096;

/** What a `T` holds, or every `U` so far. */
class Tables {
  /** @type {string[]} */ names = [];
  /** @type {(string | boolean)[][]} */ actors = [];
  /** @type {Scene[]} */ scenes = [];
  /** @type {Buffer[]} */ keys = [];
  /** @type {(number | boolean)[]} */ dropped = [];
  /** @type {Map<string, number>} */ marks = new Map();
  /** @type {Map<string, number>} */ channels = new Map();
  /** @type {{kind: string, first: number, last: number}[]} */ stretches = [];

  /** @param {Cursor[]} columns @param {boolean} isUpdate */
  add([names, actors, scenes, ground, sections, totals, stretches], isUpdate) {
    if (isUpdate) {
      assert(names.uint() === this.names.length, "new names do not follow the old");
      assert(sections.uint() === this.keys.length, "new sections do not follow the old");
      const count = actors.uint();
      actors.list(() => (this.actors[actors.uint()] = readActor(actors)));
      assert(this.actors.length === count, "the count of actors is wrong");
    } else {
      this.actors = actors.list(() => readActor(actors));
    }
    this.names = this.names.concat(names.list(names.text));
    assert(new Set(this.names).size === this.names.length, "a name is there twice");
    this.keys = this.keys.concat(sections.list(() => sections.take(20 + 32)));

    const listed = scenes.list(() => this.addScene(scenes, ground));
    assert(listed.length > 0, "there is no scene");

    const counts = totals.list(totals.uint, 4);
    const flags = totals.uint();
    this.dropped = [...counts, Boolean(flags & 1), Boolean(flags & 2)];
    const kinds = addCounts(this.marks, totals);
    addCounts(this.channels, totals);
    for (const kind of kinds) {
      let next = listed[0].first;
      stretches.list(() => {
        const first = next + stretches.uint();
        next = first + stretches.uint();
        assert(next > first, "a stretch is empty");
        this.stretches.push({ kind, first, last: next - 1 });
      });
    }
  }

  /** @param {Cursor} scenes @param {Cursor} ground */
  addScene(scenes, ground) {
    /** @type {Scene} */
    const scene = {
      first: scenes.int(),
      last: scenes.int(),
      anchor: scenes.place(),
      world: scenes.text(),
      dimension: scenes.text(),
      ground: ground.list(() => ({ place: ground.place(), section: ground.uint() })),
    };
    const before = this.scenes.at(-1);
    if (before?.first === scene.first) {
      before.last = scene.last;
      before.ground = before.ground.concat(scene.ground).sort((a, b) => byPlace(a.place, b.place));
    } else {
      assert(!before || scene.first === before.last + 1, "a scene does not follow the one before");
      this.scenes.push(scene);
    }
    return scene;
  }
}

/** @type {(a: number[], b: number[]) => number} */
const byPlace = (a, b) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
/** @type {(a: string, b: string) => number} */
const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** @param {Cursor} actors */
function readActor(actors) {
  const hex = actors.take(16).toString("hex");
  const uuid = hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const texts = actors.list(actors.text, 6);
  const flags = actors.uint();
  return [uuid, ...texts, Boolean(flags & 1), Boolean(flags & 2)];
}

/** @param {Map<string, number>} counts @param {Cursor} totals @returns {string[]} The names listed. */
function addCounts(counts, totals) {
  const names = totals.list(() => {
    const name = totals.text();
    counts.set(name, (counts.get(name) ?? 0) + totals.uint());
    return name;
  });
  assert.deepEqual(names, [...new Set(names)].sort(byBytes), "the totals are out of order");
  return names;
}

/** @param {Buffer} form A canonical form. @param {Buffer} key @returns {string[]} Its cells. */
function readSection(form, key) {
  const hashes = Buffer.concat([createHash("sha1").update(form).digest(), sha256(form)]);
  assert(hashes.equals(key), "a section does not fit its key");
  return whole(form, (cursor) => {
    const palette = cursor.list(cursor.text);
    const low = palette.length > 1 ? cursor.take(CELLS) : Buffer.alloc(CELLS);
    const high = palette.length > 256 ? cursor.take(CELLS) : Buffer.alloc(CELLS);
    const cells = Array.from(low, (byte, cell) => cursor.of(palette, 256 * high[cell] + byte));
    assert.deepEqual([...new Set(cells)], palette, "a palette is not canonical");
    return cells;
  });
}

/** @param {Buffer} frame @param {string[]} names */
function readBlocks(frame, names) {
  return readColumns(frame, 4, ([ticks, places, became, was]) => {
    let tick = 0;
    let place = [0, 0, 0];
    return ticks.list(() => {
      tick += ticks.int();
      place = place.map((part) => part + places.int());
      return [tick, place, became.of(names), was.of(names)];
    });
  });
}

/** @param {Buffer[]} payloads @param {Tables} tables @param {Note} note @returns {Segment[]} */
function readSegments(payloads, tables, note) {
  let next = tables.scenes[0].first;
  const segments = payloads.map((payload) => {
    const cursor = new Cursor(payload);
    const [first, ticks] = [cursor.int(), cursor.uint()];
    assert(first === next && ticks > 0, "a segment does not follow the one before");
    next += ticks;
    const scene = tables.scenes.find((scene) => scene.first <= first && next - 1 <= scene.last);
    assert(scene, "a segment is not within one scene");
    const segment = readSegment(cursor.take(), tables, note);
    const offsets = [
      ...segment.runs.map((run) => run.offset + run.samples.length - 1),
      ...[...segment.tracks, ...segment.marks, ...segment.records].map(({ offset }) => offset),
    ];
    assert(
      offsets.every((offset) => offset < ticks),
      "a tick is outside its segment",
    );
    return { ...segment, first, last: next - 1, scene };
  });
  assert(next - 1 === tables.scenes.at(-1)?.last, "the segments end before the scenes");
  return segments;
}

/** @param {Segment[]} segments @param {Tables} tables */
function checkTotals(segments, { marks, channels, stretches }) {
  /** @type {(names: string[]) => Map<string, number>} */
  const tally = (names) =>
    new Map([...Map.groupBy(names, String)].map(([name, all]) => [name, all.length]));
  const kinds = segments.flatMap((segment) => segment.marks.map(({ kind }) => kind));
  assert.deepEqual(marks, tally(kinds), "the totals of marks are wrong");
  const records = segments.flatMap((segment) => segment.records).filter(({ role }) => role <= 1);
  const counted = new Map([...channels].filter(([, count]) => count > 0));
  assert.deepEqual(
    counted,
    tally(records.map(({ channel }) => channel)),
    "the totals of channels are wrong",
  );
  for (const segment of segments) {
    for (const { kind, offset } of segment.marks) {
      const tick = segment.first + offset;
      const isInside = stretches.some((s) => s.kind === kind && s.first <= tick && tick <= s.last);
      assert(isInside, "a mark is outside the stretches of its kind");
    }
  }
}

/** @param {Segment} segment */
function sampleRows({ runs, first, scene }) {
  const rows = runs.flatMap(({ actor, offset, steps, samples }) => {
    /** @param {bigint} angle */
    const degrees = (angle) =>
      Math.fround((Number(2n * angle < steps ? angle : angle - steps) * 360) / Number(steps));
    return samples.map(({ x, y, z, yaw, pitch, head, state, health }, i) => {
      const position = [x, y, z].map((mm, axis) => (1000 * scene.anchor[axis] + Number(mm)) / 1000);
      const angles = [degrees(yaw), degrees(pitch), degrees((yaw + head) % steps)];
      return /** @type {const} */ ([first + offset + i, actor, position, ...angles, state, health]);
    });
  });
  return rows.sort((a, b) => a[0] - b[0]);
}

/** A row for each value that differs from the tick before. @param {Segment[]} segments */
function trackRows(segments) {
  /** @type {Map<string, {owner: number | null, name: string, value: Value}>} */
  const current = new Map();
  /** @type {[number, number | null, string, Value][]} */
  const rows = [];
  for (const { first, tracks } of segments) {
    const cleared = [...current.values()].map((track) => ({ ...track, offset: 0, value: null }));
    const changes = new Map(
      [...cleared, ...tracks].map((t) => [`${t.offset} ${t.owner} ${t.name}`, t]),
    );
    for (const { offset, owner, name, value } of [...changes.values()].sort(
      (a, b) => a.offset - b.offset,
    )) {
      if (!isDeepStrictEqual(value, current.get(`${owner} ${name}`)?.value ?? null)) {
        current.set(`${owner} ${name}`, { owner, name, value });
        rows.push([first + offset, owner, name, value]);
      }
    }
  }
  return rows.sort((a, b) => a[0] - b[0] || (a[1] ?? -1) - (b[1] ?? -1) || byBytes(a[2], b[2]));
}

/**
 * Verifies a finished file or a journal, and gives the tables that tests/golden/README.md describes.
 * Throws if anything is wrong.
 * @param {Buffer} file
 * @param {{key?: string, note?: Note}} [options]
 */
export function readRecording(file, { key, note = () => {} } = {}) {
  const { header, sections, records } = readContainer(file, key);
  /** @param {string} wanted */
  const payloads = (wanted) =>
    records.filter(({ type }) => type === wanted).map(({ payload }) => payload);

  const tables = new Tables();
  for (const type of ["T", "U"]) {
    payloads(type).forEach((frame) =>
      readColumns(frame, 7, (columns) => tables.add(columns, type === "U")),
    );
  }
  for (const cursor of payloads("G").map((payload) => new Cursor(payload))) {
    sections[cursor.uint()] = readEntry(cursor.take());
  }
  assert(sections.length === tables.keys.length, "there is not one key for each section");
  const grounds = tables.keys.map((sectionKey, place) => {
    assert(sections[place], "a section is lost");
    const cells = readSection(sections[place], sectionKey);
    return sha256(Buffer.from(`${cells.join("\n")}\n`)).toString("hex");
  });
  const segments = readSegments(payloads("S"), tables, note);
  checkTotals(segments, tables);

  const [marks, channels] = [tables.marks, tables.channels].map((counts) =>
    Object.fromEntries(counts),
  );
  return {
    header: [{ ...header, dropped: tables.dropped, marks, channels }],
    actors: tables.actors,
    scenes: tables.scenes.map(({ first, last, anchor, world, dimension }) => [
      first,
      last,
      anchor,
      world,
      dimension,
    ]),
    ground: tables.scenes.flatMap(({ first, ground }) =>
      ground.map(({ place, section }) => {
        assert(section < grounds.length, "a place is past the end of its table");
        return [first, place, grounds[section]];
      }),
    ),
    blocks: payloads("B").flatMap((frame) => readBlocks(frame, tables.names)),
    samples: segments.flatMap(sampleRows),
    tracks: trackRows(segments),
    marks: segments.flatMap(({ first, marks }) =>
      marks.map(({ offset, kind, actor, target, place, numbers, text }) => {
        return [
          first + offset,
          kind,
          actor,
          target,
          place?.map((mm) => mm / 1000) ?? null,
          numbers,
          text,
        ];
      }),
    ),
    records: segments.flatMap(({ first, records }) =>
      records.map(({ offset, channel, role, type, bytes }) => [
        first + offset,
        channel,
        role,
        type,
        bytes.toString("hex"),
      ]),
    ),
  };
}
