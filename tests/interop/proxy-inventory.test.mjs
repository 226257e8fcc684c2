// What a player does to their own inventory that a server does not answer, as a capture has it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { readRecording } from "./support/independent-reader.mjs";
import { configFile, scratchFolder, serve, succeed } from "./support/program.mjs";
import { untilListed } from "./support/recorded.mjs";
import { newestRelease, oldestRelease } from "./support/releases.mjs";
import { tap } from "./support/tap.mjs";
import { startUpstream } from "./support/upstream.mjs";

const [dropStack, dropOne] = [3, 4];
const [ground, feet, hand, spare] = [-1, 8, 36, 37];

async function handleItems(t, release) {
  const data = scratchFolder(t);
  const upstream = await startUpstream(t, { radius: 0 });
  const flags = ["--data", data, "--config", configFile(t, "[triggers]\nafter_death = '0s'\n")];
  const proxy = await serve(t, "--upstream", `127.0.0.1:${upstream.port}`, ...flags);
  const client = tap(t, proxy, "Ann", { release });
  const link = await upstream.connection("Ann");
  const idOf = (name) => client.game.itemsByName[name].id;

  /** Waits until the proxy has had all that both ends sent, and has ticked. */
  const settle = async () => {
    await link.teleportInPlace();
    await sleep(110);
    await link.ping(); // A proxy that was held up has a tick to make up.
  };
  const drop = (status) =>
    client.write("block_dig", { status, location: { x: 0, y: 0, z: 0 }, face: 0, sequence: 0 });
  const stack = (name, itemCount, components = []) => ({
    itemCount,
    itemId: idOf(name),
    addedComponentCount: components.length,
    removedComponentCount: 0,
    components,
    removeComponents: [],
  });
  const conjure = (slot, item) => client.write("set_creative_slot", { slot, item });
  const sized = link.protocol >= 770;
  const worn = { type: "damage", data: sized ? Buffer.from([7]) : 7 };
  const red = {
    type: "dyed_color",
    data: sized ? Buffer.from("00ff0000", "hex") : { color: 0xff0000, showTooltip: true },
  };
  const clickOver = (name, count) => {
    const none = sized ? undefined : { itemCount: 0 };
    const changedSlots = [
      { location: spare, item: none },
      { location: hand, item: stack(name, count) },
    ];
    const click = { windowId: 0, stateId: 1, slot: spare, mouseButton: 0, mode: 2 };
    client.write("window_click", { ...click, changedSlots, cursorItem: none });
  };

  /** @type {Array<[act: () => void, shown?: string]>} With the item that it shows, if it is new. */
  const steps = [
    [() => link.give(hand, "bread", 2), "bread"],
    [() => drop(dropOne)],
    [() => link.give(hand, "arrow", 2), "arrow"],
    [() => [dropOne, dropOne].forEach(drop), ""],
    [() => link.give(hand, "stone", 64), "stone"],
    [() => drop(dropStack), ""],
    [() => link.give(spare, "egg", 2)],
    [() => clickOver("egg", 2), "egg"],
    [() => drop(dropOne)],
    [() => conjure(hand, stack("mace", 1))],
    [() => link.setGameMode("spectator")],
    [() => drop(dropStack)],
    [() => link.setGameMode("creative")],
    [() => conjure(ground, stack("mace", 1))],
    [() => conjure(hand, stack("apple", 2)), "apple"],
    [() => drop(dropOne)],
    [() => conjure(feet, stack("leather_boots", 1, [worn, red])), "leather_boots[dye=ff0000]"],
    [() => conjure(hand, { itemCount: 0 }), ""],
  ];
  await settle();
  for (const [act] of steps) {
    act();
    await settle();
  }
  link.kill();

  const [{ id }] = await untilListed(data);
  const file = path.join(data, "capture.aimg");
  await succeed("export", id, "-o", file, "--data", data);
  const { marks } = readRecording(readFileSync(file));
  assert.deepEqual(
    marks.filter(([, kind]) => kind === "equip").map((mark) => mark.at(-1)),
    steps.flatMap(([, ...shown]) => shown.map((item) => item && `minecraft:${item}`)),
  );
}

test("a player whom nobody sees holds what their drops and creative slots leave", async (t) => {
  for (const release of [oldestRelease, "1.21.4", "1.21.5", newestRelease]) {
    await t.test(release, (t) => handleItems(t, release));
  }
});
