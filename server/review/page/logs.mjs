// The chat and the other marks, as lists that keep up with the playhead.

/** @import { Mark } from "./marks.mjs" */
/** @import { Viewing } from "./viewing.mjs" */

import { byId, element, quoted, setText, withNameTags } from "./dom.mjs";
import { glyphOf } from "./lanes.mjs";
import { describeMark } from "./marks.mjs";
import { Pager } from "./pager.mjs";
import { countUpTo } from "./search.mjs";
import { grouped } from "./words.mjs";

/**
 * @param {Viewing} viewing
 * @param {string} name Of its panel.
 * @param {Mark[]} marks
 */
export function showLog(viewing, name, marks) {
  const panel = byId(name);
  const rowOf = (/** @type {Mark} */ mark) => {
    const row = element(
      "li",
      mark.frame > viewing.frame ? "ahead" : "",
      element("button", "time", viewing.timeOf(mark.frame)),
      element("i", `glyph ${glyphOf(mark.kind)}`),
      element("p", "", element("span", "lead", ...withNameTags(describeMark(mark))), " "),
    );
    row.lastElementChild?.append(quoted(mark.text));
    return row;
  };
  const pager = new Pager(byId(`${name}-rows`), rowOf, (mark) => viewing.seek(mark.frame));
  pager.show(marks);
  panel.classList.toggle("empty", marks.length === 0);
  setText(byId(`${name}-count`), grouped(marks.length));

  let shown = -1;
  viewing.on("draw", () => {
    const past = panel.hidden ? -1 : countUpTo(marks, viewing.frame);
    if (past === shown) {
      return;
    }
    shown = past;
    // Rows do not slide from under the pointer.
    if (!matchMedia("(hover: hover)").matches || !panel.matches(":hover")) {
      pager.reveal(Math.max(past - 1, 0));
    }
    pager.rows.forEach((row, mark) => row.classList.toggle("ahead", mark.frame > viewing.frame));
  });
}
