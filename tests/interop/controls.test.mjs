/** @import { TestContext } from "node:test" */

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { importRecording, serve } from "./support/program.mjs";
import { distance, Trace, writeDance } from "./support/trace.mjs";
import { join } from "./support/viewer.mjs";

/**
 * A viewer of a dance, paused at its first tick.
 *
 * @param {TestContext} t
 * @param {Parameters<typeof writeDance>[1]} [options]
 * @param {string} [name] The viewer's.
 */
async function watchDance(t, options, name) {
  const file = writeDance(t, options);
  const viewer = await join(t, await serve(t, await importRecording(t, file)), { name });
  await viewer.until("the first frame", () => viewer.frames.length > 0);
  await viewer.control("pause");
  await viewer.control("seek 0");
  return { viewer, trace: new Trace(file) };
}

describe("the controls", { concurrency: 3 }, () => {
  test("seek takes seconds, minutes and ticks, and clamps to the recording", async (t) => {
    const { viewer, trace } = await watchDance(t);

    const moments = { 90: 1800, "1:31": 1820, "77t": 77, "999:00": trace.lastTick, 0: 0 };
    for (const [moment, tick] of Object.entries(moments)) {
      assert.equal(await viewer.control(`seek ${moment}`), tick);
      trace.assertShows(viewer.bodies(), tick);
    }
  });

  test("a seek sends only what differs", async (t) => {
    const { viewer } = await watchDance(t);
    const sentFor = async (/** @type {string} */ command) => {
      const before = viewer.packets.length;
      await viewer.control(command);
      return viewer.packets.slice(before).map((packet) => packet.name);
    };

    const spawns = (await sentFor("seek 15t")).filter((name) => name === "spawn_entity");
    assert.equal(spawns.length, 1, "the zombie alone is new");
    assert.deepEqual(
      (await sentFor("seek 15t")).filter((name) => name.includes("entity")),
      [],
    );
  });

  test("step moves by ticks either way, and pauses", async (t) => {
    const { viewer, trace } = await watchDance(t);

    for (const [step, tick] of [
      [1, 1],
      [11, 12],
      [-3, 9],
      [-100, 0],
    ]) {
      assert.equal(await viewer.control(`step ${step}`), tick);
      trace.assertShows(viewer.bodies(), tick);
    }

    await viewer.control("resume");
    const tick = await viewer.control("step 1");
    assert.match((await viewer.send("status")).text, /paused/i);
    trace.assertShows(viewer.bodies(), tick);
  });

  for (const speed of [-1, -0.25, 1 / 16, 2, 8]) {
    test(`at speed ${speed} each frame is that far from the last`, async (t) => {
      const { viewer, trace } = await watchDance(t);

      await viewer.control("seek 1000t");
      await viewer.control(`speed ${speed}`);
      trace.assertPlays(await viewer.play(20), 1000 + speed, speed);
    });
  }

  test("in reverse, a body that had left comes back and then goes", async (t) => {
    const { viewer, trace } = await watchDance(t);

    await viewer.control("seek 45t");
    await viewer.control("speed -1");
    const frames = await viewer.play(45);
    assert.equal(frames.length, 45);
    trace.assertPlays(frames, 44, -1);
  });

  test("the last frame is held, and restart plays from the first", async (t) => {
    const { viewer, trace } = await watchDance(t, { ticks: 20 });

    assert.equal((await viewer.play(19)).length, 19);
    assert.equal(await viewer.control("status"), 19);
    trace.assertShows(viewer.bodies(), 19);

    const first = viewer.frames.length;
    assert.equal(await viewer.control("restart"), 0);
    await viewer.until("a second showing", () => viewer.frames.length >= first + 20);
    trace.assertPlays(viewer.frames.slice(first), 0, 1);
  });

  test("a loop goes from the last tick to the first, and skips none", async (t) => {
    const { viewer, trace } = await watchDance(t, { ticks: 15 });

    await viewer.control("loop");
    const frames = await viewer.play(40);
    frames.forEach(({ bodies }, index) => trace.assertShows(bodies, (index + 1) % 15));
  });

  test("follow looks through a body while it is there, until the viewer sneaks", async (t) => {
    const { viewer } = await watchDance(t, { ticks: 50 });
    const camera = () => viewer.received("camera").at(-1)?.cameraId;
    const zombie = () => viewer.bodies().find((body) => body.kind === "zombie") ?? assert.fail();

    await viewer.control("seek 15t");
    await viewer.control("follow zombie");
    assert.equal(camera(), zombie().id);

    const lastSeen = zombie().position;
    await viewer.control("seek 35t");
    assert.equal(camera(), viewer.world.self.id);
    assert(distance(viewer.world.placedAt ?? assert.fail(), lastSeen) < 0.01);

    await viewer.control("seek 20t");
    assert.equal(camera(), zombie().id);

    viewer.client.write("player_input", { inputs: { shift: true } });
    await viewer.until("the camera to return", () => camera() === viewer.world.self.id);
  });

  test("a bad command gets one red answer, and changes nothing", async (t) => {
    const { viewer, trace } = await watchDance(t);
    const commands = [
      ...["rewind", "watch", "watch nothing", "pause now"],
      ...["speed", "speed 0", "speed 9", "speed 0.01", "speed fast", "speed nan"],
      ...["seek", "seek soon", "seek 1:99", "seek 5x", "step one", "step 1.5"],
    ];

    const before = viewer.messages.length;
    for (const command of commands) {
      const { text, color } = await viewer.send(command);
      assert.equal(color, "red", `/replay ${command} answered: ${text}`);
    }
    assert.equal(viewer.messages.length, before + commands.length);
    trace.assertPlays(await viewer.play(5), 1, 1);
  });

  test("the command tree offers every control", async (t) => {
    const { viewer } = await watchDance(t, { ticks: 10 });

    const [{ nodes, rootIndex }] = viewer.received("declare_commands");
    /** @type {(node: any) => Map<string, any>} */
    const childrenOf = (node) =>
      new Map(
        node.children.map((/** @type {number} */ i) => [nodes[i].extraNodeData.name, nodes[i]]),
      );
    const controls = childrenOf(childrenOf(nodes[rootIndex]).get("replay"));

    for (const name of ["list", "pause", "resume", "restart", "loop", "status", "leave"]) {
      assert(controls.get(name)?.flags.has_command, `${name} cannot be run as it is`);
    }
    for (const name of ["list", "watch", "speed", "seek", "step"]) {
      const [argument] = childrenOf(controls.get(name)).values();
      assert(argument?.flags.has_command, `${name} takes no argument`);
    }
    const [id] = childrenOf(controls.get("watch")).values();
    assert.equal(id.extraNodeData.suggestionType, "minecraft:ask_server");
  });
});

