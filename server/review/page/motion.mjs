// Where each body was and what its tracks held, as review/motion.cpp writes them.

/** @import { Actor } from "./cast.mjs" */

import { ByteReader, inflate, partsNamed } from "./parts.mjs";
import { countUpTo } from "./search.mjs";

/**
 * @typedef {object} Body
 * @property {Actor} actor
 * @property {number} x
 * @property {number} y
 * @property {number} z
 * @property {number} yaw Of the head, in degrees: 0 faces +z and 90 faces -x.
 * @property {number} pitch
 * @property {number} state A pose, and a sum of `State` values.
 */

/** @typedef {{ frame: number, frames: number }} Span */
/** @typedef {number | string | Actor} TrackValue */

export const State = {
  leapt: 1,
  swung: 2,
  hurt: 4,
  onGround: 64,
  sprinting: 128,
  burning: 256,
  invisible: 512,
  glowing: 1024,
  handRaised: 2048,
};

const poses = ["standing", "sneaking", "crawling", "sleeping", "gliding", "riptide", "dying"];

/** @param {Body} body */
export const poseOf = (body) => poses[(body.state >> 3) & 7];

/** One stretch of time, decoded. */
class Stretch {
  /** @type {Map<Actor, Array<Span & { offset: number }>>} */
  runs = new Map();
  /** @type {Array<{ frame: number, owner: Actor | null, name: string, value?: TrackValue }>} */
  trackLog = [];
  /** @type {Float64Array[]} x, y, z, yaw, pitch and state. */
  #columns = [];

  /**
   * @param {ByteReader} part
   * @param {number} first
   * @param {Actor[]} actors
   */
  constructor(part, first, actors) {
    const lengths = [];
    let offset = 0;
    for (const runs = part.sized(); !runs.done;) {
      const actor = actors[runs.varint()];
      const run = { frame: first + runs.varint(), frames: runs.varint(), offset };
      this.runs.set(actor, [...(this.runs.get(actor) ?? []), run]);
      lengths.push(run.frames);
      offset += run.frames;
    }

    for (const log = part.sized(); !log.done;) {
      const change = { frame: first + log.varint(), owner: log.actor(actors), name: log.text() };
      const values = [() => null, () => log.double(), () => log.text(), () => log.actor(actors)];
      this.trackLog.push({ ...change, value: values[log.varint()]() ?? undefined });
    }

    for (const order of [2, 2, 2, 1, 1, 0]) {
      this.#columns.push(readColumn(part.sized(), lengths, offset, order));
    }
  }

  /**
   * @param {Actor} actor
   * @param {number} frame
   * @returns {Body | null}
   */
  body(actor, frame) {
    const run = this.runs.get(actor)?.findLast((candidate) => candidate.frame <= frame);
    if (!run || frame >= run.frame + run.frames) {
      return null;
    }
    const i = run.offset + frame - run.frame;
    const [x, y, z, yaw, pitch, state] = this.#columns;
    const look = { yaw: yaw[i], pitch: pitch[i], state: state[i] };
    return { actor, x: x[i] / 100, y: y[i] / 100, z: z[i] / 100, ...look };
  }
}

/**
 * @param {ByteReader} bytes
 * @param {number[]} lengths Of its runs.
 * @param {number} total
 * @param {number} order Whether it holds values (0), their changes (1) or the changes in those (2).
 */
function readColumn(bytes, lengths, total, order) {
  const column = new Float64Array(total);
  let at = 0;
  for (const length of lengths) {
    for (let i = 0, value = 0, velocity = 0; i < length; i++) {
      const change = order === 0 ? bytes.varint() - value : bytes.zigzag() + velocity;
      velocity = order === 2 && i > 0 ? change : 0;
      column[at++] = value += change;
    }
  }
  return column;
}

/** Holds only the stretches around the frame that was last loaded. Nobody is in any other. */
export class Motion {
  #parts = partsNamed("motion");
  #spans;
  #actors;
  /** @type {Map<number, Stretch>} */
  #held = new Map();

  /**
   * @param {Span[]} spans
   * @param {Actor[]} actors
   */
  constructor(spans, actors) {
    this.#spans = spans;
    this.#actors = actors;
  }

  /** @param {number} frame */
  isLoaded(frame) {
    return this.#around(frame, 1).every((index) => this.#held.has(index));
  }

  /**
   * Whether a `load` would have nothing to do, not even ahead of need.
   *
   * @param {number} frame
   */
  isStocked(frame) {
    return this.#around(frame, 2).every((index) => this.#held.has(index));
  }

  /** @param {number} frame */
  async load(frame) {
    const read = async (/** @type {number} */ index) => {
      const part = new ByteReader(new Uint8Array(await inflate(this.#parts[index])));
      return new Stretch(part, this.#spans[index].frame, this.#actors);
    };
    const wanted = this.#around(frame, 2);
    const stretches = await Promise.all(wanted.map((i) => this.#held.get(i) ?? read(i)));
    this.#held = new Map(wanted.map((index, i) => [index, stretches[i]]));
  }

  /**
   * @param {Actor} actor
   * @param {number} frame
   */
  body(actor, frame) {
    return this.#stretchAt(frame)?.body(actor, frame) ?? null;
  }

  /**
   * Everyone who is there.
   *
   * @param {number} position A frame, or a moment between two.
   */
  bodies(position) {
    const frame = Math.floor(position);
    return [...(this.#stretchAt(frame)?.runs.keys() ?? [])].flatMap((actor) => {
      const [now, next] = [this.body(actor, frame), this.body(actor, frame + 1)];
      return now && next && !(next.state & State.leapt)
        ? [partway(now, next, position - frame)]
        : (now ?? []);
    });
  }

  /**
   * The way that it came, latest first, as far as its last leap.
   *
   * @param {Actor} actor
   * @param {number} frame
   * @param {number} most
   */
  trail(actor, frame, most) {
    const trail = [];
    for (let body; trail.length < most && (body = this.body(actor, frame - trail.length));) {
      trail.push(body);
      if (body.state & State.leapt) {
        break;
      }
    }
    return trail;
  }

  /**
   * By owner, which is null for the world, and then by name.
   *
   * @param {number} frame
   */
  tracks(frame) {
    /** @type {Map<Actor | null, Map<string, TrackValue>>} */
    const owners = new Map();
    const log = this.#stretchAt(frame)?.trackLog ?? [];
    for (const { owner, name, value } of log.slice(0, countUpTo(log, frame))) {
      const tracks = owners.get(owner) ?? new Map();
      owners.set(owner, tracks);
      if (value === undefined) {
        tracks.delete(name);
      } else {
        tracks.set(name, value);
      }
    }
    return owners;
  }

  /** @param {number} frame */
  #stretchAt(frame) {
    return this.#held.get(countUpTo(this.#spans, frame) - 1);
  }

  /**
   * The stretch of this frame, the one before and so many after.
   *
   * @param {number} frame
   * @param {number} after
   */
  #around(frame, after) {
    const first = countUpTo(this.#spans, frame) - 2;
    return Array.from({ length: after + 2 }, (_, i) => first + i).filter((i) => i in this.#spans);
  }
}

/**
 * @param {Body} from
 * @param {Body} to
 * @param {number} fraction
 * @returns {Body}
 */
function partway(from, to, fraction) {
  const along = (/** @type {"x" | "y" | "z"} */ axis) =>
    from[axis] + (to[axis] - from[axis]) * fraction;
  const turn = to.yaw - from.yaw;
  const yaw = from.yaw + (turn - 360 * Math.round(turn / 360)) * fraction;
  return { ...from, x: along("x"), y: along("y"), z: along("z"), yaw };
}
