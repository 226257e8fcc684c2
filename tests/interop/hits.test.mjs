// `afterimage hits`: on traces worked out by hand, and on bots that fight through a slow network.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { until } from "./support/patience.mjs";
import {
  configFile,
  importRecording,
  run,
  scratchFolder,
  serve,
  succeed,
} from "./support/program.mjs";
import { untilListed } from "./support/recorded.mjs";
import { delay } from "./support/relay.mjs";
import { joinSquid, startSquid } from "./support/squid.mjs";

const legalReach = 3;

function importRows(t, rows) {
  const file = path.join(scratchFolder(t), "trace.csv");
  writeFileSync(file, ["tick,actor,x,y,z,yaw,pitch,action", ...rows].join("\n"));
  return importRecording(t, file);
}

test("the table and the JSON give the same figures", async (t) => {
  const rows = Array.from({ length: 40 }, (_, tick) => [
    `${tick},Ann,0,64,0,0,0,${tick === 20 ? "hit:Bob" : ""}`,
    `${tick},Bob,0,64,5.3,90,0,${tick === 21 ? "hit:Ann" : ""}`,
  ]);
  const recording = await importRows(t, rows.flat());

  const [first, second, ...others] = JSON.parse(await succeed("hits", recording, "--json"));
  assert.deepEqual(others, []);
  assert.deepEqual(first, {
    tick: 20,
    seconds: 1,
    attacker: "Ann",
    victim: "Bob",
    attacker_index: 0,
    victim_index: 1,
    reach: 5,
    reach_low: 4.996,
    reach_high: 5.004,
    usual_reach: legalReach,
    angle: 0,
    angle_low: 0,
    ping: null,
    eye: [0, 65.62, 0],
    nearest: [0, 65.62, 5],
    knockback: { given: null, moved: null },
    notes: ["ping unknown"],
  });
  assert.equal(second.angle, Number((90 - (Math.atan(0.3 / 5) * 180) / Math.PI).toFixed(3)));

  const lines = (await succeed("hits", recording)).split("\n");
  assert.deepEqual(
    lines.slice(0, 3).map((line) => line.split(/ {2,}/).join("|")),
    [
      "TIME|TICK|ATTACKER|VICTIM|REACH|ON SCREEN|USUAL|ANGLE|LEAST|PING|PUSH|MOVED|NOTES",
      "0:01.0|20|Ann|Bob|5.00|5.00-5.00|3.00|0.0|0.0|-|-|-|ping unknown",
      "0:01.0|21|Bob|Ann|5.00|5.00-5.00|3.00|86.6|86.5|-|-|-|ping unknown",
    ],
  );
});

test("a recording with no hits says so, and a file that is none is refused", async (t) => {
  const recording = await importRows(t, ["0,Ann,0,64,0,0,0,swing"]);
  assert.deepEqual(JSON.parse(await succeed("hits", recording, "--json")), []);
  assert.match(await succeed("hits", recording), /^No player is known to have hit anything/);

  writeFileSync(recording, "not a recording");
  const { status, stderr } = await run("hits", recording);
  assert.equal(status, 1);
  assert.match(stderr, /trace\.aimg/);
});

/** Sprints and jumps about, doubling back whenever it is more than six blocks from home. */
function dodge({ bot }) {
  const home = bot.entity.position.clone();
  let ticks = 0;
  bot.physicsEnabled = true;
  bot.setControlState("forward", true);
  bot.setControlState("sprint", true);
  bot.on("physicsTick", () => {
    bot.setControlState("jump", ++ticks % 23 === 0);
    if (ticks % 12 === 0) {
      const angle = ticks * 0.37;
      bot.lookAt(home.offset(6 * Math.cos(angle), 1.6, 6 * Math.sin(angle)), true);
    }
  });
}

/** From a bot's eyes to the hitbox of an entity, as that bot has them. */
function onScreen(bot, target) {
  const { x, y, z } = target.position.minus(bot.entity.position);
  const beyond = (offset, half) => Math.max(Math.abs(offset) - half, 0);
  return Math.hypot(beyond(x, 0.3), beyond(y + 0.9 - 1.62, 0.9), beyond(z, 0.3));
}

/** Chases the victim, and keeps its distance. One bot strikes at a time. */
class Attacker {
  static #striking = false;

  /** Each has the reach on screen, and whether the machine kept up, so that the ping was as set. */
  blows = [];

  #wanted = [];
  #lastMove = 0;
  #lastTick = 0;
  #lastStall = 0;

