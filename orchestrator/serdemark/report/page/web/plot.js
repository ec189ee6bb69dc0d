// What all charts share. They are drawn one at a time after the text, so that the page answers.
import { make } from "./dom.js";
import { choose } from "./view.js";

/** @type {(() => Promise<void>)[]} */
const waiting = [];
const CONFIG = { displayModeBar: false, showTips: false, showAxisDragHandles: false };

/** @param {string} name One of the colours in `theme.css`. */
export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export const isNarrow = () => innerWidth < 700;

/**
 * Plotly reads tags, entities and `%{}` in its text.
 * @param {string} text
 */
export const literal = (text) => text.replace(/[&<>%]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/**
 * A click on a point whose `customdata` is a result's key opens that result.
 * @param {string} name What a screen reader says.
 * @param {number} height
 * @param {object[]} traces
 * @param {object} layout
 */
export function plot(name, height, traces, layout) {
  const element = make("div", { class: "plot", role: "img", "aria-label": name });
  element.style.height = `${height}px`;
  element.ariaBusy = "true";
  waiting.push(async () => {
    if (!element.isConnected) return;
    loadPlotly();
    const drawn = await Plotly.newPlot(element, traces, { ...theme(), height, ...layout }, CONFIG);
    drawn.on("plotly_click", ({ points }) => {
      const key = points.find((point) => point.customdata)?.customdata;
      if (key) choose({ case: key });
    });
    element.ariaBusy = "false";
  });
  if (waiting.length === 1) requestAnimationFrame(() => setTimeout(drawNext, 50));
  return element;
}

/** The library is most of the page, so it runs only once the text is in sight. */
function loadPlotly() {
  const source = document.getElementById("plotly");
  source?.replaceWith(make("script", {}, source.textContent));
}

async function drawNext() {
  try {
    await waiting[0]();
  } finally {
    waiting.shift();
    if (waiting.length) setTimeout(drawNext, 30);
  }
}

/** @param {Element} parent Plotly holds on to a chart until it is told to let go. */
export function release(parent) {
  for (const element of parent.querySelectorAll(".plot")) Plotly.purge(element);
}

const theme = () => ({
  paper_bgcolor: "transparent",
  plot_bgcolor: "transparent",
  font: { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("ink") },
  hoverlabel: {
    bgcolor: colour("card"),
    bordercolor: colour("muted"),
    font: { color: colour("ink") },
  },
  legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
  showlegend: false,
  dragmode: false,
});

/**
 * An axis that starts at zero, or is logarithmic and says so.
 * @param {string} title
 * @param {number[]} values
 * @param {(value: number) => string} word
 * @param {boolean} logarithmic
 * @param {number} most How many ticks there is room for.
 */
export function axis(title, values, word, logarithmic, most) {
  const positive = values.filter((value) => value > 0);
  const high = positive.reduce((a, b) => Math.max(a, b), positive[0] ?? 1);
  const low = positive.reduce((a, b) => Math.min(a, b), high);
  const ticks = logarithmic ? logTicks(low / 1.3, high * 1.3, most) : linearTicks(high, most);
  return {
    type: logarithmic ? "log" : "linear",
    range: logarithmic ? [Math.log10(low / 1.3), Math.log10(high * 1.3)] : [0, high * 1.04],
    title: { text: title + (logarithmic ? ", logarithmic" : ""), font: { color: colour("muted") } },
    tickvals: ticks,
    ticktext: ticks.map((tick) => (tick ? word(tick) : "0")),
    tickangle: 0,
    gridcolor: colour("line"),
    zerolinecolor: colour("line"),
    automargin: true,
  };
}

/** @type {(low: number, high: number, most: number) => number[]} */
function logTicks(low, high, most) {
  const first = Math.floor(Math.log10(low));
  const decades = Array.from(
    { length: Math.log10(high) - first + 1 },
    (_, at) => 10 ** (first + at),
  );
  const sets = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((steps) =>
    decades.flatMap((d) => steps.map((step) => step * d)).filter((t) => t >= low && t <= high),
  );
  const every = Math.ceil(sets[3].length / most);
  return sets.find((set) => set.length <= most) ?? sets[3].filter((_, at) => at % every === 0);
}

/** @type {(high: number, most: number) => number[]} */
function linearTicks(high, most) {
  const decade = 10 ** Math.floor(Math.log10(high / most));
  const step = decade * ([1, 2, 5].find((each) => high / (each * decade) < most) ?? 10);
  return Array.from({ length: high / step + 1 }, (_, at) => at * step);
}
