// A chart with a row for each library: its name, its marks and its value. It is plain HTML, so that
// it shows at once, and scrolls and takes clicks as the rest of the page does.
import { make } from "./dom.js";
import { named, swatch } from "./names.js";
import { isNarrow } from "./plot.js";
import { distinct, run, titleOf } from "./run.js";
import { scaleOf } from "./scale.js";
import { choose } from "./view.js";

/**
 * @typedef {{ benchmark: Benchmark, marks: number[], value: string, hover: string }} Row
 *   `marks` are the five of a candle, or one amount.
 * @typedef {{ title: string, word: (value: number) => string }} Quantity
 */

/** @param {Benchmark} benchmark */
export const colourOf = (benchmark) => run.languages[benchmark.language].colour;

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
function piece(kind, from, to = from, text = "") {
  const element = make("span", { class: kind }, text);
  element.style.left = `${100 * from}%`;
  if (to > from) element.style.width = `${100 * (to - from)}%`;
  return element;
}

/** @param {number[]} shares */
const candle = ([low, open, median, close, high]) => [
  piece("whisker", low, high),
  piece("body", open, close),
  piece("median", median),
];

/** One candle, with a word under each of its marks. */
export function candleKey() {
  const marks = { fastest: 0.07, "20%": 0.3, median: 0.48, "80%": 0.66, slowest: 0.92 };
  const words = Object.entries(marks).map(([word, at]) => piece("tick", at, at, word));
  const attributes = { class: "key track", role: "img", "aria-label": Object.keys(marks).join(", ") };
  return make("div", attributes, ...candle(Object.values(marks)), ...words);
}

/**
 * @param {Row[]} rows
 * @param {Quantity} quantity
 * @param {View} view
 */
export function rowChart(rows, { title, word }, { logarithmic, operation }) {
  const values = rows.flatMap((row) => row.marks);
  const { ticks, share } = scaleOf(values, logarithmic, isNarrow() ? 4 : 8);
  const ruler = () => {
    const words = ticks.map((tick) => piece("tick", share(tick), 0, tick ? word(tick) : "0"));
    return make("div", { class: "ruler", "aria-hidden": "true" }, make("div", { class: "track" }, ...words));
  };
  const lines = rows.map(({ benchmark, marks, value, hover }) => {
    const shares = marks.map(share);
    // A bar's length means nothing on a logarithmic axis, so there a dot marks its end.
    const amount = () => (logarithmic ? piece("dot", shares[0]) : piece("body", 0, shares[0]));
    const drawn = marks.length > 1 ? candle(shares) : [amount()];
    const track = make("div", { class: "track", title: hover }, ...drawn);
    track.style.color = colourOf(benchmark);
    track.addEventListener("click", () => choose({ case: benchmark.results[operation].key }));
    return make("div", { class: "row" }, named(benchmark, operation), track, make("b", {}, value));
  });
  const caption = `${title}${logarithmic ? ", logarithmic" : ""} (less is better)`;
  const chart = make(
    "figure",
    { class: "rows" },
    legend(rows.map((row) => row.benchmark)),
    rows.length > 20 && ruler(),
    ...lines,
    ruler(),
    make("figcaption", {}, caption),
  );
  const rule = (/** @type {number} */ tick) =>
    `linear-gradient(var(--line) 0 0) ${100 * share(tick)}% / 1px 100% no-repeat`;
  chart.style.setProperty("--rules", ticks.map(rule).join(", ") || "none");
  return chart;
}
