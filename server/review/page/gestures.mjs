// Dragging, pinching and tapping, the same for a mouse, a pen and fingers.

/**
 * Places are in pixels from the element's corner.
 *
 * @typedef {object} Gestures
 * @property {(right: number, down: number) => void} drag
 * @property {(factor: number, pivot: number[]) => void} zoom
 * @property {(place: number[]) => void} tap
 * @property {(place: number[] | null) => void} hover
 */

/** Pixels that a tap may slip by. */
const slip = 5;

/**
 * @param {HTMLElement} target
 * @param {Gestures} gestures
 */
export function listenForGestures(target, { drag, zoom, tap, hover }) {
  /** @type {Map<number, number[]>} */
  const held = new Map();
  let dragging = false;
  const placeOf = (/** @type {MouseEvent} */ event) => [event.offsetX, event.offsetY];

  target.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      target.setPointerCapture(event.pointerId);
      held.set(event.pointerId, placeOf(event));
      dragging = held.size > 1;
    }
  });

  target.addEventListener("pointermove", (event) => {
    const [x, y] = placeOf(event);
    const from = held.get(event.pointerId);
    if (!from) {
      return hover([x, y]);
    }
    dragging ||= Math.hypot(x - from[0], y - from[1]) > slip;
    if (!dragging) {
      return;
    }
    const other = [...held.values()].find((place) => place !== from);
    held.set(event.pointerId, [x, y]);
    if (other) {
      const spread = (/** @type {number[]} */ [a, b]) => Math.hypot(a - other[0], b - other[1]) + 1;
      zoom(spread([x, y]) / spread(from), [(x + other[0]) / 2, (y + other[1]) / 2]);
    } else {
      drag(x - from[0], y - from[1]);
    }
  });

  target.addEventListener("pointerup", (event) => {
    if (held.delete(event.pointerId) && !dragging) {
      tap(placeOf(event));
    }
  });
  target.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  target.addEventListener("pointerleave", () => hover(null));

  const wheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with the control key, in much smaller steps.
    zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), placeOf(event));
  };
  target.addEventListener("wheel", wheel, { passive: false });
}
