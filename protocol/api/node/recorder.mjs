/** @import { Connection } from "./connection.mjs" */
/** @import { Anchor, Mark, Point, Receipt } from "./types.mjs" */

import { asWarning } from "./error.mjs";
import { anchorAt, blockAt, frame } from "./wire.mjs";

/**
 * A recording in progress. What it is told belongs to the next tick, and a failure is a warning.
 * If the connection is lost, Afterimage keeps what there is so far, marked interrupted.
 */
export class Recorder {
  #connection;
  #handle;
  #warn;
  /** @type {Error | undefined} Why it never started. */
  #refusal;

  /**
   * For `Afterimage.record` alone.
   *
   * @param {Connection} connection
   * @param {object} record
   * @param {(warning: Error) => void} warn
   */
  constructor(connection, record, warn) {
    this.#connection = connection;
    this.#warn = warn;
    this.#handle = connection.nextNumber();
    connection
      .ask({ record: { ...record, recorder: this.#handle } })
      .catch((error) => (this.#refusal = error));
  }

  /**
   * Records these actors anywhere in the anchor's world.
   *
   * @param {...string} actors
   */
  follow(...actors) {
    actors.forEach((follow) => this.#direct({ follow }));
    return this;
  }

  /**
   * Records all that is within this many blocks of the anchor.
   *
   * @param {number} radius
   */
  watch(radius) {
    return this.#direct({ watch: radius });
  }

  /**
   * @param {Point} at
   * @param {string} became
   * @param {string} was
   */
  block(at, became, was) {
    return this.#direct({ block: { at: blockAt(at), became, was } });
  }

  /** @param {Mark} mark */
  mark(mark) {
    return this.#direct({ mark });
  }

  /** The arena was rebuilt: each changed block goes back. */
  reset() {
    return this.#direct({ reset: {} });
  }

  /** @param {Anchor} anchor Where a new scene starts. */
  cutTo(anchor) {
    return this.#direct({ cutTo: anchorAt(anchor) });
  }

  /**
   * Ends it. By the time of the receipt, the recording is on a disk and in the catalog.
   *
   * @returns {Promise<Receipt>}
   */
  stop() {
    return this.#connection.ask({ stop: this.#handle }).catch((error) => {
      throw this.#refusal ?? error;
    });
  }

  /** Ends it, and keeps nothing. */
  cancel() {
    this.#tell({ cancel: this.#handle });
  }

  /** @param {object} direction */
  #direct(direction) {
    this.#tell({ direct: { ...direction, recorder: this.#handle } });
    return this;
  }

  /** @param {object} request */
  #tell(request) {
    if (this.#refusal) {
      return;
    }
    try {
      this.#connection.tell(frame(request));
    } catch (error) {
      this.#warn(asWarning(error));
    }
  }
}
