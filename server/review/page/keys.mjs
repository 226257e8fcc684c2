// The keys, which index.html lists.

/** @import { HitTable } from "./hit-table.mjs" */
/** @import { MapView } from "./map.mjs" */
/** @import { Viewing } from "./viewing.mjs" */

/**
 * @param {Viewing} viewing
 * @param {MapView} map
 * @param {HitTable} table
 */
export function listenForKeys(viewing, map, table) {
  const followNext = () => {
    const { leads } = viewing.recording;
    viewing.follow(leads[leads.findIndex((lead) => lead === viewing.followed) + 1] ?? null);
  };
  const letGo = () => {
    viewing.choose(null);
    viewing.follow(null);
  };

  /** @type {Array<[string[], () => void]>} */
  const bindings = [
    [[" ", "k"], () => viewing.toggle()],
    [["arrowleft", ","], () => viewing.step(-1)],
    [["arrowright", "."], () => viewing.step(1)],
    [["shift+arrowleft", "j"], () => viewing.skip(-5)],
    [["shift+arrowright", "l"], () => viewing.skip(5)],
    [["home"], () => viewing.seek(0)],
    [["end"], () => viewing.seek(viewing.lastFrame)],
    [["<", "["], () => viewing.setSpeed(viewing.speed / 2)],
    [[">", "]"], () => viewing.setSpeed(viewing.speed * 2)],
    [["p"], () => table.step(-1)],
    [["n"], () => table.step(1)],
    [["f"], followNext],
    [["escape"], letGo],
    [["w"], () => map.pan(0, 60)],
    [["a"], () => map.pan(60, 0)],
    [["s"], () => map.pan(0, -60)],
    [["d"], () => map.pan(-60, 0)],
    [["+", "="], () => map.zoom(1.5)],
    [["-"], () => map.zoom(1 / 1.5)],
    [["0"], () => map.reframe()],
  ];

  addEventListener("keydown", (event) => {
    const { target, shiftKey, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    const key =
      (shiftKey && event.key.startsWith("Arrow") ? "shift+" : "") + event.key.toLowerCase();
    const isTheirs =
      target instanceof HTMLSelectElement || (target instanceof HTMLButtonElement && key === " ");
    const action = bindings.find(([keys]) => keys.includes(key))?.[1];
    if (action && !(isTheirs || ctrlKey || metaKey || altKey || defaultPrevented)) {
      event.preventDefault();
      action();
    }
  });
  releaseClickedControls();
}

/** A button or a menu that was used by pointer would otherwise keep the keys for itself. */
function releaseClickedControls() {
  let byPointer = false;
  addEventListener("pointerdown", () => (byPointer = true));
  addEventListener("keydown", () => (byPointer = false));
  const release = (/** @type {typeof HTMLElement} */ type) => {
    if (byPointer && document.activeElement instanceof type) {
      document.activeElement.blur();
    }
  };
  addEventListener("click", () => release(HTMLButtonElement));
  addEventListener("change", () => release(HTMLSelectElement));
}
