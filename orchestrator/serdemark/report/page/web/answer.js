// The recommendation section: the best formats and libraries for the selected languages.
import { scenarioMenus, languageCheckboxes, menu } from "./controls.js";
import { collapsible, list, make, note, prose, small, table } from "./dom.js";
import { emptyReason } from "./empty.js";
import { describeCaveats, nameButton } from "./names.js";
import { needs } from "./needs.js";
import { baseline, choices, unpaired } from "./recommendation.js";
import { isBeatenBy } from "./ranks.js";
import { distinct, run, titleOf } from "./run.js";
import { callConditions } from "./scenario.js";
import { selectedOption, readerOf, readersOf, writerOf } from "./view.js";
import { winners } from "./winners.js";
import { compression, duration, formatList, percent, size, UNKNOWN } from "./formatting.js";

/** @import { Choice, LanguagePick } from "./recommendation.js" */

/** @type {Record<string, string>} */
const CLASSES = { own: "plain, including the copy", generated: "generated" };

/** @type {Section} */
export const answer = {
  id: "answer",
  title: "What should I use?",
  reads: ["from", "to", "classes"],
  controls: [
    languageCheckboxes("Which languages write and read your messages?"),
    ...scenarioMenus(),
    menu("Written by", "from", (view) => [view.languages, writerOf(view)], titleOf),
    menu("Read by", "to", (view) => [readersOf(view), readerOf(view)], titleOf),
    menu(
      "Classes",
      "classes",
      (view) => [
        Object.keys(CLASSES),
        selectedOption(view.params, "classes", Object.keys(CLASSES)),
      ],
      (kind) => CLASSES[kind],
    ),
    needs(),
  ],
  draw(view) {
    const cause = emptyReason(view);
    if (cause) return [headline(cause)];
    if (view.languages.length > 1 && !view.scenario.matrices) return withoutInterop();
    const [from, to] = [writerOf(view), readerOf(view)];
    const rows = choices(view, from, to);
    const isSingleLanguage = view.languages.length === 1;
    const baselinePair = baseline(view, from, to);
    const { payload, description } = view.scenario;
    const hasNoSelectedLanguage =
      !view.selectedLanguages.length && view.params.getAll("language").some(Boolean);
    return [
      hasNoSelectedLanguage &&
        make(
          "p",
          { class: "warning" },
          "This dataset has none of your languages, so all are shown.",
        ),
      !isSingleLanguage && headline(...summary(view, rows)),
      note([payload, description, callConditions(view.scenario)].filter(Boolean).join(" · ")),
      isSingleLanguage && winners(view),
      rows.length > 0 && formatTable(view, rows, baselinePair),
      ...warnings(view, rows, from, to).map((line) => make("p", { class: "warning" }, line)),
      rows.length > 0 && footnotes(view, rows, baselinePair),
    ];
  },
};

/** @param {Child[]} children */
const headline = (...children) => make("p", { class: "headline", role: "status" }, ...children);

const withoutInterop = () => [
  headline("This run did not test interop between these libraries."),
  note(prose("Add that with `serdemark interop RUN`, or select one language.")),
];

/**
 * @param {View} view
 * @param {Choice[]} rows
 * @returns {Child[]}
 */
