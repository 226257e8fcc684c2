import assert from "node:assert/strict";
import { test } from "node:test";

import { text } from "./support/mcpr-writer.mjs";
import { joinPlayer, Pair, settle, step } from "./support/pair.mjs";
import { configFile, serve } from "./support/program.mjs";
import { oldestRelease, releases } from "./support/releases.mjs";
import { gilded, Life, sendChunkWithSign, startNetwork } from "./support/skirmish.mjs";
import { join } from "./support/viewer.mjs";

/** @import { Player } from "./support/pair.mjs" */
/** @import { Connection } from "./support/upstream-connection.mjs" */
/** @import { Viewer } from "./support/viewer.mjs" */
/** @import { Point } from "./support/world.mjs" */

const overworld = "minecraft:overworld";

/** @param {Viewer} viewer */
const ghostOf = (viewer) => viewer.bodies().find(({ name }) => name === "Ghost");

/**
 * Starts the recording, and holds it just after its blocks have changed.
 *
 * @param {Viewer} viewer
 * @param {string} args
 */
async function watchPaused(viewer, args) {
  const answers = viewer.messages.length + 3;
  for (const command of [`watch ${args}`, "pause", "seek 11t"]) {
    viewer.client.write("chat_command", { command: `replay ${command}` });
  }
  await viewer.until("the replay to be held", () => viewer.messages.length >= answers);
  assert.match(viewer.messages[answers - 1].text, /^Paused .*tick 11/);
  await viewer.until("the loading screen to close", () => viewer.world.entered);
}

/**
 * Gives the names of what the server hears from now on, but for the answers to the test's pings.
 *
 * @param {Connection} link
 */
function listen(link) {
  const from = link.inbound.length;
  return () => link.inbound.slice(from).flatMap(({ name }) => (name === "pong" ? [] : [name]));
}

/**
 * @param {Viewer} viewer
 * @param {number} target
 */
function attack(viewer, target) {
  if (viewer.world.protocol < 775) {
    viewer.client.write("use_entity", { target, mouse: 1, sneaking: false });
  } else {
    viewer.client.write("attack", { entityId: target });
  }
}

/**
 * @param {Viewer} viewer
 * @param {Point} location
 */
function dig(viewer, location, sequence = 1) {
  viewer.client.write("block_dig", { status: 0, location, face: 1, sequence });
}

/**
 * @param {Pair} pair
 * @param {Life} life
 * @param {string} id
 */
