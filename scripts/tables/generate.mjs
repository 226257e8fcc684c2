// Writes protocol/minecraft/tables/, or with --check says which of its files are out of date.

import { existsSync, readFileSync, writeFileSync } from "node:fs";

import * as game from "./game.mjs";
import { hitboxes } from "./hitboxes.mjs";
import { enums, ids } from "./ids.mjs";

const folder = new URL("../../protocol/minecraft/tables/", import.meta.url);
const banner = "// Generated from minecraft-data by scripts/generate-tables. Do not edit.";

const tables = {
  "attributes.inc": game.attributes,
  "blocks.inc": game.blocks,
  "effects.inc": game.effects,
  "entities.inc": game.entities,
  "enums.inc": enums,
  "hitboxes.inc": hitboxes,
  "ids.inc": ids,
  "item_components.inc": game.itemComponents,
  "items.inc": game.items,
  "particles.inc": game.particles,
  "sounds.inc": game.sounds,
};

const options = process.argv.slice(2);
if (options.some((option) => option !== "--check")) {
  console.error("usage: scripts/generate-tables [--check]");
  process.exit(2);
}

for (const [name, lines] of Object.entries(tables)) {
  const file = new URL(name, folder);
  const text = `${[banner, "", ...lines()].join("\n").trimEnd()}\n`;
  if (existsSync(file) && readFileSync(file, "utf8") === text) {
    continue;
  }
  if (options.includes("--check")) {
    console.error(`${name} is out of date: run scripts/generate-tables`);
    process.exitCode = 1;
  } else {
    writeFileSync(file, text);
    console.log(`wrote ${name}`);
  }
}
