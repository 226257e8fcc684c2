// The proxies that ours is held against, each as a process of its own. It sends its parent its port.
//
//   proxy-baseline.mjs tcp|minecraft-protocol UPSTREAM_PORT

/** @import { AddressInfo, Socket } from "node:net" */

import { connect, createServer } from "node:net";

import minecraftProtocol from "minecraft-protocol";

import { newestRelease } from "../interop/support/releases.mjs";

/** The state that follows each packet from the client. */
const nextState = new Map([
  ["set_protocol", "login"],
  ["login_acknowledged", "configuration"],
  ["finish_configuration", "play"],
]);

/** @type {Record<string, (near: Socket, far: Socket) => void>} */
const relays = {
  tcp(near, far) {
    near.pipe(far).pipe(near);
  },

  // The least that it can do: each packet is parsed, and goes on as the bytes that it came in.
  "minecraft-protocol"(near, far) {
    const Client = /** @type {any} */ (minecraftProtocol.Client);
    const [client, server] = [new Client(true, newestRelease), new Client(false, newestRelease)];
    client.setSocket(near);
    server.setSocket(far);
    client.on("packet", (/** @type {any[]} */ ...[, { name }, bytes]) => {
      server.writeRaw(bytes);
      if (nextState.has(name)) {
        client.state = server.state = nextState.get(name);
      }
    });
    server.on("packet", (/** @type {any[]} */ ...[data, { name }, bytes]) => {
      client.writeRaw(bytes);
      if (name === "compress") {
        client.compressionThreshold = server.compressionThreshold = data.threshold;
      }
    });
    [client, server].forEach((end) => end.on("error", () => end.socket.destroy()));
  },
};

const [kind, upstreamPort] = process.argv.slice(2);
const listener = createServer({ noDelay: true }, (near) => {
  const far = connect({ host: "127.0.0.1", port: Number(upstreamPort), noDelay: true });
  near.on("error", () => far.destroy());
  far.on("error", () => near.destroy());
  relays[kind](near, far);
}).listen(0, "127.0.0.1", () => {
  process.send?.(/** @type {AddressInfo} */ (listener.address()).port);
});
process.on("disconnect", () => process.exit());
