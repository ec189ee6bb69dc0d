// The interop section: the compatibility matrix of one format.
import { meetsRequirements } from "./compatibility.js";
import { menu } from "./controls.js";
import { collapsible, list, note, prose } from "./dom.js";
import { grid } from "./grid.js";
import { swatch } from "./names.js";
import { datasetLabel } from "./scenario.js";
import { selectedOption, matchesSearch } from "./view.js";

/** @type {Record<string, string>} */
const MARKS = { same: "✓", changed: "≠", refused: "✕" };

/** @type {(view: View, matrix: Matrix) => Matrix["members"]} */
const membersOf = ({ languages, needs, readBy, allowed, search }, { members }) =>
  members.filter(
    ({ language, library, label }) =>
      languages.includes(language) &&
      matchesSearch(label, search) &&
      meetsRequirements(library, needs) &&
      (!readBy.length || allowed.some((benchmark) => benchmark.label === label)),
  );

/** @param {View} view Returns the formats with at least two matching libraries, largest first. */
function formatsOf(view) {
  const counts = Object.entries(view.scenario.matrices ?? {}).map(([format, matrix]) => ({
    format,
    count: membersOf(view, matrix).length,
  }));
  return counts
    .filter(({ format, count }) => count > 1 && (!view.format || format === view.format))
    .sort((a, b) => b.count - a.count)
    .map(({ format }) => format);
}

/** @param {View} view */
const formatOf = (view) => selectedOption(view.params, "matrix", formatsOf(view));

/** @type {Section} */
export const interop = {
  id: "interop",
  title: "Who reads whom",
  reads: ["format", "matrix", "cell"],
  controls: [menu("Matrix of", "matrix", (view) => [formatsOf(view), formatOf(view)])],
  draw(view) {
    if (!view.scenario.matrices)
      return [note(prose("Not tested. Add it with `serdemark interop RUN`."))];
    const format = formatOf(view);
    if (!format) {
      const isFiltered = [
        view.selectedLanguages,
        view.needs,
        view.readBy,
        view.format,
        view.search,
      ].some(({ length }) => length);
      return [
        note(
          `No two libraries ${isFiltered ? "that match the filters" : "of this run"} share a format.`,
        ),
      ];
    }
    const { cells, details, absent } = view.scenario.matrices[format];
    const shown = membersOf(view, view.scenario.matrices[format]);
    const writers = shown.filter(({ label }) => cells[label]);
    const readers = shown
      .map(({ label }) => label)
      .filter((label) => writers.some((writer) => cells[writer.label][label]));
    /** @type {Parameters<typeof grid>[2]} */
    const rows = writers.map(({ label, language }) => [
      [swatch(language), label],
      readers.map((reader) => {
        const [kind, index] = cells[label][reader];
        const description = [`${reader}, reading ${label}`, kind, details[index]]
          .filter(Boolean)
          .join(": ");
        return { key: `${label} ${reader}`, kind, mark: MARKS[kind], description };
      }),
    ]);
    const untested = absent.filter(
      (line) =>
        view.languages.some((name) => line.startsWith(`${name}/`)) &&
        matchesSearch(line.split(":")[0], view.search),
    );
    return [
      note(
        `${format} on ${datasetLabel(view.scenario)}. Rows write and columns read. ✓ same ` +
          "values, ≠ changed silently, ✕ refused.",
      ),
      ...grid(`Who reads whom in ${format}`, readers, rows, "cell", view),
      untested.length > 0 && collapsible(`Not tested (${untested.length})`, list(untested)),
    ];
  },
};
