// What a viewer has besides the replay: controls, first person, bars, the list, and company.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { bodyOf, cast, cues, eyesOf, glowing, serveBout, tickOn } from "./support/bout.mjs";
import { joinGroundless } from "./support/groundless.mjs";
import { Hands } from "./support/hands.mjs";
import { joinPlayer, settle, step } from "./support/pair.mjs";
import { newestRelease, oldestRelease, releases } from "./support/releases.mjs";
import { offlineUuid, startUpstream } from "./support/upstream.mjs";

const floor = { x: 0, y: 63, z: 0 };
const failure = (code, message) => ({ code, message });
const hasButtons = ({ hud }) => hud.hotbar.filter((stack) => stack?.label).length === 9;
const bossBarOf = ({ hud }) => [...hud.bossBars.values()][0];
const uuidOf = (viewer) => viewer.world.self.uuid;
const hears = (viewer, words) =>
  viewer.until(`to be told ${words}`, () => viewer.messages.find(({ text }) => words.test(text)));

/** Starts the bout for them, paused at its first tick. */
async function start({ plugin, id }, viewers, show = {}) {
  const playback = await plugin.play(id, viewers.map(uuidOf), show);
  await playback.pause();
  await playback.seek(0);
  for (const viewer of viewers) {
    await viewer.until("the bout", () => tickOn(viewer) === 0);
  }
  return playback;
}

async function seat(t, server, name, release) {
  const viewer = await joinGroundless(t, server, { name, release, viewDistance: 2 });
  await hears(viewer, /^Welcome/);
  return viewer;
}

// Each control, from a pause at `from`, or else at tick 250. `button` is a label and a click.
const shows = (tick) => (viewer) => tickOn(viewer) === tick;
const reads = (words) => (viewer) => words.test(viewer.hud.caption);
const standsAt = (x, z) => (viewer) => isDeepStrictEqual(viewer.world.placedAt, { x, y: 64, z });
const controls = [
  {
    command: "toggle",
    button: [/^Pause or play/, "rightClick"],
    call: (playback) => playback.toggle(),
    then: (viewer) => tickOn(viewer) > 250 && reads(/^Playing/)(viewer),
  },
  {
    command: "skip 5",
    button: [/^Forward/, "rightClick"],
    call: (playback) => playback.skip(5000),
    then: shows(350),
  },
  {
    command: "skip -0:05",
    button: [/^Back/, "rightClick"],
    call: (playback) => playback.skip(-5000),
    then: shows(150),
  },
  {
    command: "frame",
    button: [/^Forward/, "leftClick"],
    call: (playback) => playback.step(1),
    then: shows(251),
  },
  {
    command: "frame -1",
    button: [/^Back/, "leftClick"],
    call: (playback) => playback.step(-1),
    then: shows(249),
  },
  {
    command: "faster",
    button: [/^Faster/, "rightClick"],
    call: (playback) => playback.faster(),
    then: reads(/ 2x /),
  },
  {
    command: "slower",
    button: [/^Slower/, "rightClick"],
    call: (playback) => playback.slower(),
    then: reads(/ 0\.5x /),
  },
  {
    command: "restart",
    button: [/restart/, "leftClick"],
    call: (playback) => playback.restart(),
    then: (viewer, frames) =>
      frames.some(({ bodies }) => bodies.some(({ position }) => position.x === 0)) &&
      reads(/^Playing/)(viewer),
  },
  {
    from: 0,
    command: "next",
    button: [/^Next/, "rightClick"],
    call: (playback) => playback.next(),
    then: shows(cues.hit - 20),
  },
  {
    from: 350,
    command: "previous",
    button: [/^Previous/, "rightClick"],
    call: (playback) => playback.previous(),
    then: shows(cues.death - 20),
  },
  {
    from: 0,
    command: "next Totem",
    call: (playback) => playback.next("totem"),
    then: shows(cues.totem - 20),
  },
  {
    command: "previous duel:round",
    call: (playback) => playback.previous("duel:round"),
    then: shows(cues.round - 20),
  },
  {
    command: "cycle",
    button: [/^Follow/, "rightClick"],
    call: (playback) => playback.cycleFollow(),
    then: (viewer) => eyesOf(viewer) === "Ann",
  },
  {
    command: "follow bob",
    button: [/^Follow/, "rightClick", "Bob"],
    call: (playback) => playback.follow(cast.Bob),
    then: (viewer) => eyesOf(viewer) === "Bob",
  },
  { command: "goto Cy", call: (playback) => playback.goTo(cast.Cy), then: standsAt(3, -4) },
  {
    // Cy, who is the last, has just been gone to.
    before: (playback) => playback.goTo(cast.Cy),
    command: "goto",
    button: [/^Follow/, "leftClick"],
    call: (playback) => playback.goTo(),
    then: standsAt(25, 0.5),
  },
  {
    command: "highlight Bob",
    call: (playback) => playback.highlight(cast.Bob),
    then: (viewer) => String(glowing(viewer)) === "Bob",
  },
  {
    command: "reveal",
    call: (playback) => playback.reveal(),
    then: (viewer) => String(glowing(viewer)) === "Cy",
  },
];

