// Lays out the page and keeps it in sync with the URL. Add a section to one of the two lists.
import { abilities } from "./abilities.js";
import { cold, memory } from "./amounts.js";
import { answer } from "./answer.js";
import { across, candles } from "./candles.js";
import { scenarioMenus, filters, languageCheckboxes } from "./controls.js";
import { cost } from "./cost.js";
import { dialog, showResult } from "./detail.js";
import { button, setChildren, make, note } from "./dom.js";
import { resultTable } from "./table.js";
import { interop } from "./interop.js";
import { link } from "./link.js";
import { machine } from "./machine.js";
import { needs } from "./needs.js";
import { findings, quality } from "./quality.js";
import { run } from "./run.js";
import { SCENARIO_PARAMS } from "./scenario.js";
import { tradeoff } from "./tradeoff.js";
import { currentView } from "./view.js";

const COMPATIBILITY = [interop, abilities];
const SUMMARY_SECTIONS = run.isTimed ? [answer, cost, quality] : [];
const DETAIL_SECTIONS = run.isTimed
  ? [candles, resultTable, ...COMPATIBILITY, tradeoff, link, across, memory, cold, machine]
  : [...COMPATIBILITY, machine];
const COMMON_PARAMS = [
  ...SCENARIO_PARAMS.map(({ name }) => name),
  "language",
  "can",
  "read-by",
  "search",
];

const sharedControls = run.isTimed
  ? [...filters(), needs()]
  : [languageCheckboxes("Languages"), ...scenarioMenus()];
const controls = [
  ...sharedControls,
  ...[...SUMMARY_SECTIONS, ...DETAIL_SECTIONS].flatMap((section) => section.controls ?? []),
];
const darkMode = matchMedia("(prefers-color-scheme: dark)");

/** @type {{ element: HTMLElement, reads: string[], draw: (view: View) => void, drawnState?: string }[]} */
const parts = [{ element: dialog, reads: ["case", "axis"], draw: showResult }];

/** @param {Control[]} members */
const controlBar = (members) =>
  make("div", { class: "controls" }, ...members.map(({ element }) => element));

/** @param {Section} section */
function mount({ id, title, reads, controls, draw }) {
  const element = make("div");
  const redraw = (/** @type {View} */ view) => setChildren(element, draw(view));
  parts.push({ element, reads, draw: redraw });
  const heading = make("h2", { id: `${id}-title`, tabindex: "-1" }, title);
  const attributes = { id, "aria-labelledby": heading.id };
  return make("section", attributes, heading, controls && controlBar(controls), element);
}

/** @param {Section} section A button, because a link would overwrite the filters in the fragment. */
const shortcut = ({ id, title }) =>
  button(
    {},
    () => {
      document.getElementById(id)?.scrollIntoView();
      document.getElementById(`${id}-title`)?.focus({ preventScroll: true });
    },
    title,
  );

/** @param {typeof parts} targets */
function update(targets = parts) {
  const [view, restorePosition] = [currentView(), rememberPosition()];
  for (const control of controls) control.sync(view);
  for (const part of targets) {
    const values = [...COMMON_PARAMS, ...part.reads].map((name) => view.params.getAll(name));
    const state = JSON.stringify([values, innerWidth, darkMode.matches]);
    if (part.drawnState === state) continue;
    part.drawnState = state;
    preserveFocusAndScroll(part.element, () => part.draw(view));
  }
  restorePosition();
}

/** Returns a function that keeps the reader in their section, whatever changes size above it. */
function rememberPosition() {
  const bar = document.getElementById("filters");
  const covered = bar && getComputedStyle(bar).position === "sticky" ? bar.offsetHeight + 8 : 8;
  const sections = [...document.querySelectorAll("section")];
  const section = sections.find((element) => element.getBoundingClientRect().bottom > covered + 24);
  const top = section?.getBoundingClientRect().top ?? 0;
  return () => {
    if (!section || !scrollY) return;
    const box = section.getBoundingClientRect();
    const hasShrunkAway = top + box.height < covered + 100;
    scrollBy(0, box.top - (hasShrunkAway ? covered : top));
  };
}

/** Scrolls to the cell of a grid that a link selects. */
const revealSelectedCell = () =>
  document
    .querySelector('.mark[aria-current="true"]')
    ?.scrollIntoView({ block: "center", inline: "center" });

/** @type {(element: HTMLElement, redraw: () => void) => void} */
function preserveFocusAndScroll(element, redraw) {
  const scrollers = () => [...element.querySelectorAll(".scrolls")];
  const offsets = scrollers().map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]);
  const focused = element.querySelector(":focus")?.getAttribute("data-focus");
  const sortedBy = () => element.querySelector('[aria-sort$="ending"]');
  const order = () => `${sortedBy()?.textContent} ${sortedBy()?.ariaSort}`;
  const previousOrder = order();
  redraw();
  const isResorted = order() !== previousOrder;
  scrollers().forEach((scroller, index) =>
    scroller.scrollTo(offsets[index]?.[0] ?? 0, isResorted ? 0 : (offsets[index]?.[1] ?? 0)),
  );
  if (isResorted) revealColumn(sortedBy());
  const refocused = focused && element.querySelector(`[data-focus="${CSS.escape(focused)}"]`);
  if (refocused instanceof HTMLElement) refocused.focus({ preventScroll: true });
}

/** @param {Element | null} heading Scrolls a table sideways, but not the page, to show a column. */
function revealColumn(heading) {
  const scroller = heading?.closest(".scrolls");
  if (!heading || !scroller) return;
  const overflow = heading.getBoundingClientRect().right - scroller.getBoundingClientRect().right;
  scroller.scrollBy(Math.max(0, overflow), 0);
}

/** Creates the sticky filter bar. `--bar` holds its height, so that scroll targets clear it. */
function filterBar() {
  const element = make(
    "div",
    { id: "filters", role: "group", "aria-label": "Filters" },
    controlBar(sharedControls),
  );
  const measure = () =>
    document.documentElement.style.setProperty("--bar", `${element.offsetHeight}px`);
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
    make("div", { class: "opening" }, ...SUMMARY_SECTIONS.map(mount)),
    run.isTimed && make("h2", { class: "part" }, "All the measurements"),
    make("nav", { "aria-label": "Sections" }, ...DETAIL_SECTIONS.map(shortcut)),
    filterBar(),
    ...DETAIL_SECTIONS.map(mount),
  );
  document.body.append(masthead, main, dialog);
  // Paint the first chart before rendering the sections below it.
  update(parts.slice(0, 1 + SUMMARY_SECTIONS.length + 1));
  requestAnimationFrame(() =>
    setTimeout(() => {
      update();
      revealSelectedCell();
    }),
  );
  let resizeTimer = 0;
  addEventListener("resize", () => {
    clearTimeout(resizeTimer);
    resizeTimer = setTimeout(() => update(), 200);
  });
  addEventListener("hashchange", () => update());
  darkMode.addEventListener("change", () => update());
} else {
  document.body.append(
    masthead,
    make("main", {}, note("This run stopped before its first result.")),
  );
}
