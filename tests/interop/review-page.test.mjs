// The review page in Chromium. Each test also fails on any request, dialog or console message.

import assert from "node:assert/strict";
import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { ambush, charge, recordAmbush, recordPushes, uuidOf } from "./support/ambush.mjs";
import { launchChromium, openPage } from "./support/browser.mjs";
import { defer } from "./support/cleanup.mjs";
import { poll, until } from "./support/patience.mjs";
import { importRecording, run, scratchFolder, sharedFile, succeed } from "./support/program.mjs";
import { encode, player, serveApi } from "./support/raw-plugin.mjs";
import { readCsv, turn, writeDance } from "./support/trace.mjs";

const start = ambush.firstTick;
const end = start + ambush.end;

async function exportPage(t, recording, ...options) {
  const file = path.join(scratchFolder(t), "review.HTML");
  const { status, stderr } = await run("export", recording, "-o", file, ...options);
  assert.equal(status, 0, stderr);
  return { file, stderr };
}

function assertNear(actual, expected, slack, what) {
  assert(Math.abs(actual - expected) <= slack, `${what} is ${actual}, and not ${expected}`);
}

test("the review page", async (suite) => {
  const [browser, recording] = await Promise.all([launchChromium(), recordAmbush(suite)]);
  defer(suite, () => browser.close());
  const { file } = await exportPage(suite, recording);
  const hits = JSON.parse(await succeed("hits", recording, "--json"));
  const open = (t, options) => openPage(t, browser, file, options);
  const openExport = async (t, source, ...options) => {
    const { file, stderr } = await exportPage(t, source, ...options);
    return { ...(await openPage(t, browser, file)), stderr, file };
  };

  await suite.test("plays, steps, scrubs, pans, zooms and follows by mouse", async (t) => {
    const { page, review } = await open(t);
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    await review.reaches(start);
    await press("On one tick");
    await press("On one tick");
    await press("Back one tick");
    await review.reaches(start + 1);

    const bar = await review.box("#scrubber");
    await page.mouse.move(bar.x + bar.width / 4, bar.middle.y);
    await page.mouse.down();
    await review.drawn();
    assertNear(await review.tick(), start + ambush.end / 4, 3, "the tick under the pointer");
    await page.mouse.move(bar.x + bar.width + 50, bar.y - 50);
    await page.mouse.up();
    await review.reaches(end);

    await page.getByLabel("Speed").selectOption("1/2×");
    await press("Play");
    await poll("it to start again", async () => (await review.tick()) < end);
    await press("Pause");
    await review.drawn();
    assert.equal(await page.inputValue("#speed"), "0.5");
    const paused = await review.tick();
    await review.drawn();
    assert.equal(await review.tick(), paused);

    await review.goTo(start + 400);
    const [before, zoom, { middle }] = [
      await review.sight("Cy"),
      await review.zoom(),
      await review.box("#map"),
    ];
    await page.mouse.move(middle.x, middle.y);
    await page.mouse.down();
    await page.mouse.move(middle.x - 70, middle.y + 40, { steps: 2 });
    await page.mouse.up();
    await review.drawn();
    const after = await review.sight("Cy");
    assertNear(after.x - before.x, -70, 1, "the drag to the right");
    assertNear(after.y - before.y, 40, 1, "the drag down");

    await page.mouse.move(middle.x + after.x, middle.y + after.y);
    await page.mouse.wheel(0, -300);
    await poll("the map to zoom", async () => (await review.zoom()) > 1.5 * zoom);
    assertNear((await review.sight("Cy")).x, after.x, 2, "the body under the wheel");
    await page.mouse.click(middle.x + after.x, middle.y + after.y);
    await review.drawn();
    const followed = await review.sight("Cy");
    assertNear(Math.hypot(followed.x, followed.y), 0, 1, "the followed body's offset");
    assert.equal(await review.text("#follow option:checked"), "Cy");
  });

  await suite.test("does the same by keys, and leaves a focused control its own", async (t) => {
    const { page, review } = await open(t);
    for (const [key, tick] of Object.entries({
      ArrowRight: start + 1,
      "Shift+ArrowRight": start + 101,
      L: start + 201,
      ArrowLeft: start + 200,
      j: start + 100,
      n: hits.find((hit) => hit.tick >= start + 100).tick,
      p: hits.findLast((hit) => hit.tick < start + 100).tick,
      End: end,
      Home: start,
    })) {
      await page.keyboard.press(key);
      await review.reaches(tick);
    }
    await page.keyboard.press("Escape");
    await page.keyboard.type("<<ff");
    await review.drawn();
    assert(await page.isHidden("#hit-card"));
    assert.equal(await page.inputValue("#speed"), "0.25");
    assert.equal(await review.text("#follow option:checked"), "Bob");

    const zoom = await review.zoom();
    await page.keyboard.type("+a");
    await review.drawn();
    assertNear((await review.zoom()) / zoom, 1.5, 0.01, "the zoom");
    assertNear((await review.sight("Bob")).x, 60, 1, "the pan");

    await review.goTo(end - 20);
    await page.keyboard.type(">>>>> ");
    await review.reaches(end);
    assert.equal(await page.getAttribute("#play", "aria-label"), "Play");

    await page.getByRole("button", { name: "Back one tick" }).press("Space");
    await review.reaches(end - 1);
    await page.getByRole("tab", { name: "Chat" }).press("ArrowRight");
    assert(await page.getByRole("tabpanel", { name: "Events" }).isVisible());
    await page.locator("#hit-rows button[tabindex='0']").press("ArrowDown");
    assert.equal(await review.tick(), end - 1);
    await page.keyboard.press("Enter");
    await review.reaches(hits.find((hit) => hit.tick >= start + 100).tick);

    const unnamed = /^ *- (button|combobox|slider|link|tab|img)(:|$| \[)/m;
    assert.doesNotMatch(await page.locator("body").ariaSnapshot(), unnamed);
  });

  await suite.test("opens at a linked tick, and links to the one on show", async (t) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const { page, review } = await open(t, { fragment: `#tick=${start + 321}`, permissions });
    await review.reaches(start + 321);
    assert.equal(await review.text("#time"), "0:16.05");

    await page.keyboard.press("n");
    const index = hits.findIndex((hit) => hit.tick >= start + 321);
    const fragment = `#tick=${hits[index].tick}&hit=${index + 1}`;
    await until("the address", () => page.url().endsWith(fragment));
    await page.click("#link");
    await page.getByText("Link copied").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());
    await page.reload();
    await review.reaches(hits[index].tick);
    assert.equal(await review.text("#card-reach"), hits[index].reach.toFixed(2));

    await page.evaluate(() => (location.hash = "tick=99999999&hit=-4&follow=length"));
    await review.reaches(end);
    assert(await page.isHidden("#hit-card"));
  });

  await suite.test("lists the hits that `hits` prints, and shows the one clicked", async (t) => {
    const { page, review } = await open(t);
    const cellsOf = (hit) => [
      hit.attacker,
      hit.victim,
      hit.reach.toFixed(2),
      `${hit.reach_low.toFixed(2)}–${hit.reach_high.toFixed(2)}`,
      `${hit.angle.toFixed(1)}°${hit.angle - hit.angle_low < 1 ? "" : `from ${Math.floor(hit.angle_low)}°`}`,
      hit.ping.toFixed(0),
      hit.knockback.moved?.toFixed(2) ?? "–",
      hit.notes.join(""),
    ];
    const listed = async () => (await review.rows()).map((row) => row.slice(1));
    assert.equal(hits.length, 37);
    assert.deepEqual(await listed(), hits.map(cellsOf));

    await page.getByRole("button", { name: "Reach", exact: true }).click();
    await page.selectOption("#attacker", { label: "Bob" });
    const bobs = hits.filter((hit) => hit.attacker === "Bob").sort((a, b) => b.reach - a.reach);
    assert.deepEqual(await listed(), bobs.map(cellsOf));

    const [{ tick, eye, nearest, reach_high }] = bobs;
    await page.locator("#hit-rows td.victim").first().click();
    await review.reaches(tick);
    await review.drawn();
    assert.equal(await review.text("#card-who"), "Bob hit Ann");
    assert.match(await review.text("#card-range"), new RegExp(`–${reach_high.toFixed(2)}`));
    assert.equal(await page.locator("#hit-rows [aria-current]").count(), 1);

    // The line from the eye to the hitbox is white, and is gone a tick later.
    const [bob, zoom] = [await review.sight("Bob"), await review.zoom()];
    const [x, y] = [
      bob.x + (nearest[0] - eye[0]) * zoom * 0.3,
      bob.y + (nearest[2] - eye[2]) * zoom * 0.3,
    ];
    const isRuled = async () =>
      (await review.pixelsOf("#map", [255, 255, 255])).some(
        (p) => Math.hypot(p.x - x, p.y - y) < 4,
      );
    assert(await isRuled());
    await page.keyboard.press("ArrowLeft");
    await review.reaches(tick - 1);
    assert(!(await isRuled()));
    assert.equal(await review.text("#card-when"), "in 1 tick");
  });

  await suite.test("draws the ground as of the tick, beneath any roof", async (t) => {
    const { page, review } = await open(t);
    const byCy = async (frame, x, z) => {
      await review.goTo(start + frame, "&follow=2");
      await page.keyboard.press("-");
      await review.drawn();
      return review.pointAt(x + 0.5 - 10.5, z + 0.5 + 6.5);
    };
    assert.equal((await byCy(0, 13, -9)).says, "13, 63, -9 · oak planks");
    assert.match((await byCy(0, 16, -9)).says, /^16, 67, -9 · .*stone bricks$/);

    const grass = await byCy(ambush.tnt - 1, charge.x, charge.z);
    const tnt = await byCy(ambush.tnt, charge.x, charge.z);
    const crater = await byCy(ambush.blast + 40, charge.x, charge.z);
    assert.match(grass.says, /grass/);
    assert.deepEqual([tnt.says, crater.says], ["4, 64, 7 · tnt", "4, 61, 7 · dirt"]);
    assert(grass.green > grass.red && tnt.red > tnt.green + 50 && crater.red > crater.green);
    assert.deepEqual(await byCy(ambush.tnt - 1, charge.x, charge.z), grass);

    await review.goTo(start + ambush.nether + 52, "&follow=0");
    assert.equal((await review.pointAt(0, -3)).says, "0, 63, -3 · soul sand");
    assert.equal((await review.pointAt(0, 5)).says, "0, 63, 5 · lava");
    await page.mouse.move(0, 0);
    await review.drawn();
    assert.equal(await review.text("#place"), "Scene 2 of 2 · Ground at y 65 and below · nether");
  });

  await suite.test("has the plots, the chat, the events and each body's state", async (t) => {
    const { page, review } = await open(t, { colorScheme: "dark" });
    const values = (name) => page.locator(`#${name}-values > *`).allTextContents();
    await review.goTo(start + 80);
    assert.deepEqual(await values("marks"), ["Ann", "Bob"]);
    assert.deepEqual(await values("health"), ["20.0", "19.4"]);
    assert.deepEqual(await values("ping"), ["41", "116"]);
    assert.deepEqual(await values("tps"), ["20.0"]);

    // Bob's health only falls, and its line ends at his death.
    const line = await review.pixelsOf("#health-plot", await review.colourOf("Bob"));
    const { width } = await review.box("#health-plot");
    const [first, last] = [line.sort((a, b) => a.x - b.x)[0], line.at(-1)];
    assertNear(last.x / width + 0.5, ambush.death / ambush.end, 0.01, "the end of Bob's line");
    assert(last.y > first.y + 10);

    await page.getByText("not me", { exact: true }).click();
    await review.reaches(start + 300);
    assert.deepEqual(await values("tps"), ["16.5"]);
    assert.deepEqual(await page.locator("#chat .ahead p").allTextContents(), [
      "Server The arena closes in 5 minutes",
      "Bob how did that even reach, reporting",
    ]);
    assert.deepEqual(await page.locator("#events .lead").allTextContents(), [
      "Explosion of power 4",
      "Bob was killed by Ann",
      "duel:won · Ann",
    ]);

    await page.getByRole("tab", { name: "Bodies" }).click();
    await review.goTo(start + 135, "&follow=2");
    assert.match(await review.text("#bodies li"), /^Ann.*main hand: iron sword/);
    assert.equal((await review.pointAt(-6, 2.5)).says, "4.5, 65.4, -4 · arrow");
  });

  await suite.test("draws each body where its trace has it, facing that way", async (t) => {
    const trace = writeDance(t, { ticks: 4200 });
    const rows = readCsv(trace);
    const { page, review } = await openExport(t, await importRecording(t, trace));
    assert.equal(await review.text("#place"), "No ground recorded");

    // These lie at a leap, and either side of where the file's motion is divided.
    for (const tick of [0, 40, 2047, 2048, 4199, 15]) {
      await review.goTo(tick, "&follow=0");
      await page.keyboard.type("++");
      await review.drawn();
      const zoom = await review.zoom();
      const now = rows.filter((row) => Number(row.tick) === tick);
      for (const { actor, x, z, yaw } of now.slice(0, 2)) {
        const [seen, what] = [await review.sight(actor), `at tick ${tick}, ${actor}'s`];
        assertNear(seen.x / zoom, Number(x) - Number(now[0].x), 0.04, `${what} x`);
        assertNear(seen.y / zoom, Number(z) - Number(now[0].z), 0.04, `${what} z`);
        assertNear(turn(seen.yaw, Number(yaw)), 0, 8, `${what} turn from the trace`);
      }
      const places = now.map(({ x, y, z }) => [x, y, z].map(Number));
      const listed = await page.locator("#bodies .position").allTextContents();
      assert.equal(listed.filter((text) => text !== "not there").length, places.length);
      places.forEach((place, i) =>
        listed[i].split(", ").forEach((n, axis) => assertNear(+n, place[axis], 0.006, listed[i])),
      );
    }
  });

  await suite.test("fits a phone, and takes taps, slides and pinches", async (t) => {
    const viewport = { width: 360, height: 740 };
    const { page, review } = await open(t, { viewport, isMobile: true, hasTouch: true });
    const session = await page.context().newCDPSession(page);
    const slide = async (...paths) => {
      for (const part of [0, 0.5, 1]) {
        const touchPoints = paths.map(([x, y, right], id) => ({ id, x: x + right * part, y }));
        await session.send("Input.dispatchTouchEvent", {
          type: part === 0 ? "touchStart" : "touchMove",
          touchPoints,
        });
        await review.drawn();
      }
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await review.drawn();
    };

    const [bar, { middle }] = [await review.box("#scrubber"), await review.box("#map")];
    await slide([bar.x + 20, bar.y + 10, bar.width / 2 - 20]);
    assertNear(await review.tick(), start + ambush.end / 2, 5, "the tick under the finger");
    const zoom = await review.zoom();
    await slide([middle.x - 40, middle.y, -40], [middle.x + 40, middle.y, 40]);
    assertNear((await review.zoom()) / zoom, 2, 0.1, "the pinch");

    await page.locator("#hit-rows tr").nth(3).tap();
    await review.reaches(hits[3].tick);
    const map = await review.box("#map");
    assert(map.y >= 0 && map.y + map.height <= viewport.height, "the hit is out of sight");
    const astray = await page.$$eval("header *, td, th, button, select, dd, p", (elements) =>
      elements.filter((e) => e.getBoundingClientRect().right > 360).map((e) => e.outerHTML),
    );
    assert.deepEqual(astray, []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    assert((await review.box("#step-on")).width >= 40);
  });

  await suite.test("keeps markup in names, chat and everything else as text", async (t) => {
    const markup = `</script><!--<img src=x onerror=alert(1)>{script}"'&amp;`;
    const names = [markup, `\u202eevE\u200d\n${"W".repeat(900)}`];
    const [actor, target] = [uuidOf(1), uuidOf(2)];
    const source = await recordPushes(t, 20, (afterimage) => {
      const header = { label: `</title>${markup}`, kind: "duel", attributes: { [markup]: markup } };
      const recorder = afterimage.record({ x: 0, y: 0, z: 0, world: markup }, header).watch(20);
      const bodies = names.map((name, i) => ({
        uuid: uuidOf(i + 1),
        actor: { name },
        sample: { position: { x: 2 * i, y: 0, z: 0 } },
        tracks: [
          { name: "main_hand", text: markup },
          { name: "reach", number: 4.5 },
        ],
      }));
      const marks = [
        ...["chat", "death", "attack"].map((kind) => ({ kind, actor, target, text: markup })),
        { kind: "chat", actor: target, text: "\u2067so\u200b \u202bsorry \u2764\ufe0f" },
      ];
      const blocks = [{ at: { x: 0, y: -1, z: 3 }, became: markup, was: "air" }];
      afterimage.push({ tick: 0, worlds: [{ world: markup, bodies, marks, blocks }] });
      return recorder.stop();
    });
    const { page, review, file } = await openExport(t, source);
    assert(!readFileSync(file, "utf8").includes("onerror"));
    await page.click("#hit-rows tr");
    await page.getByRole("tab", { name: "Bodies" }).click();
    await page.hover("#scrubber");
    await review.drawn();

    const spelt = `[U+202E]evE[U+200D][U+000A]${"W".repeat(900)}`;
    assert.equal(await page.title(), `</title>${markup} · Afterimage`);
    assert.deepEqual((await review.rows())[0].slice(1, 4), [markup, spelt, "1.70of 4.50"]);
    assert.deepEqual(await page.locator("#chat li p").allTextContents(), [
      `${markup} ${markup}`,
      `${spelt} [U+2067]so[U+200B] [U+202B]sorry \u2764\ufe0f`,
    ]);
    for (const part of [
      "h1",
      "#follow",
      "#card-notes",
      "#events",
      "#bodies .state",
      "#facts",
      "#hint",
    ]) {
      assert((await review.text(part)).includes(markup), part);
    }
    assert.equal(await page.locator("img").count(), 0);
    assert.doesNotMatch(await page.innerText("body"), /\p{Bidi_Control}/u);
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 800 });
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      const close = await review.box("#hit-close");
      assert(close.x + close.width <= width);
    }
  });

  await suite.test("shows bytes that are not UTF-8 as replacement characters", async (t) => {
    const plugin = await (await serveApi(t)).plugin(t, { name: "latin" });
    const ann = player("Ann~");
    const marks = [{ kind: "chat", actor: ann.uuid, text: "caf~" }];
    const requests = [
      { record: { recorder: 1, anchor: { at: { y: 64 } }, header: { label: "d~el" } } },
      { direct: { recorder: 1, follow: ann.uuid } },
      { push: { tick: 0, worlds: [{ bodies: [ann.arrives(0)], marks }] } },
    ];
    for (const request of requests) {
      const latin = encode(request)
        .toString("latin1")
        .replace(/(?<=Ann|caf)~|~(?=el)/g, "\xe9");
      plugin.socket.write(latin, "latin1");
    }
    const source = path.join(scratchFolder(t), "latin.aimg");
    writeFileSync(source, await plugin.fetch((await plugin.call({ stop: 1 })).id));

    const { review } = await openExport(t, source);
    assert.equal(await review.text("h1"), "d\ufffdel");
    assert.equal(await review.text("#chat li p"), "Ann\ufffd caf\ufffd");
  });

  await suite.test("says what verify would, and never passes a damaged recording", async (t) => {
    const folder = scratchFolder(t);
    const [key, otherKey] = ["right", "wrong"].map((secret) => {
      writeFileSync(path.join(folder, secret), secret);
      return ["--key-file", path.join(folder, secret)];
    });
    const trace = writeDance(t, { ticks: 600 });
    const [plain, signed] = [
      await importRecording(t, trace),
      await importRecording(t, trace, ...key),
    ];
    const damaged = (source) => {
      const bytes = readFileSync(source);
      bytes[bytes.length >> 1] ^= 1;
      writeFileSync(`${source}.damaged`, bytes);
      return `${source}.damaged`;
    };
    const expect = async (title, warning, source, ...options) => {
      const opened = await openExport(t, source, ...options);
      const { review, page, stderr } = opened;
      assert.equal(await review.text("#seal-title"), title);
      assert.equal(await page.isVisible("#alarm"), title === "Failed verification");
      assert.match(stderr, warning);
      const { digest } = JSON.parse(await succeed("info", source, "--json"));
      assert.equal(await review.text("#digest"), digest);
      return opened;
    };

    await expect("Whole, not signed", /^$/, plain);
    await expect("Whole and signed", /^$/, signed, ...key);
    await expect("Signed, not checked", /without --key-file/, signed);
    await expect("Failed verification", /does not verify/, signed, ...otherKey);
    await expect("Failed verification", /not signed/, plain, ...key);
    await expect("Failed verification", /does not verify/, damaged(signed), ...key);

    // This one is long enough to have whole blocks on each side of the damage.
    const long = await importRecording(t, writeDance(t, { ticks: 12_000 }));
    const { page, review } = await expect("Failed verification", /does not verify/, damaged(long));
    assert.match(await review.text("#no-hits"), /could not be measured/);
    assert.match(await review.text("#facts"), /damaged ticks/);
    await review.goTo(7000);
    assert.match(await review.text("#place"), /damaged/);
    assert.equal(await review.sight("Alex"), null);
    await review.goTo(11_999);
    assert(await review.sight("Alex"));
    await page.click("#seal");
    assert(await page.locator("#verification:focus").isVisible());

    const cut = path.join(folder, "cut.aimg");
    writeFileSync(cut, readFileSync(plain).subarray(0, -100));
    const refused = await run("export", cut, "-o", path.join(folder, "cut.html"));
    assert.deepEqual([refused.status, /cut\.aimg: .*was cut/.test(refused.stderr)], [1, true]);
    assert.equal((await run("export", plain, "-o", path.join(folder, "a.csv"), ...key)).status, 2);
    assert.deepEqual(readdirSync(folder).sort(), ["cut.aimg", "right", "wrong"]);
  });

  await suite.test("opens another game's unfinished journal, at 64 ticks a second", async (t) => {
    const journal = path.join(scratchFolder(t), "journal.aimg");
    await recordPushes(t, 64, async (afterimage, data) => {
      const recorder = afterimage.record({ x: 0, y: 0, z: 0 }).watch(500);
      const at = { x: 0, y: -1, z: 0 };
      afterimage.push({ worlds: [{ sections: [{ at, palette: ["arena:girder"] }] }] });
      for (let tick = 0; tick < 200; tick++) {
        const bodies = ["marine", "drone"].map((kind, i) => ({
          uuid: uuidOf(i + 1),
          actor: tick === 0 ? { kind: `arena:${kind}` } : undefined,
          sample: { position: { x: tick / 16, y: 0, z: 8 + 300 * i }, health: 150 - tick / 2 },
          tracks: [{ name: "ammo", number: 200 - tick }],
        }));
        const marks = tick === 64 ? [{ kind: "arena:frag", actor: uuidOf(1), numbers: [2] }] : [];
        afterimage.push({ tick, worlds: [{ bodies, marks }] });
      }
      await poll("the journal to catch up", async () => {
        const folder = path.join(data, "pending");
        const name = existsSync(folder) && readdirSync(folder).find((f) => /^\w+\.aimg$/.test(f));
        if (name) {
          copyFileSync(path.join(folder, name), journal);
        }
        return JSON.parse((await run("info", journal, "--json")).stdout || "{}").ticks > 128;
      });
      return recorder.stop();
    });

    const { page, review, stderr } = await openExport(t, journal);
    assert.match(stderr, /unfinished journal/);
    assert.equal(await review.text("#seal-title"), "Unfinished");
    assert.equal(await review.text("#events .lead"), "arena:frag · marine · 2");
    await page.getByRole("tab", { name: "Bodies" }).click();
    await review.goTo(96);
    assert.equal(await review.text("#time"), "0:01.50");
    assert.match(
      await review.text("#bodies li"),
      /^marine6\.00, 0\.00, 8\.00health 102 .*ammo: 104/,
    );
    assert((await review.sight("drone")).y > 100);
    await review.goTo(96, "&follow=0");
    assert.equal((await review.pointAt(3.5, 3.5)).says, "9, -1, 11 · girder");

    const recovered = path.join(scratchFolder(t), "recovered.aimg");
    await succeed("recover", journal, "-o", recovered);
    assert.equal(await (await openExport(t, recovered)).review.text("#seal-title"), "Incomplete");
  });

  await suite.test("calls a recording incomplete if its recorder left someone out", async (t) => {
    const source = await recordPushes(t, 20, (afterimage) => {
      afterimage.on("warning", () => {});
      const recorder = afterimage.record({ x: 0, y: 64, z: 0 }, { maxActors: 1 }).watch(9);
      const bodies = [player("Ann").arrives(0), player("Bob").arrives(2)];
      afterimage.push({ tick: 0, worlds: [{ bodies }] });
      return recorder.stop();
    });
    const { review } = await openExport(t, source);
    assert.equal(await review.text("#seal-title"), "Incomplete");
    assert.match(await review.text("#facts"), /Left out1 actor/);
  });

  await suite.test("may load nothing, and says when its own file was cut", async (t) => {
    const { page, complaints } = await open(t);
    const neighbour = path.join(path.dirname(file), "neighbour.svg");
    writeFileSync(neighbour, '<svg xmlns="http://www.w3.org/2000/svg"/>');
    const refusals = await page.evaluate(async () => {
      const directives = [];
      addEventListener("securitypolicyviolation", (e) => directives.push(e.effectiveDirective));
      await fetch("data:,text").catch(() => {});
      await Object.assign(new Image(), { src: "neighbour.svg" })
        .decode()
        .catch(() => {});
      while (directives.length < 2) {
        await new Promise(requestAnimationFrame);
      }
      return directives.sort();
    });
    assert.deepEqual(refusals, ["connect-src", "img-src"]);
    await page.close();
    complaints.length = 0;

    const cut = path.join(scratchFolder(t), "cut.html");
    writeFileSync(cut, readFileSync(file).subarray(0, -3000));
    const broken = await openPage(t, browser, cut);
    assert.match(await broken.review.text("#alarm"), /cannot be shown.*cut short/);
    assert(await broken.page.isHidden("#seal"));
  });

  const melee = sharedFile("traces/melee.csv");
  await suite.test(
    "pages through a melee's hits, in a small file",
    { skip: melee.skip },
    async (t) => {
      const { page, review, file } = await openExport(t, await importRecording(t, melee.file));
      const blows = readCsv(melee.file).filter((row) => row.action.startsWith("hit:"));
      assert(statSync(file).size < 500_000);
      assert.equal(await review.text("#hits .pager span"), `1–100 of ${blows.length}`);
      await page.locator("#hits").getByRole("button", { name: "Next page" }).click();
      await page.click("#hit-rows tr");
      await review.reaches(Number(blows[100].tick));
    },
  );
});
