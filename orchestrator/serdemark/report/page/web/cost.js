// The cost section: cores and bytes at a given message rate.
import { ADVICE_PARAMS } from "./answer.js";
import { batches } from "./batches.js";
import { menu, textField } from "./controls.js";
import { make, note, prose, small, table } from "./dom.js";
import { costCells, estimate, memoryText, parseRate, savingText } from "./estimate.js";
import { compression, formatList, UNKNOWN } from "./formatting.js";
import { recommend, systemsOf } from "./recommendation.js";
import { distinct, run, titleOf } from "./run.js";
import { baselineName, baselineNote } from "./sentences.js";
import { selectedOption, setParams } from "./view.js";

/** @param {View} view */
const rateOf = (view) => view.params.get("rate") ?? "10k/s";

/** @param {View} view The default is first. */
export const transportOf = (view) =>
  selectedOption(view.params, "compression", Object.keys(view.scenario.transports));

/** @param {string} language Creates the menu of the library that a language runs now. */
function baselineMenu(language) {
  const isOwn = (/** @type {string} */ name) => name.startsWith(`${language}/`);
  /** @type {string[]} */
  let others = [];
  return menu(
    `${titleOf(language)} runs`,
    "baseline",
    (view) => {
      const [{ roles }, ...rest] = systemsOf(view);
      const isShown = !rest.length && roles.some((role) => role.language === language);
      const libraries = distinct(view.scenario.benchmarks.map(({ library }) => library));
      others = view.baseline.filter((name) => !isOwn(name));
      return [isShown ? ["", ...libraries.filter(isOwn)] : [], view.baseline.find(isOwn) ?? ""];
    },
    (library) => library || "its usual JSON library",
    (library) => setParams({ baseline: [...others, library].filter(Boolean) }),
  );
}

/** @type {Section} */
export const cost = {
  id: "cost",
  title: "What do I gain?",
  reads: [...ADVICE_PARAMS, "rate", "compression"],
  controls: [
    textField("Messages, as in 50k/s or 2M/h", "rate", rateOf),
    ...Object.keys(run.languages).map(baselineMenu),
    menu(
      "Compression",
      "compression",
      (view) => [Object.keys(view.scenario.transports), transportOf(view)],
      compression,
    ),
  ],
  draw(view) {
    const [rate, transport] = [parseRate(rateOf(view)), transportOf(view)];
    if (!(rate > 0)) return [note("Enter a rate above zero, written as in 50000, 50k/s or 2M/h.")];
    const recommendations = systemsOf(view)
      .map((system) => recommend(view, system))
      .filter(({ choices }) => choices.length);
    if (!recommendations.length)
      return [note("There is no recommendation to estimate a cost for.")];
    const isOverview = systemsOf(view).length > 1;
    const shown = recommendations.flatMap(({ choices, baseline }) =>
      isOverview ? choices.slice(0, 1) : [...choices, ...(baseline ? [baseline] : [])],
    );
    const loadCount = shown.filter(({ loads }) => loads.length).length;
    const basis = !loadCount ? "single" : loadCount === shown.length ? "load" : "mixed";
    /** @type {(name: string, option: Estimate, saving: string) => (Child | Child[])[]} */
    const row = (name, option, saving) => [
      [name, small(formatList(option.choice.picks.map(({ benchmark }) => benchmark.label)))],
      ...costCells(option),
      ...(loadCount ? [memoryText(option)] : []),
      saving,
    ];
    const rows = recommendations.flatMap((advice) => {
      const baseline = advice.baseline && estimate(advice.baseline, rate, transport);
      const options = (isOverview ? advice.choices.slice(0, 1) : advice.choices).map((choice) => {
        const option = estimate(choice, rate, transport);
        const name = choice.format + (choice.isEligible ? "" : " (not recommended)");
        return row(name, option, baseline ? savingText(option, baseline) : UNKNOWN);
      });
      return baseline && !isOverview
        ? [row(baselineName(view, advice), baseline, ""), ...options]
        : options;
    });
    const headings = [
      "Format",
      "Cores to write",
      "To read",
      "For the codec",
      "In all",
      "Bytes a day",
      "Sent a day",
      ...(loadCount ? ["Memory"] : []),
    ];
    const [{ benchmark }] = recommendations[0].choices[0].picks;
    return [
      table(
        "The cost of each format",
        [...headings, `Against ${baselineName(view, recommendations[0])}`],
        rows,
        "amounts costs",
      ),
      ...recommendations
        .filter(({ baseline }) => !baseline)
        .map((advice) => make("p", { class: "warning" }, baselineNote(view, advice))),
      note(
        benchmark.items > 1 && "A message is one item. ",
        view.scenario.transports[transport],
        " ",
        `${run.advice.costBases[basis]} ${run.advice.costNote}`,
      ),
      note(
        prose(
          "`serdemark recommend RUN --format memo` says whether a change is worth making. It can " +
            "add a schema registry's header, storage and prices.",
        ),
      ),
      ...batches(view, transport),
    ];
  },
};
