// A proxy and a theatre with one catalog, and all that happens to them in a round. In each, one
// player and one plugin stay throughout; everybody else is new, and has gone by the round's end.

/** @import { TestContext } from "node:test" */
/** @import { RawPlugin } from "../interop/support/raw-plugin.mjs" */
/** @import { Tap } from "../interop/support/tap.mjs" */

import assert from "node:assert/strict";

import minecraftProtocol from "minecraft-protocol";

import { plain, textOf } from "../interop/support/nbt.mjs";
import { until } from "../interop/support/patience.mjs";
import { configFile } from "../interop/support/program.mjs";
import { player, push, serveApi } from "../interop/support/raw-plugin.mjs";
import { newestRelease, oldestRelease } from "../interop/support/releases.mjs";
import { tap } from "../interop/support/tap.mjs";
import { offlineUuid, startUpstream } from "../interop/support/upstream.mjs";

/** A short window is full before the warm-up ends. */
const config = `
staff = ["Resident"]
black_box.window = "10s"
triggers.after_death = "0s"
`;

/**
 * Sends commands one after another, none of which may be refused.
 *
 * @param {Tap} client
 * @param {...string} commands
 */
async function command(client, ...commands) {
  for (const line of commands) {
    client.inbound.length = client.outbound.length = 0;
    client.write("chat_command", { command: `replay ${line}` });
    const { content } = await until(`an answer to ${line}`, () => {
      assert(client.connected, `disconnected at ${line}`);
      return client.received("system_chat").find(({ isActionBar }) => !isActionBar);
    });
    assert.notEqual(plain(content).color, "red", `${line}: ${textOf(plain(content))}`);
  }
}

/**
 * Has a plugin play to somebody, and leaves it playing.
 *
 * @param {RawPlugin} plugin
 * @param {string} name
 * @param {object} recording
 */
async function show(plugin, name, recording) {
  const viewers = [offlineUuid(name)];
  const { ticks } = await plugin.call({ play: { playback: 1, viewers, ...recording } });
  for (const seek of [ticks, 0, ticks >> 1]) {
    await plugin.call({ control: { playback: 1, seek } });
  }
}

/**
 * Pushes a walk over changing ground, which recorder 1 is left recording.
 *
 * @param {RawPlugin} plugin
 * @param {number} round
 */
function pushWalk(plugin, round) {
  const [walker, first] = [player(`Walker${round}`), 100 * round];
  const section = { at: { x: 0, y: 3, z: 0 }, palette: ["minecraft:stone"] };
  plugin.tell({ record: { recorder: 1, anchor: { at: { y: 64 } } } });
  plugin.tell({ direct: { recorder: 1, watch: 16 } });
  plugin.tell(push(undefined, { sections: [section] }));
  for (let n = 0; n < 16; ++n) {
    const dug = {
      at: { x: n, y: 63, z: round % 16 },
      became: "minecraft:air",
      was: "minecraft:stone",
    };
    plugin.tell(push(first + 6 * n, { bodies: [walker.arrives(n)], blocks: [dug] }));
  }
  plugin.tell(push(first + 99, { bodies: [{ uuid: walker.uuid, gone: true }] }));
}

/**
 * @param {TestContext} t
 * @param {{ port: number }} theatre
 * @param {string} name
 * @param {string} [release]
 */
async function enter(t, theatre, name, release) {
  const client = tap(t, theatre, name, { release });
  await until(`${name}'s welcome`, () => client.inbound.some((raw) => raw.name === "system_chat"));
  return client;
}

