// Plotly scatter charts. Each is drawn lazily, shortly before it scrolls into view.
import { make } from "./dom.js";
import { scaleOf } from "./scale.js";
import { setParams } from "./view.js";

/** @type {Map<Element, () => Promise<void>>} */
const pendingDraws = new Map();
const observer = new IntersectionObserver(drawVisible, { rootMargin: "300px" });

/** @param {string} name One of the colours in `theme.css`. */
export const colour = (name) =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export const isNarrow = () => innerWidth < 700;

/**
 * Escapes text for Plotly, which interprets tags, entities and `%{}`.
 * @param {string} text
 */
export const escapePlotly = (text) => text.replace(/[&<>%]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/**
 * Creates a chart. Clicking a point opens the result whose key is its `customdata`. On a touch
 * screen the chart is static, because Plotly would treat a swipe as a click.
 * @param {string} name The accessible name.
 * @param {number} height
 * @param {object[]} traces
 * @param {object} layout
 */
export function plot(name, height, traces, layout) {
  const element = make("div", { class: "plot", role: "img", "aria-label": name });
  element.style.height = `${height}px`;
  pendingDraws.set(element, async () => {
    element.ariaBusy = "true";
    loadPlotly();
    const staticPlot = matchMedia("(pointer: coarse)").matches;
    const config = {
      displayModeBar: false,
      showTips: false,
      showAxisDragHandles: false,
      staticPlot,
    };
    const chart = await Plotly.newPlot(element, traces, { ...theme(), height, ...layout }, config);
    chart.on("plotly_click", ({ points }) => {
      const key = points.find((point) => point.customdata)?.customdata;
      if (key) setParams({ case: key });
    });
    element.ariaBusy = "false";
  });
  observer.observe(element);
  return element;
}

/** @param {IntersectionObserverEntry[]} entries */
function drawVisible(entries) {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    observer.unobserve(target);
    pendingDraws.get(target)?.();
    pendingDraws.delete(target);
  }
}

/** Evaluates Plotly on first use, because it makes up most of the page. */
function loadPlotly() {
  const source = document.getElementById("plotly");
  source?.replaceWith(make("script", {}, source.textContent));
}

/** @param {Element} parent Frees its charts, which Plotly retains until they are purged. */
export function disposePlots(parent) {
  for (const element of parent.querySelectorAll(".plot")) {
    observer.unobserve(element);
    if (!pendingDraws.delete(element)) Plotly.purge(element);
  }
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
 * @param {string} title
 * @param {number[]} values
 * @param {(value: number) => string} formatter
 * @param {boolean} logarithmic
 * @param {number} maxTicks
 */
export function axis(title, values, formatter, logarithmic, maxTicks) {
  const { low, high, ticks } = scaleOf(values, logarithmic, maxTicks);
  return {
    type: logarithmic ? "log" : "linear",
    range: logarithmic ? [Math.log10(low), Math.log10(high)] : [low, high],
    title: { text: title + (logarithmic ? ", logarithmic" : ""), font: { color: colour("muted") } },
    tickvals: ticks,
    ticktext: ticks.map((tick) => (tick ? formatter(tick) : "0")),
    tickangle: 0,
    gridcolor: colour("line"),
    zerolinecolor: colour("line"),
    automargin: true,
  };
}
