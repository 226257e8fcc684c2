/** @import { TestContext } from "node:test" */

/**
 * Runs `work` as if it were a test, so that the interop tests' servers, clients and folders last
 * for just as long.
 *
 * @template T
 * @param {(t: TestContext) => Promise<T>} work
 */
export async function trial(work) {
  /** @type {Array<() => unknown>} */
  const endings = [];
  try {
    return await work(/** @type {any} */ ({ after: endings.push.bind(endings) }));
  } finally {
    for (const ending of endings) {
      await ending();
    }
  }
}