/** Each gives false if the control cannot be pressed that way. */
const ways = {
  "by command": ({ command }, { viewer }) => viewer.control(command).then(() => true),
  "through the API": ({ call }, { playback }) => call(playback),
  "from the hotbar"({ button }, { viewer, hands }) {
    const [label, click, name] = button ?? [];
    const sight = name ? { entity: bodyOf(viewer, name).id } : { block: floor };
    label && hands.take(label)[click](click === "rightClick" ? sight : undefined);
    return label;
  },
};

async function pressEach(viewer, playback, way) {
  const hands = new Hands(viewer);
  for (const control of controls) {
    const { from = 250, before, command, then } = control;
    const reset = [playback.pause(), playback.speed(1), playback.seek(from), playback.follow()];
    await Promise.all([...reset, playback.highlight(), playback.reveal(false), before?.(playback)]);
    assert.equal(await viewer.control("status"), from);
    const first = viewer.frames.length;
    if (await ways[way](control, { viewer, playback, hands })) {
      await viewer.until(`${command} ${way}`, () => then(viewer, viewer.frames.slice(first)));
      // A click that counted twice would have gone further by now.
      await viewer.control("status");
      assert(then(viewer, viewer.frames.slice(first)), `${command} ${way} went on`);
    }
  }
}

/** What arrives for one tick that is played forwards. */
async function playTick(viewer, tick) {
  await viewer.control(`seek ${tick - 1}t`);
  const first = viewer.packets.length;
  await viewer.control("frame");
  const packets = viewer.packets.slice(first);
  return (kind, id) =>
    packets
      .filter(({ name, data }) => name === kind && data.entityId === id)
      .map(({ data }) => data);
}

