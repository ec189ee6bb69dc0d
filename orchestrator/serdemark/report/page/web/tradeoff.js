// Time against size, with the Pareto front.
import { make, note } from "./dom.js";
import { whyEmpty } from "./empty.js";
import { labelOf, named } from "./names.js";
import { byTime, paretoFront } from "./ranks.js";
import { axis, colour, isNarrow, literal, plot } from "./plot.js";
import { colourOf } from "./rowchart.js";
import { run, titleOf } from "./run.js";
import { duration, roundDuration, size } from "./formatting.js";

/** Shapes tell the languages apart where colours do not. */
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "star", "cross", "pentagon"];

/** @type {Section} */
export const tradeoff = {
  id: "tradeoff",
  title: "Time against size",
  reads: ["format", "axis"],
  draw(view) {
    const { shown, logarithmic } = view;
    const benchmarks = byTime(shown, "round_trip");
    if (!benchmarks.length) return [note(whyEmpty(view) ?? "No library here both writes and reads.")];
    const across = (/** @type {Benchmark} */ benchmark) => benchmark.size;
    const up = (/** @type {Benchmark} */ benchmark) => benchmark.times.round_trip.ns;
    const front = paretoFront(benchmarks, across, up);
    const line = {
      x: front.map(across),
      y: front.map(up),
      name: "Pareto front",
      mode: "lines+markers",
      line: { shape: "hv", color: colour("muted"), width: 1.5, dash: "dot" },
      marker: { symbol: "circle-open", size: 19, color: colour("ink") },
      hoverinfo: "skip",
    };
    const points = Object.keys(run.languages).flatMap((language, at) => {
      const own = benchmarks.filter((benchmark) => benchmark.language === language);
      if (!own.length) return [];
      return {
        x: own.map(across),
        y: own.map(up),
        name: literal(titleOf(language)),
        mode: "markers",
        marker: { color: colourOf(own[0]), symbol: SYMBOLS[at % SYMBOLS.length], size: 9 },
        customdata: own.map((benchmark) => benchmark.results.serialize.key),
        hovertext: own.map(
          (e) => `<b>${literal(labelOf(e))}</b><br>${duration(up(e))}, ${size(e.size)}`,
        ),
        hoverinfo: "text",
      };
    });
    const name = "Round trip against size. The front is listed below.";
    return [
      note(
        "Down and to the left is better. No library is both faster and smaller than a ringed one.",
      ),
      plot(name, 460, [line, ...points], {
        showlegend: true,
        margin: { l: 60, r: 10, t: 30, b: 50 },
        xaxis: axis("size", benchmarks.map(across), size, logarithmic, isNarrow() ? 4 : 9),
        yaxis: axis("round trip", benchmarks.map(up), roundDuration, logarithmic, 8),
      }),
      make("p", { class: "front" }, "The front, smallest first:", ...front.map((e) => named(e))),
    ];
  },
};
