// The buttons and menus that move through time, and the clock.

/** @import { Viewing } from "./viewing.mjs" */

import { byId, onClick, setText } from "./dom.mjs";
import { speeds } from "./viewing.mjs";

/** @param {Viewing} viewing */
export function showTransport(viewing) {
  onClick("play", () => viewing.toggle());
  onClick("step-back", () => viewing.step(-1));
  onClick("step-on", () => viewing.step(1));

  const speed = byId("speed", HTMLSelectElement);
  speed.append(...speeds.map((n) => new Option(n < 1 ? `1/${1 / n}×` : `${n}×`, String(n))));
  speed.addEventListener("change", () => viewing.setSpeed(Number(speed.value)));

  const play = byId("play");
  setText(byId("length"), viewing.timeOf(viewing.lastFrame));
  viewing.on("draw", () => {
    play.ariaLabel = viewing.playing ? "Pause" : "Play";
    if (Number(speed.value) !== viewing.speed) {
      speed.value = String(viewing.speed);
    }
    setText(byId("time"), viewing.timeOf(viewing.frame));
  });
}

/**
 * It lists the leads, and anyone else while they are followed.
 *
 * @param {Viewing} viewing
 */
export function showFollowMenu(viewing) {
  const { actors, leads } = viewing.recording;
  const menu = byId("follow", HTMLSelectElement);
  const fill = () => {
    const { followed } = viewing;
    const listed = followed && !followed.lead ? [followed, ...leads] : leads;
    menu.replaceChildren(
      new Option("Nobody", ""),
      ...listed.map(({ label, index }) => new Option(label, String(index))),
    );
    menu.value = String(followed?.index ?? "");
  };
  menu.addEventListener("change", () => viewing.follow(menu.value ? actors[+menu.value] : null));
  viewing.on("attend", fill);
  fill();
}