async function followThroughTheBout(viewer) {
  const { hud, ledger, world } = viewer;
  const own = world.self.id;
  const hands = new Hands(viewer);
  const holds = (item) => hud.hotbar.every((stack) => stack?.item === item);
  assert.equal(ledger.player.mode, "adventure");

  await viewer.control("seek 0");
  await viewer.control("follow Ann");
  assert.equal(eyesOf(viewer), "Ann");
  assert(holds("diamond_sword"));
  assert(world.placedAt.y > 320, "their own head could be in a block");
  assert.deepEqual((await playTick(viewer, cues.hit))("animation", own), [
    { entityId: own, animation: 0 },
  ]);
  await viewer.control(`seek ${cues.bow}t`);
  assert(holds("bow"));
  await viewer.until("the caption", () => / \| Ann \(sneak to stop\)$/.test(hud.caption));

  hands.swap();
  await viewer.until("the next player", () => eyesOf(viewer) === "Bob" && hud.offHand);
  assert(holds(undefined));
  assert.deepEqual(hud.offHand, { item: "totem_of_undying" });
  const hit = await playTick(viewer, cues.hit);
  assert.equal(hit("damage_event", hud.camera).length, 1);
  assert.equal(hit("hurt_animation", hud.camera).length, 1);
  assert.deepEqual(hit("animation", own), []);
  assert.equal(bodyOf(viewer, "Bob").metadata.health, 14);
  assert.equal(ledger.player.update_health.health, 14);
  assert.deepEqual((await playTick(viewer, cues.totem))("entity_status", own), [
    { entityId: own, entityStatus: 35 },
  ]);
  assert.equal(ledger.player["metadata 0"], 1, "flames");

  await playTick(viewer, cues.death);
  assert.equal(eyesOf(viewer), undefined);
  assert(hasButtons(viewer));
  assert.deepEqual(world.placedAt, { x: 11, y: 64, z: 2.5 });
  assert.deepEqual([ledger.player.update_health.health, ledger.player["metadata 0"]], [20, 0]);
  await playTick(viewer, cues.respawn);
  assert.equal(eyesOf(viewer), "Bob");

  const firstWorld = world.name;
  await playTick(viewer, cues.secondScene);
  assert.notEqual(world.name, firstWorld);
  assert.equal(eyesOf(viewer), "Bob");
  assert.deepEqual(hud.offHand, { item: "totem_of_undying" });

  hands.sneak();
  await viewer.until("the buttons", () => !eyesOf(viewer) && hasButtons(viewer));
  assert.equal(hud.offHand, undefined);
  assert.deepEqual(world.placedAt, { x: 11, y: 64, z: 2.5 });
  await viewer.control("seek 0");
  assert.equal(eyesOf(viewer), undefined);

  // Somebody who was flying downwards stays in first person when they let go of another key.
  if (world.game.version.version >= 768) {
    viewer.client.write("player_input", { inputs: { shift: true, forward: true } });
    await viewer.control("status");
    await viewer.control("follow Bob");
    viewer.client.write("player_input", { inputs: { shift: true } });
    await viewer.control("status");
    await viewer.control("status");
    assert.equal(eyesOf(viewer), "Bob");

    viewer.client.write("player_input", { inputs: {} });
    hands.sneak();
    await viewer.until("the buttons again", () => !eyesOf(viewer) && hasButtons(viewer));
  }
}

