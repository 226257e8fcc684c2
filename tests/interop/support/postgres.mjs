// The throwaway cluster of `scripts/postgres run`.

import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";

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
