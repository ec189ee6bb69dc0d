// A grid of symbols. The selected cell is stored in the URL and described below the grid.
import { button, make, table } from "./dom.js";
import { setParams } from "./view.js";

/** @typedef {{ key: string, kind: string, mark: string, description: string }} Mark */

/** @type {Record<string, [down: number, across: number]>} */
const ARROW_OFFSETS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/**
 * @param {string} name The accessible name.
 * @param {string[]} columns
 * @param {[heading: Child[], cells: Mark[]][]} rows
 * @param {string} parameter The URL parameter that stores the selected cell.
 * @param {View} view
 * @returns {Child[]}
 */
export function grid(name, columns, rows, parameter, { params }) {
  const marks = rows.flatMap(([, cells]) => cells);
  const current = marks.find(({ key }) => key === params.get(parameter));
  const buttons = rows.map(([, cells]) =>
    cells.map((cell) => {
      const attributes = {
        class: "mark",
        "data-kind": cell.kind,
        "data-focus": cell.key,
        title: cell.description,
        "aria-label": cell.description,
        "aria-current": String(cell === current),
        tabindex: cell === (current ?? marks[0]) ? "0" : "-1",
      };
      return button(attributes, () => setParams({ [parameter]: cell.key }, false), cell.mark);
    }),
  );
  const headings = columns.map((title) => make("th", { scope: "col" }, make("span", {}, title)));
  const body = rows.map(([heading], index) => [heading, ...buttons[index]]);
  const element = table(name, ["", ...headings], body, "grid");
  element.addEventListener("keydown", (event) => moveFocus(event, buttons));
  const cause = current?.description ?? "Select a cell for details.";
  return [make("div", {}, element, make("p", { class: "cause", role: "status" }, cause))];
}

/** @type {(event: KeyboardEvent, buttons: HTMLElement[][]) => void} */
function moveFocus(event, buttons) {
  const isTarget = (/** @type {HTMLElement} */ cell) => cell === event.target;
  const row = buttons.findIndex((cells) => cells.some(isTarget));
  if (row < 0 || !Object.hasOwn(ARROW_OFFSETS, event.key)) return;
  event.preventDefault();
  const [down, across] = ARROW_OFFSETS[event.key];
  const next = buttons[row + down]?.[buttons[row].findIndex(isTarget) + across];
  next?.focus();
  next?.click();
}
