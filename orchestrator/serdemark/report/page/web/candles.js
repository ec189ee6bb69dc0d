// The OHLC charts: of all the libraries shown, and of one format across languages.
import { menu } from "./controls.js";
import { note } from "./dom.js";
import { departures } from "./names.js";
import { byTime } from "./ranks.js";
import { colour, isNarrow } from "./plot.js";
import { colourOf, legend, rowChart } from "./rowchart.js";
import { distinct, run } from "./run.js";
import { chosen, formatsOf } from "./view.js";
import { duration, roundDuration } from "./formatting.js";

const MARKS = ["low", "open", "median", "close", "high"];

/** @type {Section} */
export const candles = {
  id: "times",
  title: "Times",
  reads: ["format", "operation", "axis"],
  draw: (view) => [
    note(
      `${run.operations[view.operation] ?? "Times"}: ${view.scenario.payload}. Whiskers: the fastest ` +
        "and the slowest sample. Body: the middle 60%. Mark: the median. " +
        (view.scenario.gc === "included" ? "The times and the order are the means'. " : "") +
        "† A sample is the mean of a batch. * Flagged. Click a row for its samples and its code.",
    ),
    ...chart(view, byTime(view.shown, view.operation)),
  ],
};

/** @param {View} view The formats that most languages have come first. */
function widespread(view) {
  const reach = (/** @type {string} */ format) =>
    distinct(view.allowed.filter((e) => e.format === format).map((e) => e.language)).length;
  return formatsOf(view.allowed).sort((a, b) => reach(b) - reach(a));
}

/** @param {View} view */
const acrossOf = (view) =>
  chosen(view.params, "across", view.format ? [view.format] : widespread(view));

/** @type {Section} */
export const across = {
  id: "across",
  title: "One format across languages",
  reads: ["across", "format", "operation", "axis"],
  controls: [menu("Format", "across", (v) => [v.format ? [] : widespread(v), acrossOf(v)])],
  draw(view) {
    const own = byTime(
      view.allowed.filter((e) => e.format === acrossOf(view)),
      view.operation,
    );
    const languages = distinct(own.map((benchmark) => benchmark.language));
    const grouped = languages.flatMap((name) => own.filter((benchmark) => benchmark.language === name));
    const subject = `${run.operations[view.operation]}: ${acrossOf(view)}`;
    return [
      own.length > 0 && note(`${subject}. Languages are in the order of their fastest library.`),
      ...chart(view, grouped),
    ];
  },
};

/**
 * @param {View} view
 * @param {Benchmark[]} benchmarks
 */
function chart({ operation, logarithmic, scenario }, benchmarks) {
  if (!benchmarks.length) return [note("No measured library passes the filters.")];
  const rows = benchmarks.map((benchmark) => {
    const { key, marks, batch, flags } = benchmark.results[operation];
    const signs = (batch > 1 ? "†" : "") + (flags.length ? "*" : "");
    const hover = [...marks.map((ns, at) => `${MARKS[at]} ${duration(ns)}`), ...flags].join("<br>");
    return { benchmark, key, value: `${duration(benchmark.times[operation].ns)} ${signs}`.trim(), hover };
  });
  const mark = (/** @type {Benchmark[]} */ own, /** @type {number} */ at) =>
    own.map((benchmark) => benchmark.results[operation].marks[at]);
  const boxes = distinct(benchmarks.map((benchmark) => benchmark.language)).map((language) => {
    const own = benchmarks.filter((benchmark) => benchmark.language === language);
    const [lowerfence, q1, median, q3, upperfence] = MARKS.map((_, at) => mark(own, at));
    return {
      ...{ type: "box", orientation: "h", lowerfence, q1, median, q3, upperfence },
      y: own.map((benchmark) => benchmarks.indexOf(benchmark)),
      width: isNarrow() ? 0.3 : 0.56,
      whiskerwidth: 0,
      fillcolor: colourOf(own[0]),
      line: { color: colourOf(own[0]), width: 2.5 },
      hoverinfo: "skip",
    };
  });
  const medians = {
    x: mark(benchmarks, 2),
    y: benchmarks.map((_, at) => at),
    mode: "markers",
    marker: { symbol: "line-ns", size: 6, line: { width: 1.2, color: colour("ink") } },
    hoverinfo: "skip",
  };
  const values = [...mark(benchmarks, 0), ...mark(benchmarks, 4)];
  const scale = { title: "time (less is better)", values, word: roundDuration };
  const name = `Time to ${operation} ${scenario.payload}. The table has the numbers.`;
  const drawn = rowChart(name, rows, [...boxes, medians], scale, logarithmic);
  return [legend(benchmarks), drawn, note(departures(benchmarks))];
}
