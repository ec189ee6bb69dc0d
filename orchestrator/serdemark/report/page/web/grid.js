// A table of marks. The chosen cell is in the link, and its cause stays in sight below.
import { button, make, table } from "./dom.js";
import { choose } from "./view.js";

/** @typedef {{ key: string, kind: string, mark: string, words: string }} Mark */

/** @type {Record<string, [down: number, across: number]>} */
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/**
 * @param {string} name What a screen reader calls it.
 * @param {string[]} columns
 * @param {[heading: Child[], cells: Mark[]][]} rows
 * @param {string} parameter Its name in the link.
 * @param {View} view
 * @returns {Child[]}
 */
export function grid(name, columns, rows, parameter, { params }) {
  const marks = rows.flatMap(([, cells]) => cells);
  const current = marks.find(({ key }) => key === params.get(parameter));
  const buttons = rows.map(([, cells]) =>
    cells.map((own) => {
      const attributes = {
        class: "mark",
        "data-kind": own.kind,
        "data-focus": own.key,
        title: own.words,
        "aria-label": own.words,
        "aria-current": String(own === current),
        tabindex: own === (current ?? marks[0]) ? "0" : "-1",
      };
      return button(attributes, () => choose({ [parameter]: own.key }, false), own.mark);
    }),
  );
  const headings = columns.map((title) => make("th", { scope: "col" }, make("span", {}, title)));
  const body = rows.map(([heading], at) => [heading, ...buttons[at]]);
  const element = table(name, ["", ...headings], body, "grid");
  element.addEventListener("keydown", (event) => move(event, buttons));
  const cause = current?.words ?? "Choose a cell to see its cause.";
  return [make("div", {}, element, make("p", { class: "cause", role: "status" }, cause))];
}

/** @type {(event: KeyboardEvent, buttons: HTMLElement[][]) => void} */
function move(event, buttons) {
  const isTarget = (/** @type {HTMLElement} */ cell) => cell === event.target;
  const row = buttons.findIndex((cells) => cells.some(isTarget));
  if (row < 0 || !Object.hasOwn(STEPS, event.key)) return;
  event.preventDefault();
  const [down, across] = STEPS[event.key];
  const next = buttons[row + down]?.[buttons[row].findIndex(isTarget) + across];
  next?.focus();
  next?.click();
}
