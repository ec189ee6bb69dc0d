// The charts of points, which Plotly draws. Each waits until it is about to come into sight.
import { make } from "./dom.js";
import { scaleOf } from "./scale.js";
import { choose } from "./view.js";

/** @type {Map<Element, () => Promise<void>>} */
const waiting = new Map();
const watcher = new IntersectionObserver(drawThoseInSight, { rootMargin: "300px" });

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
 * A click on a point whose `customdata` is a result's key opens that result. Under a finger the
 * chart is only a picture, since Plotly would take a swipe for a click.
 * @param {string} name What a screen reader says.
 * @param {number} height
 * @param {object[]} traces
 * @param {object} layout
 */
export function plot(name, height, traces, layout) {
  const element = make("div", { class: "plot", role: "img", "aria-label": name });
  element.style.height = `${height}px`;
  waiting.set(element, async () => {
    element.ariaBusy = "true";
    loadPlotly();
    const staticPlot = matchMedia("(pointer: coarse)").matches;
    const config = { displayModeBar: false, showTips: false, showAxisDragHandles: false, staticPlot };
    const drawn = await Plotly.newPlot(element, traces, { ...theme(), height, ...layout }, config);
    drawn.on("plotly_click", ({ points }) => {
      const key = points.find((point) => point.customdata)?.customdata;
      if (key) choose({ case: key });
    });
    element.ariaBusy = "false";
  });
  watcher.observe(element);
  return element;
}

/** @param {IntersectionObserverEntry[]} entries */
function drawThoseInSight(entries) {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    waiting.get(target)?.();
    waiting.delete(target);
  }
}

/** The library is most of the page, so it runs only once a chart needs it. */
function loadPlotly() {
  const source = document.getElementById("plotly");
  source?.replaceWith(make("script", {}, source.textContent));
}

/** @param {Element} parent Plotly holds on to a chart that it drew until it is told to let go. */
export function release(parent) {
  for (const element of parent.querySelectorAll(".plot")) {
    watcher.unobserve(element);
    if (!waiting.delete(element)) Plotly.purge(element);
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
 * @param {(value: number) => string} word
 * @param {boolean} logarithmic
 * @param {number} most How many ticks there is room for.
 */
export function axis(title, values, word, logarithmic, most) {
  const { low, high, ticks } = scaleOf(values, logarithmic, most);
  return {
    type: logarithmic ? "log" : "linear",
    range: logarithmic ? [Math.log10(low), Math.log10(high)] : [low, high],
    title: { text: title + (logarithmic ? ", logarithmic" : ""), font: { color: colour("muted") } },
    tickvals: ticks,
    ticktext: ticks.map((tick) => (tick ? word(tick) : "0")),
    tickangle: 0,
    gridcolor: colour("line"),
    zerolinecolor: colour("line"),
    automargin: true,
  };
}
