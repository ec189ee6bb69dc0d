// Who reads whom: the matrix of one format.
import { menu } from "./controls.js";
import { folded, list, note } from "./dom.js";
import { grid } from "./grid.js";
import { swatch } from "./names.js";
import { chosen } from "./view.js";

/** @type {Record<string, string>} */
const MARKS = { same: "✓", changed: "≠", refused: "✕" };

/** @param {View} view The formats with two parties in the ticked languages, the largest first. */
function formatsOf({ contest, languages }) {
  const counts = Object.entries(contest.matrices ?? {}).map(([format, { parties }]) => ({
    format,
    count: parties.filter((party) => languages.includes(party.language)).length,
  }));
  return counts
    .filter(({ count }) => count > 1)
    .sort((a, b) => b.count - a.count)
    .map(({ format }) => format);
}

/** @param {View} view */
const formatOf = (view) => chosen(view.params, "matrix", formatsOf(view));

/** @type {Section} */
export const interop = {
  id: "interop",
  title: "Who reads whom",
  reads: ["matrix"],
  controls: [menu("Matrix of", "matrix", (view) => [formatsOf(view), formatOf(view)])],
  draw(view) {
    if (!view.contest.matrices) return [note("Not tried. Add it with `serdemark interop RUN`.")];
    const format = formatOf(view);
    if (!format) return [note("No two libraries of these languages share a format.")];
    const { parties, cells, details, absent } = view.contest.matrices[format];
    const shown = parties.filter((party) => view.languages.includes(party.language));
    const writers = shown.filter(({ label }) => cells[label]);
    const readers = shown
      .map(({ label }) => label)
      .filter((label) => writers.some((writer) => cells[writer.label][label]));
    /** @type {Parameters<typeof grid>[2]} */
    const rows = writers.map(({ label, language }) => [
      [swatch(language), label],
      readers.map((reader) => {
        const [kind, at] = cells[label][reader];
        const words = [`${reader}, reading ${label}`, kind, details[at]].filter(Boolean).join(": ");
        return { kind, mark: MARKS[kind], words };
      }),
    ]);
    return [
      note(
        `${format} on ${view.contest.dataset}. A row writes, and a column reads. ✓ the same ` +
          "values, ≠ changed with no error, ✕ refused.",
      ),
      ...grid(`Who reads whom in ${format}`, readers, rows),
      absent.length > 0 && folded(`Not tried (${absent.length})`, list(absent)),
    ];
  },
};
