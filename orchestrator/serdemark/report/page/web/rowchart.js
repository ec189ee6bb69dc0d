// A chart with a row for each library: its name, its marks and its figure.
import { make } from "./dom.js";
import { swatch } from "./names.js";
import { axis, colour, isNarrow, literal, plot } from "./plot.js";
import { distinct, run, titleOf } from "./run.js";

/**
 * @typedef {{ entry: Entry, key: string, figure: string, hover: string }} Row
 * @typedef {{ title: string, values: number[], word: (value: number) => string }} Scale
 */

/** @param {Entry} entry */
export const colourOf = (entry) => run.languages[entry.language].colour;

/** @param {Entry[]} entries */
export const legend = (entries) =>
  make(
    "p",
    { class: "legend" },
    ...distinct(entries.map((entry) => entry.language))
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
  const places = rows.map((_, at) => at);
  const xaxis = axis(scale.title, scale.values, scale.word, logarithmic, narrow ? 4 : 9);
  const hovers = {
    x: rows.map(() => 0.5),
    y: places,
    xaxis: "x2",
    mode: "markers",
    marker: { opacity: 0 },
    customdata: rows.map((row) => row.key),
    hovertext: rows.map((row) => `<b>${literal(row.entry.label)}</b><br>${row.hover}`),
    hoverinfo: "text",
  };
  /** @type {(x: number, shift: number, side: string, text: string[]) => object} */
  const column = (x, shift, side, text) => ({
    x: rows.map(() => x),
    y: places.map((at) => at + shift),
    xaxis: "x2",
    mode: "text",
    text,
    textposition: `middle ${side}`,
    cliponaxis: false,
    hoverinfo: "skip",
  });
  const labels = rows.map((row) => `${literal(row.entry.label)}\u2002`);
  const figures = rows.map((row) => `\u2002${row.figure}`);
  const columns = narrow
    ? [column(0, -0.42, "right", labels), column(1, -0.42, "left", figures)]
    : [column(0, 0, "left", labels), column(1, 0, "right", figures)];
  const longest = (/** @type {(row: Row) => string} */ text) =>
    16 + 6.6 * Math.max(...rows.map((row) => text(row).length));
  const isTall = rows.length > 20;
  const margin = {
    l: narrow ? 8 : longest((row) => row.entry.label),
    r: narrow ? 8 : longest((row) => row.figure),
    t: isTall ? 24 : 4,
    b: 48,
  };
  const striped = places.filter((at) => at % 2 === 0).map((at) => at - (narrow ? 0.2 : 0));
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
