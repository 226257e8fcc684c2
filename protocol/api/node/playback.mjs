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
  const hear = ({ marked, ended, left }) => {
    if (marked) {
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

  /**
   * For `Afterimage.play` alone.
   *
   * @param {Connection} connection
   * @param {number} handle
   */
  constructor(connection, handle) {
    this.#connection = connection;
    this.#handle = handle;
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

  /** @param {number} speed 1/16 to 8, and negative for reverse. */
  speed(speed) {
    return this.#control({ speed });
  }

  loop(on = true) {
    return this.#control({ loop: on });
  }

  /** @param {number} tick From the recording's start. */
  seek(tick) {
    return this.#control({ seek: tick });
  }

  /** @param {number} ticks How far to move either way, after pausing. */
  step(ticks) {
    return this.#control({ step: ticks });
  }

  /** @param {string} [actor] Whose eyes to look through. With none, the viewer's own. */
  follow(actor = "") {
    return this.#control({ follow: actor });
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
    return this.#connection.ask({ control: { ...action, playback: this.#handle } });
  }
}
