// What the program has kept, read as an operator reads it.

/** @import { TestContext } from "node:test" */

import { readFileSync } from "node:fs";
import path from "node:path";

import { poll } from "./patience.mjs";
import { scratchFolder, succeed } from "./program.mjs";

/**
 * Runs `list --json` until it lists something.
 *
 * @param {string} data
 * @returns {Promise<any[]>}
 */
export async function untilListed(data) {
  /** @type {any[]} */
  let entries = [];
  await poll("a recording to be listed", async () => {
    entries = JSON.parse(await succeed("list", "--json", "--data", data));
    return entries.length > 0;
  });
  return entries;
}

/**
 * The rows of a recording's CSV export, by their columns' names. No name may need quotes.
 *
 * @param {TestContext} t
 * @param {string} id
 * @param {string} data
 * @returns {Promise<Array<Record<string, any>>>}
 */
export async function readExport(t, id, data) {
  const file = path.join(scratchFolder(t), "export.csv");
  await succeed("export", id, "-o", file, "--data", data);
  const lines = readFileSync(file, "utf8").trim().split(/\r?\n/);
  const [columns, ...rows] = lines.map((line) => line.split(","));
  const value = (/** @type {string} */ text) => (/^-?\d/.test(text) ? Number(text) : text);
  return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, value(row[i])])));
}