async function visitStage(pair, life, id) {
  const { viewer, link } = pair.watcher;
  const heard = listen(link);
  await watchPaused(viewer, `${id} stage`);
  assert.notEqual(viewer.world.name, overworld);
  assert.equal(viewer.blockAt({ x: 0, y: 63, z: 0 }), "obsidian");
  assert.deepEqual([viewer.ledger.player.mode, viewer.ledger.listedMode], ["adventure", 2]);

  // The ids are those of the server's registries, which are not in the theatre's order.
  await viewer.control("step");
  const nameOf = (/** @type {string} */ registry, /** @type {number} */ entry) =>
    viewer.world.registries.get(`minecraft:${registry}`)?.[entry].name;
  const [{ sourceTypeId }] = viewer.received("damage_event");
  assert.equal(nameOf("damage_type", sourceTypeId), "minecraft:player_attack");
  const biome = viewer.bot.world.getColumn(0, 0).getBiome(/** @type {any} */ (gilded.air));
  assert.equal(nameOf("worldgen/biome", Number(biome)), "minecraft:plains");

  step(viewer, { x: 9, y: 90, z: 9 }, false);
  viewer.client.write("held_item_slot", { slotId: 6 }); // A button that leaves it paused.
  attack(viewer, life.cow.id);
  dig(viewer, gilded.ground, 40);
  viewer.client.write("abilities", { flags: 2 });
  await viewer.until("the dig to be taken back", () =>
    viewer.received("acknowledge_player_digging").some(({ sequenceId }) => sequenceId === 40),
  );
  await settle(pair.watcher);
  assert.deepEqual(heard(), []);

  const shown = viewer.packets.length;
  const teleports = new Map();
  await pair.tell(async (each) => {
    life.goOn(each);
    teleports.set(each, each.teleport({ x: 10.5, y: 64, z: 11.5, yaw: 30, pitch: -10 }));
    each.chat(life.neighbour, "anyone there?");
    each.announce("Restart in five minutes");
    await each.keepAlive();
  });
  viewer.client.write("message_acknowledgement", { count: 1 });
  viewer.client.write("chat_command", { command: "msg Neighbour in a moment" });
  await link.next("chat_command");
  assert.deepEqual(heard(), [
    ...["chunk_batch_received", "teleport_confirm", "position_look", "keep_alive"],
    ...["message_acknowledgement", "chat_command"],
  ]);
  assert.equal(link.received("teleport_confirm").at(-1).teleportId, teleports.get(link));
  const bars = ["boss_bar", "action_bar"];
  assert.deepEqual(
    new Set([...bars, ...viewer.packets.slice(shown).map(({ name }) => name)]),
    new Set([...bars, "player_info", "player_chat", "system_chat", "keep_alive", "ping"]),
  );
  assert.deepEqual(viewer.bodies(), [ghostOf(viewer)]);
  await viewer.until("the stage's mode again", () => viewer.ledger.listedMode === 2);

  const heardSince = listen(link);
  await viewer.send("leave");
  await pair.assertAlike();
  const echoes = ["position_look", "held_item_slot"];
  assert.deepEqual(new Set([...heardSince(), ...echoes]), new Set(echoes));
  assert.equal(link.received("held_item_slot").at(-1).slotId, viewer.hud.slot);
  assert.deepEqual(link.self.position, { x: 10.5, y: 64, z: 11.5 });

  step(viewer, { x: 10.25, y: 64, z: 11.5 });
  await link.until("a step", () => link.self.position.x === 10.25);
  await pair.tell((each) => each.move({ ...life.cow }, { x: 25.77, y: 64, z: 3.9 }));
  await pair.assertAlike();
}

/**
 * @param {Pair} pair
 * @param {Life} life
 * @param {string} id
 */
async function watchInPlace(pair, life, id) {
  const { viewer, link } = pair.watcher;
  const allGold = () => Object.values(gilded).every((at) => viewer.blockAt(at) === "gold_block");
  const heard = listen(link);
  await watchPaused(viewer, id);
  assert.equal(viewer.world.name, overworld);
  assert(allGold());
  assert.deepEqual(ghostOf(viewer)?.position, { x: 5.25, y: 64, z: 5.5 });
  assert.equal(ghostOf(pair.twin.viewer), undefined);

  attack(viewer, Number(ghostOf(viewer)?.id));
  dig(viewer, gilded.ground, 41);
  await viewer.until("the dig to be taken back", () =>
    viewer.received("acknowledge_player_digging").some(({ sequenceId }) => sequenceId === 41),
  );
  await settle(pair.watcher);
  assert.deepEqual(heard(), []);
  attack(viewer, life.cow.id);
  dig(viewer, { x: 9, y: 63, z: 2 });
  await settle(pair.watcher);
  assert.equal(heard().length, 2);

  await pair.tell((each) => each.setBlock(gilded.air, "glass"));
  await viewer.until("the block to be drawn again", allGold);
  await viewer.send("leave");
  await pair.assertAlike();

  await watchPaused(viewer, id);
  await pair.tell((each) => {
    sendChunkWithSign(each, "sent again");
    each.setBlock(gilded.changing, "bricks");
  });
  await viewer.until("the chunk to be drawn over again", allGold);
  await viewer.send("leave");
  await pair.assertAlike();
  assert.deepEqual(viewer.ledger.chunks.get("0,0"), { "4,64,2": { words: "sent again" } });
}

/**
 * A tree with every parser that the version has, and its root last.
 *
 * @param {Player} player
 */
