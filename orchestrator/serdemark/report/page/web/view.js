// The reader's choices. They live in the URL's fragment, and nowhere else.
import { isAble, isReadBy, STANDARD_JOB } from "./compatibility.js";
import { distinct, run } from "./run.js";
import { SCENARIO_PARAMS } from "./scenario.js";

/**
 * @param {Record<string, string | string[] | null>} changes Null restores a default.
 * @param {boolean} isStep Whether Back undoes it, which would be tiresome for each key or cell.
 */
export function choose(changes, isStep = true) {
  const params = new URLSearchParams(location.hash.slice(1));
  const opensCase = !params.has("case") && Boolean(changes.case);
  for (const [name, value] of Object.entries(changes)) {
    params.delete(name);
    for (const each of value === null ? [] : [value].flat()) params.append(name, each);
  }
  if (isStep) history.pushState({ opensCase }, "", `#${params}`);
  else history.replaceState(history.state, "", `#${params}`);
  dispatchEvent(new Event("hashchange"));
}

/**
 * A value that the run does not have, as from an old link, gives way to the first that it has.
 * @param {URLSearchParams} params
 * @param {string} name
 * @param {string[]} options
 */
export const chosen = (params, name, options) =>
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
export const formatsOf = (benchmarks) => distinct(benchmarks.map((benchmark) => benchmark.format)).sort();

/** @param {Scenario} scenario */
export const operationsOf = (scenario) =>
  Object.keys(run.operations).filter((name) => scenario.benchmarks.some((each) => each.results[name]));

/** @param {View} view */
export const writerOf = (view) => chosen(view.params, "from", view.languages);
/** @param {View} view Among several languages, a route always leads to another one. */
export const readersOf = (view) =>
  view.languages.length > 1 ? view.languages.filter((name) => name !== writerOf(view)) : view.languages;
/** @param {View} view */
export const readerOf = (view) => chosen(view.params, "to", readersOf(view));

/**
 * Returns the scenario that the URL selects. By default, one with timings is preferred.
 * @param {URLSearchParams} params
 */
function selectScenario(params) {
  let candidates = run.scenarios.toSorted((a, b) => +!a.benchmarks.length - +!b.benchmarks.length);
  for (const { name, read } of SCENARIO_PARAMS) {
    const value = chosen(params, name, candidates.map(read));
    candidates = candidates.filter((candidate) => read(candidate) === value);
  }
  return candidates[0];
}

/** @returns {View} */
export function currentView() {
  const params = new URLSearchParams(location.hash.slice(1));
  const scenario = selectScenario(params);
  const ticked = (/** @type {string} */ name, /** @type {string[]} */ options) =>
    options.filter((option) => params.getAll(name).includes(option));
  const picked = ticked("language", languagesOf(scenario));
  const measured = languagesOf(scenario).filter((name) =>
    scenario.benchmarks.some(({ language }) => language === name),
  );
  const languages = [picked, measured].find((some) => some.length) ?? languagesOf(scenario);
  const needs = ticked("can", [STANDARD_JOB, ...Object.keys(run.abilities)]);
  const readBy = ticked("read-by", scenario.matrices ? languagesOf(scenario) : []);
  const allowed = scenario.benchmarks.filter(
    (each) =>
      languages.includes(each.language) &&
      isAble(each.library, needs, each.differs) &&
      isReadBy(scenario, each, readBy),
  );
  const format = chosen(params, "format", ["", ...formatsOf(allowed)]);
  return {
    params,
    scenario,
    picked,
    languages,
    format,
    operation: chosen(params, "operation", operationsOf(scenario)),
    logarithmic: params.get("axis") !== "linear",
    timeKind: params.get("classes") === "generated" ? "times" : "timesWithCopy",
    needs,
    readBy,
    allowed,
    shown: allowed.filter((benchmark) => !format || benchmark.format === format),
  };
}
