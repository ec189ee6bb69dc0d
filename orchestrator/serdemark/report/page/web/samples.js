// One result's samples, in the order in which they were taken.
import { note, prose } from "./dom.js";
import { axis, colour, plot } from "./plot.js";
import { duration, roundDuration } from "./formatting.js";

const USES = {
  warmup: { name: "warm-up block", symbol: "triangle-up-open", tone: "muted" },
  counted: { name: "counted", symbol: "circle", tone: "accent" },
  noisy: { name: "noisy block", symbol: "x", tone: "warning" },
  collection: { name: "with a collection", symbol: "diamond", tone: "violet" },
  spare: { name: "quiet, in a noisy process", symbol: "square-open", tone: "ink" },
};

/**
 * @param {Stretch[]} stretches
 * @param {boolean} logarithmic
 */
export function samplesChart(stretches, logarithmic) {
  /** @type {number[]} */
  const processBoundaries = [];
  let sampleCount = 0;
  const points = stretches.flatMap(([process, use, count, times], index) => {
    if (index && process !== stretches[index - 1][0]) processBoundaries.push(sampleCount + 0.5);
    const start = sampleCount + 1;
    sampleCount += count;
    return times.map((ns, offset) => ({ use, ns, x: start + (offset * count) / times.length }));
  });
  const traces = Object.entries(USES).flatMap(([use, { name, symbol, tone }]) => {
    const matching = points.filter((point) => point.use === use);
    if (!matching.length) return [];
    return {
      name,
      x: matching.map((point) => point.x),
      y: matching.map((point) => point.ns),
      mode: "markers",
      marker: { symbol, color: colour(tone), size: 5 },
      hovertext: matching.map((point) => `${duration(point.ns)}, ${name}`),
      hoverinfo: "text",
    };
  });
  const line = { color: colour("muted"), width: 1, dash: "dot" };
  const title = { text: "in order", font: { color: colour("muted") } };
  return [
    plot("The samples in order", 340, traces, {
      showlegend: true,
      margin: { l: 60, r: 10, t: 30, b: 44 },
      xaxis: { title, showgrid: false, zeroline: false },
      yaxis: axis(
        "time",
        points.map((point) => point.ns),
        roundDuration,
        logarithmic,
        7,
      ),
      shapes: processBoundaries.map((x) => ({
        type: "line",
        x0: x,
        x1: x,
        yref: "paper",
        y0: 0,
        y1: 1,
        line,
      })),
    }),
    note(
      "Only counted samples contribute to the result. Warm-up shows one point per block.",
      processBoundaries.length > 0 && " A dotted line marks the start of a new process.",
      points.length < sampleCount &&
        prose(
          ` To keep the page small, this shows the minimum and maximum per interval: ${points.length} of ` +
            `${sampleCount} points. \`serdemark export --raw\` has every sample.`,
        ),
    ),
  ];
}
