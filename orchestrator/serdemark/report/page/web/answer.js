// The opening section: which format, and which libraries, for the reader's languages.
import { scenarioMenus, languageTicks, menu } from "./controls.js";
import { folded, list, make, note, prose, small, table } from "./dom.js";
import { whyEmpty } from "./empty.js";
import { departures, named } from "./names.js";
import { needs } from "./needs.js";
import { baseline, choices, unpaired } from "./recommendation.js";
import { isBeatenBy } from "./ranks.js";
import { distinct, run, titleOf } from "./run.js";
import { callConditions } from "./scenario.js";
import { chosen, readerOf, readersOf, writerOf } from "./view.js";
import { winners } from "./winners.js";
import { compression, duration, joined, percent, size, UNKNOWN } from "./formatting.js";

/** @import { Choice, Team } from "./recommendation.js" */

/** @type {Record<string, string>} */
const CLASSES = { own: "our own, copied", generated: "the generated ones" };

/** @type {Section} */
export const answer = {
  id: "answer",
  title: "What should I use?",
  reads: ["from", "to", "classes"],
  controls: [
    languageTicks("Which languages write and read your messages?"),
    ...scenarioMenus(),
    menu("Written by", "from", (view) => [view.languages, writerOf(view)], titleOf),
    menu("Read by", "to", (view) => [readersOf(view), readerOf(view)], titleOf),
    menu(
      "Classes",
      "classes",
      (view) => [Object.keys(CLASSES), chosen(view.params, "classes", Object.keys(CLASSES))],
      (kind) => CLASSES[kind],
    ),
    needs(),
  ],
  draw(view) {
    const cause = whyEmpty(view);
    if (cause) return [headline(cause)];
    if (view.languages.length > 1 && !view.scenario.matrices) return withoutInterop();
    const [from, to] = [writerOf(view), readerOf(view)];
    const rows = choices(view, from, to);
    const isAlone = view.languages.length === 1;
    const standard = baseline(view, from, to);
    const { payload, description } = view.scenario;
    const isElsewhere = !view.picked.length && view.params.getAll("language").some(Boolean);
    return [
      isElsewhere && make("p", { class: "warning" }, "This dataset has none of your languages, so all are shown."),
      !isAlone && headline(...verdict(view, rows)),
      note([payload, description, callConditions(view.scenario)].filter(Boolean).join(" · ")),
      isAlone && winners(view),
      rows.length > 0 && formatTable(view, rows, standard),
      ...warnings(view, rows, from, to).map((line) => make("p", { class: "warning" }, line)),
      rows.length > 0 && smallPrint(view, rows, standard),
    ];
  },
};

/** @param {Child[]} children */
const headline = (...children) => make("p", { class: "headline", role: "status" }, ...children);

const withoutInterop = () => [
  headline("This run did not try whether these libraries read each other."),
  note(prose("Add that with `serdemark interop RUN`, or tick one language.")),
];

/**
 * @param {View} view
 * @param {Choice[]} rows
 * @returns {Child[]}
 */