async function extendTree(player) {
  const { viewer, link } = player;
  const parsers = JSON.stringify(link.game.protocol).match(/(?<="\d+":")brigadier:bool.*?"\}/)?.[0];
  const bounded = { flags: { min_present: 1, max_present: 1 }, min: 1, max: 2 };
  const nodes = [...String(parsers).matchAll(/\w+:\w+/g)].map(([parser]) => ({
    flags: { command_node_type: 2, has_custom_suggestions: 1 },
    children: [],
    extraNodeData: {
      name: "value",
      parser,
      properties: parser === "brigadier:string" ? "SINGLE_WORD" : { ...bounded, registry: "a:b" },
      suggestionType: "minecraft:ask_server",
    },
  }));
  assert(nodes.length > 50);
  const rootIndex = nodes.length + 2;
  const literal = (/** @type {string} */ name, /** @type {number[]} */ children) => ({
    flags: { command_node_type: 1 },
    children,
    extraNodeData: { name },
  });
  const rest = [literal("replay", []), literal("every", [...nodes.keys(), nodes.length])];
  const root = { flags: { command_node_type: 0 }, children: [rootIndex - 1] };
  link.write("declare_commands", { nodes: [...nodes, ...rest, root], rootIndex });
  await settle(player);

  const tree = viewer.received("declare_commands").at(-1);
  const [theirs, ours] = tree.nodes[tree.rootIndex].children;
  assert.deepEqual([theirs, ours], [rootIndex - 1, rootIndex + 1]);
  assert.equal(tree.nodes[ours].extraNodeData.name, "replay");
  const without = { nodes: [...tree.nodes.slice(0, rootIndex), root], rootIndex: tree.rootIndex };
  const sent = link.outbound.findLast(({ name }) => name === "declare_commands");
  assert.deepEqual(link.encode("declare_commands", without), sent?.bytes);
}

test("a viewer's world ends up as that of one who never watched", { concurrency: 3 }, async (t) => {
  const nameOn = (/** @type {string} */ release) => `Ann${releases.indexOf(release)}`;
  const network = await startNetwork(t, releases.map(nameOn));
  await Promise.all(
    releases.map((release) =>
      t.test(`on ${release}`, async (t) => {
        const pair = await Pair.join(t, network, nameOn(release), release);
        const life = new Life(network.upstream);
        await pair.tell((link) => life.begin(link));
        await extendTree(pair.watcher);
        await visitStage(pair, life, network.id);
        await watchInPlace(pair, life, network.id);
      }),
    ),
  );
});