  constructor(viewer, victim, ping) {
    this.viewer = viewer;
    this.ping = ping;
    this.victimId = victim.world.self.id;
    viewer.bot.physicsEnabled = true;
    viewer.bot.on("physicsTick", () => this.#tick());
    viewer.bot.on("entityMoved", ({ id }) => {
      this.#lastMove = id === this.victimId ? this.#keepTime(this.#lastMove) : this.#lastMove;
    });
  }

  /** Strikes from each of these distances in turn, and again if the machine did not keep up. */
  async strikeFrom(...reaches) {
    this.#wanted = reaches;
    await this.viewer.until(`the blows at ${this.ping} ms`, () => reaches.length === 0);
  }

  #keepTime(last) {
    const now = performance.now();
    this.#lastStall = now - last > 150 ? now : this.#lastStall;
    return now;
  }

  #tick() {
    const { bot } = this.viewer;
    const target = bot.entities[this.victimId];
    this.#lastTick = this.#keepTime(this.#lastTick);
    const [wanted] = this.#wanted;
    if (!wanted || !target) {
      return bot.clearControlStates();
    }
    const reach = onScreen(bot, target);
    bot.lookAt(target.position.offset(0, 1.5, 0), true);
    bot.setControlState("sprint", true);
    bot.setControlState("forward", reach > wanted);
    bot.setControlState("back", reach < wanted - 0.3);

    const calm = performance.now() - this.#lastStall > this.ping + 300;
    if (reach <= wanted && reach > wanted - 0.3 && calm && !Attacker.#striking) {
      this.#strike(target, reach);
    }
  }

  async #strike(target, reach) {
    Attacker.#striking = true;
    const hurts = () =>
      this.viewer.received("animation").filter(({ animation }) => animation === 1);
    const [sent, before] = [performance.now(), hurts().length];
    this.viewer.bot.attack(target);
    await this.viewer.until("the blow to land", () => hurts().length > before);
    const took = performance.now() - sent;
    const timely = took < this.ping + 100;
    this.blows.push({ reach, took, timely });
    this.#wanted.splice(0, timely ? 1 : 0);
    // Until everybody has heard of it.
    setTimeout(() => (Attacker.#striking = false), 300);
  }
}

test("an honest bot's range starts within the legal reach, and a long one's beyond", async (t) => {
  const data = scratchFolder(t);
  const sparring = path.join(import.meta.dirname, "support/squid-sparring.mjs");
  const squid = await startSquid(t, { [sparring]: {} });
  const config = configFile(t, '[black_box]\nwindow = "5m"');
  const flags = ["--data", data, "--config", config];
  const proxy = await serve(t, "--upstream", `127.0.0.1:${squid.port}`, ...flags);

  const victim = await joinSquid(t, proxy, "Victim");
  const viewers = new Map();
  for (const ping of [0, 100, 200]) {
    viewers.set(ping, await joinSquid(t, await delay(t, proxy, ping), `Ping${ping}`));
  }
  await until("pings", () => [...viewers.values()].every((v) => v.received("keep_alive").length));

  const attackers = [...viewers].map(([ping, viewer]) => new Attacker(viewer, victim, ping));
  const allStrike = (...reaches) => Promise.all(attackers.map((one) => one.strikeFrom(...reaches)));
  await allStrike(5.3, 3);
  dodge(victim);
  await allStrike(3, 5.3, 3, 5.3, 3);

  await succeed("capture", "Victim", ...flags);
  const [{ id }] = await untilListed(data);
  const table = JSON.parse(await succeed("hits", id, "--json", "--data", data));

  for (const { ping, blows } of attackers) {
    const rows = table.filter(({ attacker }) => attacker === `Ping${ping}`);
    // A hurt that comes half a second after its attack is put down to nobody.
    const quickest = blows.toSorted((a, b) => a.took - b.took).slice(0, rows.length);
    const listed = blows.filter((blow) => blow.took < ping + 400 || quickest.includes(blow));
    assert.equal(rows.length, listed.length);
    const measured = listed.map((blow, i) => ({ ...blow, ...rows[i], seen: blow.reach }));
    const timely = measured.filter((blow) => blow.timely);
    const account = timely
      .map((b) => `${b.seen.toFixed(2)} as ${b.reach_low}-${b.reach_high}`)
      .join(", ");
    t.diagnostic(`${ping} ms: ${account}`);

    assert(rows.every((row) => row.ping >= ping - 2));
    const honest = timely.filter(({ seen }) => seen <= legalReach);
    assert.equal(honest.length, 4);
    assert(
      honest.every(({ reach_low }) => reach_low <= legalReach),
      account,
    );
    // A victim who doubles back can hide a long hit, but the first stood still.
    assert(timely[0].reach_low > legalReach, account);
  }
});