test("in the theatre", { concurrency: 6 }, async (outer) => {
  const server = await serveBout(outer);
  const { plugin, id } = server;
  await plugin.share(id);
  const cases = [];
  const it = (name, body, release = newestRelease) => {
    const guest = `Guest${cases.length}`;
    cases.push(outer.test(name, async (t) => body(await seat(t, server, guest, release), t)));
  };

  for (const release of [oldestRelease, newestRelease]) {
    const pressesEach = async (viewer) => {
      const left = [];
      for (const way of Object.keys(ways)) {
        const playback = await start(server, [viewer], { onLeave: (_, why) => left.push(why) });
        await pressEach(viewer, playback, way);

        const soundsAtTheBell = async () => (await playTick(viewer, cues.bell))("sound_effect");
        assert.notDeepEqual(await soundsAtTheBell(), []);
        await (way === "by command" ? viewer.control("sounds off") : playback.sounds(false));
        assert.deepEqual(await soundsAtTheBell(), []);

        const leave = { command: "leave", button: [/^Leave/, "rightClick"] };
        await (way === "by command"
          ? viewer.send("leave")
          : ways[way](
              { ...leave, call: () => playback.leave(uuidOf(viewer)) },
              { viewer, hands: new Hands(viewer) },
            ));
        await viewer.until("the lobby", () => viewer.world.bodies.size === 0);
        way === "from the hotbar" && (await hears(viewer, /^You are in the lobby/));
      }
      await viewer.until("the plugin to hear", () => left.length === 3);
      assert.deepEqual(left, ["LEFT", "STOPPED", "LEFT"]);
    };
    it(`each control works in each way, on ${release}`, pressesEach, release);
  }

  for (const release of releases) {
    const seesItAll = async (viewer) => {
      const { hud } = viewer;
      const line = await viewer.send("list Cy");
      assert.equal(line.command, `/replay watch ${id}`);
      viewer.client.write("chat_command", { command: line.command.slice(1) });
      await hears(viewer, /^Watching/);
      await viewer.until("a bar", () => bossBarOf(viewer)?.colour === "green");

      new Hands(viewer).take(/^Pause/).rightClick({ entity: bodyOf(viewer, "Bob").id });
      await viewer.until("a pause", () => bossBarOf(viewer).colour === "yellow");
      await viewer.control("seek 450t");
      await viewer.until("scene 2", () => /0:22\.5/.test(hud.caption));
      assert.equal(hud.caption, "Paused 0:22.5 / 0:24.9 | 1x | scene 2/2");
      assert.deepEqual(
        [...hud.bossBars.values()],
        [{ title: "The bout", progress: Math.fround(450 / 499), colour: "yellow" }],
      );

      await followThroughTheBout(viewer);
      await viewer.send("leave");
      assert.deepEqual([hud.bossBars.size, hud.caption, hud.hotbar.some(Boolean)], [0, "", false]);
    };
    it(`the list, the bars and first person are right on ${release}`, seesItAll, release);
  }

  for (const release of [oldestRelease, newestRelease]) {
    const keepsButtons = async (viewer) => {
      const playback = await start(server, [viewer]);
      await playback.seek(250);
      await viewer.control("status");
      const hands = new Hands(viewer).take(/restart/);
      hands.drop();
      await viewer.until("the dropped button", () => hasButtons(viewer));
      hands.pickUp(4);
      await viewer.until("the moved button", () => hasButtons(viewer));
      hands.swap();
      assert.equal(await viewer.control("status"), 250);

      hands.take(/^Faster/).rightClick({ block: floor });
      await viewer.until("the click to be taken back", () =>
        viewer.received("acknowledge_player_digging").some((a) => a.sequenceId === hands.sequence),
      );

      await viewer.control("seek 480t");
      assert(hasButtons(viewer));
      assert.match(viewer.hud.hotbar[viewer.hud.slot].label, /^Faster/);
      hands.take(/^Next/).rightClick();
      assert.deepEqual(await hears(viewer, /no later/), {
        text: "There is no later attack or death.",
        color: "red",
      });

      await viewer.control("follow Ann");
      hands.drop();
      await viewer.until("play", () => tickOn(viewer) > 480);
      assert.equal(viewer.hud.hotbar[viewer.hud.slot].item, "bow");
    };
    it(
      `no button can be lost, and none is pressed by mistake, on ${release}`,
      keepsButtons,
      release,
    );
  }

  it("one who lands may walk, and flies again on leaving the ground", async (viewer) => {
    await start(server, [viewer]);
    const count = () => viewer.received("abilities").length;
    const before = count();
    // A bot says that it is in the air once a second.
    const write = viewer.client.write.bind(viewer.client);
    viewer.client.write = (name, data) => name === "chat_command" && write(name, data);
    write("flying", { flags: { onGround: true } });
    write("abilities", { flags: 0 });
    await viewer.control("status");
    await viewer.control("status");
    assert.equal(count(), before);
    write("flying", { flags: { onGround: false } });
    await viewer.until("flight", () => count() > before);
    assert.equal(viewer.ledger.player.abilities.flags, 0b111);
  });

  it("no more ground is sent than the client draws", async (viewer) => {
    await viewer.until("7 by 7 chunks", () => viewer.world.chunks.size === 49);
    await viewer.send("list");
    assert.equal(viewer.world.chunks.size, 49);
    viewer.bot.setSettings({ viewDistance: 3 });
    await viewer.until("9 by 9 chunks", () => viewer.world.chunks.size === 81);
  });

  it("tab completion knows the recording's actors and marks", async (viewer) => {
    await start(server, [viewer]);
    const offers = {
      "goto ": ["Ann", "Bob", "Cy"],
      "highlight b": ["Bob"],
      "next d": ["death", "duel:round"],
      "sounds ": ["on", "off"],
    };
    for (const [transactionId, [typed, words]] of Object.entries(offers).entries()) {
      viewer.client.write("tab_complete", { transactionId, text: `/replay ${typed}` });
      const answer = () => viewer.received("tab_complete")[transactionId];
      const { matches } = await viewer.until("completions", answer);
      assert.deepEqual(
        matches.map(({ match }) => match),
        words,
      );
    }
  });

  it("a plugin's text is filled in, and stays text", async (viewer) => {
    const playback = await start(server, [viewer]);
    await playback.follow(cast.Bob);
    await playback.title("§cRound {scene} of {scenes}");
    await playback.caption("{{state}} {time}/{length} at {speed}: {following} {nothing} {");
    await viewer.until("the caption", () => viewer.hud.caption.startsWith("{"));
    assert.equal(viewer.hud.caption, "{Paused} 0:00.0/0:24.9 at 1: Bob {nothing} {");
    assert.equal(bossBarOf(viewer).title, "cRound 1 of 2");
    await assert.rejects(playback.caption("x".repeat(513)), failure("LIMIT", /512/));
    await assert.rejects(playback.previous(), failure("NOT_FOUND", /no earlier/));
    await playback.caption();
    await viewer.until("the usual caption", () => viewer.hud.caption.startsWith("Paused"));
  });

  it("a plugin's viewers share time and not cameras, and may come later", async (one, t) => {
    const other = await seat(t, server, "Latecomer", oldestRelease);
    const left = [];
    const playback = await start(server, [one], { onLeave: (...why) => left.push(why) });
    await playback.seek(130);
    assert.equal((await playback.join(uuidOf(other))).tick, 130);
    await other.until("to catch up", () => tickOn(other) === 130);
    await assert.rejects(playback.join(uuidOf(other)), failure("INVALID", /already/));
    await assert.rejects(playback.join(randomUUID()), failure("NOT_FOUND", /not connected/));
    await assert.rejects(playback.of(randomUUID()).reveal(), failure("NOT_FOUND", /not watching/));
    assert.throws(() => playback.of(undefined), TypeError);
    assert.match((await one.send("invite Anybody")).text, /server chooses/);

    assert.equal((await playback.of(uuidOf(other)).follow(cast.Bob)).following, cast.Bob);
    await one.control("reveal on");
    await other.control("skip 2");
    assert.equal(await one.control("status"), 170);
    const sights = [one, other].map((it) => [tickOn(it), eyesOf(it), glowing(it)]);
    assert.deepEqual(sights, [
      [170, undefined, ["Cy"]],
      [170, "Bob", []],
    ]);
    await one.until("the count", () => bossBarOf(one).title === "The bout (2 watching)");

    await one.send("leave");
    await playback.resume();
    await other.until("play to go on", () => tickOn(other) > 170);
    await playback.leave(uuidOf(other));
    await assert.rejects(playback.status(), failure("NOT_FOUND", /no playback/));
    assert.deepEqual(left, [
      [uuidOf(one), "LEFT"],
      [uuidOf(other), "STOPPED"],
    ]);
  });

  await Promise.all(cases);
});

