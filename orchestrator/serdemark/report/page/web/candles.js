// The candlestick charts: one of all selected libraries, and one of a format across languages.
import { menu } from "./controls.js";
import { note } from "./dom.js";
import { describeCaveats } from "./names.js";
import { byTime } from "./ranks.js";
import { emptyReason } from "./empty.js";
import { candleKey, rowChart } from "./rowchart.js";
import { distinct, run } from "./run.js";
import { selectedOption, formatsOf } from "./view.js";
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

/** @param {View} view Returns the formats, sorted by how many languages support them. */
function formatsByReach(view) {
  const languageCount = (/** @type {string} */ format) =>
    new Set(view.allowed.filter((other) => other.format === format).map(({ language }) => language))
      .size;
  return formatsOf(view.allowed).sort((a, b) => languageCount(b) - languageCount(a));
}

/** @param {View} view */
const comparedFormat = (view) =>
  selectedOption(view.params, "across", view.format ? [view.format] : formatsByReach(view));

/** @type {Section} */
export const across = {
  id: "across",
  title: "One format across languages",
  reads: ["across", "format", "operation", "axis"],
  controls: [
    menu("Format", "across", (view) => [
      view.format ? [] : formatsByReach(view),
      comparedFormat(view),
    ]),
  ],
  draw(view) {
    const benchmarks = byTime(
      view.allowed.filter((benchmark) => benchmark.format === comparedFormat(view)),
      view.operation,
    );
    const languages = distinct(benchmarks.map((benchmark) => benchmark.language));
    const grouped = languages.flatMap((name) =>
      benchmarks.filter((benchmark) => benchmark.language === name),
    );
    const subject = `${run.operations[view.operation]}: ${comparedFormat(view)}`;
    return [
      benchmarks.length > 0 && note(`${subject}. Languages are sorted by their fastest library.`),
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
  if (!benchmarks.length)
    return [note(emptyReason(view) ?? `None of these libraries has ${operation}.`)];
  const rows = benchmarks.map((benchmark) => {
    const { marks, batch } = benchmark.results[operation];
    const value = duration(benchmark.times[operation]) + (batch > 1 ? " †" : "");
    const hover = marks.map((ns, index) => `${CANDLE_MARKS[index]}: ${duration(ns)}`).join("\n");
    return { benchmark, marks, value, hover };
  });
  return [
    candleKey(),
    rowChart(rows, { title: "time", formatter: roundDuration }, view),
    note(
      rows.some(({ value }) => value.includes("†")) &&
        "† A sample is the mean of a batch of calls. ",
      describeCaveats(benchmarks),
    ),
  ];
}
