// A recording made of short acts, pushed through the plugin API, and a way to step through each.

/** @import { TestContext } from "node:test" */
/** @import { Packet, Viewer } from "./viewer.mjs" */
/** @import { Changes } from "../../../protocol/api/node/types.mjs" */

import assert from "node:assert/strict";

import { push, serveApi } from "./raw-plugin.mjs";

/** An act may take this many ticks, less two for the next to start from rest. */
const ticksAnAct = 12;

/** Some packets, in the terms that the tests speak in. */
export class Take {
  /**
   * @param {Viewer} viewer
   * @param {Packet[]} packets
   */
  constructor(viewer, packets) {
    this.game = /** @type {any} */ (viewer.world.game);
    this.packets = packets;
  }

  /** @param {string} name */
  of(name) {
    return this.packets.filter((packet) => packet.name === name).map(({ data }) => data);
  }

  get sounds() {
    return this.of("sound_effect").map(({ sound, soundCategory, x, y, z, volume, pitch }) => ({
      name: this.game.soundsArray[sound.soundId].name,
      category: soundCategory,
      place: { x: x / 8, y: y / 8, z: z / 8 },
      volume: Math.round(volume * 100) / 100,
      pitch: Math.round(pitch * 100) / 100,
    }));
  }

  get soundNames() {
    return this.sounds.map(({ name }) => name);
  }

  get particles() {
    return this.of("world_particles").map(({ particle }) => particle.type);
  }

  /** All that the retail client would make a noise for, but for a body that is not silent. */
  get noises() {
    const totem = 35;
    const quietEvents = [1504, 2000, 2003, 2004, 2008, 2009, 2010, 2011, 2012, 2013];
    const lightning = this.game.entitiesByName.lightning_bolt.id;
    return this.packets.filter(
      ({ name, data }) =>
        ["sound_effect", "entity_sound_effect", "explosion", "collect"].includes(name) ||
        (name === "entity_status" && data.entityStatus === totem) ||
        (name === "world_event" && !quietEvents.includes(data.effectId)) ||
        (name === "spawn_entity" && data.type === lightning),
    );
  }
}

/** One viewer's hold on one act. */
export class Prompter {
  /**
   * @param {Viewer} viewer
   * @param {number} first The act's first tick.
   */
  constructor(viewer, first) {
    this.viewer = viewer;
    this.first = first;
    this.protocol = viewer.world.protocol;
    this.game = viewer.world.game;
  }

  /**
   * Gives all that arrived because of a control.
   *
   * @param {string} control
   */
  async take(control) {
    const from = this.viewer.packets.length;
    await this.viewer.control(control);
    return new Take(this.viewer, this.viewer.packets.slice(from));
  }

  /** @param {number} tick Counted from the act's first. */
  seek(tick) {
    return this.take(`seek ${this.first + tick}t`);
  }

  /** Plays this many ticks, one at a time. */
  async step(ticks = 1) {
    const from = this.viewer.packets.length;
    for (let left = ticks; left > 0; left--) {
      await this.viewer.control("step");
    }
    return new Take(this.viewer, this.viewer.packets.slice(from));
  }

  /**
   * Plays until a tick, or a few further.
   *
   * @param {number} tick Counted from the act's first.
   */
  async playTo(tick, speed = 1) {
    const from = this.viewer.packets.length;
    await this.viewer.control(`speed ${speed}`);
    let now = await this.viewer.control("resume");
    while ((this.first + tick - now) * speed > 0) {
      now = await this.viewer.control("status");
    }
    await this.viewer.control("pause");
    await this.viewer.control("speed 1");
    return new Take(this.viewer, this.viewer.packets.slice(from));
  }

  /** @param {string} name A player's, or else a kind. The newest body that has it. */
  find(name) {
    const bodies = [...this.viewer.world.bodies.values()];
    return bodies.findLast((body) => (body.name ?? body.kind) === name);
  }

  /** @param {string} name */
  body(name) {
    const body = this.find(name);
    assert(body, `there is no ${name}`);
    return body;
  }
}

export class Pageant {
  /** @type {Array<{ name: string, first: number, check: (act: Prompter) => Promise<void> }>} */
  acts = [];
  /** @type {Changes[]} By tick. */
  #ticks;

  /** @param {Changes} opening */
  constructor(opening) {
    this.#ticks = [opening];
  }

  get lastTick() {
    return ticksAnAct * (this.acts.length + 1);
  }

  /**
   * @param {string} name
   * @param {Changes[]} ticks
   * @param {(act: Prompter) => Promise<void>} check Starts paused, on the tick before the first.
   */
  act(name, ticks, check) {
    assert(ticks.length <= ticksAnAct - 2);
    const first = this.lastTick;
    ticks.forEach((changes, tick) => (this.#ticks[first + tick] = changes));
    this.acts.push({ name, first, check });
  }

  /**
   * Starts a theatre, and records the pageant into its catalog for anyone to watch.
   *
   * @param {TestContext} t
   */
  async record(t) {
    const theatre = await serveApi(t);
    const plugin = await theatre.plugin(t, { name: "pageant" });
    const [{ sections, ...opening }] = this.#ticks;
    plugin.tell(push(undefined, { sections }));
    plugin.tell({ record: { recorder: 1, anchor: { at: { y: 64 } } } });
    plugin.tell({ direct: { recorder: 1, watch: 64 } });
    for (let tick = 0; tick <= this.lastTick; tick++) {
      plugin.tell(push(tick, tick === 0 ? opening : this.#ticks[tick]));
    }
    // In place a replay ends by itself, which a slow client must have time to forestall.
    plugin.tell(push(this.lastTick + 1200));
    const { id } = await plugin.call({ stop: 1 });
    await plugin.call({ share: { id, on: true } });
    assert.deepEqual(plugin.events("warning"), []);
    return { theatre, id, file: await plugin.fetch(id) };
  }
}

/**
 * Starts a recording, and holds it at its first tick.
 *
 * @param {Viewer} viewer
 * @param {string} args
 */
export async function watchFromRest(viewer, args) {
  const from = viewer.messages.length;
  for (const command of [`watch ${args}`, "pause", "seek 0t", "status"]) {
    viewer.client.write("chat_command", { command: `replay ${command}` });
  }
  const held = () => viewer.messages.slice(from).filter(({ text }) => text.startsWith("Paused"));
  await viewer.until("the replay to be held", () => held().length >= 3);
}
