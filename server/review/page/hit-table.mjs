// The table of hits. Every row looks alike, whatever its figures: the verdict is the reviewer's.

/** @import { Hit } from "./hits.mjs" */
/** @import { Viewing } from "./viewing.mjs" */

import { byId, element, nameTag, quoted, setText } from "./dom.mjs";
import { Pager } from "./pager.mjs";
import { clamp } from "./search.mjs";
import { figure, grouped, printable } from "./words.mjs";

/** @type {Record<string, (hit: Hit) => number | null>} By a heading's `data-sort`. */
const sortKeys = {
  time: (hit) => hit.index,
  reach: (hit) => hit.reach,
  range: (hit) => hit.reach_low,
  angle: (hit) => hit.angle_low,
  ping: (hit) => hit.ping,
  knockback: (hit) => hit.knockback.moved,
};

/** @param {Hit} hit */
export const rangeOf = (hit) => `${figure(hit.reach_low, 2)}–${figure(hit.reach_high, 2)}`;

/**
 * The least that it may have been on their screen, if that is a degree or more under the server's.
 *
 * @param {Hit} hit
 */
export const leastAngleOf = (hit) =>
  hit.angle - hit.angle_low >= 1 ? `from ${Math.floor(hit.angle_low)}°` : "";

/**
 * What the game allows this attacker, if it is not what it allows most.
 *
 * @param {Hit} hit
 */
const unusualReachOf = (hit) => (hit.usual_reach === 3 ? "" : `of ${figure(hit.usual_reach, 2)}`);

/** @param {string} note */
export const quotedNote = (note) => quoted(printable(note));

export class HitTable {
  #viewing;
  #pager;
  #filter = byId("attacker", HTMLSelectElement);
  #headings = [...byId("hit-table").querySelectorAll("th")].filter((th) => th.dataset.sort);
  #order = { key: "time", way: 1 };
  /** Notes that every hit has, which are said once. */
  #commonNotes;

  /** @param {Viewing} viewing */
  constructor(viewing) {
    const { hits, whyNoHits } = viewing.recording;
    this.#viewing = viewing;
    this.#commonNotes = (hits.at(1)?.notes ?? []).filter((note) =>
      hits.every((hit) => hit.notes.includes(note)),
    );
    byId("common-notes").append(...this.#commonNotes.map(quotedNote));
    this.#pager = new Pager(
      byId("hit-rows"),
      (/** @type {Hit} */ hit) => this.#rowOf(hit),
      (hit) => {
        viewing.choose(hit);
        byId("map").scrollIntoView({ block: "nearest" });
      },
    );

    setText(byId("hit-count"), whyNoHits ? "" : grouped(hits.length));
    byId("hits").classList.toggle("empty", hits.length === 0);
    byId("reading").hidden = hits.length === 0;
    if (whyNoHits) {
      setText(byId("no-hits"), `The hits could not be measured: ${printable(whyNoHits)}.`);
    }

    const attackers = [...new Set(hits.map((hit) => hit.attacker))];
    attackers.sort((a, b) => a.label.localeCompare(b.label, "en", { numeric: true }));
    this.#filter.append(...attackers.map(({ label, index }) => new Option(label, String(index))));
    this.#filter.addEventListener("change", () => this.#list());
    for (const heading of this.#headings) {
      heading.addEventListener("click", () => this.#sortBy(heading.dataset.sort ?? ""));
    }
    this.#list();
    viewing.on("attend", () => this.#showChosen());
  }

  /**
   * Chooses the next hit or the one before: by the table's order from a hit, and otherwise by time.
   *
   * @param {1 | -1} way
   */
  step(way) {
    const { hit, frame } = this.#viewing;
    const { items } = this.#pager;
    const at = hit?.frame === frame ? items.indexOf(hit) : -1;
    const ahead = (/** @type {Hit} */ other) => (other.frame - frame) * way;
    const nearest = () => items.filter((h) => ahead(h) >= 0).sort((a, b) => ahead(a) - ahead(b))[0];
    const next = at >= 0 ? items[at + way] : nearest();
    if (next) {
      this.#viewing.choose(next);
    }
  }

  /** @param {string} key */
  #sortBy(key) {
    const first = key === "time" ? 1 : -1;
    this.#order = { key, way: this.#order.key === key ? -this.#order.way : first };
    this.#list();
  }

  #list() {
    const { key, way } = this.#order;
    const { value } = this.#filter;
    const hits = this.#viewing.recording.hits.filter((h) => !value || h.attacker.index === +value);
    // What is unknown goes last either way.
    const rank = (/** @type {Hit} */ hit) => way * (sortKeys[key](hit) ?? way * Number.MAX_VALUE);
    this.#pager.show(hits.sort((a, b) => rank(a) - rank(b)));
    for (const heading of this.#headings) {
      const sorted = way > 0 ? "ascending" : "descending";
      heading.ariaSort = heading.dataset.sort === key ? sorted : null;
    }
  }

  #showChosen() {
    const { hit } = this.#viewing;
    const hadFocus = byId("hit-rows").contains(document.activeElement);
    const chosen = hit && this.#pager.reveal(this.#pager.items.indexOf(hit));
    for (const row of this.#pager.rows.values()) {
      row.ariaCurrent = row === chosen ? "true" : null;
    }
    if (hadFocus) {
      chosen?.querySelector("button")?.focus({ preventScroll: true });
    }
  }

  /** @param {Hit} hit */
  #rowOf(hit) {
    const time = this.#viewing.timeOf(hit.frame);
    const button = element("button", "time", time);
    button.ariaLabel = `Show the hit at ${time}, of ${hit.attacker.label} on ${hit.victim.label}`;
    const notes = hit.notes.filter((note) => !this.#commonNotes.includes(note));
    const row = element(
      "tr",
      "",
      element("td", "when", button),
      element("td", "attacker", nameTag(hit.attacker)),
      element("td", "victim", nameTag(hit.victim)),
      element("td", "reach", figure(hit.reach, 2), element("small", "", unusualReachOf(hit))),
      element("td", "range", element("span", "", rangeOf(hit)), gaugeOf(hit)),
      element("td", "angle", figure(hit.angle, 1, "°"), element("small", "", leastAngleOf(hit))),
      element("td", "ping", figure(hit.ping, 0)),
      element("td", "knockback", figure(hit.knockback.moved, 2)),
      element("td", "notes", ...notes.map(quotedNote)),
    );
    row.ariaCurrent = hit === this.#viewing.hit ? "true" : null;
    return row;
  }
}

/**
 * The range as a bar and the reach as a dot, on a scale that has the usual reach in its middle.
 *
 * @param {Hit} hit
 */
function gaugeOf(hit) {
  const gauge = element("span", "gauge", element("i", "span"), element("i", "dot"));
  const along = (/** @type {number} */ reach) =>
    clamp(0.5 + 0.75 * (reach / hit.usual_reach - 1) || 0, 0, 1);
  const places = { low: hit.reach_low, high: hit.reach_high, reach: hit.reach };
  for (const [name, reach] of Object.entries(places)) {
    gauge.style.setProperty(`--${name}`, `${100 * along(reach)}%`);
  }
  gauge.title = `The usual reach is ${figure(hit.usual_reach, 2)}`;
  return gauge;
}
