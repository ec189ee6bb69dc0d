// A chart with one row per library: its name, marks and value. It is plain HTML, so it renders
// immediately and handles scrolling and clicks like the rest of the page.
import { make } from "./dom.js";
import { nameButton, swatch } from "./names.js";
import { isNarrow } from "./plot.js";
import { distinct, run, titleOf } from "./run.js";
import { scaleOf } from "./scale.js";
import { setParams } from "./view.js";

/**
 * @typedef {{ benchmark: Benchmark, marks: number[], value: string, hover: string }} Row
 *   `marks` holds the five values of a candle, or a single value.
 * @typedef {{ title: string, formatter: (value: number) => string }} Quantity
 */

/** @param {Benchmark} benchmark */
const colourOf = (benchmark) => run.languages[benchmark.language].colour;

/** @param {Benchmark[]} benchmarks */
const legend = (benchmarks) =>
  make(
    "p",
    { class: "legend" },
    ...distinct(benchmarks.map((benchmark) => benchmark.language))
      .sort()
      .map((language) => make("span", {}, swatch(language), titleOf(language))),
  );

/** @type {(kind: string, from: number, to?: number, text?: string) => HTMLElement} */
function segment(kind, from, to = from, text = "") {
  const element = make("span", { class: kind }, text);
  element.style.left = `${100 * from}%`;
  if (to > from) element.style.width = `${100 * (to - from)}%`;
  return element;
}

/** @param {number[]} positions */
const candle = ([low, open, median, close, high]) => [
  segment("whisker", low, high),
  segment("body", open, close),
  segment("median", median),
];

/** Creates the legend: one candle, with a label under each mark. */
export function candleKey() {
  const marks = { fastest: 0.07, "20%": 0.3, median: 0.48, "80%": 0.66, slowest: 0.92 };
  const labels = Object.entries(marks).map(([label, position]) =>
    segment("tick", position, position, label),
  );
  const attributes = {
    class: "key track",
    role: "img",
    "aria-label": Object.keys(marks).join(", "),
  };
  return make("div", attributes, ...candle(Object.values(marks)), ...labels);
}

/**
 * @param {Row[]} rows
 * @param {Quantity} quantity
 * @param {View} view
 */
export function rowChart(rows, { title, formatter }, { logarithmic, operation }) {
  const values = rows.flatMap((row) => row.marks);
  const { ticks, position } = scaleOf(values, logarithmic, isNarrow() ? 4 : 8);
  const ruler = () => {
    const labels = ticks.map((tick) =>
      segment("tick", position(tick), 0, tick ? formatter(tick) : "0"),
    );
    return make(
      "div",
      { class: "ruler", "aria-hidden": "true" },
      make("div", { class: "track" }, ...labels),
    );
  };
  const lines = rows.map(({ benchmark, marks, value, hover }) => {
    const positions = marks.map(position);
    // A bar's length is meaningless on a logarithmic axis, so draw a dot instead.
    const amount = () =>
      logarithmic ? segment("dot", positions[0]) : segment("body", 0, positions[0]);
    // A logarithmic axis has no place for zero.
    const segments = marks.length > 1 ? candle(positions) : marks[0] ? [amount()] : [];
    const track = make("div", { class: "track", title: hover }, ...segments);
    track.style.color = colourOf(benchmark);
    track.addEventListener("click", () => setParams({ case: benchmark.results[operation].key }));
    return make(
      "div",
      { class: "row" },
      nameButton(benchmark, operation),
      track,
      make("b", {}, value),
    );
  });
  const caption = `${title}${logarithmic ? ", logarithmic" : ""} (lower is better)`;
  const chart = make(
    "figure",
    { class: "rows" },
    legend(rows.map((row) => row.benchmark)),
    ruler(),
    ...lines,
    make("figcaption", {}, caption),
  );
  const rule = (/** @type {number} */ tick) =>
    `linear-gradient(var(--line) 0 0) ${100 * position(tick)}% / 1px 100% no-repeat`;
  chart.style.setProperty("--rules", ticks.map(rule).join(", ") || "none");
  return chart;
}