test("on a stage", { concurrency: true }, async (t) => {
  /** @type {Record<string, (link: Connection) => unknown>} */
  const disturbances = {
    Hit: (link) => link.bundle(() => link.damage(link.self)),
    Starved: (link) => link.setHealth(19),
    Respawned: (link) => link.respawn(),
    Portal: (link) => link.respawn(network.upstream.nether),
    Switched: (link) => link.reconfigure(),
  };
  const others = ["Killed", "Patient", "Jumper", "Clicker", "Dropper", "Creator"];
  const network = await startNetwork(t, [...Object.keys(disturbances), ...others]);
  const watch = `${network.id} stage`;
  const cases = Object.entries(disturbances).map(([name, disturb]) =>
    t.test(`the replay ends for a player who is ${name.toLowerCase()}`, async (t) => {
      const pair = await Pair.join(t, network, name, oldestRelease);
      const { viewer } = pair.watcher;
      await watchPaused(viewer, watch);
      await pair.tell(disturb);
      assert.match(String(viewer.messages.at(-1)?.text), /so the replay has ended/);
      await pair.assertAlike();
      if (name === "Switched") {
        await watchPaused(viewer, watch);
        assert(ghostOf(viewer));
      }
    }),
  );

  cases.push(
    t.test("a player who dies does so in their own world", async (t) => {
      const player = await joinPlayer(t, network, "Killed");
      await watchPaused(player.viewer, watch);
      player.link.kill();
      await player.link.next("client_command");
      assert.equal(player.viewer.world.name, overworld);
      assert.equal(player.viewer.received("death_combat_event").length, 1);
    }),

    t.test("a replay that plays to its end returns its viewer", async (t) => {
      const pair = await Pair.join(t, network, "Patient");
      const { viewer } = pair.watcher;
      await viewer.send(`watch ${watch}`);
      await viewer.until("the end", () => viewer.messages.at(-1)?.text.includes("the end"));
      assert.equal(viewer.frames.findLast((f) => f.bodies.length)?.bodies[0].position.x, 7.5);
      await pair.assertAlike();
    }),

    t.test("nobody is left hanging in mid-air", async (t) => {
      const { viewer } = await joinPlayer(t, network, "Jumper");
      step(viewer, { x: 8.5, y: 65.2, z: 8.5 }, false);
      assert.match((await viewer.send(`watch ${watch}`)).text, /as soon as you are on the ground/);
      await viewer.control("pause");
      assert.equal(viewer.world.name, overworld);
      step(viewer, { x: 8.5, y: 64, z: 9.5 });
      await viewer.until("the stage", () => viewer.world.name !== overworld && ghostOf(viewer));
      await viewer.send("leave");
      assert.deepEqual(viewer.world.placedAt, { x: 8.5, y: 64, z: 9.5 });
    }),

    t.test("keys are let go, windows are closed, and what was clicked is asked for", async (t) => {
      const player = await joinPlayer(t, network, "Clicker");
      const { viewer, link } = player;
      link.give(36, "bread");
      await settle(player);
      viewer.client.write("player_input", { inputs: { shift: true } });
      viewer.client.write("held_item_slot", { slotId: 5 });
      const click = { windowId: 0, stateId: 1, slot: 36, mouseButton: 1, mode: 2 };
      viewer.client.write("window_click", { ...click, changedSlots: [] });
      [link.inventory[36], link.inventory[37]] = [undefined, link.inventory[36]];
      await settle(player);

      const heard = listen(link);
      await watchPaused(viewer, watch);
      link.write("open_window", { windowId: 4, inventoryType: 2, windowTitle: text("Chest") });
      await settle(player);
      assert.deepEqual(heard(), ["player_input", "close_window", "close_window"]);
      assert.equal(link.received("close_window").at(-1).windowId, 4);
      assert.deepEqual(viewer.received("open_window"), []);

      await viewer.send("leave");
      await viewer.until("the bread", () => viewer.ledger.player.inventory[37].itemCount === 1);
      assert.deepEqual(viewer.ledger.player.held_item_slot, { slot: 5 });
    }),

    t.test("what was dropped, or taken away in creative mode, does not come back", async (t) => {
      const location = { x: 0, y: 0, z: 0 };
      for (const [name, { kind, ...packet }] of Object.entries({
        Dropper: { kind: "block_dig", status: 3, location, face: 0, sequence: 0 },
        Creator: { kind: "set_creative_slot", slot: 36, item: { itemCount: 0 } },
      })) {
        const player = await joinPlayer(t, network, name);
        const { viewer, link } = player;
        link.give(36, "bread");
        await settle(player);
        viewer.client.write(kind, packet);
        link.inventory[36] = undefined;
        await watchPaused(viewer, watch);
        await viewer.send("leave");
        await settle(player);
        await viewer.until("an empty hand", () => !viewer.ledger.player.inventory[36].itemCount);
        assert.equal(link.received("window_click").length, 1);
      }
    }),
  );
  await Promise.all(cases);
});

