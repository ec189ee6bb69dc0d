// Lays the page out, and keeps it in step with the URL. A new section joins one of the two lists.
import { abilities } from "./abilities.js";
import { cold, memory } from "./amounts.js";
import { answer } from "./answer.js";
import { across, candles } from "./candles.js";
import { scenarioMenus, filters, languageTicks } from "./controls.js";
import { cost } from "./cost.js";
import { dialog, showResult } from "./detail.js";
import { button, fill, make, note } from "./dom.js";
import { resultTable } from "./table.js";
import { interop } from "./interop.js";
import { link } from "./link.js";
import { machine } from "./machine.js";
import { needs } from "./needs.js";
import { release } from "./plot.js";
import { findings, quality } from "./quality.js";
import { run } from "./run.js";
import { SCENARIO_PARAMS } from "./scenario.js";
import { tradeoff } from "./tradeoff.js";
import { currentView } from "./view.js";

const COMPATIBILITY = [interop, abilities];
const OPENING = run.isTimed ? [answer, cost, quality] : [];
const BELOW = run.isTimed
  ? [candles, resultTable, ...COMPATIBILITY, tradeoff, link, across, memory, cold, machine]
  : [...COMPATIBILITY, machine];
const READ_BY_ALL = [...SCENARIO_PARAMS.map(({ name }) => name), "language", "can", "read-by"];

const shared = run.isTimed ? [...filters(), needs()] : [languageTicks("Languages"), ...scenarioMenus()];
const controls = [...shared, ...[...OPENING, ...BELOW].flatMap((each) => each.controls ?? [])];
const darkness = matchMedia("(prefers-color-scheme: dark)");

/** @type {{ element: HTMLElement, reads: string[], draw: (view: View) => void, drawn?: string }[]} */
const parts = [{ element: dialog, reads: ["case", "axis"], draw: showResult }];

/** @param {Control[]} some */
const bar = (some) => make("div", { class: "controls" }, ...some.map((each) => each.element));

/** @param {Section} section */
function mount({ id, title, reads, controls, draw }) {
  const element = make("div");
  const redraw = (/** @type {View} */ view) => {
    release(element);
    fill(element, draw(view));
  };
  parts.push({ element, reads, draw: redraw });
  const heading = make("h2", { id: `${id}-title`, tabindex: "-1" }, title);
  const attributes = { id, "aria-labelledby": heading.id };
  return make("section", attributes, heading, controls && bar(controls), element);
}

/** @param {Section} section Not a link, since the fragment holds the filters. */
const shortcut = ({ id, title }) =>
  button(
    {},
    () => {
      document.getElementById(id)?.scrollIntoView();
      document.getElementById(`${id}-title`)?.focus({ preventScroll: true });
    },
    title,
  );

/** @param {typeof parts} some */
function update(some = parts) {
  const view = currentView();
  for (const control of controls) control.sync(view);
  for (const part of some) {
    const values = [...READ_BY_ALL, ...part.reads].map((name) => view.params.getAll(name));
    const wanted = JSON.stringify([values, innerWidth, darkness.matches]);
    if (part.drawn === wanted) continue;
    part.drawn = wanted;
    keepingPlace(part.element, () => part.draw(view));
  }
}

/** @type {(element: HTMLElement, redraw: () => void) => void} The focus and the scrolling stay. */
function keepingPlace(element, redraw) {
  const scrollers = () => [...element.querySelectorAll(".scrolls")];
  const offsets = scrollers().map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]);
  const focused = element.querySelector(":focus")?.getAttribute("data-focus");
  redraw();
  scrollers().forEach((own, at) => own.scrollTo(offsets[at]?.[0] ?? 0, offsets[at]?.[1] ?? 0));
  const again = focused && element.querySelector(`[data-focus="${CSS.escape(focused)}"]`);
  if (again instanceof HTMLElement) again.focus({ preventScroll: true });
}

/** The bar sticks to the top, and whatever is scrolled to must end up below it. */
function filterBar() {
  const element = make("div", { id: "filters", role: "group", "aria-label": "Filters" }, bar(shared));
  const measure = () => document.documentElement.style.setProperty("--bar", `${element.offsetHeight}px`);
  new ResizeObserver(measure).observe(element);
  return element;
}

const masthead = make(
  "header",
  { class: "masthead" },
  make("h1", {}, "serdemark ", make("span", {}, run.title)),
  note(run.provenance),
);

if (run.scenarios.length) {
  const main = make(
    "main",
    {},
    findings(),
    make("div", { class: "opening" }, ...OPENING.map(mount)),
    run.isTimed && make("h2", { class: "part" }, "All the measurements"),
    make("nav", { "aria-label": "Sections" }, ...BELOW.map(shortcut)),
    filterBar(),
    ...BELOW.map(mount),
  );
  document.body.append(masthead, main, dialog);
  // The first chart is painted before the sections below it are made.
  update(parts.slice(0, 1 + OPENING.length + 1));
  requestAnimationFrame(() => setTimeout(() => update()));
  let resizing = 0;
  addEventListener("resize", () => {
    clearTimeout(resizing);
    resizing = setTimeout(() => update(), 200);
  });
  addEventListener("hashchange", () => update());
  darkness.addEventListener("change", () => update());
} else {
  document.body.append(masthead, make("main", {}, note("This run stopped before its first result.")));
}