test("through the proxy", { concurrency: true }, async (outer) => {
  const upstream = await startUpstream(outer);
  const server = await serveBout(outer, "--upstream", `127.0.0.1:${upstream.port}`);
  const { plugin, id } = server;
  const network = { proxy: server, upstream };

  const cases = [oldestRelease, newestRelease].map((release, i) =>
    outer.test(`the buttons work unknown to the server, on ${release}`, async (t) => {
      const player = await joinPlayer(t, network, `Presser${i}`, release);
      const { viewer, link } = player;
      link.give(38, "bread");
      viewer.client.write("held_item_slot", { slotId: 2 });
      await settle(player);
      const home = structuredClone([viewer.ledger.player.mode, viewer.hud.hotbar]);
      const heard = link.inbound.length;
      const slots = link.received("held_item_slot").length;

      await pressEach(viewer, await start(server, [viewer], { stage: true }), "from the hotbar");
      await followThroughTheBout(viewer);
      const hands = new Hands(viewer);
      hands.pickUp(0);
      hands.take(/^Leave/).rightClick({ block: floor });
      await hears(viewer, /^You have left/);
      await settle(player);

      const { hud, ledger } = viewer;
      assert.deepEqual([ledger.player.mode, hud.hotbar], home);
      assert.deepEqual(ledger.player.inventory[38].itemCount, 1);
      assert.deepEqual([hud.slot, hud.bossBars.size, hud.caption], [2, 0, ""]);
      // A client repeats the slot that it is given back.
      assert.deepEqual(link.received("held_item_slot").slice(slots), [{ slotId: 2 }]);
      const routine = ["pong", "keep_alive", "position_look", "held_item_slot"];
      const names = link.inbound.slice(heard).map(({ name }) => name);
      assert.deepEqual(
        names.filter((name) => !routine.includes(name)),
        [],
      );
    }),
  );

  cases.push(
    outer.test("in place there are bars but no buttons, and outlines are for staff", async (t) => {
      const { viewer } = await joinPlayer(t, network, "Stayer");
      const inventories = viewer.received("window_items").length;
      const anchors = [{ x: 0, y: 64, z: 0 }];
      const playback = await start(server, [viewer], { anchors: [anchors[0], anchors[0]] });
      await viewer.until("the bars", () => bossBarOf(viewer) && viewer.hud.caption);

      for (const command of ["follow Ann", "cycle", "goto Ann", "goto"]) {
        assert.match((await viewer.send(command)).text, /only on a stage/);
      }
      for (const command of ["reveal", "highlight Cy"]) {
        assert.match((await viewer.send(command)).text, /for staff/);
      }
      assert.deepEqual(glowing(viewer), []);
      plugin.staff(uuidOf(viewer));
      await playback.highlight(cast.Ann);
      await viewer.control("reveal");
      assert.deepEqual(glowing(viewer), ["Ann", "Cy"]);

      await playback.stop();
      await viewer.until("the bars to go", () => !bossBarOf(viewer) && !viewer.hud.caption);
      assert.equal(viewer.received("window_items").length, inventories);
      assert.deepEqual(viewer.received("respawn"), []);
    }),

    outer.test("one playback is in place for one viewer, and on a stage for another", async (t) => {
      const near = await joinPlayer(t, network, "Near");
      const far = await joinPlayer(t, network, "Far");
      step(far.viewer, { x: 20, y: 65.2, z: 8 }, false);
      far.link.write("unload_chunk", { chunkX: 0, chunkZ: 0 });
      await settle(far);
      const anchors = Array(2).fill({ x: 1, y: 65, z: 3 });
      const playback = await plugin.play(id, ["Near", "Far"].map(offlineUuid), { anchors });
      await Promise.all([playback.pause(), playback.seek(30), playback.follow(cast.Ann)]);
      step(far.viewer, { x: 20, y: 64, z: 8 });

      const sees = ({ viewer }, at) =>
        viewer.until("Ann", () => isDeepStrictEqual(bodyOf(viewer, "Ann")?.position, at));
      await sees(near, { x: 4, y: 65, z: 3.5 });
      await sees(far, { x: 3, y: 64, z: 0.5 });
      await far.viewer.until("her eyes", () => eyesOf(far.viewer) === "Ann");
      assert.deepEqual(near.viewer.received("camera"), []);
    }),

    outer.test("a friend needs an invitation, and the right to watch", async (t) => {
      const { viewer: host } = await joinPlayer(t, network, "Host");
      const { viewer: friend } = await joinPlayer(t, network, "Friend", oldestRelease);
      plugin.staff(uuidOf(host));
      await plugin.list();
      await host.send(`watch ${id} stage`);
      await host.control("pause");
      await host.control("seek 60t");
      assert.match((await friend.send("join Host")).text, /has not invited you/);

      assert.equal(
        (await host.send("invite friend")).text.replace("friend", "Nobody"),
        (await host.send("invite Nobody")).text,
      );
      const invitation = await hears(friend, /invites you/);
      assert.equal(invitation.command, "/replay join Host");
      assert.match((await friend.send("join Host")).text, /not shared with you/);
      assert.deepEqual(friend.received("respawn"), []);

      await plugin.share(id);
      assert.match((await friend.send("join host")).text, /with Host\. You share/);
      assert.equal(tickOn(friend), 60);
      await hears(host, /^Friend is watching with you/);
      assert.match((await friend.send("invite Stayer")).text, /is for Host/);
      await friend.control("next");
      await host.until("the hit", () => tickOn(host) === cues.hit - 20);

      await host.send("leave");
      assert.equal(await friend.control("frame"), cues.hit - 19);
      assert.match((await host.send("join Friend")).text, /has not invited you/);
    }),
  );
  await Promise.all(cases);
});
