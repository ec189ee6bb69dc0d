// The reader's choices. They live in the URL's fragment, and nowhere else.
import { meets } from "./crossing.js";
import { distinct, run } from "./run.js";

/**
 * @param {Record<string, string | string[] | null>} changes Null restores a default.
 */
export function choose(changes) {
  const params = new URLSearchParams(location.hash.slice(1));
  for (const [name, value] of Object.entries(changes)) {
    params.delete(name);
    for (const each of value === null ? [] : [value].flat()) params.append(name, each);
  }
  history.replaceState(null, "", `#${params}`);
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

/** @param {Contest} contest */
export const languagesOf = (contest) =>
  Object.keys(run.languages).filter(
    (name) =>
      !run.isTimed ||
      [...contest.entries, ...contest.problems].some((each) => each.language === name),
  );

/** @param {Entry[]} entries */
export const formatsOf = (entries) => distinct(entries.map((entry) => entry.format)).sort();

/** @param {Contest} contest */
export const operationsOf = (contest) =>
  Object.keys(run.operations).filter((name) => contest.entries.some((each) => each.cases[name]));

/** @returns {View} */
export function currentView() {
  const params = new URLSearchParams(location.hash.slice(1));
  const measuredFirst = run.contests.toSorted((a, b) => +!a.entries.length - +!b.entries.length);
  let contests = measuredFirst;
  for (const key of /** @type {const} */ (["dataset", "mode", "api"])) {
    const value = chosen(
      params,
      key,
      contests.map((each) => each[key]),
    );
    contests = contests.filter((each) => each[key] === value);
  }
  const [contest] = contests;
  const languages = languagesOf(contest).filter((name) =>
    params.has("language")
      ? params.getAll("language").includes(name)
      : !run.isTimed || contest.entries.some((entry) => entry.language === name),
  );
  const ticked = (/** @type {string} */ name, /** @type {string[]} */ options) =>
    options.filter((option) => params.getAll(name).includes(option));
  const needs = ticked("can", Object.keys(run.abilities));
  const readBy = ticked("read-by", contest.matrices ? languagesOf(contest) : []);
  const spoken = contest.entries.filter(
    (entry) => languages.includes(entry.language) && meets(contest, entry, needs, readBy),
  );
  const format = chosen(params, "format", ["", ...formatsOf(spoken)]);
  return {
    params,
    contest,
    languages,
    format,
    operation: chosen(params, "operation", operationsOf(contest)),
    logarithmic: params.get("axis") !== "linear",
    needs,
    readBy,
    spoken,
    shown: spoken.filter((entry) => !format || entry.format === format),
  };
}
