// One result's samples, in the order in which they were taken.
import { note, prose } from "./dom.js";
import { count, duration, roundDuration } from "./formatting.js";
import { scatter, svg } from "./plot.js";

const USES = {
  warmup: { name: "warm-up block", shape: 3, colour: "var(--muted)" },
  counted: { name: "counted", shape: 0, colour: "var(--accent)" },
  noisy: { name: "noisy block", shape: 5, colour: "var(--warning)" },
  collection: { name: "with a collection", shape: 2, colour: "var(--violet)" },
  spare: { name: "quiet, but not counted", shape: 1, colour: "var(--ink)" },
};

/**
 * @param {Stretch[]} stretches
 * @param {boolean} logarithmic
 */
export function samplesChart(stretches, logarithmic) {
  /** @type {number[]} */
  const processBoundaries = [];
  let sampleCount = 0;
  const points = stretches.flatMap(([process, use, total, times], index) => {
    if (index && process !== stretches[index - 1][0]) processBoundaries.push(sampleCount + 0.5);
    const start = sampleCount + 1;
    sampleCount += total;
    return times.map((ns, offset) => ({ use, ns, x: start + (offset * total) / times.length }));
  });
  const series = Object.entries(USES).map(([use, style]) => ({
    ...style,
    points: points
      .filter((point) => point.use === use)
      .map(({ x, ns }) => ({ x, y: ns, label: `${duration(ns)}, ${style.name}` })),
  }));
  return [
    scatter({
      name: "The samples in order",
      size: [Math.min(0.96 * innerWidth - 26, 930), 340],
      x: { title: "in order", formatter: count, logarithmic: false },
      y: { title: "time", formatter: roundDuration, logarithmic },
      series: series.filter((entry) => entry.points.length),
      radius: 2.2,
      underlay: (project, top, bottom) =>
        processBoundaries.map((x) =>
          svg("path", { class: "guide", d: `M${project({ x, y: 1 })[0]} ${top}V${bottom}` }),
        ),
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
