// A chart with a row for each library: its name, its marks and its value.
import { make } from "./dom.js";
import { labelOf, swatch } from "./names.js";
import { axis, colour, isNarrow, literal, plot } from "./plot.js";
import { distinct, run, titleOf } from "./run.js";

/**
 * @typedef {{ benchmark: Benchmark, key: string, value: string, hover: string }} Row
 * @typedef {{ title: string, values: number[], word: (value: number) => string }} Scale
 */

/** @param {Benchmark} benchmark */
export const colourOf = (benchmark) => run.languages[benchmark.language].colour;

/** @param {Benchmark[]} benchmarks */
export const legend = (benchmarks) =>
  make(
    "p",
    { class: "legend" },
    ...distinct(benchmarks.map((benchmark) => benchmark.language))
      .sort()
      .map((language) => make("span", {}, swatch(language), titleOf(language))),
  );

/**
 * On a phone each name stands above its marks, to leave them the width.
 * @param {string} name
 * @param {Row[]} rows
 * @param {object[]} marks Traces whose `y` is a row's index.
 * @param {Scale} scale
 * @param {boolean} logarithmic
 */
export function rowChart(name, rows, marks, scale, logarithmic) {
  const narrow = isNarrow();
  const indices = rows.map((_, at) => at);
  const xaxis = axis(scale.title, scale.values, scale.word, logarithmic, narrow ? 4 : 9);
  const hovers = {
    x: rows.map(() => 0.5),
    y: indices,
    xaxis: "x2",
    mode: "markers",
    marker: { opacity: 0 },
    customdata: rows.map((row) => row.key),
    hovertext: rows.map((row) => `<b>${literal(labelOf(row.benchmark))}</b><br>${row.hover}`),
    hoverinfo: "text",
  };
  /** @type {(x: number, shift: number, side: string, text: string[]) => object} */
  const column = (x, shift, side, text) => ({
    x: rows.map(() => x),
    y: indices.map((at) => at + shift),
    xaxis: "x2",
    mode: "text",
    text,
    textposition: `middle ${side}`,
    cliponaxis: false,
    hoverinfo: "skip",
  });
  const labels = rows.map((row) => `${literal(labelOf(row.benchmark))}\u2002`);
  const values = rows.map((row) => `\u2002${row.value}`);
  const columns = narrow
    ? [column(0, -0.42, "right", labels), column(1, -0.42, "left", values)]
    : [column(0, 0, "left", labels), column(1, 0, "right", values)];
  const longest = (/** @type {(row: Row) => string} */ text) =>
    16 + 6.6 * Math.max(...rows.map((row) => text(row).length));
  const isTall = rows.length > 20;
  const margin = {
    l: narrow ? 8 : longest((row) => labelOf(row.benchmark)),
    r: narrow ? 8 : longest((row) => row.value),
    t: isTall ? 24 : 4,
    b: 48,
  };
  const striped = indices.filter((at) => at % 2 === 0).map((at) => at - (narrow ? 0.2 : 0));
  const height = margin.t + margin.b + (narrow ? 36 : 22) * (rows.length + 0.3);
  const overlay = { overlaying: "x", fixedrange: true };
  const top = { x: [], y: [], xaxis: "x3" };
  return plot(name, height, [...marks, ...columns, hovers, top], {
    margin,
    xaxis,
    xaxis2: { ...overlay, range: [0, 1], visible: false },
    xaxis3: { ...xaxis, ...overlay, side: "top", title: {}, showgrid: false, visible: isTall },
    yaxis: { range: [rows.length - 0.45, -0.75], visible: false, fixedrange: true },
    shapes: [stripes(striped)],
    hovermode: "y",
  });
}

/** @param {number[]} middles As one shape, since Plotly is slow with many. */
const stripes = (middles) => ({
  type: "path",
  xref: "paper",
  path: middles.map((y) => `M0,${y - 0.5}H1V${y + 0.5}H0Z`).join(""),
  fillcolor: colour("stripe"),
  line: { width: 0 },
  layer: "below",
});
