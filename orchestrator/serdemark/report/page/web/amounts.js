// Memory and the cold start: one figure for each library.
import { note } from "./dom.js";
import { isNarrow } from "./plot.js";
import { colourOf, legend, rowChart } from "./rowchart.js";
import { run } from "./run.js";
import { duration, roundDuration, size } from "./words.js";

/**
 * @param {object} kind
 * @param {"allocated" | "cold"} kind.key
 * @param {string} kind.title
 * @param {string} kind.quantity
 * @param {string} kind.meaning
 * @param {string} kind.absent
 * @param {(value: number) => string} kind.word
 * @param {(value: number) => string} kind.tick
 * @returns {Section}
 */
const section = ({ key, title, quantity, meaning, absent, word, tick }) => ({
  id: key,
  title,
  reads: ["format", "operation", "axis"],
  draw({ shown, operation, logarithmic }) {
    const able = shown.filter((entry) => entry.cases[operation]);
    const known = able
      .flatMap((entry) => {
        const value = entry.cases[operation][key];
        return value === undefined ? [] : [{ entry, value }];
      })
      .sort((a, b) => a.value - b.value);
    if (!known.length) return [note(absent)];
    const rows = known.map(({ entry, value }) => {
      const figure = word(value);
      return { entry, key: entry.cases[operation].key, figure, hover: figure };
    });
    const values = known.map(({ value }) => value);
    const color = known.map(({ entry }) => colourOf(entry));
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
      legend(known.map(({ entry }) => entry)),
      rowChart(`${title}. The table has the figures.`, rows, [marks], scale, logarithmic),
    ];
  },
});

export const memory = section({
  key: "allocated",
  title: "Memory",
  quantity: "bytes allocated",
  meaning: "the bytes that one operation allocates. Runtimes count these in their own ways.",
  absent: "No library here has a count of the bytes that it allocates.",
  word: size,
  tick: size,
});

export const cold = section({
  key: "cold",
  title: "Cold start",
  quantity: "time",
  meaning: "the set-up and the first call, in a fresh process.",
  absent:
    "Not measured here. Cold calls are timed for serialize and deserialize, through a library's " +
    "first API, with the default profile or with --cold.",
  word: duration,
  tick: roundDuration,
});
