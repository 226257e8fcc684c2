// Opens the recording, and sets each view going. `data-state` on the body says how that went.

import { byId } from "./dom.mjs";
import { showHitCard } from "./hit-card.mjs";
import { HitTable } from "./hit-table.mjs";
import { listenForKeys } from "./keys.mjs";
import { keepLink } from "./link.mjs";
import { showLog } from "./logs.mjs";
import { MapView } from "./map.mjs";
import { showParticulars } from "./particulars.mjs";
import { readRecording } from "./recording.mjs";
import { showRoster } from "./roster.mjs";
import { showTabs } from "./tabs.mjs";
import { Timeline } from "./timeline.mjs";
import { showFollowMenu, showTransport } from "./transport.mjs";
import { Viewing } from "./viewing.mjs";

async function openRecording() {
  const viewing = new Viewing(await readRecording(), showFault);
  const { marks } = viewing.recording;
  const chat = marks.filter(({ kind }) => kind === "chat");
  const events = marks.filter(({ kind }) => kind !== "chat" && kind !== "attack");

  const table = new HitTable(viewing);
  showParticulars(viewing);
  showHitCard(viewing, table);
  showTransport(viewing);
  showFollowMenu(viewing);
  showLog(viewing, "chat", chat);
  showLog(viewing, "events", events);
  showRoster(viewing);
  const firstTab = chat.length > 0 ? "chat" : events.length > 0 ? "events" : "bodies";
  showTabs(byId("tabs"), firstTab, () => viewing.redraw());
  new Timeline(viewing);
  listenForKeys(viewing, new MapView(viewing), table);
  keepLink(viewing);
  await new Promise((resolve) => viewing.on("draw", () => resolve(null)));
}

/** @param {unknown} fault */
function showFault(fault) {
  const cause = fault instanceof Error ? fault.message : String(fault);
  byId("alarm").textContent =
    `This page cannot be shown (${cause}). ` +
    "The file may have been cut short or edited, or the browser may be too old for it.";
  document.body.dataset.state = "broken";
}

openRecording().then(() => (document.body.dataset.state = "ready"), showFault);
