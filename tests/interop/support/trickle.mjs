// A TCP relay that delivers each direction one byte at a time.

/** @import { AddressInfo, Socket } from "node:net" */
/** @import { TestContext } from "node:test" */

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";

import { defer } from "./cleanup.mjs";

/**
 * @param {Socket} from
 * @param {Socket} to
 */
async function pump(from, to) {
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
}

/**
 * Listens on a free port, and relays to `port`. Each byte is a segment of its own, though a reader
 * that falls behind gets several at once. It is slow: send it little, or compress.
 *
 * @param {TestContext} t
 * @param {{ port: number }} target
 */
export async function trickle(t, { port }) {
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