/** @param {TestContext} lasting */
export async function openTown(lasting) {
  const upstream = await startUpstream(lasting, { radius: 0 });
  const settings = ["--config", configFile(lasting, config)];
  const proxy = await serveApi(lasting, ...settings, "--upstream", `127.0.0.1:${upstream.port}`);
  const theatre = await serveApi(lasting, ...settings, "--data", proxy.data);

  /**
   * @param {TestContext} t
   * @param {string} name
   * @param {string} [release]
   */
  async function join(t, name, release) {
    const client = tap(t, proxy, name, { release });
    const connection = await upstream.connection(name);
    await connection.ping();
    return Object.assign(connection, { client });
  }

  const resident = await join(lasting, "Resident");
  const regular = await enter(lasting, theatre, "Resident");
  const warden = await proxy.plugin(lasting);
  const game = await theatre.plugin(lasting, { name: "lasting" });

  /**
   * Two players fight to a death behind the proxy. Gives the id of a capture of the winner.
   *
   * @param {TestContext} t
   * @param {number} round
   * @param {string} release
   */
  async function fight(t, round, release) {
    const [ann, bob] = [await join(t, `Ann${round}`, release), await join(t, `Bob${round}`)];
    const zombie = upstream.mob("zombie", { x: 5, y: 64, z: 5 });
    const everyone = [ann, bob, resident];
    for (const seer of everyone) {
      const figures = [zombie, ann.self, bob.self].filter((figure) => figure !== seer.self);
      figures.forEach((figure) => seer.spawn(figure));
      seer.move(zombie, { x: 6, y: 64, z: 5 });
      seer.damage(bob.self, ann.self);
      seer.chat(ann.self, `round ${round}`);
    }
    ann.client.walk({ x: 9, y: 64, z: 8 });
    upstream.setBlock({ x: round % 16, y: 63, z: 0 }, round % 32 < 16 ? "stone" : "dirt");
    const { id } = await warden.call({ capture: { player: ann.self.uuid } });
    everyone.forEach((seer) => seer.kill(bob.self));

    const visitor = await proxy.plugin(t);
    await show(visitor, `Ann${round}`, { id, stage: round % 2 === 0 });
    await command(resident.client, `watch ${id} ${round % 2 ? "stage" : "here"}`, "loop");
    await command(resident.client, "seek 1", "seek 0", "leave");
    resident.remove(zombie, ann.self, bob.self);
    [ann, bob].forEach(({ self }) => resident.unlist(self));
    return id;
  }

  /**
   * Two plugins record in the theatre, and a newcomer and the regular watch.
   *
   * @param {TestContext} t
   * @param {number} round
   * @param {string} release
   * @param {string} capture
   */
  async function screen(t, round, release, capture) {
    const visitor = await theatre.plugin(t, { name: `visitor${round}` });
    [game, visitor].forEach((plugin) => pushWalk(plugin, round));
    const { id } = await game.call({ stop: 1 });
    await visitor.call({ capture: { player: `Walker${round}` } });

    const viewer = await enter(t, theatre, `Cy${round}`, release);
    await visitor.call({ share: { id } });
    await command(viewer, "list", `watch ${id}`, "seek 4", "seek 1", `follow Walker${round}`);
    await command(regular, `watch ${capture}`, "seek 1", "restart");
    await show(visitor, `Cy${round}`, { file: await visitor.fetch(capture) });
    // Otherwise its recorder is still running when it goes.
    if (round % 2) {
      await visitor.call({ goodbye: {} });
    }
  }

  let capture = "";
  return {
    proxy,
    theatre,

    /**
     * @param {TestContext} t Its end drops the newcomers, whatever they are doing.
     * @param {number} round
     */
    async play(t, round) {
      const release = round % 3 ? newestRelease : oldestRelease;
      [capture] = await Promise.all([
        fight(t, round, release),
        capture && screen(t, round, release, capture),
      ]);
      for (const { port } of [proxy, theatre]) {
        await minecraftProtocol.ping({ host: "127.0.0.1", port, version: release });
      }

      // The database's cache would otherwise fill for longer than a soak lasts.
      const { entries } = await warden.call({ list: {} });
      const old = entries.filter((/** @type {{ id: string }} */ { id }) => id !== capture);
      await Promise.all(old.map((/** @type {any} */ { id }) => warden.call({ remove: id })));

      assert.deepEqual([...warden.events("warning"), ...game.events("warning")], []);
      // Or it would be this process that grew.
      upstream.connections = upstream.connections.filter(({ connected }) => connected);
      for (const log of [resident.inbound, resident.outbound, warden.responses, game.responses]) {
        log.length = 0;
      }
    },
  };
}
