// What the recording is, and how far it can be trusted.

/** @import { Recording } from "./recording.mjs" */
/** @import { Viewing } from "./viewing.mjs" */

import { byId, element, nameTag, onClick, quoted, setText } from "./dom.mjs";
import { calendarTime, clockTime, counted, grouped, printable, worldOf } from "./words.mjs";

/** @typedef {"sound" | "plain" | "unsure" | "failed"} Tone */
/** @typedef {{ tone: Tone, title: string, text: string }} Finding */

/**
 * The worst that is true of it.
 *
 * @param {Recording} recording
 * @returns {Finding}
 */
function findingOf({ check, damage, lostSections, dropped }) {
  if (check.failure !== null || damage.length > 0 || lostSections > 0) {
    const cause = printable(check.failure ?? "part of it could not be read");
    const text = `It does not verify: ${cause}. Nothing on this page can be relied on.`;
    return { tone: "failed", title: "Failed verification", text };
  }

  const journal = "It is a journal that was never finished, so there may have been more.";
  if (check.signature === "unchecked") {
    const text = "It is signed, but no key was given, so an edit could have gone unnoticed.";
    const title = `Signed, not checked${check.complete ? "" : ", unfinished"}`;
    return { tone: "unsure", title, text: check.complete ? text : `${text} ${journal}` };
  }

  const signed = check.signature === "checked";
  const signature = signed
    ? "It was signed with the key that was given."
    : "It is not signed, so compare its digest with one that was noted when it was recorded.";
  if (!check.complete) {
    const text = `${journal} It is sound up to its end. ${signature}`;
    return { tone: "unsure", title: "Unfinished", text };
  }
  if (dropped.interrupted) {
    const text = "It was cut short, or recovered from a journal or a damaged file, so parts of it";
    return { tone: "unsure", title: "Incomplete", text: `${text} may be missing. ${signature}` };
  }
  if (Object.values(dropped).some(Boolean)) {
    const text =
      "Every byte of it was checked, but its recorder reached a limit and left some out.";
    return { tone: "unsure", title: "Incomplete", text: `${text} ${signature}` };
  }
  const text = `Every byte of it was checked. ${signature}`;
  return signed
    ? { tone: "sound", title: "Whole and signed", text }
    : { tone: "plain", title: "Whole, not signed", text };
}

/** @param {Recording} recording */
function showFinding(recording) {
  const { tone, title, text } = findingOf(recording);
  const { digest, at } = recording.check;
  document.body.dataset.tone = tone;
  setText(byId("seal-title"), title);
  setText(byId("seal-digest"), digest.slice(0, 12));
  setText(byId("finding-title"), title);
  setText(byId("finding"), text);
  setText(byId("digest"), digest);
  setText(byId("checked-at"), calendarTime(at));
  onClick("seal", () => byId("verification").focus());
  if (tone === "failed") {
    setText(byId("alarm"), `This recording may have been edited or damaged. ${text}`);
  }
}

/** @param {Recording} recording */
function omissionsOf({ dropped, damage, lostSections }) {
  const damaged = damage.reduce((sum, gap) => sum + gap.frames, 0);
  return [
    dropped.actors > 0 && counted(dropped.actors, "actor"),
    dropped.blockChanges > 0 && counted(dropped.blockChanges, "block change"),
    dropped.marks > 0 && counted(dropped.marks, "mark"),
    dropped.sections > 0 && counted(dropped.sections, "section"),
    dropped.ending && "the ending, at the limit of time or size",
    damaged > 0 && counted(damaged, "damaged tick"),
    lostSections > 0 && counted(lostSections, "damaged section"),
  ].filter(Boolean);
}

/**
 * So many of the items, each on a line, and then how many more there are.
 *
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Array<Node | string>} lineOf
 */
function someLines(items, lineOf, most = 12) {
  const lines = items.slice(0, most).map((item) => element("div", "", ...lineOf(item)));
  return items.length > most ? [...lines, `and ${grouped(items.length - most)} more`] : lines;
}

/** @param {Viewing} viewing */
function showFacts(viewing) {
  const { recording } = viewing;
  const { firstTick, tickRate, scenes, attributes, captured } = recording;
  const players = recording.actors.filter((actor) => actor.player);
  /** @type {Array<[string, Array<Node | string>]>} */
  const facts = [
    ["Ticks", [`${firstTick} to ${firstTick + viewing.lastFrame}, at ${tickRate} a second`]],
    ["Source", captured ? ["Cut from the black box"] : []],
    [
      "Players",
      someLines(players, (player) => [
        nameTag(player),
        player.firstHand ? " " : " (second-hand) ",
        element("code", "", player.uuid),
      ]),
    ],
    [
      "Scenes",
      someLines(scenes, ({ frame, anchor: { x, y, z }, world, dimension }) => [
        `${viewing.timeOf(frame)} · anchored at ${x}, ${y}, ${z}`,
        ...(world || dimension ? [" in ", quoted(worldOf({ world, dimension }))] : []),
      ]),
    ],
    [
      "Notes",
      someLines(Object.entries(attributes), ([key, value]) => [
        quoted(printable(key)),
        ": ",
        quoted(printable(value)),
      ]),
    ],
    ["Left out", someLines(omissionsOf(recording), (omission) => [String(omission)])],
  ];
  for (const [name, value] of facts.filter(([, lines]) => lines.length > 0)) {
    byId("facts").append(element("dt", "", name), element("dd", "", ...value));
  }
}

/** @param {Viewing} viewing */
export function showParticulars(viewing) {
  const { recording } = viewing;
  const { started, server, kind, frames, tickRate, actors } = recording;
  const label = printable(recording.label).trim() || "Untitled recording";
  document.title = `${label} · Afterimage`;
  setText(byId("label"), label);

  const players = actors.filter((actor) => actor.player).length;
  const byline = [
    printable(kind),
    printable(server),
    started ? calendarTime(started) : "",
    clockTime(frames / tickRate, frames < 10 * tickRate ? 1 : 0),
    players > 0 ? counted(players, "player") : counted(actors.length, "actor"),
  ];
  byId("byline").replaceChildren(...byline.filter(Boolean).map(quoted));
  showFinding(recording);
  showFacts(viewing);
}
