// A client that logs in: with an account, or as a proxy does on a player's behalf.

/** @import { TestContext } from "node:test" */
/** @import { Account, SessionServer } from "./session-server.mjs" */

import { createHmac } from "node:crypto";

import minecraftProtocol from "minecraft-protocol";

import { defer } from "./cleanup.mjs";
import { until } from "./patience.mjs";
import { newestRelease } from "./releases.mjs";

/**
 * @typedef {object} Options
 * @property {string} name The one that it claims.
 * @property {string} [release]
 * @property {number} [protocol] What its handshake says, if not the release's own.
 * @property {string} [host] In its handshake.
 * @property {SessionServer} [sessions] Where it says that it is joining,
 * @property {Account} [account] and as whom.
 * @property {Buffer} [playerInfo] Its answer to Velocity's question.
 */

/** @param {string} text Shorter than 16,384 bytes. */
function string(text) {
  const size = Buffer.byteLength(text);
  const length = size < 128 ? [size] : [(size & 0x7f) | 0x80, size >> 7];
  return Buffer.concat([Buffer.from(length), Buffer.from(text)]);
}

/**
 * What Velocity tells a server, in version 1 of its modern forwarding.
 *
 * @param {Account} account
 * @param {string} address
 * @param {string} secret
 */
export function playerInfo({ uuid, name, properties }, address, secret) {
  const claim = Buffer.concat([
    Buffer.of(1),
    string(address),
    Buffer.from(uuid.replaceAll("-", ""), "hex"),
    string(name),
    Buffer.of(properties.length),
    ...properties.flatMap(({ name: key, value, signature }) => [
      string(key),
      string(value),
      ...(signature ? [Buffer.of(1), string(signature)] : [Buffer.of(0)]),
    ]),
  ]);
  return Buffer.concat([createHmac("sha256", secret).update(claim).digest(), claim]);
}

/**
 * The host in BungeeCord's handshake, with BungeeGuard's property for each token.
 *
 * @param {Account} account
 * @param {string} address
 * @param {...string} tokens
 */
export function bungeeHost({ uuid, properties }, address, ...tokens) {
  const guards = tokens.map((value) => ({ name: "bungeeguard-token", value, signature: "" }));
  const json = JSON.stringify([...properties, ...guards]);
  return ["play.test", address, uuid.replaceAll("-", ""), json].join("\0");
}

/**
 * Logs in as far as the world, or until it is refused.
 *
 * @param {TestContext} t
 * @param {{ port: number }} server
 * @param {Options} options
 */
export async function logIn(t, { port }, options) {
  const { name, release = newestRelease, protocol, host, sessions, account } = options;
  /** @type {any} */
  const client = minecraftProtocol.createClient({
    host: "127.0.0.1",
    port,
    fakeHost: host,
    username: name,
    version: release,
    hideErrors: true,
    sessionServer: sessions?.url,
    auth(/** @type {any} */ self, /** @type {any} */ settings) {
      self.username = name;
      self.uuid = "00000000-0000-4000-8000-00000000beef";
      self.session = { selectedProfile: { id: account?.uuid } };
      settings.haveCredentials = Boolean(sessions && account);
      settings.protocolVersion = protocol ?? settings.protocolVersion;
      settings.connect(self);
    },
  });
  defer(t, () => client.socket.destroy());

  /** @type {{ name: string, data: any }[]} */
  const packets = [];
  let ended = false;
  client.on("packet", (/** @type {any} */ data, /** @type {any} */ meta) => {
    packets.push({ name: meta.name, data });
  });
  client.on("error", () => client.socket.destroy()).on("end", () => (ended = true));
  client.once("login", () => {
    // Reading the ground would take most of a test's time.
    const parse = client.deserializer.parsePacketBuffer.bind(client.deserializer);
    client.deserializer.parsePacketBuffer = (/** @type {Buffer} */ buffer) =>
      buffer.length < 4096
        ? parse(buffer)
        : { data: { name: "large" }, metadata: { size: buffer.length }, buffer };
  });
  client.on("position", (/** @type {any} */ { teleportId }) => {
    client.write("teleport_confirm", { teleportId });
  });
  if (options.playerInfo) {
    client.removeAllListeners("login_plugin_request");
    client.on("login_plugin_request", (/** @type {any} */ { messageId, channel }) => {
      const data = channel === "velocity:player_info" ? options.playerInfo : undefined;
      client.write("login_plugin_response", { messageId, data });
    });
  }

  const first = (/** @type {string} */ kind) => packets.find((p) => p.name === kind)?.data;
  await until(`${name} to be let in or refused`, () => ended || first("login"));
  const success = first("success");
  return {
    client,
    packets,
    /** @type {Account | undefined} Who the server said that it is. */
    profile: success && {
      uuid: success.uuid,
      name: success.username,
      properties: JSON.parse(JSON.stringify(success.properties)),
    },
    /** @type {string} */
    refusal: first("disconnect")?.reason ?? "",
    entered: Boolean(first("login")),
  };
}
