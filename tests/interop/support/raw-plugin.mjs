// The plugin API's messages on a bare socket, with none of a client's good manners.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import net from "node:net";
import path from "node:path";

import protobuf from "protobufjs";

import { defer } from "./cleanup.mjs";
import { until } from "./patience.mjs";
import { scratchFolder, serve, succeed } from "./program.mjs";

const schema = protobuf.loadSync(
  path.resolve(import.meta.dirname, "../../../protocol/api/afterimage.proto"),
);
const Request = schema.lookupType("afterimage.plugin.Request");
const Response = schema.lookupType("afterimage.plugin.Response");

/** @param {Uint8Array} body */
export function framed(body) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(body.length);
  return Buffer.concat([length, body]);
}

/** @param {object} request */
export const encode = (request) => framed(Request.encode(Request.fromObject(request)).finish());

export class RawPlugin {
  /** @type {any[]} */
  responses = [];
  connected = true;
  #lastId = 0;
  #unread = Buffer.alloc(0);

  /**
   * @param {import("node:test").TestContext} t
   * @param {net.NetConnectOpts} where
   */
  constructor(t, where) {
    this.socket = net.connect(where);
    this.socket.on("data", (bytes) => this.#receive(bytes));
    this.socket.on("error", () => {});
    this.socket.on("close", () => (this.connected = false));
    defer(t, () => this.socket.destroy());
  }

  /** Sends a request that has no id. */
  tell(/** @type {object} */ call) {
    this.socket.write(encode(call));
  }

  /** Sends a request, and gives its answer, whatever that is. */
  async ask(/** @type {object} */ call) {
    const id = ++this.#lastId;
    this.tell({ id, ...call });
    return this.until(`an answer to ${Object.keys(call)}`, () =>
      this.responses.find((response) => response.id === id && !response.part),
    );
  }

  /** Sends a request that must succeed, and gives the body of its answer. */
  async call(/** @type {object} */ call) {
    const answer = await this.ask(call);
    assert.equal(answer.error, undefined, `${Object.keys(call)}: ${answer.error?.message}`);
    return answer[answer.body];
  }

  /**
   * @param {object} call
   * @param {string} code
   * @param {RegExp} message
   */
  async refuses(call, code, message) {
    const { error } = await this.ask(call);
    assert.equal(error?.code, code, `${Object.keys(call)}: ${error?.message}`);
    assert.match(error.message, message);
  }

  /** @param {string} id */
  async fetch(id) {
    const last = await this.ask({ fetch: id });
    const parts = this.responses.filter((response) => response.id === last.id);
    return Buffer.concat(parts.map(({ part, file }) => part ?? file));
  }

  /** The bodies of all events of one kind so far. */
  events(/** @type {string} */ kind) {
    return this.responses.filter(({ id, body }) => !id && body === kind).map((one) => one[kind]);
  }

  /**
   * @param {string} kind
   * @param {(event: any) => boolean} [matches]
   */
  event(kind, matches = () => true) {
    return this.until(`a ${kind} event`, () => this.events(kind).find(matches));
  }

  /**
   * @template T
   * @param {string} what
   * @param {() => T} condition
   */
  until(what, condition) {
    return until(what, () => {
      const result = condition();
      assert(result || this.connected, `disconnected before ${what}`);
      return result;
    });
  }

  hungUp() {
    return until("Afterimage to hang up", () => !this.connected);
  }

  /** @param {Buffer} bytes */
  #receive(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    while (this.#unread.length >= 4 && this.#unread.length >= 4 + this.#unread.readUInt32BE()) {
      const end = 4 + this.#unread.readUInt32BE();
      const message = Response.decode(this.#unread.subarray(4, end));
      this.responses.push(
        Response.toObject(message, { longs: Number, enums: String, oneofs: true, arrays: true }),
      );
      this.#unread = this.#unread.subarray(end);
    }
  }
}

/**
 * Starts a server with a data folder, which is new unless `flags` name one.
 *
 * @param {import("node:test").TestContext} t
 * @param {...string} flags
 */
export async function serveApi(t, ...flags) {
  if (!flags.includes("--data")) {
    flags.push("--data", path.join(scratchFolder(t), "data"));
  }
  const data = flags[flags.indexOf("--data") + 1];
  const server = await serve(t, ...flags);
  const [, address, port] = await until("the API's address", () =>
    /plugin API at (127\.0\.0\.1:(\d+)|.*)\n/.exec(server.process.stderr),
  );
  const where = port ? { host: "127.0.0.1", port: Number(port) } : { path: address };
  const token = readFileSync(path.join(data, "api.token"), "utf8").trim();

  return {
    ...server,
    data,
    address,
    where,
    token,

    /** A plugin that has been welcomed. With no feed, it has the proxy's. */
    async plugin(
      /** @type {import("node:test").TestContext} */ test,
      /** @type {any} */ feed = undefined,
    ) {
      const plugin = new RawPlugin(test, where);
      await plugin.call({ hello: { version: 1, token, plugin: "test", feed } });
      return plugin;
    },
    list: async (/** @type {string[]} */ ...search) =>
      JSON.parse(await succeed("list", "--json", "--data", data, ...search)),
    info: async (/** @type {string} */ id) =>
      JSON.parse(await succeed("info", id, "--json", "--data", data)),

    /**
     * A recording's CSV, as objects.
     *
     * @param {string} id
     * @returns {Promise<any[]>}
     */
    async rows(id) {
      const file = path.join(data, `${id}.csv`);
      await succeed("export", id, "-o", file, "--data", data);
      const [header, ...lines] = readFileSync(file, "utf8").trim().split(/\r?\n/);
      const cell = (/** @type {string} */ text) => (/^-?\d/.test(text) ? Number(text) : text);
      return lines.map((line) =>
        Object.fromEntries(line.split(",").map((text, i) => [header.split(",")[i], cell(text)])),
      );
    },
  };
}

/** Makes the bodies of one player, for pushes. */
export function player(/** @type {string} */ name, uuid = randomUUID()) {
  const at = (/** @type {number} */ x, more = {}) => ({
    uuid,
    sample: { position: { x, y: 64, z: 0.5 }, ...more },
  });
  return {
    uuid,
    at,
    arrives: (/** @type {number} */ x, more = {}) => ({ ...at(x, more), actor: { name } }),
  };
}

/** A push for the overworld. */
export const push = (/** @type {number | undefined} */ tick, changes = {}) => ({
  push: { tick, worlds: [changes] },
});
