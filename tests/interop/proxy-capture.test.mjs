// What the proxy saves, with no plugin.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { until } from "./support/patience.mjs";
import { configFile, scratchFolder, serve, succeed } from "./support/program.mjs";
import { releases } from "./support/releases.mjs";
import { assertUnchanged, tap } from "./support/tap.mjs";
import { readCsv } from "./support/trace.mjs";
import { dieOnArrival, offlineUuid, startUpstream } from "./support/upstream.mjs";

async function startNetwork(t, config = "", script = undefined) {
  const data = scratchFolder(t);
  const upstream = await startUpstream(t, { radius: 0, script });
  const flags = ["--data", data, "--config", configFile(t, config)];
  const proxy = await serve(t, "--upstream", `127.0.0.1:${upstream.port}`, ...flags);
  const json = async (...args) => JSON.parse(await succeed(...args, "--json", "--data", data));
  const saved = () => proxy.process.stderr.match(/saved capture/g)?.length ?? 0;

  return {
    data,
    upstream,
    proxy,

    /** The server's end of a new player's connection, with the client as `client`. */
    async join(name, options) {
      const client = tap(t, proxy, name, options);
      return Object.assign(await upstream.connection(name), { client });
    },

    /** Lets a tick of the proxy's end, with all that was sent so far in it. */
    async tick() {
      await Promise.all(upstream.players.map((player) => player.ping()));
      await sleep(110);
      await Promise.all(upstream.players.map((player) => player.ping()));
    },

    /** Stops the proxy once it has saved `count`, and gives all that it did save, oldest first. */
    async captures(count) {
      await until(`${count} captures`, () => saved() >= count);
      await proxy.process.finish("SIGTERM");
      assert.doesNotMatch(proxy.process.stderr, /cannot be recorded/);
      const entries = (await json("list")).reverse();
      return Promise.all(entries.map(async ({ id }) => ({ id, ...(await json("info", id)) })));
    },

    async rows({ id }) {
      const file = path.join(data, `${id}.csv`);
      await succeed("export", id, "-o", file, "--data", data);
      return readCsv(file);
    },
  };
}

/** Shows each of these players all the others. */
function introduce(...players) {
  for (const player of players) {
    players.filter((other) => other !== player).forEach((other) => player.spawn(other.self));
  }
}

const cast = (capture) => capture.actors.map(({ name, kind }) => name || kind).sort();
const times = (count, action) => Array.from({ length: count }, action);

