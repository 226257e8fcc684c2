// What the retail client draws over its view, and what it refuses there.

/** @import { World } from "./world.mjs" */

import assert from "node:assert/strict";

import { plain, textOf } from "./nbt.mjs";

/** @typedef {{ item: string, label?: string } | undefined} Stack */

const bossBar = { add: 0, remove: 1 };
const bossColours = ["pink", "blue", "red", "green", "yellow", "purple", "white"];
const slots = { hotbar: 36, offHand: 45, all: 46 };

/**
 * The command that a click on a line of chat runs, by the names that this version reads.
 *
 * @param {any} component
 * @param {number} protocol
 * @returns {string | undefined}
 */
export function commandOf(component, protocol) {
  const click = protocol < 770 ? component.clickEvent : component.click_event;
  if (click?.action !== "run_command") {
    return undefined;
  }
  const command = protocol < 770 ? click.value : click.command;
  assert.match(command, /^\/[^§\p{Cc}]+$/u, "a click event has what cannot be typed");
  return command;
}

export class Hud {
  /** @type {Map<string, { title: string, progress: number, colour: string }>} */
  bossBars = new Map();
  /** Above the hotbar. */
  caption = "";
  /** @type {Stack[]} */
  hotbar = [];
  /** @type {Stack} */
  offHand;
  /** Of the hotbar. */
  slot = 0;
  /** @type {number | undefined} The entity whose eyes it looks through, if not its own. */
  camera;

  #world;

  /** @param {World} world */
  constructor(world) {
    this.#world = world;
  }

  /**
   * @param {string} name
   * @param {any} packet
   */
  apply(name, packet) {
    switch (name) {
      case "start_configuration":
        this.bossBars.clear();
        break;
      case "respawn":
        [this.hotbar, this.offHand, this.slot, this.camera] = [[], undefined, 0, undefined];
        break;
      case "boss_bar":
        this.#changeBossBar(packet);
        break;
      case "action_bar":
        this.caption = textOf(plain(packet.text));
        break;
      case "held_item_slot":
        this.slot = packet.slot;
        break;
      case "window_items":
        if (packet.windowId === 0) {
          assert(packet.items.length <= slots.all, "the inventory has too many slots");
          const stacks = packet.items.map((/** @type {any} */ stack) => this.#read(stack));
          this.hotbar = stacks.slice(slots.hotbar, slots.offHand);
          this.offHand = stacks[slots.offHand];
        }
        break;
      case "camera": {
        const own = packet.cameraId === this.#world.self.id;
        this.camera = own ? undefined : packet.cameraId;
        break;
      }
    }
  }

  /** @param {any} packet */
  #changeBossBar({ entityUUID, action, title, health, color }) {
    if (action === bossBar.remove) {
      this.bossBars.delete(entityUUID);
      return;
    }
    const was = this.bossBars.get(entityUUID);
    assert(was || action === bossBar.add, "a boss bar is changed that the client does not have");
    const bar = {
      title: title ? textOf(plain(title)) : String(was?.title),
      progress: health ?? was?.progress,
      colour: color === undefined ? String(was?.colour) : bossColours[color],
    };
    assert(bar.colour && bar.progress >= 0 && bar.progress <= 1, "a boss bar is out of range");
    this.bossBars.set(entityUUID, bar);
  }

  /**
   * @param {any} stack
   * @returns {Stack}
   */
  #read({ itemCount, itemId, components }) {
    if (!itemCount) {
      return undefined;
    }
    const item = this.#world.game.items[itemId].name;
    const name = components?.find((/** @type {any} */ { type }) => type === "item_name");
    return name ? { item, label: textOf(plain(name.data)) } : { item };
  }
}
