// Tabs, of which each shows the panel that it `aria-controls`.

import { byId } from "./dom.mjs";

/**
 * @param {HTMLElement} list
 * @param {string} first The id of the panel to begin with.
 * @param {() => void} changed
 */
export function showTabs(list, first, changed) {
  const tabs = [...list.querySelectorAll("button")];
  const panelOf = (/** @type {Element} */ tab) => byId(tab.getAttribute("aria-controls") ?? "");
  const open = (/** @type {HTMLElement} */ panel) => {
    for (const tab of tabs) {
      const chosen = panelOf(tab) === panel;
      tab.ariaSelected = String(chosen);
      tab.tabIndex = chosen ? 0 : -1;
      panelOf(tab).hidden = !chosen;
    }
    changed();
  };

  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => open(panelOf(tab)));
    tab.addEventListener("keydown", (event) => {
      const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (way) {
        event.preventDefault();
        const next = tabs[(index + way + tabs.length) % tabs.length];
        next.focus();
        open(panelOf(next));
      }
    });
  });
  open(byId(first));
}
