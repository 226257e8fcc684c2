// examples/arena from end to end: its shots and its bytes, then its replay and its clip.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { launchChromium, openPage } from "./support/browser.mjs";
import { defer } from "./support/cleanup.mjs";
import { run, runExample, scratchFolder, succeed, tryExample } from "./support/program.mjs";
import { distance, readCsv } from "./support/trace.mjs";

const seed = "7";

/** The report's rows have a figure for each lag. */
async function play(t, ...more) {
  const folder = scratchFolder(t);
  const [replay, clip] = ["replay", "clip"].map((name) => path.join(folder, `${name}.aimg`));
  const printed = await runExample("arena", "play", replay, clip, seed, ...more);
  const rows = [...printed.matchAll(/^ *(\S.*?)((?: +[\d.]+){5})$/gm)];
  const report = new Map(rows.map(([, label, row]) => [label, row.trim().split(/ +/).map(Number)]));
  const [, first, last] = [...printed.matchAll(/Saved ticks (\d+) to (\d+)/g)][1];
  return { replay, clip, report, clipped: { first: +first, last: +last } };
}

async function exported(t, recording, extension) {
  const file = path.join(scratchFolder(t), `export.${extension}`);
  await succeed("export", recording, "-o", file);
  return file;
}

function fightersIn(printed) {
  const lines = [...printed.matchAll(/^(\w+) at (\S+) (\S+) (\S+) health (\d+) frags (\d+)$/gm)];
  assert.equal(lines.length, 16, printed);
  return lines.map(([, name, ...figures]) => {
    const [x, y, z, health, frags] = figures.map(Number);
    return { name, x, y, z, health, frags };
  });
}

test("the arena", async (suite) => {
  const { replay, clip, report, clipped } = await play(suite);
  const planted = clipped.first + 77;
  const faulty = await play(suite, String(planted));
  const holds = (label, rule) =>
    assert(report.get(label)?.every(rule), `${label}: ${report.get(label)}`);

  await suite.test("accepts every true shot at up to 200 ms, and refuses every cheat", () => {
    assert.deepEqual(report.get("Round trip, ms"), [0, 50, 100, 150, 200]);
    const outcomes = [...report.keys()].filter((label) => /^(Aimed|Through|From).*:/.test(label));
    assert.deepEqual(outcomes, [
      "Aimed true: accepted",
      "Through a wall: blocked",
      "From a false origin: false_origin",
      "From too far back: too_old",
    ]);
    outcomes.forEach((label) => holds(label, (shots) => shots >= 10));

    const accepted = report.get("Aimed true: accepted") ?? [];
    holds("Aimed true, and no hit without rewinding", (shots, lag) => shots > accepted[lag] / 2);
    // A tick's running is 94 mm, and only a turn during a lost snapshot comes near that.
    holds("Furthest from what was seen, mm", (error) => error < 90);
    assert(Math.min(...(report.get("Furthest from what was seen, mm") ?? [])) < 10);
    holds("Corrections: strayed", (corrections) => corrections > 0);
    holds("Corrections: too fast", (corrections) => corrections > 0);
  });

  await suite.test("sends under 10 bytes an update, with its acknowledgements", () => {
    // Three or four clients to a lag, who each see 15 others for 1,920 ticks.
    holds("Entity updates sent", (updates) => updates > 80_000 && updates <= 4 * 15 * 1920);
    holds("with acknowledgements", (bytes) => bytes > 3 && bytes < 10);
  });

  await suite.test("saves a replay and a clip that verify and simulate again", async () => {
    for (const file of [replay, clip]) {
      await succeed("verify", file);
      const { tick_rate, actors } = JSON.parse(await succeed("info", file, "--json"));
      assert.deepEqual([tick_rate, actors.length], [64, 16]);
      assert.match(await runExample("arena", "check", file), /agrees at every tick/);
    }
    assert.equal(clipped.first % 128, 0, "the clip starts at a keyframe");
    assert(clipped.last - clipped.first >= 4 * 64 - 1);
  });

  await suite.test("seeks to the state that play gives, and that the bodies have", async (t) => {
    const bodies = readCsv(await exported(t, replay, "csv"));
    const { first, last } = clipped;
    for (const tick of [0, 127, 128, 129, first, first + 200, last, 1919]) {
      const played = await runExample("arena", "run", replay, `${tick}`);
      for (const file of first <= tick && tick <= last ? [replay, clip] : [replay]) {
        assert.equal(await runExample("arena", "seek", file, `${tick}`), played);
      }
      for (const fighter of fightersIn(played)) {
        const body = bodies.find((row) => +row.tick === tick && row.actor === fighter.name);
        assert(body, `${fighter.name} is not there at tick ${tick}`);
        assert(distance({ x: +body.x, y: +body.y, z: +body.z }, fighter) < 0.002);
        assert.equal(+body.health, fighter.health);
      }
    }
  });

  await suite.test("pinpoints a planted desync, by simulation and by diff", async () => {
    for (const file of [faulty.replay, faulty.clip]) {
      const { status, stdout } = await tryExample("arena", "check", file);
      assert.deepEqual([status, stdout], [1, `The simulation first differs at tick ${planted}.\n`]);
    }
    const { status, stdout } = await run("diff", replay, faulty.replay);
    assert.equal(status, 1);
    assert.equal(stdout.split("\n")[0], `tick ${planted}: Blue3 differs in y`);
  });

  await suite.test("opens both in the review page", async (t) => {
    const browser = await launchChromium();
    defer(t, () => browser.close());
    const tick = clipped.first + 160;
    const fighters = fightersIn(await runExample("arena", "run", replay, `${tick}`));
    const reds = fighters.filter(({ name }) => name.startsWith("Red"));
    const redScore = reds.reduce((sum, { frags }) => sum + frags, 0);

    for (const file of [replay, clip]) {
      const { page, review } = await openPage(t, browser, await exported(t, file, "html"));
      assert.equal(await review.text("#seal-title"), "Whole, not signed");
      assert.match(await review.text("#scale-text"), /^\d+ units$/);
      assert.equal(await page.isVisible("#reading"), false);
      await page.click("#bodies-tab");
      await review.goTo(tick);
      const seconds = (tick - (file === clip ? clipped.first : 0)) / 64;
      assert.equal(await review.text("#time"), `0:${seconds.toFixed(2).padStart(5, "0")}`);

      for (const fighter of fighters) {
        const row = page.locator("#bodies-rows li", { hasText: fighter.name });
        const position = String(await row.locator(".position").textContent());
        const [x, y, z] = position.split(",").map(Number);
        assert(distance({ x, y, z }, fighter) < 0.02, `${fighter.name} is at ${x}, ${y}, ${z}`);
        const state = String(await row.locator(".state").textContent());
        assert.match(state, new RegExp(`health ${fighter.health} .*frags: ${fighter.frags}\\b`));
        assert.doesNotMatch(state, /deaths/, "the adapter does not list it");
      }
      assert.match(await review.text("#world-tracks"), new RegExp(`red score: ${redScore}\\b`));
    }
  });
});