function summary(view, rows) {
  const names = formatList(view.languages.map(titleOf));
  const route = `${titleOf(writerOf(view))} to ${titleOf(readerOf(view))}`;
  if (!rows.length) {
    const candidates = view.scenario.benchmarks.filter(({ language }) =>
      view.languages.includes(language),
    );
    const unfiltered = choices({ ...view, allowed: candidates }, writerOf(view), readerOf(view));
    const cause = unfiltered.length ? "that match the filters" : "in this run";
    return [`No pair of libraries ${cause} works from ${route}.`];
  }
  const universal = rows.filter((row) => row.worksForAll);
  if (!universal.length)
    return [`No format works among all of ${names}, but these do from ${route}.`];
  const fastest = universal.filter(
    (row, index) => !index || !universal.some(({ time }) => isBeatenBy(row.time, time)),
  );
  const minSize = Math.min(...universal.map((row) => row.writer.size));
  const formats = (/** @type {Choice[]} */ subset) =>
    make("strong", {}, formatList(subset.map((row) => row.format)));
  if (universal.length === 1) {
    return [`For ${names}, only `, formats(universal), " works with these libraries' settings."];
  }
  const allLanguagesPrefix = `Of the formats that work among all ${view.languages.length} languages, `;
  const prefix = view.languages.length > 2 ? allLanguagesPrefix : `From ${route}, `;
  const where = view.languages.length > 2 ? ` from ${route}` : "";
  const fastestClause = (fastest.length > 1 ? " tie for fastest" : " is the fastest") + where;
  const smallest = universal.filter((row) => row.writer.size === minSize);
  const isSame = fastest.length === 1 && smallest.length === 1 && fastest[0] === smallest[0];
  const verb = smallest.length > 1 ? " are " : " is ";
  const smallestClause = isSame ? [] : [formats(smallest), verb];
  const footnote =
    universal.length < rows.length && " Formats that work in one direction only are listed last.";
  return [
    prefix,
    formats(fastest),
    fastestClause,
    ", and ",
    ...smallestClause,
    "the smallest.",
    footnote,
  ];
}

/** @param {Choice[]} rows */
const membersOf = (rows) =>
  rows.flatMap(({ picks }) => picks.flatMap(({ writers, readers }) => [...writers, ...readers]));

/** @type {(view: View, rows: Choice[], from: string, to: string) => Child[]} */
function warnings(view, rows, from, to) {
  const unmaintained = distinct(membersOf(rows).map(({ library }) => library))
    .filter((library) => run.libraries[library].unmaintained)
    .map((library) => `${library} is unmaintained. ${run.libraries[library].unmaintained}`);
  const missing = unpaired(view, rows, from, to).map(({ format, writer, reader }) => {
    const matrix = view.scenario.matrices?.[format];
    const cell = matrix?.cells[writer.label]?.[reader.label];
    const cause = cell
      ? ` ${reader.label}, reading ${writer.label}: ${matrix.details[cell[1]]}`
      : "";
    return `No ${format} pair works from ${titleOf(from)} to ${titleOf(to)}.${cause}`;
  });
  const isMixed = rows.some(({ picks }) => picks.some(mixesRuntimes));
  return [...unmaintained, ...missing, ...(isMixed ? [prose(run.runtimesNote)] : [])];
}

/** @param {LanguagePick} pick */
const mixesRuntimes = ({ writers: [writer], readers: [reader] }) =>
  writer && reader && writer.runtime !== reader.runtime;

/**
 * @param {View} view
 * @param {Choice[]} rows
 * @param {ReturnType<typeof baseline>} baselinePair
 */
function formatTable({ languages, timeKind }, rows, baselinePair) {
  const cells = rows.map(({ format, picks, writer, reader, time, worksForAll }) => [
    [format, !worksForAll && make("small", { class: "warning" }, "one direction only")],
    [...picks.map((pick) => pickCell(pick)), ...rolloutWarnings(format, reader)],
    [
      make("b", {}, duration(time.ns)),
      small(
        `${duration(writer[timeKind].serialize.ns)} + ${duration(reader[timeKind].deserialize.ns)}`,
      ),
      copyCost(writer, reader, timeKind),
      tailLatency(writer, reader),
    ],
    [make("b", {}, size(writer.size)), batchedSize(writer)],
    baselinePair
      ? [
          make("b", {}, speedComparison(time, baselinePair.time)),
          small(sizeShare(writer, baselinePair.writer)),
        ]
      : UNKNOWN,
  ]);
  const best = languages.length === 1 ? "Best library" : "Best library in each language";
  const headings = ["Format", best, "Write + read", "Size", "Relative to standard JSON"];
  return table(
    "Formats that work for all languages, fastest first, followed by the others",
    headings,
    cells,
    "formats",
  );
}

