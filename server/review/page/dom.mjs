// Making and finding elements. Text only becomes text nodes: the page's policy forbids the rest.

/** @import { Actor } from "./cast.mjs" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * One of index.html's.
 *
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) {
    throw new Error(`it has no ${id}`);
  }
  return /** @type {T} */ (found);
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export const onClick = (id, action) => byId(id).addEventListener("click", action);

/**
 * Leaves text that is already right alone, so that it is not laid out again, or deselected.
 *
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) {
    target.textContent = text;
  }
}

/**
 * Recorded text, which keeps its direction to itself.
 *
 * @param {string} text
 */
export const quoted = (text) => element("bdi", "", text);

/** @param {string} colour */
export function swatch(colour) {
  const dot = element("i", "swatch");
  dot.style.backgroundColor = colour;
  return dot;
}

/** @param {Actor} actor */
export function nameTag(actor) {
  const tag = element("span", "name", swatch(actor.colour), quoted(actor.label));
  tag.title = actor.label;
  return tag;
}

/** @param {Array<Actor | string>} pieces */
export const withNameTags = (pieces) =>
  pieces.map((piece) => (typeof piece === "string" ? piece : nameTag(piece)));
