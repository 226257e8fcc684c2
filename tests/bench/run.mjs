// Runs the suites that are named, or all of them, and prints their figures as a Markdown table.
// A suite is a file NAME.bench.mjs here, whose default export gives its figures.

/** @import { Figure } from "./figure.mjs" */

import { readdirSync } from "node:fs";
import { cpus } from "node:os";

const suffix = ".bench.mjs";
const suites = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(suffix))
  .map((file) => file.slice(0, -suffix.length));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : suites;
if (chosen.some((name) => !suites.includes(name))) {
  console.error(`usage: scripts/bench ${suites.map((name) => `[${name}]`).join(" ")}`);
  process.exit(2);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}\n`);
console.log("| what | Afterimage | baseline | ratio | target |\n|---|---|---|---|---|");
for (const name of chosen) {
  console.error(`Measuring ${name}`);
  /** @type {Figure[]} */
  const figures = await (await import(`./${name}${suffix}`)).default();
  for (const { what, ours, baseline = "", ratio = "", target = "", met } of figures) {
    const verdict = met === false ? `${target}: **missed**` : target;
    console.log(`| ${[what, ours, baseline, ratio, verdict].join(" | ")} |`);
  }
}
