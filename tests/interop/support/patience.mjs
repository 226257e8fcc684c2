import { setTimeout as sleep } from "node:timers/promises";

/** Milliseconds. Only a test that is going to fail waits this long, however busy the machine. */
export const patience = 90_000;

/**
 * Waits until `condition` gives something truthy, and returns that.
 *
 * @template T
 * @param {string} what Completes "gave up waiting for".
 * @param {() => T} condition May throw, to stop waiting.
 * @returns {Promise<NonNullable<T>>}
 */
export async function until(what, condition) {
  const deadline = performance.now() + patience;
  while (performance.now() < deadline) {
    const result = condition();
    if (result) {
      return result;
    }
    await sleep(5);
  }
  throw new Error(`gave up waiting for ${what}`);
}

/**
 * The same, for a condition that has to ask something.
 *
 * @param {string} what
 * @param {() => Promise<unknown>} condition
 */
export async function poll(what, condition) {
  for (const deadline = performance.now() + patience; !(await condition()); await sleep(20)) {
    if (performance.now() > deadline) {
      throw new Error(`gave up waiting for ${what}`);
    }
  }
}
