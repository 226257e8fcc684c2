// The map: points the camera, chooses the height of the cut, and draws each layer in turn.

/** @import { Actor } from "./cast.mjs" */
/** @import { Figure } from "./figures.mjs" */
/** @import { Body } from "./motion.mjs" */
/** @import { Scene } from "./recording.mjs" */
/** @import { Viewing } from "./viewing.mjs" */

import { Camera } from "./camera.mjs";
import { byId, onClick, setText } from "./dom.mjs";
import { drawFigures, radiusOf } from "./figures.mjs";
import { drawFlashes } from "./flashes.mjs";
import { listenForGestures } from "./gestures.mjs";
import { Ground } from "./ground.mjs";
import { poseOf } from "./motion.mjs";
import { drawNames } from "./names.mjs";
import { drawRange, drawReach } from "./ruler.mjs";
import { clamp } from "./search.mjs";
import { Surface } from "./surface.mjs";
import { Terrain, drawGrid } from "./terrain.mjs";
import { tintOf } from "./tints.mjs";
import { brief, counted, spoken, worldOf } from "./words.mjs";

/** The least that the camera shows, in blocks: of a fight, and of one hit. */
const [wideSpan, closeSpan] = [30, 9];
/** How many bodies in view make a crowd. */
const crowd = 24;

export class MapView {
  #viewing;
  #camera = new Camera();
  #surface;
  #tints;
  /** @type {{ scene: Scene, terrain: Terrain, cut: number } | undefined} */
  #set;
  /** @type {Figure[]} */
  #figures = [];
  /** @type {number[] | null} */
  #pointer = null;
  #lastDrawn = 0;

  /** @param {Viewing} viewing */
  constructor(viewing) {
    this.#viewing = viewing;
    this.#tints = viewing.recording.blocks.map(tintOf);
    this.#surface = new Surface(byId("map", HTMLCanvasElement), () => viewing.redraw());

    viewing.on("draw", () => this.#draw());
    viewing.on("attend", () => {
      if (viewing.followed || viewing.hit) {
        this.#camera.reset();
      }
    });
    listenForGestures(this.#surface.canvas, {
      drag: (right, down) => this.pan(right, down),
      zoom: (factor, pivot) => this.zoom(factor, pivot),
      tap: (place) => this.#tap(place),
      hover: (place) => {
        this.#pointer = place;
        viewing.redraw();
      },
    });
    onClick("zoom-in", () => this.zoom(1.5));
    onClick("zoom-out", () => this.zoom(1 / 1.5));
    onClick("reframe", () => this.reframe());
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    if (this.#viewing.followed) {
      this.#viewing.follow(null);
    }
    this.#camera.pan(right, down);
    this.#viewing.redraw();
  }

  /**
   * @param {number} factor
   * @param {number[]} [pivot]
   */
  zoom(factor, pivot) {
    this.#camera.zoomBy(factor, this.#viewing.followed ? undefined : pivot);
    this.#viewing.redraw();
  }

  reframe() {
    this.#camera.reset();
    this.#viewing.redraw();
  }