test("a wide world is given back a part at a time, and all at once when stopping", async (t) => {
  const network = await startNetwork(t, ["Ann"], { radius: 4 });
  const pair = await Pair.join(t, network, "Ann", oldestRelease);
  const { viewer } = pair.watcher;
  await watchPaused(viewer, `${network.id} stage`);

  // The hit returns them, and the change is to a chunk that they have yet to be sent again.
  await pair.tell((link) =>
    link.bundle(() => {
      link.damage(link.self);
      link.setBlock({ x: 70, y: 64, z: 70 }, "stone");
    }),
  );
  await pair.assertAlike();
  assert.deepEqual(viewer.received("block_change"), []);
  assert.equal(viewer.blockAt({ x: 70, y: 64, z: 70 }), "stone");

  await watchPaused(viewer, `${network.id} stage`);
  await network.proxy.process.finish("SIGTERM");
  await viewer.until("the connection to end", () => !viewer.connected);
  assert.deepEqual([viewer.world.name, viewer.world.chunks.size], [overworld, 81]);
  assert.deepEqual(viewer.ledger.player, pair.twin.viewer.ledger.player);
});

test("in place", { concurrency: true }, async (t) => {
  const network = await startNetwork(t, ["Walker", "Mover", "Clash", "Far"]);
  await Promise.all([
    t.test("the blocks beside the viewer are the real ones", async (t) => {
      const { viewer } = await joinPlayer(t, network, "Walker");
      await watchPaused(viewer, network.id);
      step(viewer, { x: 3.5, y: 64, z: 4.2 });
      await viewer.until("real ground", () => viewer.blockAt(gilded.ground) === "grass_block");
      assert.equal(viewer.blockAt(gilded.air), "air");
      step(viewer, { x: 3.5, y: 64, z: 6 });
      await viewer.until("gold again", () => viewer.blockAt(gilded.ground) === "gold_block");
    }),

    t.test("a recording plays at the anchor that is asked for", async (t) => {
      const pair = await Pair.join(t, network, "Mover");
      const { viewer } = pair.watcher;
      await watchPaused(viewer, `${network.id} at -7 1 17`);
      assert.deepEqual(ghostOf(viewer)?.position, { x: -1.75, y: 65, z: 22.5 });
      assert.equal(viewer.blockAt({ x: -5, y: 65, z: 19 }), "gold_block");
      assert.match((await viewer.send("follow Ghost")).text, /only on a stage/);
      assert.match((await viewer.send(`watch ${network.id} at 1 2`)).text, /three whole numbers/);
      assert.match((await viewer.send(`watch ${network.id} there`)).text, /^Usage/);
      await pair.tell((link) => link.respawn(network.upstream.nether));
      await pair.assertAlike();
    }),

    t.test("a body gives up its id to an entity of the server's", async (t) => {
      const player = await joinPlayer(t, network, "Clash");
      const { viewer, link } = player;
      await watchPaused(viewer, network.id);
      const id = Number(ghostOf(viewer)?.id);
      link.bundle(() => link.spawn({ ...network.upstream.mob("cow", gilded.air), id }));
      await settle(player);
      await viewer.control("step");
      assert.equal(viewer.world.bodies.get(id)?.kind, "cow");
      assert.equal(ghostOf(viewer)?.position.x, 5.5);
      attack(viewer, id);
      assert.equal((await link.next("attack")).entityId, id);
    }),

    t.test("a recording whose arena is not loaded goes on a stage", async (t) => {
      const player = await joinPlayer(t, network, "Far");
      step(player.viewer, { x: 20, y: 64, z: 8 });
      player.link.write("unload_chunk", { chunkX: 0, chunkZ: 0 });
      await settle(player);
      await watchPaused(player.viewer, network.id);
      assert.notEqual(player.viewer.world.name, overworld);
    }),
  ]);
});

