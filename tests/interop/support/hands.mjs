// A player's keys and mouse, as the packets that the retail client sends for each.

/** @import { Viewer } from "./viewer.mjs" */
/** @import { Point } from "./world.mjs" */

import assert from "node:assert/strict";

const [mainHand, offHand] = [0, 1];
const actions = { dropOne: 4, swapHands: 6 };

export class Hands {
  /** Of the last action that the client foresees the outcome of. */
  sequence = 0;
  #viewer;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
  }

  /** @param {RegExp} label Of a button in the hotbar. */
  take(label) {
    const { hud, client } = this.#viewer;
    hud.slot = hud.hotbar.findIndex((stack) => label.test(stack?.label ?? ""));
    assert(hud.slot >= 0, `there is no button ${label}`);
    client.write("held_item_slot", { slotId: hud.slot });
    return this;
  }

  /** @param {{ block?: Point, entity?: number }} [sight] What is under the crosshair. */
  rightClick({ block, entity } = {}) {
    const rotation = { x: 0, y: 0 };
    this.#atOnce((write) => {
      for (const hand of [mainHand, offHand]) {
        if (block) {
          const cursor = { direction: 1, cursorX: 0.5, cursorY: 1, cursorZ: 0.5 };
          const sequence = ++this.sequence;
          write("block_place", { hand: this.#name(hand), location: block, ...cursor, sequence });
        } else if (entity && this.#protocol < 775) {
          write("use_entity", { target: entity, mouse: 2, x: 0, y: 1, z: 0, hand });
          write("use_entity", { target: entity, mouse: 0, hand });
        } else if (entity) {
          const location = { x: 0, y: 1, z: 0 };
          write("use_entity", { target: entity, hand: this.#name(hand), location });
        }
        if (hand === mainHand) {
          write("use_item", { hand: this.#name(hand), sequence: ++this.sequence, rotation });
        }
      }
    });
  }

  /** @param {number} [entity] Under the crosshair. */
  leftClick(entity) {
    this.#atOnce((write) => {
      if (entity && this.#protocol < 775) {
        write("use_entity", { target: entity, mouse: 1 });
      } else if (entity) {
        write("attack", { entityId: entity });
      }
      write("arm_animation", { hand: this.#name(mainHand) });
    });
  }

  /** The item is gone at once, as far as the client is concerned. */
  drop() {
    const { hud } = this.#viewer;
    hud.hotbar[hud.slot] = undefined;
    this.#atOnce((write) => {
      write("block_dig", this.#action(actions.dropOne));
      write("arm_animation", { hand: this.#name(mainHand) });
    });
  }

  swap() {
    this.#viewer.client.write("block_dig", this.#action(actions.swapHands));
  }

  /** @param {number} slot Of the hotbar, to take onto the cursor in the inventory's screen. */
  pickUp(slot) {
    const { hud, client } = this.#viewer;
    hud.hotbar[slot] = undefined;
    const cursorItem = this.#protocol < 770 ? { itemCount: 0 } : undefined;
    const click = { windowId: 0, stateId: 0, slot: 36 + slot, mouseButton: 0, mode: 0 };
    client.write("window_click", { ...click, changedSlots: [], cursorItem });
  }

  sneak() {
    const { client, world } = this.#viewer;
    for (const shift of [true, false]) {
      if (this.#protocol >= 768) {
        client.write("player_input", { inputs: { shift } });
      }
      if (this.#protocol < 771) {
        const actionId = shift ? 0 : 1;
        client.write("entity_action", { entityId: world.self.id, actionId, jumpBoost: 0 });
      }
    }
  }

  get #protocol() {
    return this.#viewer.world.protocol;
  }

  /** @param {number} hand */
  #name(hand) {
    return this.#protocol < 775 ? hand : ["main_hand", "off_hand"][hand];
  }

  /** @param {number} status */
  #action(status) {
    return { status, location: { x: 0, y: 0, z: 0 }, face: 0, sequence: 0 };
  }

  /**
   * However busy the machine, the packets of one click arrive together.
   *
   * @param {(write: (name: string, packet: object) => void) => void} send
   */
  #atOnce(send) {
    const { client } = this.#viewer;
    const { socket } = client;
    socket.cork();
    send((name, packet) => client.write(name, packet));
    setImmediate(() => socket.uncork());
  }
}