  /** @param {number[]} place */
  #tap(place) {
    this.#pointer = place;
    const figure = this.#figureAt(place);
    if (figure) {
      this.#viewing.follow(figure.body.actor);
    }
    this.#viewing.redraw();
  }

  /** @param {number[]} place */
  #figureAt([left, top]) {
    const gapTo = (/** @type {Figure} */ figure) => {
      const [x, y] = this.#camera.project(figure.body);
      return Math.hypot(x - left, y - top) - radiusOf(figure, this.#camera);
    };
    return this.#figures
      .filter((figure) => gapTo(figure) < 10)
      .sort((a, b) => gapTo(a) - gapTo(b))
      .at(0);
  }

  #draw() {
    const [viewing, camera, surface] = [this.#viewing, this.#camera, this.#surface];
    const pen = surface.clear();
    Object.assign(camera, { width: surface.width || 1, height: surface.height || 1 });

    const set = this.#enter(viewing.scene);
    const bodies = viewing.recording.motion.bodies(viewing.position);
    const subjects = this.#subjectsAmong(bodies);
    set.cut = this.#cutFor(subjects) ?? set.cut;
    this.#aimAt(subjects);
    this.#figures = this.#figuresOf(bodies, set.cut);

    set.terrain.ground.windTo(viewing.frame);
    set.terrain.draw(surface, camera, set.cut);
    pen.fillStyle = surface.colour("veil");
    pen.fillRect(0, 0, surface.width, surface.height);
    drawGrid(surface, camera);

    const hit = viewing.hit?.frame === viewing.frame ? viewing.hit : null;
    if (hit) {
      drawRange(pen, camera, hit, this.#figures);
    } else {
      drawFlashes(pen, camera, viewing);
    }
    drawFigures(pen, camera, this.#figures);
    drawNames(pen, camera, this.#figures);
    if (hit) {
      drawReach(pen, camera, hit);
    }

    this.#showScale();
    this.#showPlace(set.terrain, set.cut);
  }

  /** @param {Scene} scene */
  #enter(scene) {
    if (this.#set?.scene !== scene) {
      const terrain = new Terrain(new Ground(this.#viewing.recording.ground, scene), this.#tints);
      this.#set = { scene, terrain, cut: scene.anchor.y + 1 };
      this.#camera.reset();
      this.#camera.centre(scene.anchor, wideSpan);
    }
    return this.#set;
  }

  /** @returns {Array<Actor | undefined>} */
  #attended() {
    const { followed, hit } = this.#viewing;
    return followed ? [followed] : [hit?.attacker, hit?.victim];
  }

  /**
   * Those whom the camera is on.
   *
   * @param {Body[]} bodies
   */
  #subjectsAmong(bodies) {
    const attended = this.#attended();
    const choices = [
      bodies.filter((body) => attended.includes(body.actor)),
      bodies.filter((body) => body.actor.lead),
    ];
    return choices.find((choice) => choice.length > 0) ?? bodies;
  }

  /**
   * The height of the middle subject's head. A jump does not count, or the ground would flicker.
   *
   * @param {Body[]} subjects
   */
  #cutFor(subjects) {
    const { recording, frame } = this.#viewing;
    const heads = subjects.map((body) => {
      const trail = recording.motion.trail(body.actor, frame, Math.ceil(recording.tickRate * 0.8));
      const feet = Math.floor(Math.min(...trail.map(({ y }) => y)) + 0.2);
      return poseOf(body) === "crawling" ? feet : feet + 1;
    });
    return heads.sort((a, b) => a - b).at(heads.length >> 1);
  }

  /** @param {Body[]} subjects */
  #aimAt(subjects) {
    const { followed, hit, playing } = this.#viewing;
    const now = performance.now();
    const ease = playing ? 1 - Math.exp((this.#lastDrawn - now) / 350) : 1;
    this.#lastDrawn = now;
    if (!followed) {
      this.#camera.keep(subjects, hit ? closeSpan : wideSpan, ease);
    } else if (subjects[0]?.actor === followed) {
      this.#camera.centre(subjects[0], wideSpan);
    }
  }

  /**
   * @param {Body[]} bodies
   * @param {number} cut
   * @returns {Figure[]} From the least important to the most.
   */
  #figuresOf(bodies, cut) {
    const { recording, frame, hit, followed } = this.#viewing;
    const { motion, tickRate, plots } = recording;
    const tracks = motion.tracks(frame);
    const seen = bodies.filter((body) => this.#camera.sees(body, 60 + 4 * this.#camera.zoom));
    const figures = seen.map((body) => {
      const { actor } = body;
      const attended = [followed, hit?.attacker, hit?.victim].includes(actor);
      const plain = !attended && seen.length > crowd && (!actor.lead || this.#camera.zoom < 12);
      const trail = motion.trail(actor, frame, Math.ceil((plain ? 0.7 : 1.5) * tickRate));
      const scale = tracks.get(actor)?.get("scale");
      const health = plots.health.get(actor);
      const rise = Math.round(body.y - (cut - 1));
      return {
        body,
        trail,
        recent: trail.slice(0, Math.ceil(tickRate / 5)).reduce((sum, b) => sum | b.state, 0),
        scale: typeof scale === "number" ? clamp(scale, 0, 16) || 1 : 1,
        health: health ? clamp(health.at(frame) / health.peak || 0, 0, 1) : 0,
        rise: Math.abs(rise) > 3 ? rise : 0,
        attended,
        measured: hit?.frame === frame,
        plain,
        faint: !attended && (hit?.frame === frame || (!actor.lead && Math.abs(rise) > 8)),
      };
    });
    const rank = (/** @type {Figure} */ { body, attended }) => (attended ? 2 : +body.actor.lead);
    return figures.sort((a, b) => rank(a) - rank(b) || b.body.actor.index - a.body.actor.index);
  }

  #showScale() {
    const { zoom } = this.#camera;
    const power = 10 ** Math.floor(Math.log10(110 / zoom));
    const length = power * ([5, 2].find((times) => times * power * zoom <= 110) ?? 1);
    const unit = this.#viewing.recording.inBlocks ? "block" : "unit";
    byId("scale-bar").style.width = `${length * zoom}px`;
    setText(byId("scale-text"), counted(length, unit));
  }

  /**
   * Says what is under the pointer, or else where the map is.
   *
   * @param {Terrain} terrain
   * @param {number} cut
   */
  #showPlace(terrain, cut) {
    const { recording, scene, frame } = this.#viewing;
    const { scenes, blocks, damage } = recording;
    const figure = this.#pointer && this.#figureAt(this.#pointer);
    const words = [];
    if (damage.some((gap) => gap.frame <= frame && frame < gap.frame + gap.frames)) {
      words.push("This part of the recording is damaged");
    } else if (figure) {
      const { actor, x, y, z } = figure.body;
      words.push([x, y, z].map(brief).join(", "), actor.label);
    } else if (this.#pointer) {
      const spot = this.#camera.unproject(this.#pointer[0], this.#pointer[1]);
      const block = terrain.blockAt(spot, cut);
      const [x, z] = [Math.floor(spot.x), Math.floor(spot.z)];
      words.push(block ? `${x}, ${block.y}, ${z} · ${spoken(blocks[block.id])}` : `x ${x}, z ${z}`);
    } else {
      words.push(
        scenes.length > 1 && `Scene ${scenes.indexOf(scene) + 1} of ${scenes.length}`,
        terrain.ground.chunks.size > 0 ? `Ground at y ${cut} and below` : "No ground recorded",
        worldOf(scene),
      );
    }
    setText(byId("place"), words.filter(Boolean).join(" · "));
    this.#surface.canvas.style.cursor = figure ? "pointer" : "";
  }
}
