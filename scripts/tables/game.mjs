// The registries that are built into the game, in order of id.

import { history } from "./history.mjs";
import { mapped } from "./ids.mjs";
import { soundGroup } from "./sound-groups.mjs";

/** @typedef {import("minecraft-data").IndexedBlock} Block */

const airs = ["air", "cave_air", "void_air"];
/** Blocks that hold a fluid in every state. The rest say so with `waterlogged`. */
const fluids = [
  "water",
  "lava",
  "bubble_column",
  "kelp",
  "kelp_plant",
  "seagrass",
  "tall_seagrass",
];

const soundless = [...airs, "water", "lava", "bubble_column"];

/** How many metadata keys every entity starts with, and every living one. */
const sharedKeys = { thing: 8, living: 15 };

/**
 * @template {{id: number, name: string}} T
 * @param {T[]} list
 * @param {number} first The id that minecraft-data starts from.
 */
function consecutive(list, first = 0) {
  const stray = list.find(({ id }, index) => id !== first + index);
  if (stray) {
    throw new Error(`${stray.name} is out of order`);
  }
  return list;
}

/** @param {{name: string}[]} list */
const namesOf = (list) => list.map(({ name }) => ({ name }));

/**
 * `half=top|*bottom,open=true|*false`, with a star on the default state's values. States count
 * through these as digits, the last fastest.
 * @param {Block} block
 */
function properties(block) {
  let states = block.maxStateId - block.minStateId + 1;
  const usual = block.defaultState - block.minStateId;
  const text = (block.states ?? []).map(({ name, type, values }) => {
    const all = type === "bool" ? ["true", "false"] : (values ?? []);
    states /= all.length;
    const starred = Math.floor(usual / states) % all.length;
    return `${name}=${all.map((value, at) => (at === starred ? `*${value}` : value)).join("|")}`;
  });
  if (states !== 1) {
    throw new Error(`the properties of ${block.name} do not account for its states`);
  }
  return text.join(",");
}

/** @param {Block} block */
function matter({ name, boundingBox }) {
  if (airs.includes(name)) {
    return "empty";
  }
  if (fluids.includes(name)) {
    return "fluid";
  }
  return boundingBox === "block" ? "solid" : "passable";
}

/** @param {string} text */
const unlessEmpty = (text) => (text ? [JSON.stringify(text)] : []);

export const blocks = () =>
  history((data) => {
    const sounds = new Set(data.soundsArray.map(({ name }) => name));
    return consecutive(data.blocksArray).map((block) => {
      const sound = soundless.includes(block.name) ? "" : soundGroup(block, sounds);
      const fields = [matter(block), `"${sound}"`, ...unlessEmpty(properties(block))];
      return { name: block.name, fields };
    });
  });

export const entities = () =>
  history((data) =>
    consecutive(data.entitiesArray).map(({ name, metadataKeys = [] }) => {
      const family = metadataKeys[9] === "health" ? "living" : "thing";
      const own = metadataKeys.slice(sharedKeys[family]);
      return { name, fields: [family, ...unlessEmpty(own.join(" "))] };
    }),
  );

export const items = () => history((data) => namesOf(consecutive(data.itemsArray)));

export const particles = () => history((data) => namesOf(consecutive(data.particlesArray)));

export const sounds = () => history((data) => namesOf(consecutive(data.soundsArray, 1)));

export const itemComponents = () =>
  history((data) => mapped(data.protocol.types.SlotComponentType).map((name) => ({ name })));

/** Without the prefixes that they had before 768, so that one name serves in every version. */
export const attributes = () =>
  history((data) =>
    data.attributesArray.map(({ resource }) => ({ name: resource.replace(/^.*[:.]/, "") })),
  );

/** minecraft-data has these in camel case, and from 772 on has `unluck` under its display name. */
export const effects = () =>
  history((data) =>
    consecutive(data.effectsArray).map(({ name }) => ({
      name: name === "BadLuck" ? "unluck" : name.replace(/\B[A-Z]/g, "_$&").toLowerCase(),
    })),
  );
