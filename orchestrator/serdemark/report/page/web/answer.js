// The recommendation section: the best formats and libraries for the selected system.
import { checkboxes, languageCheckboxes, menu, scenarioMenus } from "./controls.js";
import { collapsible, list, make, note, prose, small, table } from "./dom.js";
import { emptyReason } from "./empty.js";
import { duration, size, UNKNOWN } from "./formatting.js";
import { describeCaveats, nameButton } from "./names.js";
import { needs } from "./needs.js";
import { reads, recommend, systemsOf, writes } from "./recommendation.js";
import { distinct, run, titleOf } from "./run.js";
import { callConditions } from "./scenario.js";
import * as sentences from "./sentences.js";
import { selectedOption } from "./view.js";

/** @type {Record<string, string>} */
const CLASSES = { own: "plain, including the copy", generated: "generated" };
/** The URL parameters that a recommendation depends on, apart from the common filters. */
export const ADVICE_PARAMS = ["from", "to", "classes", "allow", "baseline"];

/** @type {[string, string][]} */
const LANGUAGES = Object.keys(run.languages).map((name) => [name, titleOf(name)]);
/** @param {View} view */
const endsOffered = ({ languages }) => (languages.length > 1 ? languages : []);

/** @type {Section} */
export const answer = {
  id: "answer",
  title: "What should I use?",
  reads: ADVICE_PARAMS,
  controls: [
    languageCheckboxes("Which languages exchange your messages?"),
    checkboxes("Written by", "from", LANGUAGES, (view) => [endsOffered(view), view.writers]),
    checkboxes("Read by", "to", LANGUAGES, (view) => [endsOffered(view), view.readers]),
    checkboxes(
      "Also allow libraries that are",
      "allow",
      Object.keys(run.advice.predicates).map((name) => [name, name]),
      (view) => [Object.keys(run.advice.predicates), view.allow],
    ),
    ...scenarioMenus(),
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
    const cause = emptyReason({ ...view, shown: view.allowed });
    if (cause) return [headline(cause)];
    const recommendations = systemsOf(view).map((system) => recommend(view, system));
    const { payload, description } = view.scenario;
    const context = note(
      [payload, description, callConditions(view.scenario)].filter(Boolean).join(" · "),
    );
    const lacksSelection =
      !view.selectedLanguages.length && view.params.getAll("language").some(Boolean);
    const [heading, ...rest] =
      recommendations.length > 1
        ? overview(view, recommendations)
        : details(view, recommendations[0]);
    return [
      lacksSelection && warning("This dataset has none of your languages, so all are shown."),
      heading,
      context,
      ...rest,
    ];
  },
};

/** @param {Child} text */
const headline = (text) => make("p", { class: "headline", role: "status" }, text);
/** @param {string} text */
const warning = (text) => make("p", { class: "warning" }, text);

/** @type {(view: View, recommendations: Advice[]) => Child[]} */
function overview(view, recommendations) {
  const shown = recommendations.filter(({ choices }) => choices.length);
  const rows = shown.map((advice) => {
    const [name, libraries, time, bytes, comparison] = cells(view, advice, advice.choices[0]);
    const baseline = small(advice.baseline?.picks[0].benchmark.label ?? "not measured");
    return [
      [`${titleOf(advice.system.roles[0].language)}: `, ...name],
      libraries,
      time,
      bytes,
      [...comparison, baseline],
    ];
  });
  const headings = [
    "Language and format",
    "Library",
    "Write + read",
    "Size",
    "Against the baseline",
  ];
  const lines = shown.flatMap((advice) =>
    sentences.warnings(view, advice, advice.choices.slice(0, 1)),
  );
  return [
    headline(sentences.sentence("overview")),
    table("Each language's best choice", headings, rows, "formats"),
    note("For services that exchange messages, select the languages that write and that read."),
    list(distinct(lines)),
  ];
}

/** @type {(view: View, advice: Advice) => Child[]} */
function details(view, advice) {
  const { choices, system } = advice;
  const headings = [
    "Format",
    "Libraries",
    "Write + read",
    "Size",
    `Against ${sentences.baselineName(view, advice)}`,
  ];
  const rows = choices.map((choice) => cells(view, advice, choice));
  const lines = [...sentences.warnings(view, advice, choices), ...sentences.failures(view, advice)];
  const method = [
    system.roles.length > 1 && sentences.sentence(system.isPeers ? "peers basis" : "route basis"),
    system.roles.length > 1 &&
      "Each reader was verified against each writer's output, but timed on its own output.",
    view.scenario.copyNotes[Number(view.timeKind === "sumsWithCopy")],
    describeCaveats(choices.flatMap(({ picks }) => picks.map(({ benchmark }) => benchmark))),
    prose("To test a change to your schema, use `serdemark evolve OLD NEW`."),
  ];
  const text = sentences.headline(view, advice);
  return [
    headline(text === sentences.sentence("no interop") ? prose(text) : text),
    rows.length > 0 &&
      table("Formats: the recommended first, and then by time", headings, rows, "formats"),
    list(lines),
    rows.length > 0 && note(sentences.baselineNote(view, advice)),
    rows.length > 0 && collapsible("How these were chosen", list(method.filter(Boolean))),
  ];
}

/** @type {(view: View, advice: Advice, choice: Choice) => Child[][]} */
const cells = (view, { baseline }, choice) => [
  [
    choice.format,
    ...sentences.formatMarks(choice).map((mark) => make("small", { class: "warning" }, mark)),
  ],
  choice.picks.map((pick) => pickCell(view, pick)),
  [
    make("b", {}, duration(choice.time.value)),
    small(`${duration(choice.writeNs)} + ${duration(choice.readNs)}`),
    tailLatency(choice),
  ],
  [make("b", {}, size(choice.size))],
  [baseline ? sentences.against(choice, baseline) : UNKNOWN],
];

/** @type {(view: View, pick: LanguagePick) => HTMLElement} */
function pickCell(view, pick) {
  const [isWriter, isReader] = [writes(pick.role), reads(pick.role)];
  const [operation, verb] =
    isWriter && isReader ? ["", ""] : isWriter ? ["serialize", "writes"] : ["deserialize", "reads"];
  const rivals = sentences.closeRivals(view, pick);
  const remark = small([verb, rivals && `(${rivals})`].filter(Boolean).join(" "));
  return make(
    "div",
    { class: "pick" },
    make("span", {}, nameButton(pick.benchmark, operation), " ", remark),
  );
}

/** @param {Choice} choice Returns the slowest writer's and the slowest reader's 99th percentile. */
function tailLatency({ writers, readers }) {
  const p99s = [
    writers.map(({ benchmark }) => benchmark.results.serialize.metrics.p99_ns ?? NaN),
    readers.map(({ benchmark }) => benchmark.results.deserialize.metrics.p99_ns ?? NaN),
  ].map((times) => Math.max(...times));
  return p99s.every(Boolean) && small(`p99: ${p99s.map(duration).join(" and ")}`);
}
