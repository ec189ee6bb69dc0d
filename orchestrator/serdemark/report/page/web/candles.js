// The OHLC charts: of all the libraries shown, and of one format across languages.
import { menu } from "./controls.js";
import { note } from "./dom.js";
import { departures } from "./names.js";
import { byTime } from "./ranks.js";
import { whyEmpty } from "./empty.js";
import { candleKey, rowChart } from "./rowchart.js";
import { distinct, run } from "./run.js";
import { chosen, formatsOf } from "./view.js";
import { CANDLE_MARKS, duration, roundDuration } from "./formatting.js";

/** @type {Section} */
export const candles = {
  id: "times",
  title: "Times",
  reads: ["format", "operation", "axis"],
  draw: (view) => [
    view.scenario.payload &&
      note(
        `${run.operations[view.operation] ?? "Times"}: ${view.scenario.payload}. Each candle spans ` +
          "its library's samples, and its body the middle 60% of them. " +
          (view.scenario.gc === "included" ? "Times and ranking use the mean. " : "") +
          "Click a row for its samples and source code.",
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
function chart(view, benchmarks) {
  const { operation } = view;
  if (!benchmarks.length) return [note(whyEmpty(view) ?? `None of these libraries has ${operation}.`)];
  const rows = benchmarks.map((benchmark) => {
    const { marks, batch } = benchmark.results[operation];
    const value = duration(benchmark.times[operation].ns) + (batch > 1 ? " †" : "");
    const hover = marks.map((ns, at) => `${CANDLE_MARKS[at]}: ${duration(ns)}`).join("\n");
    return { benchmark, marks, value, hover };
  });
  return [
    candleKey(),
    rowChart(rows, { title: "time", word: roundDuration }, view),
    note(
      rows.some(({ value }) => value.includes("†")) && "† A sample is the mean of a batch of calls. ",
      departures(benchmarks),
    ),
  ];
}