describe("the stage", { concurrency: 3 }, () => {
  test("with no terrain, the viewer is put near the actors on a plain floor", async (t) => {
    const { viewer } = await watchDance(t);
    const { placedAt } = viewer.world;
    assert(placedAt);

    for (const { position } of viewer.bodies()) {
      assert(distance(position, placedAt) < 32);
      for (const offset of [-40, 0, 40]) {
        const column = { x: Math.floor(position.x) + offset, z: Math.floor(position.z) - offset };
        const floor = await viewer.until("the floor", () => viewer.blockAt({ ...column, y: 69 }));
        assert.equal(viewer.world.game.blocksByName[floor].boundingBox, "block");
        assert.equal(viewer.blockAt({ ...column, y: 70 }), "air");
      }
    }
  });

  test("chunks follow a viewer who flies away", async (t) => {
    const { viewer } = await watchDance(t, { ticks: 10 });
    const { placedAt } = viewer.world;
    assert(placedAt);
    const home = { x: Math.floor(placedAt.x), y: 69, z: Math.floor(placedAt.z) };
    const away = { ...home, x: home.x + 500 };

    // mineflayer repeats its position every second, which would otherwise bring the viewer home.
    viewer.bot.entity.position.set(away.x, 80, away.z);
    viewer.client.write("position", { ...away, y: 80, flags: {} });
    await viewer.until("the floor ahead", () => viewer.blockAt(away));
    await viewer.until("the floor behind to go", () => !viewer.blockAt(home));
  });

  test("a viewer can watch an actor of their own name", async (t) => {
    const { viewer, trace } = await watchDance(t, { ticks: 100 }, "Alex");

    trace.assertShows(viewer.bodies(), 0);
    assert.equal(viewer.world.profiles.get(viewer.world.self.uuid)?.name, "Alex");
  });

  test("a name is cut to the 16 characters that a client takes", async (t) => {
    const { viewer } = await watchDance(t, { players: ["A_name_of_twenty_two__"], ticks: 5 });

    assert.deepEqual(
      viewer.bodies().map((body) => body.name),
      ["A_name_of_twenty"],
    );
  });
});

