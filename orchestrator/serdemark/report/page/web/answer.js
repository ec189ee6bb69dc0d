// The opening section: which format, and which libraries, for the reader's languages.
import { contestMenus, languageTicks, menu } from "./controls.js";
import { folded, list, make, note, small, table } from "./dom.js";
import { named } from "./names.js";
import { baseline, pairings } from "./pairing.js";
import { isSlower } from "./places.js";
import { titleOf } from "./run.js";
import { chosen } from "./view.js";
import { winners } from "./winners.js";
import { duration, joined, percent, size, UNKNOWN } from "./words.js";

/** @import { Pairing, Team } from "./pairing.js" */

/** @param {View} view */
const writerOf = (view) => chosen(view.params, "from", view.languages);
/** @param {View} view */
const readersOf = (view) => view.languages.filter((name) => name !== writerOf(view));
/** @param {View} view */
const readerOf = (view) => chosen(view.params, "to", [...readersOf(view), writerOf(view)]);

/** @type {Section} */
export const answer = {
  id: "answer",
  title: "Which should I use?",
  reads: ["from", "to"],
  controls: [
    languageTicks("Your languages"),
    ...contestMenus(),
    menu("Written by", "from", (view) => [view.languages, writerOf(view)], titleOf),
    menu("Read by", "to", (view) => [view.languages, readerOf(view)], titleOf),
  ],
  draw(view) {
    if (!view.contest.entries.length) return [headline("Nothing was measured here.")];
    if (!view.languages.length) return [headline("Tick the languages that you use.")];
    const [from, to] = [writerOf(view), readerOf(view)];
    const rows = pairings(view, from, to);
    const isAlone = view.languages.length === 1;
    const standard = baseline(view, from, to);
    const { job, api, description } = view.contest;
    return [
      !isAlone && headline(...verdict(view, rows)),
      note([job, description, `${api} API`].filter(Boolean).join(" · ")),
      isAlone && winners(view),
      rows.length > 0 && formatTable(rows, standard, isAlone),
      rows.length > 0 && smallPrint(rows, standard, isAlone),
    ];
  },
};

/** @param {Child[]} children */
const headline = (...children) => make("p", { class: "headline", role: "status" }, ...children);

/**
 * @param {View} view
 * @param {Pairing[]} rows
 * @returns {Child[]}
 */
function verdict(view, rows) {
  const names = joined(view.languages.map(titleOf));
  if (!rows.length) return [`This run has no format that ${names} can all write and read.`];
  const fit = rows.some((row) => row.alike) ? rows.filter((row) => row.alike) : rows;
  const fastest = fit.filter((row) => !fit.some((other) => isSlower(row.total, other.total)));
  const least = Math.min(...fit.map((row) => row.writer.size));
  const formats = (/** @type {Pairing[]} */ some) =>
    make("strong", {}, joined(some.map((row) => row.format)));
  if (rows.length === 1) return [`For ${names}, the one format in common is `, formats(fit), "."];
  const route = `${titleOf(writerOf(view))} to ${titleOf(readerOf(view))}`;
  const shared = `Of the formats that all ${view.languages.length} languages have, `;
  const start = view.languages.length > 2 ? shared : `From ${route}, `;
  const where = view.languages.length > 2 ? ` from ${route}` : "";
  const ahead = (fastest.length > 1 ? " tie for fastest" : " is the fastest") + where;
  const smallest = fit.filter((row) => row.writer.size === least);
  const isSame = fastest.length === 1 && smallest.length === 1 && fastest[0] === smallest[0];
  const verb = smallest.length > 1 ? " are " : " is ";
  const second = isSame ? [] : [formats(smallest), verb];
  const aside = fit.length < rows.length && " That leaves out those whose layouts differ.";
  return [start, formats(fastest), ahead, ", and ", ...second, "the smallest.", aside];
}

/**
 * @param {Pairing[]} rows
 * @param {ReturnType<typeof baseline>} standard
 * @param {boolean} isAlone
 */
function formatTable(rows, standard, isAlone) {
  const cells = rows.map(({ format, teams, writer, reader, total, alike }) => [
    [format, !alike && make("small", { class: "warning" }, "layouts differ")],
    teams.map((each) => team(each)),
    [
      make("b", {}, duration(total.ns)),
      small(`${duration(writer.times.serialize.ns)} + ${duration(reader.times.deserialize.ns)}`),
      copyCost(writer, reader),
    ],
    make("b", {}, size(writer.size)),
    standard
      ? [make("b", {}, against(total, standard.total)), small(sizeShare(writer, standard.writer))]
      : UNKNOWN,
  ]);
  const best = isAlone ? "Best library" : "Best library in each language";
  const headings = ["Format", best, "Write + read", "Size", "Against standard JSON"];
  return table("The formats, fastest first", headings, cells, "formats");
}

/** @param {Team} team */
function team({ writers, readers }) {
  /** @type {(entries: Entry[], operation: string, verb: string) => Child} */
  const pick = ([best, ...tied], operation, verb) => {
    const ties = tied.length ? `(tied with ${joined(tied.map((entry) => entry.label))})` : "";
    return make("span", {}, named(best, operation), " ", small(`${verb} ${ties}`));
  };
  const picks =
    writers[0] === readers[0]
      ? [
          pick(
            writers.filter((entry) => readers.includes(entry)),
            "",
            "",
          ),
        ]
      : [pick(writers, "serialize", "writes"), pick(readers, "deserialize", "reads")];
  return make("div", { class: "team" }, ...picks);
}

/** @type {(writer: Entry, reader: Entry) => Child} */
function copyCost(writer, reader) {
  const ns = (writer.times.from_plain?.ns ?? 0) + (reader.times.to_plain?.ns ?? 0);
  return ns > 0 && small(`copy: ${duration(ns)} more`);
}

/** @type {(total: Total, standard: Total) => string} */
function against(total, standard) {
  const ratio = Math.max(total.ns / standard.ns, standard.ns / total.ns);
  const times = `${ratio.toFixed(ratio < 1.2 ? 2 : ratio < 10 ? 1 : 0)}×`;
  if (isSlower(standard, total)) return `${times} as fast`;
  return isSlower(total, standard) ? `${times} as slow` : "tied";
}

/** @type {(writer: Entry, standard: Entry) => string} */
const sizeShare = (writer, standard) => `${percent(writer.size / standard.size)} of its size`;

/**
 * @param {Pairing[]} rows
 * @param {ReturnType<typeof baseline>} standard
 * @param {boolean} isAlone
 */
function smallPrint(rows, standard, isAlone) {
  const ends = standard && [...new Set([standard.writer.label, standard.reader.label])];
  const basis = standard
    ? `Standard JSON is ${ends?.join(" to ")}: ${duration(standard.total.ns)} and ` +
      `${size(standard.writer.size)}.`
    : "No JSON library was measured at both ends, so there is nothing to set these against.";
  const unproved = " Each library was timed on its own output; reading another's is not checked.";
  const details = [
    "Standard JSON is a language's built-in library or, where none was measured, its fastest.",
    "“Copy” is for a library with classes of its own, if you convert from and to your types.",
    !isAlone &&
      "For a binary format, the libraries are those whose outputs are about the same size. " +
        "Settings that shrink the output, such as arrays for records, are left out.",
    rows.some((row) => !row.alike) &&
      "“Layouts differ”: no such set exists, so these are unlikely to read each other's output.",
  ];
  const more = folded("How these were chosen", list(details.filter(Boolean)));
  return make("div", {}, note(basis, !isAlone && unproved), more);
}
