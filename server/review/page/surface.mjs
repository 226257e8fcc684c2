// A canvas that is drawn on in CSS pixels, and in the colours of the style sheet.

/** @typedef {CanvasRenderingContext2D} Pen */

export class Surface {
  width = 0;
  height = 0;
  #style;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} redraw Called when its size or the colour scheme changes.
   */
  constructor(canvas, redraw) {
    this.canvas = canvas;
    this.pen = /** @type {Pen} */ (canvas.getContext("2d"));
    this.#style = getComputedStyle(canvas);
    new ResizeObserver(redraw).observe(canvas);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
  }

  /** Wipes it, and takes its size from the layout. */
  clear() {
    const { canvas, pen } = this;
    ({ clientWidth: this.width, clientHeight: this.height } = canvas);
    const [width, height] = [this.width, this.height].map((n) => Math.round(n * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = this.font(600);
    pen.lineJoin = "round";
    return pen;
  }

  /** @param {number} weight */
  font(weight) {
    return `${weight} 11px ${this.#style.fontFamily}`;
  }

  /** @param {string} name One of style.css's custom properties, without its dashes. */
  colour(name) {
    return this.#style.getPropertyValue(`--${name}`);
  }
}

/**
 * The nearest place at which an edge is sharp.
 *
 * @param {number} place
 */
export const onPixel = (place) => Math.round(place * devicePixelRatio) / devicePixelRatio;

/**
 * @param {Pen} pen
 * @param {string} colour
 * @param {number} width
 */
export function strokeWith(pen, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {string | CanvasGradient} colour
 */
export function fillWith(pen, colour) {
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * Begins a path through the points.
 *
 * @param {Pen} pen
 * @param {...number[]} points
 */
export function tracePath(pen, ...points) {
  pen.beginPath();
  points.forEach(([x, y]) => pen.lineTo(x, y));
}

/**
 * Begins a path with a circle.
 *
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
export function traceCircle(pen, x, y, radius) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
}
