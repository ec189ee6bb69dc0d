// Memory and the cold start: one number for each library.
import { note } from "./dom.js";
import { isNarrow } from "./plot.js";
import { colourOf, legend, rowChart } from "./rowchart.js";
import { run } from "./run.js";
import { duration, roundDuration, size } from "./formatting.js";

/**
 * @param {object} kind
 * @param {string} kind.id
 * @param {string} kind.key The key of a metric.
 * @param {string} kind.title
 * @param {string} kind.quantity
 * @param {string} kind.meaning
 * @param {string} kind.absent
 * @param {(value: number) => string} kind.word
 * @param {(value: number) => string} kind.tick
 * @returns {Section}
 */
const section = ({ id, key, title, quantity, meaning, absent, word, tick }) => ({
  id,
  title,
  reads: ["format", "operation", "axis"],
  draw({ shown, operation, logarithmic }) {
    const able = shown.filter((benchmark) => benchmark.results[operation]);
    const known = able
      .flatMap((benchmark) => {
        const value = benchmark.results[operation].metrics[key];
        return value === undefined ? [] : [{ benchmark, value }];
      })
      .sort((a, b) => a.value - b.value);
    if (!known.length) return [note(absent)];
    const rows = known.map(({ benchmark, value }) => {
      const text = word(value);
      return { benchmark, key: benchmark.results[operation].key, value: text, hover: text };
    });
    const values = known.map(({ value }) => value);
    const color = known.map(({ benchmark }) => colourOf(benchmark));
    // A bar's length means nothing on a logarithmic axis, so there only its end is drawn.
    const shape = logarithmic
      ? { mode: "markers", marker: { color, size: 10 } }
      : { type: "bar", orientation: "h", marker: { color }, width: isNarrow() ? 0.3 : 0.6 };
    const marks = { ...shape, x: values, y: rows.map((_, at) => at), hoverinfo: "skip" };
    const scale = { title: `${quantity} (less is better)`, values, word: tick };
    const missing = able.length - known.length;
    return [
      note(
        `${run.operations[operation]}: ${meaning}`,
        missing > 0 && ` It is not known for ${missing} more.`,
      ),
      legend(known.map(({ benchmark }) => benchmark)),
      rowChart(`${title}. The table has the numbers.`, rows, [marks], scale, logarithmic),
    ];
  },
});

export const memory = section({
  id: "allocated",
  key: "allocated_bytes",
  title: "Memory",
  quantity: "bytes allocated",
  meaning: "the bytes that one operation allocates. Runtimes count these in their own ways.",
  absent: "No library here has a count of the bytes that it allocates.",
  word: size,
  tick: size,
});

export const cold = section({
  id: "cold",
  key: "cold_ns",
  title: "Cold start",
  quantity: "time",
  meaning: "the set-up and the first call, in a fresh process.",
  absent:
    "Not measured here. Cold calls are timed for serialize and deserialize, through a library's " +
    "first API, with the default profile or with --cold.",
  word: duration,
  tick: roundDuration,
});
