// Time against size, with the Pareto front.
import { make, note } from "./dom.js";
import { emptyReason } from "./empty.js";
import { labelOf, nameButton } from "./names.js";
import { byTime, paretoFront } from "./ranks.js";
import { axis, colour, isNarrow, escapePlotly, plot } from "./plot.js";
import { colourOf } from "./rowchart.js";
import { run, titleOf } from "./run.js";
import { duration, roundDuration, size } from "./formatting.js";

/** Marker shapes, which distinguish languages without relying on colour. */
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star", "cross", "pentagon"];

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
    const sizeOf = (/** @type {Benchmark} */ benchmark) => benchmark.size;
    const timeOf = (/** @type {Benchmark} */ benchmark) => benchmark.times.round_trip;
    const front = paretoFront(benchmarks, sizeOf, timeOf);
    const line = {
      x: front.map(sizeOf),
      y: front.map(timeOf),
      name: "Pareto front",
      mode: "lines+markers",
      line: { shape: "hv", color: colour("muted"), width: 1.5, dash: "dot" },
      marker: { symbol: "circle-open", size: 19, color: colour("ink") },
      hoverinfo: "skip",
    };
    const points = Object.keys(run.languages).flatMap((language, index) => {
      const matching = benchmarks.filter((benchmark) => benchmark.language === language);
      if (!matching.length) return [];
      return {
        x: matching.map(sizeOf),
        y: matching.map(timeOf),
        name: escapePlotly(titleOf(language)),
        mode: "markers",
        marker: { color: colourOf(matching[0]), symbol: SYMBOLS[index % SYMBOLS.length], size: 9 },
        customdata: matching.map((benchmark) => benchmark.results.serialize.key),
        hovertext: matching.map(
          (benchmark) =>
            `<b>${escapePlotly(labelOf(benchmark))}</b><br>${duration(timeOf(benchmark))}, ${size(benchmark.size)}`,
        ),
        hoverinfo: "text",
      };
    });
    const name = "Round trip against size. The front is listed below.";
    return [
      note(
        "Down and to the left is better. No library is both faster and smaller than a circled one.",
      ),
      plot(name, 460, [line, ...points], {
        showlegend: true,
        margin: { l: 60, r: 10, t: 30, b: 50 },
        xaxis: axis("size", benchmarks.map(sizeOf), size, logarithmic, isNarrow() ? 4 : 9),
        yaxis: axis("round trip", benchmarks.map(timeOf), roundDuration, logarithmic, 8),
      }),
      make(
        "p",
        { class: "front" },
        "The front, smallest first:",
        ...front.map((benchmark) => nameButton(benchmark)),
      ),
    ];
  },
};