/** @param {LanguagePick} pick */
function pickCell({ writers, readers }) {
  /** @type {(benchmarks: Benchmark[], operation: string, verb: string) => Child} */
  const entry = ([best, ...tied], operation, verb) => {
    const ties = tied.length
      ? `(tied with ${formatList(tied.map((benchmark) => benchmark.label))})`
      : "";
    return make("span", {}, nameButton(best, operation), " ", small(`${verb} ${ties}`));
  };
  const entries =
    writers[0] === readers[0]
      ? [
          entry(
            writers.filter((benchmark) => readers.includes(benchmark)),
            "",
            "",
          ),
        ]
      : [
          writers.length > 0 && entry(writers, "serialize", "writes"),
          readers.length > 0 && entry(readers, "deserialize", "reads"),
        ];
  return make("div", { class: "pick" }, ...entries);
}

/** @type {(writer: Benchmark, reader: Benchmark, kind: TimeKind) => Child} */
function copyCost(writer, reader, kind) {
  const ns = (writer.times.from_plain?.ns ?? 0) + (reader.times.to_plain?.ns ?? 0);
  return ns > 0 && small(`${kind === "times" ? "without" : "with"} a copy of ${duration(ns)}`);
}

/** @type {(writer: Benchmark, reader: Benchmark) => Child} */
function tailLatency(writer, reader) {
  const p99s = [writer.results.serialize, reader.results.deserialize].map(
    (result) => result.metrics.p99_ns,
  );
  return p99s.every(Boolean) && small(`p99: ${p99s.map(duration).join(" and ")}`);
}

/** @param {Benchmark} writer */
function batchedSize({ codecs }) {
  const key = Object.keys(codecs).findLast((name) => name.startsWith("zstd:"));
  return key && small(`${size(codecs[key][0])} with ${compression(key)}`);
}

/** @type {(format: string, reader: Benchmark) => Child[]} Returns schema evolution warnings. */
function rolloutWarnings(format, { library }) {
  const answers = ["added-new-data", "added-old-data"].map(
    (name) => run.answers[library]?.[name]?.[0],
  );
  const breaks = answers.some((answer) => answer === "no" || answer === "silent");
  return [
    format === "avro" && make("small", { class: "warning" }, run.avroNote),
    breaks && make("small", { class: "warning" }, `${library} fails when a field is added.`),
  ];
}

/** @type {(time: RankedPair, baselinePair: RankedPair) => string} */
function speedComparison(time, baselinePair) {
  const ratio = Math.max(time.ns / baselinePair.ns, baselinePair.ns / time.ns);
  const times = `${ratio.toFixed(ratio < 1.2 ? 2 : ratio < 10 ? 1 : 0)}×`;
  if (isBeatenBy(baselinePair, time)) return `${times} as fast`;
  return isBeatenBy(time, baselinePair) ? `${times} as slow` : "tied";
}

/** @type {(writer: Benchmark, baselinePair: Benchmark) => string} */
const sizeShare = (writer, baselinePair) =>
  `${percent(writer.size / baselinePair.size)} of its size`;

/**
 * @param {View} view
 * @param {Choice[]} rows
 * @param {ReturnType<typeof baseline>} baselinePair
 */
function footnotes({ scenario, languages, timeKind }, rows, baselinePair) {
  const isSingleLanguage = languages.length === 1;
  const ends = baselinePair && [...new Set([baselinePair.writer.label, baselinePair.reader.label])];
  const basis = baselinePair
    ? `Standard JSON is ${ends?.join(" to ")}: ${duration(baselinePair.time.ns)} and ` +
      `${size(baselinePair.writer.size)}.`
    : "No pair of standard JSON libraries works here, so there is no baseline.";
  const interopNote =
    " Each reader was verified against each writer's output, but timed on its own output.";
  const details = [
    "Standard JSON is a language's built-in library or, where none was measured, its fastest.",
    describeCaveats(membersOf(rows)),
    !isSingleLanguage &&
      "Each row shows the fastest pair in the selected direction for which every language has a writer and a " +
        "reader that all work together.",
    rows.some((row) => !row.worksForAll) &&
      "“One direction only”: there is no such set, so this is the fastest pair that works one way.",
  ];
  const more = collapsible("How these were chosen", list(details.filter(Boolean)));
  const copy = scenario.copyNotes[Number(timeKind === "timesWithCopy")];
  const evolve = prose(" To test a change to your schema, use `serdemark evolve OLD NEW`.");
  return make("div", {}, note(basis, !isSingleLanguage && interopNote), note(copy, evolve), more);
}
