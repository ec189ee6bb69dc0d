// The opening section: which format, and which libraries, for the reader's languages.
import { contestMenus, languageTicks, menu } from "./controls.js";
import { folded, list, make, note, small, table } from "./dom.js";
import { named } from "./names.js";
import { needs } from "./needs.js";
import { baseline, pairings, unpaired } from "./pairing.js";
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
    needs(),
  ],
  draw(view) {
    if (!view.contest.entries.length) return [headline("Nothing was measured here.")];
    if (!view.languages.length) return [headline("Tick the languages that you use.")];
    if (!view.spoken.length) return [headline("No library meets all that you ask.")];
    if (view.languages.length > 1 && !view.contest.matrices) return uncrossed();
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
      ...unpaired(view, rows, from, to).map((line) => make("p", { class: "warning" }, line)),
      rows.length > 0 && smallPrint(rows, standard, isAlone),
    ];
  },
};

/** @param {Child[]} children */
const headline = (...children) => make("p", { class: "headline", role: "status" }, ...children);

const uncrossed = () => [
  headline("This run did not try whether these libraries read each other."),
  note("Add that with `serdemark interop RUN`, or tick one language."),
];

/**
 * @param {View} view
 * @param {Pairing[]} rows
 * @returns {Child[]}
 */
function verdict(view, rows) {
  const names = joined(view.languages.map(titleOf));
  const route = `${titleOf(writerOf(view))} to ${titleOf(readerOf(view))}`;
  if (!rows.length) return [`This run has no pair of libraries that works from ${route}.`];
  const fit = rows.filter((row) => row.isMutual);
  if (!fit.length) return [`No format works among all of ${names}, but these do from ${route}.`];
  const fastest = fit.filter((row) => !fit.some((other) => isSlower(row.total, other.total)));
  const least = Math.min(...fit.map((row) => row.writer.size));
  const formats = (/** @type {Pairing[]} */ some) =>
    make("strong", {}, joined(some.map((row) => row.format)));
  if (fit.length === 1) {
    return [`For ${names}, only `, formats(fit), " works with these libraries' settings."];
  }
  const shared = `Of the formats that work among all ${view.languages.length} languages, `;
  const start = view.languages.length > 2 ? shared : `From ${route}, `;
  const where = view.languages.length > 2 ? ` from ${route}` : "";
  const ahead = (fastest.length > 1 ? " tie for fastest" : " is the fastest") + where;
  const smallest = fit.filter((row) => row.writer.size === least);
  const isSame = fastest.length === 1 && smallest.length === 1 && fastest[0] === smallest[0];
  const verb = smallest.length > 1 ? " are " : " is ";
  const second = isSame ? [] : [formats(smallest), verb];
  const aside = fit.length < rows.length && " That leaves out those that work only on this route.";
  return [start, formats(fastest), ahead, ", and ", ...second, "the smallest.", aside];
}

/**
 * @param {Pairing[]} rows
 * @param {ReturnType<typeof baseline>} standard
 * @param {boolean} isAlone
 */
function formatTable(rows, standard, isAlone) {
  const cells = rows.map(({ format, teams, writer, reader, total, isMutual }) => [
    [format, !isMutual && make("small", { class: "warning" }, "this route only")],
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
  return table("The formats that work for all, fastest first, then the others", headings, cells, "formats");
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
      : [
          writers.length > 0 && pick(writers, "serialize", "writes"),
          readers.length > 0 && pick(readers, "deserialize", "reads"),
        ];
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
    : "No pair of standard JSON libraries works here, so there is nothing to set these against.";
  const crossed = " Each reader named here has read each writer's bytes, but was timed on its own.";
  const details = [
    "Standard JSON is a language's built-in library or, where none was measured, its fastest.",
    "“Copy” is for a library with classes of its own, if you convert from and to your types.",
    !isAlone &&
      "A row has the fastest pair on your route for which every language has a writer and a " +
        "reader that all work together.",
    rows.some((row) => !row.isMutual) &&
      "“This route only”: there is no such set, so this is the fastest pair that works one way.",
  ];
  const more = folded("How these were chosen", list(details.filter(Boolean)));
  return make("div", {}, note(basis, !isAlone && crossed), more);
}
