/** @import { TestContext } from "node:test" */

/** @type {WeakMap<TestContext, Array<() => unknown>>} */
const pending = new WeakMap();

/**
 * Runs `step` when the test ends, and fails the test if it throws. Unlike `t.after`, the last
 * step added runs first, and one that fails does not keep the rest from running.
 *
 * @param {TestContext} t
 * @param {() => unknown} step
 */
export function defer(t, step) {
  const steps = pending.get(t) ?? [];
  steps.unshift(step);
  if (pending.has(t)) {
    return;
  }

  pending.set(t, steps);
  t.after(async () => {
    const errors = [];
    for (const next of steps) {
      try {
        await next();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) {
      throw errors.length === 1 ? errors[0] : new AggregateError(errors, errors.join("\n"));
    }
  });
}