describe("the proxy's captures", { concurrency: 4 }, () => {
  for (const release of releases) {
    test(`a death's holds what the player was sent and nothing else, on ${release}`, async (t) => {
      const network = await startNetwork(t);
      const { upstream } = network;
      const names = ["Ada", "Bo", "Cy", "Di", "Staff"];
      const [ada, bo, cy, di, staff] = await Promise.all(
        names.map((n) => network.join(n, { release })),
      );

      // Two duels in one arena, and somebody vanished who sees both.
      introduce(ada, bo);
      introduce(cy, di);
      [ada, bo, cy, di].forEach((player) => staff.spawn(player.self));
      const [zombie, pig] = ["zombie", "pig"].map((kind) =>
        upstream.mob(kind, { x: 5, y: 64, z: 5 }),
      );
      [ada, bo, staff].forEach((player) => player.bundle(() => player.spawn(zombie)));
      [cy, di, staff].forEach((player) => player.spawn(pig));
      await network.tick();

      bo.client.walk({ x: 9.123, y: 64, z: 7.456 });
      ada.client.write("arm_animation", { hand: 0 });
      for (const player of [ada, bo, staff]) {
        player.move(zombie, { x: 6.25, y: 64, z: 5 });
        player.damage(bo.self, ada.self);
        player.chat(ada.self, "gg");
      }
      times(2, () => [ada, bo].forEach((player) => player.whisper(ada.self, "a secret")));
      times(4, () => bo.announce("Your balance is 5"));
      times(8, () => [ada, staff].forEach((player) => player.chat(ada.self, "to the party")));
      [cy, di, staff].forEach((player) => player.damage(di.self, cy.self));
      upstream.setBlock({ x: 8, y: 63, z: 8 }, "stone");
      await network.tick();
      [ada, bo, staff].forEach((player) => player.kill(bo.self));

      const [capture, ...others] = await network.captures(1);
      assert.deepEqual(others, []);
      assert.deepEqual([capture.kind, capture.label], ["death", "Bo"]);
      assert.deepEqual(cast(capture), ["Ada", "Bo", "minecraft:zombie"]);
      for (const { name, first_hand } of capture.actors) {
        assert.equal(first_hand, name !== "");
      }
      const { attack, hurt, swing, chat, death } = capture.marks;
      assert.deepEqual([attack, hurt, swing, chat, death], [1, 1, 1, 1, 1]);
      assert(capture.scenes[0].sections > 0);

      const rows = await network.rows(capture);
      const last = rows.findLast(({ actor }) => actor === "Bo");
      assert.deepEqual([last.x, last.z].map(Number), [9.123, 7.456]);
      assert.equal(Number(rows.findLast(({ kind }) => kind === "minecraft:zombie").x), 6.25);
      assert.equal(Number(rows.at(-1).tick) - Number(last.tick), 1 + 2 * 20);
    });
  }

  test("a player alone is followed through dimensions and reconfiguring", async (t) => {
    const network = await startNetwork(t);
    const players = await Promise.all(
      releases.map((release, i) => network.join(`Ada${i}`, { release })),
    );
    await network.tick();
    players.forEach((player) => player.respawn(network.upstream.nether));
    await network.tick();
    players.forEach((player) => (player.level = network.upstream.overworld));
    await Promise.all(players.map((player) => player.reconfigure()));
    await network.tick();
    players.forEach((player) => player.kill());

    const captures = await network.captures(releases.length);
    assert.equal(captures.length, releases.length);
    for (const capture of captures) {
      assert.deepEqual(cast(capture), [capture.label]);
      assert.deepEqual(
        capture.scenes.map(({ world }) => world.replace("minecraft:", "")),
        ["overworld", "the_nether", "overworld"],
      );
    }
  });

  test("a player who is killed as they join is captured", async (t) => {
    const network = await startNetwork(t, "", dieOnArrival);
    await network.join("Ada");

    const [capture] = await network.captures(1);
    assert.deepEqual([capture.label, cast(capture), capture.marks.death], ["Ada", ["Ada"], 1]);
    assert(capture.scenes[0].sections > 0);
    for (const format of ["csv", "mcpr", "html"]) {
      const file = path.join(network.data, `death.${format}`);
      await succeed("export", capture.id, "-o", file, "--data", network.data);
    }
  });

  test("if they are kicked too, it is where they stood, and not if they are hidden", async (t) => {
    const network = await startNetwork(t, '[black_box]\nhidden = ["cy"]', async (player) => {
      await dieOnArrival(player);
      player.kick("You left in a fight");
    });
    await network.join("Cy");
    await network.join("Ada");

    const [capture, ...others] = await network.captures(1);
    assert.deepEqual(others, []);
    assert.deepEqual([capture.label, capture.scenes[0].anchor], ["Ada", [8, 64, 8]]);
  });

  test("a death is saved though the proxy is stopped before its tick ends", async (t) => {
    const network = await startNetwork(t);
    const ada = await network.join("Ada");
    await network.tick();
    network.upstream.setTime(network.upstream.age + 20);
    await ada.ping();
    await sleep(1300); // The clock is now waiting for the next report.
    ada.kill();
    await ada.ping();

    const [capture] = await network.captures(0);
    assert.equal(capture.marks.death, 1);
  });

  test("spectators and those whom the config hides stay out, though they were sent", async (t) => {
    const network = await startNetwork(t, '[black_box]\nhidden = ["cy"]\nsystem_messages = true');
    const [ada, bo, cy] = await Promise.all(["Ada", "Bo", "Cy"].map((name) => network.join(name)));
    bo.setGameMode("spectator");
    await network.tick();
    introduce(ada, bo, cy);
    await network.tick();
    ada.announce("The match begins");
    times(2, () => ada.announce("Cy joined the game"));
    times(4, () => ada.chat(cy.self, "hello"));
    ada.kill();

    const [capture] = await network.captures(1);
    assert.deepEqual(cast(capture), ["Ada"]);
    assert.equal(capture.marks.chat, 1);
  });

  test("a client of an unknown version is recorded from what others see", async (t) => {
    const network = await startNetwork(t);
    const ada = await network.join("Ada");
    const bo = await network.join("Bo", { protocol: 9999 });
    introduce(ada, bo);
    await network.tick();
    ada.move(bo.self, { x: 10.5, y: 64, z: 8.5 });
    await network.tick();
    [ada, bo].forEach((player) => player.kill(bo.self));

    const [capture] = await network.captures(1);
    assert.deepEqual(
      Object.fromEntries(capture.actors.map(({ name, first_hand }) => [name, first_hand])),
      { Ada: true, Bo: false },
    );
    const rows = await network.rows(capture);
    assert.equal(Number(rows.findLast(({ actor }) => actor === "Bo").x), 10.5);
  });

  test("leaving in combat and a report are triggers, within their limits", async (t) => {
    const config =
      '[triggers]\ndeath = false\ncombat_quit = true\ncommands = ["report"]\nper_player = 2';
    const network = await startNetwork(t, config);
    const [ada, bo, cy] = await Promise.all(["Ada", "Bo", "Cy"].map((name) => network.join(name)));
    introduce(ada, bo);
    // A statue does not take the name of the player whom it shows.
    cy.spawn(network.upstream.player("Bo", { x: 500, y: 64, z: 0 }, offlineUuid("statue")));
    await network.tick();

    const commands = [
      "report Nobody",
      "reports Bo",
      "REPORT bo  reach",
      "x:report Bo",
      "report Bo",
    ];
    commands.forEach((command) => ada.client.write("chat_command", { command }));
    [ada, bo].forEach((player) => player.damage(bo.self, ada.self));
    cy.kill();
    await network.tick();
    assert.equal(ada.received("chat_command").length, commands.length);
    ada.remove(bo.self);
    await ada.ping();
    [bo, cy].forEach((player) => player.client.socket.destroy());

    const captures = await network.captures(3);
    assert.deepEqual(
      captures.map(({ kind, label, attributes }) => [kind, label, attributes.command]).sort(),
      [
        ["combat_quit", "Bo", undefined],
        ["command", "Bo", "REPORT bo  reach"],
        ["command", "Bo", "x:report Bo"],
      ],
    );
    assert(captures.every(({ attributes }) => attributes.subject === bo.self.uuid));
    const flight = captures.find(({ kind }) => kind === "combat_quit");
    assert.equal(flight.marks.quit, 1);
    const lastSeen = (await network.rows(flight)).findLast(({ actor }) => actor === "Bo").tick;
    assert.equal(flight.scenes.at(-1).last_tick - Number(lastSeen), 1 + 20);
  });

  test("packets that cannot be read are forwarded, and recording goes on", async (t) => {
    const network = await startNetwork(t);
    const ada = await network.join("Ada");
    await network.tick();
    const whole = ada.encode("entity_destroy", { entityIds: [1, 2, 3] });
    ada.writeBytes(whole.subarray(0, -1));
    ada.writeBytes(Buffer.from([0xff, 0x01, 1, 2, 3]));
    ada.client.walk({ x: NaN, y: 64, z: 0 });
    ada.client.walk({ x: 3, y: 64, z: 0 });
    await network.tick();
    assertUnchanged(ada.client, ada);
    ada.kill();

    const [capture] = await network.captures(1);
    assert.equal(Number((await network.rows(capture)).at(-1).x), 3);
  });

  test("ticks keep up with a server that hurries", async (t) => {
    const network = await startNetwork(t);
    const ada = await network.join("Ada");
    for (let lap = 1; lap <= 5; lap++) {
      network.upstream.setTime(network.upstream.age + 20);
      await network.tick();
      ada.client.walk({ x: lap, y: 64, z: 0 });
      await network.tick();
    }
    network.upstream.setTime(network.upstream.age + 20); // In case the last lap has run out.
    await network.tick();
    ada.kill();
    await network.tick();

    const rows = await network.rows((await network.captures(0))[0]);
    const reached = (lap) => Number(rows.find(({ x }) => Number(x) === lap).tick);
    // The clock is somewhere in the lap each time, however slowly this test runs.
    assert(reached(5) - reached(1) >= 3 * 20 - 2);
  });

  test("a capture that cannot be stored drops nobody", async (t) => {
    const network = await startNetwork(t, '[triggers]\nafter_death = "0s"');
    const ada = await network.join("Ada");
    await network.tick();
    execFileSync("sqlite3", [path.join(network.data, "catalog.db"), "DROP TABLE recording_files"]);
    const pending = path.join(network.data, "pending");
    rmSync(pending, { recursive: true });
    writeFileSync(pending, "not a folder");
    ada.kill();

    await until("the warning", () => /was not saved/.test(network.proxy.process.stderr));
    await ada.keepAlive();
    assertUnchanged(ada.client, ada);
  });

  test("stopping saves a capture that was waiting for its seconds after", async (t) => {
    const network = await startNetwork(t, '[triggers]\nafter_death = "60s"');
    const ada = await network.join("Ada");
    await network.tick();
    ada.kill();
    await network.tick();

    const captures = await network.captures(0);
    assert.deepEqual(
      captures.map(({ marks }) => marks.death),
      [1],
    );
  });
});
