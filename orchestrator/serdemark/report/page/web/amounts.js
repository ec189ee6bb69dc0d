// The Memory and Cold start sections, which chart one number per library.
import { note, prose } from "./dom.js";
import { emptyReason } from "./empty.js";
import { rowChart } from "./rowchart.js";
import { distinct, run, titleOf } from "./run.js";
import { duration, formatList, roundDuration, size } from "./formatting.js";

/**
 * Creates a section that charts one metric.
 * @param {object} options
 * @param {string} options.id
 * @param {string} options.key The key of a metric.
 * @param {string} options.title
 * @param {string} options.quantity
 * @param {string} options.description
 * @param {string} options.emptyMessage
 * @param {(value: number) => string} options.formatValue
 * @param {(value: number) => string} options.formatTick
 * @returns {Section}
 */
const section = ({
  id,
  key,
  title,
  quantity,
  description,
  emptyMessage,
  formatValue,
  formatTick,
}) => ({
  id,
  title,
  reads: ["format", "operation", "axis"],
  draw(view) {
    const candidates = view.shown.filter((benchmark) => benchmark.results[view.operation]);
    const rows = candidates
      .flatMap((benchmark) => {
        const amount = benchmark.results[view.operation].metrics[key];
        if (amount === undefined) return [];
        return {
          benchmark,
          marks: [amount],
          value: formatValue(amount),
          hover: formatValue(amount),
        };
      })
      .sort((a, b) => a.marks[0] - b.marks[0]);
    if (!rows.length) return [note(emptyReason(view) ?? prose(emptyMessage))];
    const missing = candidates.filter((candidate) =>
      rows.every(({ benchmark }) => benchmark !== candidate),
    );
    const languages = distinct(missing.map(({ language }) => titleOf(language)));
    return [
      note(
        `${run.operations[view.operation]}: ${description}`,
        missing.length > 0 &&
          ` No value is available for ${missing.length} more, in ${formatList(languages)}.`,
      ),
      rowChart(rows, { title: quantity, formatter: formatTick }, view),
    ];
  },
});

export const memory = section({
  id: "allocated",
  key: "allocated_bytes",
  title: "Memory",
  quantity: "bytes allocated",
  description: "the bytes that one operation allocates. Each runtime counts them differently.",
  emptyMessage: "Allocations were not measured for these libraries.",
  formatValue: size,
  formatTick: size,
});

export const cold = section({
  id: "cold",
  key: "cold_ns",
  title: "Cold start",
  quantity: "time",
  description: "setup and the first call, in a fresh process.",
  emptyMessage:
    "Not measured here. Cold calls are timed for serialize and deserialize, through a library's " +
    "first API, with the default profile or with `--cold`.",
  formatValue: duration,
  formatTick: roundDuration,
});
