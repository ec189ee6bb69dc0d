// Scatter charts, drawn as SVG.
import { make } from "./dom.js";
import { scaleOf } from "./scale.js";
import { setParams } from "./view.js";

/**
 * @typedef {{ x: number, y: number, label?: string, key?: string }} Point A point with the `key` of
 *   a result opens that result.
 * @typedef {{ name: string, colour: string, shape: number, points: Point[] }} Series
 * @typedef {{ title: string, formatter: (value: number) => string, logarithmic: boolean }} Axis
 * @typedef {(point: Point) => [x: number, y: number]} Projection
 */

const MARGIN = { left: 62, right: 14, top: 12, bottom: 42 };
/** Marker outlines around the origin, which distinguish series without relying on colour. */
const SHAPES = [
  "m-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "m-.9-.9h1.8v1.8h-1.8z",
  "m0-1.25l1.25 1.25l-1.25 1.25l-1.25-1.25z",
  "m0-1.2l1.2 2.1h-2.4z",
  "m0 1.2l1.2-2.1h-2.4z",
  "m-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z",
  "m1.2 0l-2.1 1.2v-2.4z",
  "m-1.2 0l2.1 1.2v-2.4z",
];

export const isNarrow = () => innerWidth < 700;

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {object} chart
 * @param {string} chart.name The accessible name.
 * @param {[width: number, height: number]} chart.size In pixels.
 * @param {Axis} chart.x
 * @param {Axis} chart.y
 * @param {Series[]} chart.series
 * @param {number} chart.radius
 * @param {(project: Projection, top: number, bottom: number) => SVGElement[]} chart.underlay
 */
export function scatter({ name, size: [width, height], x, y, series, radius, underlay }) {
  const points = series.flatMap((entry) => entry.points);
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const across = scaleOf(
    points.map((point) => point.x),
    x.logarithmic,
    isNarrow() ? 4 : 9,
  );
  const up = scaleOf(
    points.map((point) => point.y),
    y.logarithmic,
    7,
  );
  const toX = (/** @type {number} */ value) =>
    MARGIN.left + across.position(value) * (right - MARGIN.left);
  const toY = (/** @type {number} */ value) => bottom - up.position(value) * (bottom - MARGIN.top);
  /** @type {Projection} */
  const project = (point) => [toX(point.x), toY(point.y)];
  const grid = [
    ...across.ticks.flatMap((tick) => [
      svg("path", { class: "rule", d: `M${toX(tick)} ${MARGIN.top}V${bottom}` }),
      svg("text", { x: toX(tick), y: bottom + 16 }, tickLabel(x, tick)),
    ]),
    ...up.ticks.flatMap((tick) => [
      svg("path", { class: "rule", d: `M${MARGIN.left} ${toY(tick)}H${right}` }),
      svg("text", { class: "end", x: MARGIN.left - 4, y: toY(tick) + 4 }, tickLabel(y, tick)),
    ]),
    svg("text", { x: (MARGIN.left + right) / 2, y: height - 6 }, axisTitle(x)),
    svg("text", { transform: `translate(10 ${bottom / 2}) rotate(-90)` }, axisTitle(y)),
  ];
  const marks = series.map((entry) =>
    svg(
      "g",
      { class: "series", fill: entry.colour },
      ...entry.points.map((point) => marker(entry, point, project(point), radius)),
    ),
  );
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": name };
  const chart = svg("svg", attributes, ...grid, ...underlay(project, MARGIN.top, bottom), ...marks);
  return make(
    "figure",
    { class: "plot" },
    make("p", { class: "legend" }, ...series.map(legendEntry)),
    chart,
  );
}

/** @type {(axis: Axis, tick: number) => string} */
const tickLabel = ({ formatter }, tick) => (tick ? formatter(tick) : "0");

/** @param {Axis} axis */
const axisTitle = ({ title, logarithmic }) => title + (logarithmic ? ", logarithmic" : "");

/** @type {(series: Series, point: Point, position: number[], radius: number) => SVGElement} */
function marker({ shape }, { label, key }, [x, y], radius) {
  const attributes = {
    d: SHAPES[shape % SHAPES.length],
    transform: `translate(${x} ${y}) scale(${radius})`,
  };
  const element = svg("path", attributes, ...(label ? [svg("title", {}, label)] : []));
  if (key) {
    element.classList.add("opens");
    element.addEventListener("click", () => setParams({ case: key }));
  }
  return element;
}

/** @param {Series} series */
const legendEntry = (series) =>
  make(
    "span",
    {},
    svg(
      "svg",
      { width: 16, height: 12, fill: series.colour },
      marker(series, { x: 0, y: 0 }, [6, 6], 4.5),
    ),
    series.name,
  );