function verdict(view, rows) {
  const names = joined(view.languages.map(titleOf));
  const route = `${titleOf(writerOf(view))} to ${titleOf(readerOf(view))}`;
  if (!rows.length) {
    const everyone = view.scenario.benchmarks.filter(({ language }) => view.languages.includes(language));
    const unfiltered = choices({ ...view, allowed: everyone }, writerOf(view), readerOf(view));
    const cause = unfiltered.length ? "that meet all that you ask" : "in this run";
    return [`No pair of the libraries ${cause} works from ${route}.`];
  }
  const fit = rows.filter((row) => row.worksForAll);
  if (!fit.length) return [`No format works among all of ${names}, but these do from ${route}.`];
  const fastest = fit.filter((row, at) => !at || !fit.some(({ time }) => isBeatenBy(row.time, time)));
  const least = Math.min(...fit.map((row) => row.writer.size));
  const formats = (/** @type {Choice[]} */ some) =>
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

/** @param {Choice[]} rows */
const membersOf = (rows) =>
  rows.flatMap(({ teams }) => teams.flatMap(({ writers, readers }) => [...writers, ...readers]));

/** @type {(view: View, rows: Choice[], from: string, to: string) => Child[]} */
function warnings(view, rows, from, to) {
  const abandoned = distinct(membersOf(rows).map(({ library }) => library))
    .filter((library) => run.libraries[library].unmaintained)
    .map((library) => `${library} is not maintained. ${run.libraries[library].unmaintained}`);
  const missing = unpaired(view, rows, from, to).map(({ format, writer, reader }) => {
    const matrix = view.scenario.matrices?.[format];
    const cell = matrix?.cells[writer.label]?.[reader.label];
    const cause = cell ? ` ${reader.label}, reading ${writer.label}: ${matrix.details[cell[1]]}` : "";
    return `No ${format} pair works from ${titleOf(from)} to ${titleOf(to)}.${cause}`;
  });
  const isMixed = rows.some(({ teams }) => teams.some(mixesRuntimes));
  return [...abandoned, ...missing, ...(isMixed ? [prose(run.runtimesNote)] : [])];
}

/** @param {Team} team */
const mixesRuntimes = ({ writers: [writer], readers: [reader] }) =>
  writer && reader && writer.runtime !== reader.runtime;

/**
 * @param {View} view
 * @param {Choice[]} rows
 * @param {ReturnType<typeof baseline>} standard
 */
function formatTable({ languages, timeKind }, rows, standard) {
  const cells = rows.map(({ format, teams, writer, reader, time, worksForAll }) => [
    [format, !worksForAll && make("small", { class: "warning" }, "this route only")],
    [...teams.map((each) => team(each)), ...rollout(format, reader)],
    [
      make("b", {}, duration(time.ns)),
      small(`${duration(writer[timeKind].serialize.ns)} + ${duration(reader[timeKind].deserialize.ns)}`),
      copyCost(writer, reader, timeKind),
      tail(writer, reader),
    ],
    [make("b", {}, size(writer.size)), inBatches(writer)],
    standard
      ? [make("b", {}, against(time, standard.time)), small(sizeShare(writer, standard.writer))]
      : UNKNOWN,
  ]);
  const best = languages.length === 1 ? "Best library" : "Best library in each language";
  const headings = ["Format", best, "Write + read", "Size", "Against standard JSON"];
  return table("The formats that work for all, fastest first, then the others", headings, cells, "formats");
}

/** @param {Team} team */
function team({ writers, readers }) {
  /** @type {(benchmarks: Benchmark[], operation: string, verb: string) => Child} */
  const pick = ([best, ...tied], operation, verb) => {
    const ties = tied.length ? `(tied with ${joined(tied.map((benchmark) => benchmark.label))})` : "";
    return make("span", {}, named(best, operation), " ", small(`${verb} ${ties}`));
  };
  const picks =
    writers[0] === readers[0]
      ? [
          pick(
            writers.filter((benchmark) => readers.includes(benchmark)),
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

/** @type {(writer: Benchmark, reader: Benchmark, kind: TimeKind) => Child} */
function copyCost(writer, reader, kind) {
  const ns = (writer.times.from_plain?.ns ?? 0) + (reader.times.to_plain?.ns ?? 0);
  return ns > 0 && small(`${kind === "times" ? "without" : "with"} a copy of ${duration(ns)}`);
}

/** @type {(writer: Benchmark, reader: Benchmark) => Child} */
function tail(writer, reader) {
  const ends = [writer.results.serialize, reader.results.deserialize].map((own) => own.metrics.p99_ns);
  return ends.every(Boolean) && small(`p99: ${ends.map(duration).join(" and ")}`);
}

/** @param {Benchmark} writer */
function inBatches({ codecs }) {
  const key = Object.keys(codecs).findLast((name) => name.startsWith("zstd:"));
  return key && small(`${size(codecs[key][0])} with ${compression(key)}`);
}

/** @type {(format: string, reader: Benchmark) => Child[]} What a change of the schema would take. */
function rollout(format, { library }) {
  const answers = ["added-new-data", "added-old-data"].map((name) => run.answers[library]?.[name]?.[0]);
  const breaks = answers.some((answer) => answer === "no" || answer === "silent");
  return [
    format === "avro" && make("small", { class: "warning" }, run.avroNote),
    breaks && make("small", { class: "warning" }, `${library} does not survive an added field.`),
  ];
}

/** @type {(time: RankedPair, standard: RankedPair) => string} */
function against(time, standard) {
  const ratio = Math.max(time.ns / standard.ns, standard.ns / time.ns);
  const times = `${ratio.toFixed(ratio < 1.2 ? 2 : ratio < 10 ? 1 : 0)}×`;
  if (isBeatenBy(standard, time)) return `${times} as fast`;
  return isBeatenBy(time, standard) ? `${times} as slow` : "tied";
}

/** @type {(writer: Benchmark, standard: Benchmark) => string} */
const sizeShare = (writer, standard) => `${percent(writer.size / standard.size)} of its size`;

/**
 * @param {View} view
 * @param {Choice[]} rows
 * @param {ReturnType<typeof baseline>} standard
 */
function smallPrint({ scenario, languages, timeKind }, rows, standard) {
  const isAlone = languages.length === 1;
  const ends = standard && [...new Set([standard.writer.label, standard.reader.label])];
  const basis = standard
    ? `Standard JSON is ${ends?.join(" to ")}: ${duration(standard.time.ns)} and ` +
      `${size(standard.writer.size)}.`
    : "No pair of standard JSON libraries works here, so there is nothing to set these against.";
  const tried = " Each reader named here has read each writer's bytes, but was timed on its own.";
  const details = [
    "Standard JSON is a language's built-in library or, where none was measured, its fastest.",
    departures(membersOf(rows)),
    !isAlone &&
      "A row has the fastest pair on your route for which every language has a writer and a " +
        "reader that all work together.",
    rows.some((row) => !row.worksForAll) &&
      "“This route only”: there is no such set, so this is the fastest pair that works one way.",
  ];
  const more = folded("How these were chosen", list(details.filter(Boolean)));
  const copy = scenario.copyNotes[Number(timeKind === "timesWithCopy")];
  const evolve = prose(" To try a change of your own schema, use `serdemark evolve OLD NEW`.");
  return make("div", {}, note(basis, !isAlone && tried), note(copy, evolve), more);
}
