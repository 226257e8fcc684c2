// The moment on show and whom the reviewer is attending to. All the views draw from this.

/** @import { Actor } from "./cast.mjs" */
/** @import { Hit } from "./hits.mjs" */
/** @import { Recording } from "./recording.mjs" */

import { clamp, countUpTo } from "./search.mjs";
import { clockTime } from "./words.mjs";

export const speeds = [1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8];

/**
 * `draw` comes once an animation frame while anything changes, with that moment's motion loaded.
 * `seek` comes when the moment jumps, and `attend` when `followed` or `hit` is set.
 *
 * @typedef {"draw" | "seek" | "attend"} ViewingEvent
 */

export class Viewing {
  /** A frame, or while playing a moment between two. */
  position = 0;
  playing = false;
  speed = 1;
  /** @type {Actor | null} */
  followed = null;
  /** @type {Hit | null} */
  hit = null;

  #events = new EventTarget();
  #onFault;
  #drawRequested = false;
  #loading = false;
  /** @type {number | undefined} When `position` last moved on. */
  #clock;

  /**
   * @param {Recording} recording
   * @param {(fault: unknown) => void} onFault Motion is read as it is needed, so a fault in the
   *   file may come to light at any time.
   */
  constructor(recording, onFault) {
    this.#onFault = onFault;
    this.recording = recording;
    this.lastFrame = recording.frames - 1;
  }

  get frame() {
    return Math.floor(this.position);
  }

  get scene() {
    const { scenes } = this.recording;
    return scenes[countUpTo(scenes, this.frame) - 1];
  }

  /** @param {number} frame */
  timeOf(frame) {
    return clockTime(frame / this.recording.tickRate);
  }

  /**
   * @param {ViewingEvent} event
   * @param {() => void} listener
   */
  on(event, listener) {
    this.#events.addEventListener(event, listener);
  }

  play() {
    if (this.frame === this.lastFrame) {
      this.seek(0);
    }
    this.playing = true;
    this.#clock = undefined;
    this.redraw();
  }

  pause() {
    this.playing = false;
    this.position = this.frame;
    this.redraw();
  }

  toggle() {
    return this.playing ? this.pause() : this.play();
  }

  /** @param {number} frame */
  seek(frame) {
    this.position = clamp(Math.round(frame), 0, this.lastFrame);
    this.#announce("seek");
  }

  /** @param {number} frames */
  step(frames) {
    this.pause();
    this.seek(this.frame + frames);
  }

  /** @param {number} seconds */
  skip(seconds) {
    this.seek(this.frame + seconds * this.recording.tickRate);
  }

  /** @param {number} speed Brought within `speeds`. */
  setSpeed(speed) {
    this.speed = clamp(speed, speeds[0], speeds[speeds.length - 1]);
    this.redraw();
  }

  /** @param {Actor | null} actor */
  follow(actor) {
    this.followed = actor;
    this.#announce("attend");
  }

  /**
   * Pauses on a hit, and attends to its two parties alone.
   *
   * @param {Hit | null} hit
   */
  choose(hit) {
    this.hit = hit;
    if (hit) {
      this.followed = null;
      this.pause();
      this.seek(hit.frame);
    }
    this.#announce("attend");
  }

  redraw() {
    if (!this.#drawRequested) {
      this.#drawRequested = true;
      requestAnimationFrame((now) => this.#draw(now));
    }
  }

  /** @param {ViewingEvent} event */
  #announce(event) {
    this.#events.dispatchEvent(new Event(event));
    this.redraw();
  }

  /** @param {number} now */
  #draw(now) {
    const { motion, tickRate } = this.recording;
    this.#drawRequested = false;
    if (this.playing && motion.isLoaded(this.frame)) {
      // A hidden tab gets no frames, and should not come back minutes on.
      const seconds = Math.min((now - (this.#clock ?? now)) / 1000, 0.25);
      this.position = Math.min(this.position + seconds * tickRate * this.speed, this.lastFrame);
      this.playing = this.position < this.lastFrame;
    }
    this.#clock = now;

    if (!this.#loading && !motion.isStocked(this.frame)) {
      this.#load().catch(this.#onFault);
    }
    if (motion.isLoaded(this.frame)) {
      this.#events.dispatchEvent(new Event("draw"));
    }
    if (this.playing) {
      this.redraw();
    }
  }

  async #load() {
    this.#loading = true;
    await this.recording.motion.load(this.frame);
    this.#loading = false;
    this.redraw();
  }
}
