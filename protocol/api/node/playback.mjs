/** @import { Connection } from "./connection.mjs" */
/** @import { Reason, Show, Status } from "./types.mjs" */

import { blockAt, splitFile, undashed } from "./wire.mjs";

/**
 * Starts a playback. The connection holds it until its last viewer has left.
 *
 * @param {Connection} connection
 * @param {string | Uint8Array} recording
 * @param {string[]} viewers
 * @param {Show} show
 * @param {(listener: () => unknown) => void} notify Calls one of the game's listeners.
 */
export async function play(connection, recording, viewers, show, notify) {
  const { anchors = [], stage, onMark, onEnd, onLeave } = show;
  const handle = connection.nextNumber();
  const playback = new Playback(connection, handle);
  const watching = new Map(viewers.map((uuid) => [undashed(uuid), uuid]));

  /**
   * @param {string} uuid
   * @param {Reason} reason
   */
  const leave = (uuid, reason) => {
    const viewer = watching.get(undashed(uuid)) ?? uuid;
    watching.delete(undashed(uuid));
    notify(() => onLeave?.(viewer, reason));
  };

  /** @param {any} event */
  const hear = ({ marked, ended, joined, left }) => {
    if (joined) {
      watching.set(undashed(joined.viewer), joined.viewer);
    } else if (marked) {
      notify(() => onMark?.(marked.mark, marked.tick ?? 0));
    } else if (ended) {
      notify(() => onEnd?.(playback));
    } else if (left) {
      leave(left.viewer, left.reason);
      if (left.last) {
        connection.playbacks.delete(handle);
      }
    }
  };

  const file = typeof recording === "string" ? undefined : splitFile(recording);
  const source = file ? { file: file.last } : { id: recording };
  const request = { playback: handle, viewers, anchors: anchors.map(blockAt), stage, ...source };
  const started = connection.ask({ play: request }, file?.uploads);
  // If it never started, the caller hears of that and nobody has left.
  const abandon = () =>
    started.then(
      () => watching.forEach((uuid) => leave(uuid, "STOPPED")),
      () => {},
    );
  connection.playbacks.set(handle, { hear, abandon });
  try {
    await started;
  } catch (error) {
    connection.playbacks.delete(handle);
    throw error;
  }
  return playback;
}

/** A recording that is being watched. Each control gives the state that it leaves. */
export class Playback {
  #connection;
  #handle;
  #viewer;

  /**
   * For `Afterimage.play` alone.
   *
   * @param {Connection} connection
   * @param {number} handle
   * @param {string} [viewer]
   */
  constructor(connection, handle, viewer) {
    this.#connection = connection;
    this.#handle = handle;
    this.#viewer = viewer;
  }

  /**
   * The same playback, but its camera controls are for this viewer alone, and not for all.
   *
   * @param {string} viewer
   */
  of(viewer) {
    if (typeof viewer !== "string") {
      throw new TypeError("a viewer is a UUID");
    }
    return new Playback(this.#connection, this.#handle, viewer);
  }

  /** @param {string} viewer Who watches with the others from now on. */
  join(viewer) {
    return this.#control({ join: viewer });
  }

  /** @param {string} viewer Who is returned to the live game. The last one ends the playback. */
  leave(viewer) {
    return this.#control({ leave: viewer });
  }

  status() {
    return this.#control({ status: {} });
  }

  pause() {
    return this.#control({ pause: true });
  }

  resume() {
    return this.#control({ pause: false });
  }

  /** Pauses or resumes. At the end, starts again. */
  toggle() {
    return this.#control({ toggle: {} });
  }

  /** @param {number} speed 1/16 to 8, and negative for reverse. */
  speed(speed) {
    return this.#control({ speed });
  }

  faster() {
    return this.#control({ faster: {} });
  }

  slower() {
    return this.#control({ slower: {} });
  }

  loop(on = true) {
    return this.#control({ loop: on });
  }

  /** @param {number} tick From the recording's start. */
  seek(tick) {
    return this.#control({ seek: tick });
  }

  /** @param {number} milliseconds Negative is back. */
  skip(milliseconds) {
    return this.#control({ skip: Math.round(milliseconds) });
  }

  /** @param {number} ticks How far to move either way, after pausing. */
  step(ticks) {
    return this.#control({ step: ticks });
  }

  restart() {
    return this.#control({ restart: {} });
  }

  /** @param {string} [kind] Of the mark to land a second before. By default, an attack or death. */
  next(kind = "") {
    return this.#control({ next: kind });
  }

  /** @param {string} [kind] As for `next`. */
  previous(kind = "") {
    return this.#control({ previous: kind });
  }

  /** @param {string} [actor] Whose eyes to look through. With none, the viewer's own. */
  follow(actor = "") {
    return this.#control({ follow: actor });
  }

  /** Follows the next player, and after the last nobody. */
  cycleFollow() {
    return this.#control({ cycleFollow: {} });
  }

  /** @param {string} [actor] Whom to take the viewer to. With none, the next player. */
  goTo(actor = "") {
    return this.#control({ goTo: actor });
  }

  /** @param {string} [actor] Who glows. With none, nobody. */
  highlight(actor = "") {
    return this.#control({ highlight: actor });
  }

  /** Makes the invisible glow. */
  reveal(on = true) {
    return this.#control({ reveal: on });
  }

  sounds(on = true) {
    return this.#control({ sounds: on });
  }

  /** @param {string} [text] For the boss bar, as for `caption`. */
  title(text = "") {
    return this.#control({ title: text });
  }

  /**
   * Puts text above the hotbar, or with none the usual. `{state}`, `{time}`, `{length}`, `{speed}`,
   * `{scene}`, `{scenes}` and `{following}` are filled in.
   */
  caption(text = "") {
    return this.#control({ caption: text });
  }

  /** Returns the viewers to the live game. */
  async stop() {
    await this.#control({ stop: {} });
  }

  /**
   * @param {object} action
   * @returns {Promise<Status>}
   */
  #control(action) {
    const control = { ...action, playback: this.#handle, viewer: this.#viewer };
    return this.#connection.ask({ control });
  }
}
