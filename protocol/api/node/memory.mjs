// What Afterimage forgets with a connection, kept to be said again on the next.

/** @import { Point } from "./types.mjs" */

import { AfterimageError } from "./error.mjs";
import { frameOfChanges, undashed } from "./wire.mjs";

/**
 * @typedef {object} World
 * @property {string} [dimension]
 * @property {Map<string, object>} tracks
 * @property {Map<string, { bytes: Buffer, blocks: Map<string, any> }>} sections Each as it was
 *   sent, and the changes to it since.
 */

/** @typedef {{ world: string, actor: object, sample?: object, tracks: Map<string, object> }} Body */

/** Of actors, and of sections in one world. */
const maxEntries = 65_536;

/** @param {Point} at */
const placeKey = ({ x, y, z }) => `${x},${y},${z}`;

/**
 * @param {Map<string, object>} kept
 * @param {any[]} tracks
 */
function setTracks(kept, tracks) {
  for (const track of tracks) {
    if (track.value) {
      kept.set(track.name, track);
    } else {
      kept.delete(track.name);
    }
  }
}

export class Memory {
  /** @type {Map<string, World>} */
  #worlds = new Map();
  /** @type {Map<string, Body>} */
  #bodies = new Map();
  /** @type {Map<string, Buffer>} */
  #appointments = new Map();
  #warn;

  /** @param {(warning: AfterimageError) => void} warn */
  constructor(warn) {
    this.#warn = warn;
  }

  /**
   * @param {"hide" | "staff"} role
   * @param {string} player
   * @param {Buffer | undefined} bytes The frame that gave it, unless it was taken back.
   */
  appoint(role, player, bytes) {
    const key = `${role} ${undashed(player)}`;
    if (bytes) {
      this.#appointments.set(key, bytes);
    } else {
      this.#appointments.delete(key);
    }
  }

  /**
   * @param {string} world
   * @param {any} section
   * @param {Buffer} bytes The frame that has it.
   */
  load(world, section, bytes) {
    const { sections } = this.#world(world);
    const key = placeKey(section.at);
    sections.delete(key);
    if (section.palette.length > 0 && this.#hasRoom(sections, "sections")) {
      sections.set(key, { bytes, blocks: new Map() });
    }
  }

  /** @param {any} changes All but its sections. */
  change(changes) {
    const world = this.#world(changes.world);
    world.dimension = changes.dimension || world.dimension;
    setTracks(world.tracks, changes.tracks);

    for (const { at, became, was } of changes.blocks) {
      const section = world.sections.get(placeKey({ x: at.x >> 4, y: at.y >> 4, z: at.z >> 4 }));
      const key = placeKey(at);
      section?.blocks.set(key, { at, became, was: section.blocks.get(key)?.was ?? was });
    }

    for (const { uuid, actor, sample, tracks, gone } of changes.bodies) {
      const key = undashed(uuid);
      if (!this.#bodies.has(key) && actor && this.#hasRoom(this.#bodies, "actors")) {
        this.#bodies.set(key, { world: changes.world, actor, sample, tracks: new Map() });
      }
      const body = this.#bodies.get(key);
      if (gone) {
        this.#bodies.delete(key);
      } else if (body) {
        Object.assign(body, actor && { actor }, sample && { sample, world: changes.world });
        setTracks(body.tracks, tracks);
      }
    }
  }

  /**
   * The frames that say it all again. Tracks follow the actors that they may name. Ground comes
   * last, so that it is what is left out if there is too much for one tick.
   */
  *frames() {
    yield* this.#appointments.values();
    for (const [world, { dimension }] of this.#worlds) {
      yield frameOfChanges({ world, dimension });
    }
    for (const [uuid, { world, actor, sample }] of this.#bodies) {
      yield frameOfChanges({ world, bodies: [{ uuid, actor, sample }] });
    }
    for (const [uuid, { world, tracks }] of this.#bodies) {
      yield frameOfChanges({ world, bodies: [{ uuid, tracks: this.#current(tracks) }] });
    }
    for (const [world, { tracks }] of this.#worlds) {
      yield frameOfChanges({ world, tracks: this.#current(tracks) });
    }
    for (const [world, { sections }] of this.#worlds) {
      for (const { bytes, blocks } of sections.values()) {
        yield bytes;
        if (blocks.size > 0) {
          yield frameOfChanges({ world, blocks: [...blocks.values()] });
        }
      }
    }
  }

  /** @param {Map<string, any>} tracks Some may name an actor who has since gone. */
  #current(tracks) {
    return [...tracks.values()].filter(({ actor }) => !actor || this.#bodies.has(undashed(actor)));
  }

  /**
   * @param {string} name
   * @returns {World}
   */
  #world(name) {
    const key = name || "minecraft:overworld";
    const world = this.#worlds.get(key) ?? { tracks: new Map(), sections: new Map() };
    this.#worlds.set(key, world);
    return world;
  }

  /**
   * @param {Map<string, unknown>} kept
   * @param {string} what
   */
  #hasRoom(kept, what) {
    if (kept.size === maxEntries - 1) {
      const message = `only ${maxEntries} ${what} are remembered for the next connection`;
      this.#warn(new AfterimageError("LIMIT", message));
    }
    return kept.size < maxEntries;
  }
}
