// What explains a hit, and the sky above it, from a server's packets to a capture.

import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Mcpr } from "./support/mcpr-viewer.mjs";
import { poll } from "./support/patience.mjs";
import { configFile, scratchFolder, serve, succeed } from "./support/program.mjs";
import { newestRelease, releases } from "./support/releases.mjs";
import { tap } from "./support/tap.mjs";
import { startUpstream } from "./support/upstream.mjs";

/** minecraft-data's prefixes come and go between versions. */
function setAttribute(player, name, value, modifiers = []) {
  const [, fields] = player.game.protocol.play.toClient.types.packet_entity_update_attributes;
  const keys = Object.values(fields[1].type[1].type[1][0].type[1].mappings);
  const key = keys.find((known) => known.split(".").at(-1) === name);
  const properties = [{ key, value, modifiers }];
  player.write("entity_update_attributes", { entityId: player.self.id, properties });
}

function giveEffect(player, name, amplifier) {
  const effectId = player.game.effectsByName[name].id;
  const effect = { effectId, amplifier, duration: -1, flags: 0 };
  player.write("entity_effect", { entityId: player.self.id, ...effect });
}

/** In blocks a tick. */
function push(player, x, y, z) {
  const unit = player.protocol < 773 ? 8000 : 1;
  const velocity = { x: x * unit, y: y * unit, z: z * unit };
  player.write("entity_velocity", { entityId: player.self.id, velocity });
}

test("a capture has reach, scale, effects, knockback, ping and the sky, on every protocol", async (t) => {
  const data = scratchFolder(t);
  const upstream = await startUpstream(t, { radius: 0 });
  const flags = ["--data", data, "--config", configFile(t, "[triggers]\nafter_death = '0s'\n")];
  const proxy = await serve(t, "--upstream", `127.0.0.1:${upstream.port}`, ...flags);
  const json = async (...args) => JSON.parse(await succeed(...args, "--json", "--data", data));
  const join = (name, release) => tap(t, proxy, name, { release }) && upstream.connection(name);

  const duels = [];
  for (const [index, release] of releases.entries()) {
    duels.push([await join(`Ann${index}`, release), await join(`Bob${index}`, release)]);
  }
  for (const [ann, bob] of duels) {
    ann.spawn(bob.self);
    bob.spawn(ann.self);
    setAttribute(ann, "entity_interaction_range", 3, [{ uuid: "a:b", amount: 2, operation: 0 }]);
    giveEffect(ann, "Speed", 1);
    setAttribute(bob, "scale", 1, [{ uuid: "a:b", amount: 0.5, operation: 2 }]);
    setAttribute(bob, "knockback_resistance", 0.25);
  }
  for (const player of upstream.players) {
    player.setTime(upstream.age, 18_000);
    player.write("game_state_change", { reason: "rain_level_change", gameMode: 0.5 });
  }
  // Nobody is sent a keep-alive or a ping, so an answer to a teleport is all that there is to time.
  const roundTrip = async () => {
    for (const player of upstream.players) {
      await player.teleportInPlace();
    }
  };
  const settle = async () => {
    await roundTrip();
    await sleep(110);
    await roundTrip();
  };
  await sleep(1000); // The black box notes ping once a second.
  await settle();
  duels.forEach(([ann, bob], index) => {
    bob.bundle(() => {
      bob.damage(bob.self, ann.self);
      push(bob, 0.3 * (index + 1), 0.4, -0.4 * (index + 1));
    });
  });
  await settle();
  duels.forEach(([, bob]) => bob.kill());

  let captures = [];
  await poll("every death's capture", async () => {
    captures = await json("list");
    return captures.length === duels.length;
  });
  const seen = [];
  for (const { id } of captures) {
    const [hit, ...others] = await json("hits", id);
    const index = Number(hit.attacker.at(-1));
    seen.push(index);
    assert.deepEqual(others, []);
    assert.equal(hit.usual_reach, 5);
    assert.equal(typeof hit.ping, "number");
    assert(Math.abs(hit.knockback.given - 0.5 * (index + 1)) < 0.002, `${hit.knockback.given}`);
    const notes = hit.notes.join("\n");
    assert.match(notes, /^Ann\d: speed 2$/m);
    assert.match(notes, /^Bob\d: scale 1\.5$/m);
    assert.match(notes, /^Bob\d: knockback resistance 25%$/m);
  }
  assert.deepEqual(seen.sort(), [...releases.keys()]);

  const file = path.join(data, "capture.mcpr");
  await succeed("export", captures[0].id, "-o", file, "--data", data);
  const mcpr = new Mcpr(file);
  assert.deepEqual([...mcpr.play(newestRelease)].at(-1).sky, {
    time: 18_000,
    rain: 0.5,
    thunder: 0,
  });
  assert.equal(mcpr.metadata.players.length, 2, "those whom the subject was not sent stay out");
});
