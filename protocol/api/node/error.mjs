/**
 * `DISCONNECTED`: Afterimage is absent, or went away or stalled before it answered.
 * `BUSY`: too much is already waiting for it, so the call was not sent.
 * The rest are Afterimage's own, which afterimage.proto describes.
 *
 * @typedef {"DISCONNECTED" | "BUSY" | "INVALID" | "LIMIT" | "CORRUPT" | "UNSUPPORTED"
 *   | "UNAVAILABLE" | "NOT_FOUND" | "DENIED" | "UNKNOWN"} Code
 */

/** Why a call failed, or what a warning is about. */
export class AfterimageError extends Error {
  name = "AfterimageError";

  /**
   * @param {Code} code
   * @param {string} message For a person.
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error What was thrown at making a frame of the game's values. */
export const asWarning = (error) =>
  error instanceof AfterimageError
    ? error
    : new AfterimageError("INVALID", /** @type {Error} */ (error).message);
