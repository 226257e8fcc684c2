// The throwaway cluster of `scripts/postgres run`.

/** @import { AddressInfo, Socket } from "node:net" */
/** @import { TestContext } from "node:test" */

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { TLSSocket } from "node:tls";

import { selfSigned } from "./certificate.mjs";
import { defer } from "./cleanup.mjs";

const folder = process.env.AFTERIMAGE_POSTGRES;

/** The `skip` option for a test that needs it. */
export const noPostgres = !folder && "there is no PostgreSQL outside scripts/postgres run";

/** @param {string} name */
const urlOf = (name) => `postgresql:///${name}?user=afterimage&host=${folder}/main`;

/** Makes an empty database, and returns its URL. */
export function newDatabase() {
  const name = `test_${randomBytes(8).toString("hex")}`;
  execFileSync("psql", ["-X", urlOf("postgres"), "-c", `CREATE DATABASE ${name}`]);
  return urlOf(name);
}

const fullRecord = 16_384;
const readyForQuery = Buffer.from("Z\0\0\0\x05");

/**
 * Holds each reply until it is whole, and makes its last record as large as TLS allows.
 *
 * @param {Socket} server
 * @param {TLSSocket} client
 */
function sendInFullRecords(server, client) {
  let held = Buffer.alloc(0);
  server.on("data", (bytes) => {
    held = Buffer.concat([held, bytes]);
    if (held.subarray(-6, -1).equals(readyForQuery)) {
      const last = held.subarray(-fullRecord);
      client.write(held.subarray(0, -last.length), () => client.write(last));
      held = Buffer.alloc(0);
    }
  });
}

/**
 * Puts TLS in front of a database, as a pooler does, and returns its URL there. PostgreSQL's own
 * records are half the size.
 *
 * @param {TestContext} t
 * @param {string} url From `newDatabase`.
 */
export async function behindTls(t, url) {
  const { credentials } = selfSigned(t, "IP:127.0.0.1");
  const pooler = createServer({ noDelay: true }, async (plain) => {
    await once(plain, "data"); // It asks for TLS.
    plain.write("S");
    const client = new TLSSocket(plain, { isServer: true, ...credentials });
    const server = connect(`${folder}/main/.s.PGSQL.5432`);
    client.on("error", () => server.destroy()).pipe(server);
    server.on("error", () => client.destroy()).on("end", () => client.end());
    sendInFullRecords(server, client);
  }).listen(0, "127.0.0.1");
  await once(pooler, "listening");
  defer(t, () => once(pooler.close(), "close"));

  const { port } = /** @type {AddressInfo} */ (pooler.address());
  return `postgresql://afterimage@127.0.0.1:${port}${new URL(url).pathname}?sslmode=require`;
}
