// A table of marks, in which a cell's cause is shown above when it is chosen.
import { button, fill, make, table } from "./dom.js";

/** @typedef {{ kind: string, mark: string, words: string }} Mark */

/**
 * @param {string} name What a screen reader calls it.
 * @param {string[]} columns
 * @param {[heading: Child[], cells: (Mark | undefined)[]][]} rows
 * @returns {Child[]}
 */
export function grid(name, columns, rows) {
  const cause = make("p", { class: "cause", role: "status" }, "Choose a cell to see its cause.");
  const cell = (/** @type {Mark} */ { kind, mark, words }) =>
    button(
      { class: "mark", "data-kind": kind, title: words, "aria-label": words },
      () => fill(cause, [words]),
      mark,
    );
  const headings = columns.map((title) => make("th", { scope: "col" }, make("span", {}, title)));
  const body = rows.map(([heading, cells]) => [heading, ...cells.map((c) => c && cell(c))]);
  return [cause, table(name, ["", ...headings], body, "grid")];
}
