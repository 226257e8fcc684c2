// Stands in for Mojang's session server: a client says that it is joining, and a server asks.

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { AddressInfo } from "node:net" */
/** @import { TestContext } from "node:test" */

import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { json } from "node:stream/consumers";

import { selfSigned } from "./certificate.mjs";
import { defer } from "./cleanup.mjs";

/** @typedef {{ name: string, value: string, signature?: string }} Property */
/** @typedef {{ uuid: string, name: string, properties: Property[] }} Account */

export class SessionServer {
  /** @type {Map<string, (response: ServerResponse) => void>} How it fails when asked of a name. */
  faults = new Map();
  /** @type {string[]} The names that it was asked about. */
  asked = [];
  /** Over plain HTTP. */
  url = "";

  #t;
  #accounts;
  /** @type {Map<string, Account | undefined>} By the hash of the join. */
  #joins = new Map();

  /**
   * @param {TestContext} t
   * @param {Account[]} accounts
   */
  constructor(t, accounts) {
    this.#t = t;
    this.#accounts = accounts;
  }

  /**
   * @param {TestContext} t
   * @param {Account[]} accounts
   */
  static async start(t, accounts) {
    const sessions = new SessionServer(t, accounts);
    sessions.url = `http://${await sessions.#listen(http.createServer())}`;
    return sessions;
  }

  /**
   * Serves over TLS too, with a certificate that nobody trusts until they are given its file.
   *
   * @param {string} subject Whom it is made out to: `IP:127.0.0.1`.
   */
  async secure(subject) {
    const { certificate, credentials } = selfSigned(this.#t, subject);
    const server = https.createServer(credentials);
    return { url: `https://${await this.#listen(server)}`, certificate };
  }

  /** @param {http.Server} server */
  async #listen(server) {
    server.on("request", (request, response) => this.#answer(request, response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    defer(this.#t, () => server.close().closeAllConnections());
    return `127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`;
  }

  /**
   * @param {IncomingMessage} request
   * @param {ServerResponse} response
   */
  async #answer(request, response) {
    const { pathname, searchParams } = new URL(request.url ?? "", this.url);
    if (pathname === "/session/minecraft/join") {
      const { selectedProfile, serverId } = /** @type {any} */ (await json(request));
      const account = this.#accounts.find(({ uuid }) => uuid === selectedProfile);
      this.#joins.set(serverId, account);
      response.writeHead(204).end();
    } else if (pathname === "/session/minecraft/hasJoined") {
      this.#vouch(searchParams.get("username") ?? "", searchParams.get("serverId") ?? "", response);
    } else {
      response.writeHead(404).end();
    }
  }

  /**
   * @param {string} username
   * @param {string} hash
   * @param {ServerResponse} response
   */
  #vouch(username, hash, response) {
    this.asked.push(username);
    const fault = this.faults.get(username);
    const account = this.#joins.get(hash);
    if (fault) {
      fault(response);
    } else if (account?.name.toLowerCase() === username.toLowerCase()) {
      const { uuid, name, properties } = account;
      response.end(JSON.stringify({ id: uuid.replaceAll("-", ""), name, properties }));
    } else {
      response.writeHead(204).end();
    }
  }
}
