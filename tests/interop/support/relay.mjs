// TCP relays that stand for a bad network.

/** @import { AddressInfo, Socket } from "node:net" */
/** @import { TestContext } from "node:test" */

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";

import { defer } from "./cleanup.mjs";

/**
 * Listens on a free port, and joins each caller to `port` with a `pump` each way.
 *
 * @param {TestContext} t
 * @param {{ port: number }} target
 * @param {(from: Socket, to: Socket) => unknown} pump
 */
async function relay(t, { port }, pump) {
  /** @type {Socket[]} */
  const sockets = [];
  const options = { noDelay: true, allowHalfOpen: true };
  const server = createServer(options, (near) => {
    const far = connect({ host: "127.0.0.1", port, ...options });
    sockets.push(near, far);
    near.on("error", () => far.destroy());
    far.on("error", () => near.destroy());
    pump(near, far);
    pump(far, near);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  defer(t, () => {
    sockets.forEach((socket) => socket.destroy());
    return once(server.close(), "close");
  });
  return { port: /** @type {AddressInfo} */ (server.address()).port };
}

/**
 * Each byte is a segment of its own, though a reader that falls behind gets several at once. It is
 * slow: send it little, or compress.
 *
 * @param {TestContext} t
 * @param {{ port: number }} target
 */
export function trickle(t, target) {
  return relay(t, target, async (from, to) => {
    try {
      for await (const bytes of from.iterator({ destroyOnReturn: false })) {
        for (let i = 0; i < bytes.length && to.writable; i++) {
          to.write(bytes.subarray(i, i + 1));
          await nextTurn();
        }
      }
      to.end();
    } catch {
      to.destroy();
    }
  });
}

/**
 * Holds everything back, as a long way to the server does.
 *
 * @param {TestContext} t
 * @param {{ port: number }} target
 * @param {number} ping Milliseconds, there and back.
 */
export function delay(t, target, ping) {
  return relay(t, target, (from, to) => {
    // Timers of one length run in the order in which they were set.
    from.on("data", (bytes) => sleep(ping / 2).then(() => to.writable && to.write(bytes)));
    from.on("end", () => sleep(ping / 2).then(() => to.end()));
  });
}
