// The plugin API of a proxy, whose feed is what its players are sent.

import assert from "node:assert/strict";
import { test } from "node:test";

import { succeed } from "./support/program.mjs";
import { player, push, serveApi } from "./support/raw-plugin.mjs";
import { tap } from "./support/tap.mjs";
import { dieOnArrival, offlineUuid, startUpstream } from "./support/upstream.mjs";
import { join } from "./support/viewer.mjs";

const spot = (x) => ({ x, y: 64, z: 8.5 });
const namesIn = ({ actors }) => actors.map(({ name, kind }) => name || kind).sort();

test("the plugin API behind the proxy", async (t) => {
  const upstream = await startUpstream(t);
  const proxy = await serveApi(t, "--upstream", `127.0.0.1:${upstream.port}`);
  const plugin = await proxy.plugin(t);
  assert.equal(plugin.responses[0].welcome.proxy, true);

  const mod = upstream.player("Mod", spot(6.5));
  await plugin.call({ hide: { player: mod.uuid } });
  const viewer = await join(t, proxy, { name: "Ada" });
  const ada = await upstream.connection("Ada");
  const zombie = upstream.mob("zombie", spot(10.5));
  ada.spawn(mod);
  let id;

  await t.test("records whom it follows, up to the last thing before the stop", async () => {
    plugin.tell({ record: { recorder: 1, anchor: { at: { x: 8, y: 64, z: 8 } } } });
    for (const { uuid } of [ada.self, zombie]) {
      await plugin.call({ direct: { recorder: 1, follow: uuid } });
    }
    ada.spawn(zombie);
    ada.move(zombie, spot(12.5));
    await ada.ping();
    await plugin.call(push(undefined, { marks: [{ kind: "duel:won", actor: ada.self.uuid }] }));
    await plugin.refuses(push(1), "INVALID", /takes only tracks and marks/);
    await plugin.refuses(push(undefined, { bodies: [player("Bo").arrives(0)] }), "INVALID", /only/);
    ({ id } = await plugin.call({ stop: 1 }));

    const info = await proxy.info(id);
    assert.deepEqual(namesIn(info), ["Ada", "minecraft:zombie"]);
    assert.equal(info.marks["duel:won"], 1);
    const [scene] = info.scenes;
    assert.deepEqual([scene.world, scene.dimension], Array(2).fill("minecraft:overworld"));
    assert(scene.sections > 0);
    assert.equal((await proxy.rows(id)).findLast(({ actor }) => actor === "zombie").x, 12.5);
  });

  await t.test("afterimage capture leaves out whom a plugin hides", async () => {
    const capture = await succeed("capture", "ada", "--data", proxy.data);
    assert.deepEqual(namesIn(await proxy.info(capture.trim())), ["Ada", "minecraft:zombie"]);
  });

  const viewers = [ada.self.uuid];
  const control = (action) => plugin.call({ control: { playback: 1, ...action } });
  const zombies = () => viewer.bodies().filter(({ kind }) => kind === "zombie");
  const seesZombies = (...xs) =>
    viewer.until(`zombies at ${xs}`, () => {
      return String(zombies().map(({ position }) => position.x.toFixed(1))) === String(xs);
    });

  await t.test("plays in place, at another anchor", async () => {
    await plugin.call({ play: { playback: 1, id, viewers, anchors: [{ x: 0, y: 64, z: 8 }] } });
    await seesZombies(12.5, 4.5);
    await plugin.refuses({ control: { playback: 1, follow: zombie.uuid } }, "INVALID", /stage/);
    await control({ stop: {} });
    await seesZombies(12.5);
  });

  await t.test("plays on a stage, until the viewer's body is hit", async () => {
    const home = viewer.world.name;
    plugin.tell({ play: { playback: 1, id, viewers, stage: true } });
    assert.equal((await control({ pause: true })).paused, true);
    await control({ seek: 10_000 });
    await control({ follow: zombie.uuid });
    await viewer.until("the stage", () => viewer.world.name !== home && zombies().length === 1);

    ada.damage(ada.self, zombie);
    ada.setHealth(15);
    assert.equal(
      (await plugin.event("left", ({ reason }) => reason !== "STOPPED")).reason,
      "DISTURBED",
    );
    await viewer.until("the return", () => viewer.world.name === home);
  });
});

test("a recorder behind the proxy has the first tick of someone whom it awaits", async (t) => {
  const upstream = await startUpstream(t, { script: dieOnArrival });
  const proxy = await serveApi(t, "--upstream", `127.0.0.1:${upstream.port}`);
  const plugin = await proxy.plugin(t);
  plugin.tell({ record: { recorder: 1, anchor: { at: { x: 8, y: 64, z: 8 } } } });
  await plugin.call({ direct: { recorder: 1, follow: offlineUuid("Ada") } });

  tap(t, proxy, "Ada");
  await (await upstream.connection("Ada")).ping();
  const info = await proxy.info((await plugin.call({ stop: 1 })).id);
  assert.deepEqual([namesIn(info), info.marks.death], [["Ada"], 1]);
});
