// The user's selections. The URL fragment is their only store.
import { meetsRequirements, isReadBy, STANDARD_JOB } from "./compatibility.js";
import { distinct, run } from "./run.js";
import { SCENARIO_PARAMS } from "./scenario.js";

/**
 * Updates the URL's parameters and redraws the page.
 * @param {Record<string, string | string[] | null>} changes Null restores a default.
 * @param {boolean} addsHistory Whether to add a history entry. Keystrokes and cell moves do not.
 */
export function setParams(changes, addsHistory = true) {
  const params = new URLSearchParams(location.hash.slice(1));
  const opensCase = !params.has("case") && Boolean(changes.case);
  for (const [name, value] of Object.entries(changes)) {
    params.delete(name);
    for (const entry of value === null ? [] : [value].flat()) params.append(name, entry);
  }
  if (addsHistory) history.pushState({ opensCase }, "", `#${params}`);
  else history.replaceState(history.state, "", `#${params}`);
  dispatchEvent(new Event("hashchange"));
}

/**
 * Returns a parameter's value if it is one of the options, or else the first option.
 * @param {URLSearchParams} params
 * @param {string} name
 * @param {string[]} options
 */
export const selectedOption = (params, name, options) =>
  options.find((option) => option === params.get(name)) ?? options[0];

/** @param {Scenario} scenario */
export function languagesOf({ benchmarks, problems, matrices }) {
  const members = Object.values(matrices ?? {}).flatMap((matrix) => matrix.members);
  const entries = [...benchmarks, ...problems, ...members];
  return Object.keys(run.languages).filter(
    (name) => !run.isTimed || entries.some(({ language }) => language === name),
  );
}

/** @param {Benchmark[]} benchmarks */
export const formatsOf = (benchmarks) =>
  distinct(benchmarks.map((benchmark) => benchmark.format)).sort();

/** @param {Scenario} scenario */
export const operationsOf = (scenario) =>
  Object.keys(run.operations).filter((name) =>
    scenario.benchmarks.some((benchmark) => benchmark.results[name]),
  );

/**
 * Returns the scenario that the URL selects. By default, one with timings is preferred.
 * @param {URLSearchParams} params
 */
function selectScenario(params) {
  let candidates = run.scenarios.toSorted((a, b) => +!a.benchmarks.length - +!b.benchmarks.length);
  for (const { name, read } of SCENARIO_PARAMS) {
    const value = selectedOption(params, name, candidates.map(read));
    candidates = candidates.filter((candidate) => read(candidate) === value);
  }
  return candidates[0];
}

/** @returns {View} */
export function currentView() {
  const params = new URLSearchParams(location.hash.slice(1));
  const scenario = selectScenario(params);
  const checked = (/** @type {string} */ name, /** @type {string[]} */ options) =>
    options.filter((option) => params.getAll(name).includes(option));
  const selectedLanguages = checked("language", languagesOf(scenario));
  const measuredLanguages = languagesOf(scenario).filter((name) =>
    scenario.benchmarks.some(({ language }) => language === name),
  );
  const languages =
    [selectedLanguages, measuredLanguages].find((candidates) => candidates.length) ??
    languagesOf(scenario);
  const needs = checked("can", [STANDARD_JOB, ...Object.keys(run.abilities)]);
  const readBy = checked("read-by", scenario.matrices ? languagesOf(scenario) : []);
  const allowed = scenario.benchmarks.filter(
    (benchmark) =>
      languages.includes(benchmark.language) &&
      meetsRequirements(benchmark.library, needs, benchmark.differs) &&
      isReadBy(scenario, benchmark, readBy),
  );
  const format = selectedOption(params, "format", ["", ...formatsOf(allowed)]);
  const search = (params.get("search") ?? "").trim();
  return {
    params,
    scenario,
    selectedLanguages,
    languages,
    format,
    search,
    operation: selectedOption(params, "operation", operationsOf(scenario)),
    logarithmic: params.get("axis") !== "linear",
    timeKind: params.get("classes") === "generated" ? "sums" : "sumsWithCopy",
    writers: checked("from", languages),
    readers: checked("to", languages),
    allow: checked("allow", Object.keys(run.advice.predicates)),
    baseline: checked("baseline", Object.keys(run.libraries)),
    needs,
    readBy,
    allowed,
    shown: allowed.filter((benchmark) => isShown({ format, search }, benchmark)),
  };
}

/** @type {(view: Pick<View, "format" | "search">, library: { label: string, format: string }) => boolean} */
export const isShown = ({ format, search }, library) =>
  (!format || library.format === format) && matchesSearch(library.label, search);

/** @param {string} text Ignores case and separators, so that `serde_json` finds `serde-json`. */
const normalize = (text) => text.toLowerCase().replace(/[._]/g, "-");

/**
 * Returns whether every word of a search is in a library's label or its language's name.
 * @param {string} label
 * @param {string} search
 */
export function matchesSearch(label, search) {
  const text = normalize(`${label} ${run.languages[label.split("/")[0]]?.title ?? ""}`);
  return normalize(search)
    .split(/[\s*]+/)
    .every((word) => text.includes(word));
}
