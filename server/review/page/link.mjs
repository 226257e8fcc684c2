// The address names a moment: `#tick=1234`, and perhaps `&hit=7` or `&follow=2`.

/** @import { Viewing } from "./viewing.mjs" */

import { byId, setText } from "./dom.mjs";

/** @param {Viewing} viewing */
function fragmentOf({ recording, frame, hit, followed }) {
  const tick = `#tick=${recording.firstTick + frame}`;
  return (
    tick + (hit ? `&hit=${hit.index + 1}` : "") + (followed ? `&follow=${followed.index}` : "")
  );
}

/**
 * What makes no sense in the address is passed over.
 *
 * @param {Viewing} viewing
 * @param {string} address
 */
function goToAddress(viewing, address) {
  const { hits, actors, firstTick } = viewing.recording;
  const fields = new URLSearchParams(new URL(address).hash.slice(1).toLowerCase());
  const [tick, hit, follow] = ["tick", "hit", "follow"].map((name) =>
    Number.parseInt(fields.get(name) ?? ""),
  );
  viewing.choose(hits[hit - 1] ?? null);
  viewing.follow(actors[follow] ?? null);
  if (!Number.isNaN(tick)) {
    viewing.pause();
    viewing.seek(tick - firstTick);
  }
}

/** @param {Viewing} viewing */
export function keepLink(viewing) {
  const link = byId("link", HTMLAnchorElement);
  let timer = 0;
  addEventListener("hashchange", ({ newURL }) => {
    clearTimeout(timer);
    goToAddress(viewing, newURL);
  });
  goToAddress(viewing, location.href);

  let [shown, resting] = [fragmentOf(viewing), true];
  link.hash = shown;
  viewing.on("draw", () => {
    const fragment = fragmentOf(viewing);
    setText(byId("tick"), String(viewing.recording.firstTick + viewing.frame));
    if (fragment === shown && resting === !viewing.playing) {
      return;
    }
    [shown, resting] = [fragment, !viewing.playing];
    link.href = fragment;
    // Browsers limit how often a page may change its address.
    clearTimeout(timer);
    timer = resting ? setTimeout(() => history.replaceState(null, "", fragment), 250) : 0;
  });

  link.addEventListener("click", async (event) => {
    event.preventDefault();
    viewing.pause();
    history.replaceState(null, "", fragmentOf(viewing));
    const notice = byId("notice");
    try {
      await navigator.clipboard.writeText(location.href);
      notice.textContent = "Link copied";
    } catch {
      notice.textContent = "The link is in the address bar";
    }
    setTimeout(() => notice.replaceChildren(), 2500);
  });
}
