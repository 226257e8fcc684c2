// A list that may be very long, a page at a time. The arrow keys move between its rows.

import { element, setText } from "./dom.mjs";
import { clamp } from "./search.mjs";
import { grouped } from "./words.mjs";

const pageSize = 100;
/** Pixels of what comes next that are brought into view with a row. */
const lookAhead = 64;

/** @template T */
export class Pager {
  /** @type {readonly T[]} */
  items = [];
  /** @type {Map<T, HTMLElement>} Those of the page on show. */
  rows = new Map();
  #list;
  #scroller;
  #render;
  #page = 0;
  #count = element("span", "");
  #back = this.#turner("Previous page", "‹", -1);
  #on = this.#turner("Next page", "›", 1);
  #bar = element("div", "pager", this.#count, this.#back, this.#on);

  /**
   * @param {HTMLElement} list Inside an element of the class `scroller`.
   * @param {(item: T) => HTMLElement} render Gives a row that has one button.
   * @param {(item: T) => void} pick
   */
  constructor(list, render, pick) {
    this.#list = list;
    this.#render = render;
    this.#scroller = /** @type {HTMLElement} */ (list.closest(".scroller"));
    this.#scroller.after(this.#bar);

    const rowAt = (/** @type {Event} */ event) =>
      [...this.rows].find(([, row]) => event.composedPath().includes(row));
    list.addEventListener("click", (event) => {
      const picked = rowAt(event);
      if (picked) {
        pick(picked[0]);
      }
    });
    list.addEventListener("keydown", (event) => {
      const [way, from] = [{ ArrowUp: -1, ArrowDown: 1 }[event.key], rowAt(event)];
      if (way && from) {
        event.preventDefault();
        const index = clamp(this.items.indexOf(from[0]) + way, 0, this.items.length - 1);
        this.reveal(index)?.querySelector("button")?.focus();
      }
    });
  }

  /** @param {readonly T[]} items */
  show(items) {
    this.items = items;
    this.#turnTo(0);
  }

  /**
   * Brings a row into the list's own view, without scrolling the page, and makes it the tab stop.
   *
   * @param {number} index
   */
  reveal(index) {
    if (!(index in this.items)) {
      return undefined;
    }
    if (Math.floor(index / pageSize) !== this.#page) {
      this.#turnTo(Math.floor(index / pageSize));
    }
    const row = /** @type {HTMLElement} */ (this.rows.get(this.items[index]));
    this.#stopAt(row);
    const [box, view] = [row.getBoundingClientRect(), this.#scroller.getBoundingClientRect()];
    const covered = this.#scroller.querySelector("thead")?.offsetHeight ?? 0;
    const least = box.bottom - view.bottom + (box.bottom > view.bottom ? lookAhead : 0);
    this.#scroller.scrollTop += clamp(0, least, box.top - view.top - covered);
    return row;
  }

  /** @param {number} page */
  #turnTo(page) {
    const first = page * pageSize;
    const shown = this.items.slice(first, first + pageSize);
    this.#page = page;
    this.rows = new Map(shown.map((item) => [item, this.#render(item)]));
    this.#list.replaceChildren(...this.rows.values());
    this.#scroller.scrollTop = 0;
    this.#stopAt(this.#list.firstElementChild);

    const [last, all] = [first + shown.length, this.items.length];
    setText(this.#count, `${grouped(first + 1)}–${grouped(last)} of ${grouped(all)}`);
    this.#back.disabled = page === 0;
    this.#on.disabled = last === all;
    this.#bar.hidden = all <= pageSize;
  }

  /** @param {Element | null} row */
  #stopAt(row) {
    for (const button of this.#list.querySelectorAll("button")) {
      button.tabIndex = row?.contains(button) ? 0 : -1;
    }
  }

  /**
   * @param {string} name
   * @param {string} sign
   * @param {number} way
   */
  #turner(name, sign, way) {
    const button = element("button", "icon", sign);
    button.ariaLabel = name;
    button.addEventListener("click", () => this.#turnTo(this.#page + way));
    return button;
  }
}
