// Memory and the cold start: one number for each library.
import { note, prose } from "./dom.js";
import { whyEmpty } from "./empty.js";
import { rowChart } from "./rowchart.js";
import { distinct, run, titleOf } from "./run.js";
import { duration, joined, roundDuration, size } from "./formatting.js";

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
  draw(view) {
    const able = view.shown.filter((benchmark) => benchmark.results[view.operation]);
    const rows = able
      .flatMap((benchmark) => {
        const amount = benchmark.results[view.operation].metrics[key];
        if (amount === undefined) return [];
        return { benchmark, marks: [amount], value: word(amount), hover: word(amount) };
      })
      .sort((a, b) => a.marks[0] - b.marks[0]);
    if (!rows.length) return [note(whyEmpty(view) ?? prose(absent))];
    const missing = able.filter((own) => rows.every(({ benchmark }) => benchmark !== own));
    const languages = distinct(missing.map(({ language }) => titleOf(language)));
    return [
      note(
        `${run.operations[view.operation]}: ${meaning}`,
        missing.length > 0 && ` It is not known for ${missing.length} more, in ${joined(languages)}.`,
      ),
      rowChart(rows, { title: quantity, word: tick }, view),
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
    "first API, with the default profile or with `--cold`.",
  word: duration,
  tick: roundDuration,
});