describe("the lobby", { concurrency: 3 }, () => {
  /** @param {TestContext} t */
  async function openLobby(t) {
    const waltz = writeDance(t, { name: "waltz", players: ["Alex", "Steve"] });
    const tango = writeDance(t, { name: "tango", players: ["Kai", "Noor", "Steve"] });
    const theatre = await serve(
      t,
      await importRecording(t, waltz),
      await importRecording(t, tango),
    );
    return { theatre, waltz: new Trace(waltz), tango: new Trace(tango) };
  }

  test("list names the recordings, or those of one player", async (t) => {
    const viewer = await join(t, (await openLobby(t)).theatre);
    const listed = async (/** @type {string} */ command) => {
      const before = viewer.messages.length;
      viewer.client.write("chat_command", { command });
      // A list has no last line to wait for, but the refusal that follows it is red.
      await viewer.send("rewind");
      await viewer.until("the refusal", () => viewer.messages.at(-1)?.color === "red");
      const lines = viewer.messages.slice(before).map((message) => message.text);
      return lines.flatMap((line) => /waltz|tango/.exec(line) ?? []).sort();
    };

    assert.deepEqual(await listed("replay list"), ["tango", "waltz"]);
    assert.deepEqual(await listed("replay list Noor"), ["tango"]);
    assert.deepEqual(await listed("replay list Steve"), ["tango", "waltz"]);
  });

  test("tab completion offers the recordings that fit", async (t) => {
    const viewer = await join(t, (await openLobby(t)).theatre);
    const complete = async (/** @type {string} */ text) => {
      const transactionId = viewer.received("tab_complete").length;
      viewer.client.write("tab_complete", { transactionId, text });
      const answer = await viewer.until("completions", () =>
        viewer.received("tab_complete").find((packet) => packet.transactionId === transactionId),
      );
      assert.equal(answer.start + answer.length, text.length);
      const kept = text.slice(0, answer.start);
      return answer.matches.map((/** @type {any} */ { match }) => kept + match).sort();
    };

    assert.deepEqual(await complete("/replay watch "), [
      "/replay watch tango",
      "/replay watch waltz",
    ]);
    assert.deepEqual(await complete("/replay watch ta"), ["/replay watch tango"]);
    assert.deepEqual(await complete("/replay watch x"), []);
    assert.deepEqual(await complete("/replay list No"), ["/replay list Noor"]);
  });

  test("each recording has a world of its own, and leave returns to an empty one", async (t) => {
    const { theatre, waltz, tango } = await openLobby(t);
    const viewer = await join(t, theatre);
    assert.equal((await viewer.send("pause")).color, "red");
    assert.deepEqual(viewer.bodies(), []);

    for (const [id, trace] of /** @type {const} */ ([
      ["waltz", waltz],
      ["tango", tango],
      ["tango", tango],
    ])) {
      const before = viewer.world.name;
      await viewer.send(`watch ${id}`);
      await viewer.until("the next world", () => viewer.world.name !== before);
      await viewer.until(id, () => viewer.world.entered && viewer.world.bodies.size > 0);
      const tick = await viewer.control("pause");
      trace.assertShows(viewer.bodies(), tick);
    }

    assert.notEqual((await viewer.send("leave")).color, "red");
    await viewer.until("the lobby", () => viewer.world.entered);
    assert.deepEqual(viewer.bodies(), []);
    assert.deepEqual([...viewer.world.profiles.keys()], [viewer.world.self.uuid]);
  });

  test("viewers of different recordings each get their own bodies alone", async (t) => {
    const { theatre, waltz, tango } = await openLobby(t);

    await Promise.all(
      Object.entries({ waltz, tango }).map(async ([id, trace]) => {
        const viewer = await join(t, theatre, { name: `likes_${id}` });
        await viewer.send(`watch ${id}`);
        await viewer.until("60 frames", () => viewer.frames.length >= 60);
        trace.assertPlays(viewer.frames, 0, 1);
      }),
    );
  });
});
