// Time against size, with the Pareto front.
import { make, note } from "./dom.js";
import { emptyReason } from "./empty.js";
import { duration, roundDuration, size } from "./formatting.js";
import { labelOf, nameButton } from "./names.js";
import { scatter, svg } from "./plot.js";
import { byTime, paretoFront } from "./ranks.js";
import { run } from "./run.js";

/** @param {Benchmark} benchmark */
const pointOf = (benchmark) => ({
  x: benchmark.size,
  y: benchmark.times.round_trip,
  label: `${labelOf(benchmark)}: ${duration(benchmark.times.round_trip)}, ${size(benchmark.size)}`,
  key: benchmark.results.serialize.key,
});

/** @type {Section} */
export const tradeoff = {
  id: "tradeoff",
  title: "Time against size",
  reads: ["format", "axis"],
  draw(view) {
    const { shown, logarithmic } = view;
    const benchmarks = byTime(shown, "round_trip");
    if (!benchmarks.length)
      return [note(emptyReason(view) ?? "No library here both writes and reads.")];
    const front = paretoFront(
      benchmarks,
      (benchmark) => benchmark.size,
      ({ times }) => times.round_trip,
    );
    const series = Object.entries(run.languages).map(([name, { title, colour }], shape) => ({
      ...{ name: title, colour, shape },
      points: benchmarks.filter(({ language }) => language === name).map(pointOf),
    }));
    const chart = scatter({
      name: "Round trip against size. The front is listed below.",
      size: [Math.min(innerWidth - 44, 1210), 460],
      x: { title: "size", formatter: size, logarithmic },
      y: { title: "round trip", formatter: roundDuration, logarithmic },
      series: series.filter(({ points }) => points.length),
      radius: 4.5,
      underlay(project) {
        const positions = front.map(pointOf).map(project);
        const steps = positions.map(([x, y], index) => (index ? `H${x}V${y}` : `M${x} ${y}`));
        const rings = positions.map(([cx, cy]) => svg("circle", { cx, cy, r: 10 }));
        return [svg("path", { class: "guide", d: steps.join("") }), ...rings];
      },
    });
    return [
      note(
        "Down and to the left is better. No library is both faster and smaller than a circled one. Select a point for its name and details.",
      ),
      chart,
      make(
        "p",
        { class: "front" },
        "The front, smallest first:",
        ...front.map((benchmark) => nameButton(benchmark)),
      ),
    ];
  },
};
