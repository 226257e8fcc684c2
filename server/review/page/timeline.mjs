// The timeline: scrubbing, whose lines are plotted, and their values now.

/** @import { Actor } from "./cast.mjs" */
/** @import { Plot } from "./plots.mjs" */
/** @import { Viewing } from "./viewing.mjs" */

import { byId, element, nameTag, quoted, setText, swatch, withNameTags } from "./dom.mjs";
import { Lanes } from "./lanes.mjs";
import { describeMark } from "./marks.mjs";
import { between, clamp } from "./search.mjs";
import { Surface } from "./surface.mjs";
import { brief, figure } from "./words.mjs";

/** With more leads than this, lines for those who are not featured would be a blur. */
const mostFaintLines = 8;

export class Timeline {
  #viewing;
  #lanes;
  #slider = byId("scrubber");
  #ruler;
  #marks;
  #plots;
  #regulars;
  /** @type {Array<() => void>} */
  #readouts = [];
  #stale = true;

  /** @param {Viewing} viewing */
  constructor(viewing) {
    const { recording } = viewing;
    this.#viewing = viewing;
    this.#lanes = new Lanes(recording);
    this.#regulars = busiestOf(viewing);

    const refresh = () => {
      this.#stale = true;
      viewing.redraw();
    };
    const surfaceOf = (/** @type {string} */ name) =>
      new Surface(byId(`${name}-plot`, HTMLCanvasElement), refresh);
    this.#ruler = surfaceOf("ruler");
    this.#marks = surfaceOf("marks");
    this.#plots = [
      { name: "health", plot: recording.plots.health, least: 1, decimals: 1 },
      { name: "ping", plot: recording.plots.ping, least: 100, decimals: 0 },
      { name: "tps", plot: recording.plots.tps, least: recording.tickRate, decimals: 1 },
    ].map((lane) => ({ ...lane, surface: surfaceOf(lane.name) }));
    for (const { name, plot } of this.#plots) {
      byId(`${name}-lane`).classList.toggle("empty", plot.size === 0);
    }

    this.#slider.ariaValueMin = String(recording.firstTick);
    this.#slider.ariaValueMax = String(recording.firstTick + viewing.lastFrame);
    this.#listen();
    viewing.on("attend", refresh);
    viewing.on("draw", () => this.#draw());
  }

  #listen() {
    const [slider, viewing] = [this.#slider, this.#viewing];
    const scrub = (/** @type {MouseEvent} */ event) => {
      viewing.pause();
      viewing.seek(this.#frameAt(event));
    };
    // A finger that lands here may be scrolling the page, so it seeks only as it slides or lifts.
    slider.addEventListener("pointerdown", (event) => {
      if (event.button === 0) {
        slider.setPointerCapture(event.pointerId);
        if (event.pointerType !== "touch") {
          scrub(event);
        }
      }
    });
    for (const type of /** @type {const} */ (["pointermove", "pointerup"])) {
      slider.addEventListener(type, (event) => {
        const scrolling = Math.abs(event.movementY) > Math.abs(event.movementX);
        if (slider.hasPointerCapture(event.pointerId) && !scrolling) {
          scrub(event);
        }
        this.#hint(event);
      });
    }
  }

  /** @param {MouseEvent} event */
  #frameAt({ clientX }) {
    const { left, width } = this.#slider.getBoundingClientRect();
    return Math.round(clamp((clientX - left) / width, 0, 1) * this.#viewing.lastFrame);
  }

  /**
   * The time under the pointer, and the nearest mark.
   *
   * @param {MouseEvent} event
   */
  #hint(event) {
    const { lastFrame, recording } = this.#viewing;
    const frame = this.#frameAt(event);
    const slack = (5 * lastFrame) / this.#slider.clientWidth;
    const [mark] = between(recording.marks, frame - slack, frame + slack)
      .filter(({ kind }) => kind !== "attack")
      .sort((a, b) => Math.abs(a.frame - frame) - Math.abs(b.frame - frame));
    const hint = byId("hint");
    hint.replaceChildren(element("b", "", this.#viewing.timeOf(frame)));
    if (mark) {
      hint.append(element("span", "", ...withNameTags(describeMark(mark))), quoted(mark.text));
    }
    hint.style.setProperty("--at", `${(100 * frame) / Math.max(lastFrame, 1)}%`);
  }

  #draw() {
    const { position, frame, lastFrame, recording } = this.#viewing;
    if (this.#stale) {
      this.#stale = false;
      this.#drawLanes();
    }
    byId("playhead").style.left = `${(100 * position) / Math.max(lastFrame, 1)}%`;
    const tick = recording.firstTick + frame;
    this.#slider.ariaValueNow = String(tick);
    this.#slider.ariaValueText = `${this.#viewing.timeOf(frame)}, tick ${tick}`;
    this.#readouts.forEach((update) => update());
  }

  #drawLanes() {
    const { followed, hit, recording } = this.#viewing;
    const attended = [followed, hit?.attacker, hit?.victim].filter((actor) => !!actor);
    const { leads } = recording;
    const others = attended.length === 0 || leads.length <= 2 ? this.#regulars : [];
    const featured = [...new Set([...attended, ...others])].slice(0, 2);
    const faint = leads.length <= mostFaintLines ? leads.filter((a) => !featured.includes(a)) : [];

    byId("marks-values").replaceChildren(...featured.map(nameTag));
    this.#lanes.drawRuler(this.#ruler);
    this.#lanes.drawMarks(this.#marks);
    this.#readouts = [];
    for (const { name, plot, least, decimals, surface } of this.#plots) {
      const shown = plot.has(null) ? [null] : featured;
      const linesOf = (/** @type {Array<Actor | null>} */ owners) =>
        owners.flatMap((owner) => {
          const series = plot.get(owner);
          const colour = owner?.colour ?? surface.colour("muted");
          return series ? { series, colour, faint: faint.some((actor) => actor === owner) } : [];
        });
      const lines = linesOf([...faint, ...shown.toReversed()]);
      const most = Math.ceil(Math.max(least, ...lines.map(({ series }) => series.peak)));
      this.#lanes.drawPlot(surface, lines, most);
      setText(byId(`${name}-range`), plot.size > 0 ? `0–${brief(most)}` : "");
      byId(`${name}-values`).replaceChildren(
        ...(plot.size > 0 ? shown : []).map((owner) => this.#readout(plot, owner, decimals)),
      );
    }
  }

  /**
   * @param {Plot} plot
   * @param {Actor | null} owner
   * @param {number} decimals
   */
  #readout(plot, owner, decimals) {
    const value = element("span", "");
    this.#readouts.push(() =>
      setText(value, figure(plot.get(owner)?.at(this.#viewing.frame), decimals)),
    );
    return element("span", "name", swatch(owner?.colour ?? "var(--muted)"), value);
  }
}

/**
 * The two leads who had a part in the most hits.
 *
 * @param {Viewing} viewing
 */
function busiestOf({ recording: { actors, leads, hits } }) {
  const parts = actors.map(() => 0);
  for (const { attacker, victim } of hits) {
    parts[attacker.index]++;
    parts[victim.index]++;
  }
  return leads.toSorted((a, b) => parts[b.index] - parts[a.index]).slice(0, 2);
}