test("/replay", { concurrency: true }, async (t) => {
  const network = await startNetwork(t, ["Staff"], {
    config: "own_captures = true",
    script(link) {
      if (link.received("login_start")[0].username === "Bare") {
        link.declareCommands = () => {};
      }
      return link.join();
    },
  });
  /** @param {Viewer} viewer */
  const commandsOf = (viewer) => {
    const { nodes, rootIndex } = viewer.received("declare_commands").at(-1);
    return nodes[rootIndex].children.map((/** @type {number} */ i) => nodes[i].extraNodeData.name);
  };

  await Promise.all([
    t.test("is all that is kept from the server", async (t) => {
      const player = await joinPlayer(t, network, "Typist");
      const { viewer, link } = player;
      assert.deepEqual(commandsOf(viewer), ["msg", "report", "replay"]);
      viewer.client.write("tab_complete", { transactionId: 1, text: "/replay ca" });
      const [{ matches }] = await viewer.until("completions", () =>
        viewer.received("tab_complete").length > 0 ? viewer.received("tab_complete") : undefined,
      );
      assert.equal(matches[0].match, "capture");
      assert.match((await viewer.send("leave")).text, /not watching/);

      viewer.client.write("tab_complete", { transactionId: 2, text: "/replays a" });
      viewer.client.write("chat_command", { command: "replays" });
      const signed = { timestamp: 0n, salt: 0n, argumentSignatures: [], messageCount: 0 };
      const seen = { acknowledged: Buffer.alloc(3), checksum: 0 };
      viewer.client.write("chat_command_signed", { command: "replay list", ...signed, ...seen });
      await link.next("chat_command_signed");
      assert.deepEqual(link.received("chat_command"), [{ command: "replays" }]);
      assert.deepEqual(link.received("tab_complete"), [{ transactionId: 2, text: "/replays a" }]);
    }),

    t.test("stays the server's if it has one, and ours is /afterimage", async (t) => {
      const player = await joinPlayer(t, network, "Second");
      const { viewer, link } = player;
      link.declareCommands(["replay"]);
      await settle(player);
      assert.deepEqual(commandsOf(viewer), ["replay", "afterimage"]);
      viewer.client.write("chat_command", { command: "replay theirs" });
      viewer.client.write("chat_command", { command: "afterimage pause" });
      assert.match(
        (await viewer.until("an answer", () => viewer.messages[0])).text,
        /\/afterimage list/,
      );
      assert.deepEqual(await link.next("chat_command"), { command: "replay theirs" });
    }),

    t.test("has a tree of its own if the server sends none", async (t) => {
      const { viewer } = await joinPlayer(t, network, "Bare");
      await viewer.until("a tree", () => viewer.received("declare_commands")[0]);
      assert.deepEqual(commandsOf(viewer), ["replay"]);
    }),

    t.test("shows a capture to staff and its subject, and to nobody else", async (t) => {
      const staff = await joinPlayer(t, network, "Staff");
      const subject = await joinPlayer(t, network, "Subject");
      const bystander = await joinPlayer(t, network, "Bystander");
      subject.link.spawn(bystander.link.self);
      await settle(subject);

      assert.equal((await bystander.viewer.send("capture Subject")).text, "That is for staff.");
      assert.match((await staff.viewer.send("capture Nobody")).text, /Nobody called Nobody/);
      const { text: saved } = await staff.viewer.send("capture subject");
      const id = /^Saved the capture (\S+)\./.exec(saved)?.[1];
      assert(id, saved);

      for (const where of ["", " stage"]) {
        assert.match((await bystander.viewer.send(`watch ${id}${where}`)).text, /no recording/);
      }
      assert.match((await subject.viewer.send(`watch ${id} here`)).text, /is for staff/);
      assert.match((await bystander.viewer.send("list")).text, /no recordings here for you/);
      assert.deepEqual(bystander.viewer.received("respawn"), []);
      for (const { viewer } of [staff, subject]) {
        assert.match((await viewer.send(`watch ${id}`)).text, /^Watching/);
        assert.notEqual(viewer.world.name, overworld);
      }
    }),
  ]);
});

test("the theatre sends a player who leaves to the server that the config names", async (t) => {
  const viewer = await join(t, await serve(t, "--config", configFile(t, 'leave_to = "hub"')));
  await viewer.until("the welcome", () => viewer.messages.length > 0);
  assert.equal((await viewer.send("leave")).text, "Taking you to hub.");
  assert.deepEqual(viewer.received("custom_payload").at(-1), {
    channel: "bungeecord:main",
    data: Buffer.from("\0\x07Connect\0\x03hub"),
  });
});
