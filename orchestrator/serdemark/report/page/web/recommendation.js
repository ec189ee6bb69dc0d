// Picks, under the reader's filters, from the compatible sets and the ranked pairs that the driver
// supplies. A test holds the outcome equal to that of `results/recommendation.py`.
import { leaders } from "./ranks.js";
import { formatsOf } from "./view.js";

/**
 * @typedef {{ language: string, writers: Benchmark[], readers: Benchmark[] }} Team The best, then ties.
 * @typedef {{ writer: Benchmark, reader: Benchmark, time: RankedPair }} Pair
 * @typedef {Pair & { format: string, teams: Team[], worksForAll: boolean }} Choice
 */

/** @type {(view: View, writer: Benchmark, reader: Benchmark) => Pair} */
function pair({ scenario, timeKind }, writer, reader) {
  const pairs = timeKind === "times" ? scenario.pairs : scenario.pairsWithCopy;
  return { writer, reader, time: pairs[`${writer.index} ${reader.index}`] };
}

/** @type {(view: View, pool: Benchmark[], language: string, time: string) => Benchmark[]} */
const best = (view, pool, language, time) =>
  leaders(
    pool.filter((each) => each.language === language && view.allowed.includes(each)),
    time,
    view.timeKind,
  );

/** @type {(a: Choice, b: Choice) => number} */
const byMerit = (a, b) => +b.worksForAll - +a.worksForAll || a.time.ns - b.time.ns;

/**
 * @param {View} view
 * @param {string} from The language that writes.
 * @param {string} to The language that reads.
 * @returns {Choice[]} Those that work for all first, and then the fastest first.
 */
export const choices = (view, from, to) =>
  formatsOf(view.allowed)
    .flatMap((format) =>
      view.languages.length === 1 ? alone(view, format) : across(view, format, from, to),
    )
    .sort(byMerit);

/** @type {(view: View, format: string) => Choice[]} */
function alone(view, format) {
  const [language] = view.languages;
  const pool = view.allowed.filter((each) => each.format === format);
  const found = best(view, pool, language, "round_trip");
  if (!found.length) return [];
  const teams = [{ language, writers: found, readers: found }];
  return [{ ...pair(view, found[0], found[0]), format, teams, worksForAll: true }];
}

/** @type {(view: View, format: string, from: string, to: string) => Choice[]} */
function across(view, format, from, to) {
  const { scenario, languages, timeKind } = view;
  const members = (/** @type {number[]} */ indices) => indices.map((at) => scenario.benchmarks[at]);
  const options = scenario.compatibleSets
    .filter((set) => set.format === format)
    .flatMap((set) => {
      const all = languages.map((language) => ({
        language,
        writers: best(view, members(set.writers), language, "serialize"),
        readers: best(view, members(set.readers), language, "deserialize"),
      }));
      const { writers } = all[languages.indexOf(from)];
      const { readers } = all[languages.indexOf(to)];
      if (!writers.length || !readers.length) return [];
      const worksForAll = all.every((team) => team.writers.length && team.readers.length);
      const route = [
        { language: from, writers, readers: [] },
        { language: to, writers: [], readers },
      ];
      const teams = worksForAll ? all : route;
      return [{ ...pair(view, writers[0], readers[0]), format, teams, worksForAll }];
    });
  const cost = (/** @type {Choice} */ { teams }) =>
    Math.round(
      teams
        .flatMap(({ writers, readers }) => [
          writers[0]?.[timeKind].serialize.ns ?? 0,
          readers[0]?.[timeKind].deserialize.ns ?? 0,
        ])
        .reduce((sum, ns) => sum + ns),
    );
  return options.sort((a, b) => byMerit(a, b) || cost(a) - cost(b)).slice(0, 1);
}

/**
 * @param {View} view
 * @param {Choice[]} found
 * @param {string} from
 * @param {string} to
 * @returns {{ format: string, writer: Benchmark, reader: Benchmark }[]} The fastest writer and
 *   reader of each format that both ends have, and in which no pair works.
 */
export function unpaired(view, found, from, to) {
  const missing = formatsOf(view.allowed).filter((name) => found.every((c) => c.format !== name));
  return (view.languages.length > 1 ? missing : []).flatMap((format) => {
    const pool = view.allowed.filter((each) => each.format === format);
    const [writer] = best(view, pool, from, "serialize");
    const [reader] = best(view, pool, to, "deserialize");
    return writer && reader ? [{ format, writer, reader }] : [];
  });
}

/**
 * @param {View} view
 * @param {string} from
 * @param {string} to
 * @param {string} [named] The label of what the reader runs now, at one end.
 * @returns {Pair | null} An end that is not named has standard JSON if that works, or else its
 *   fastest library.
 */
export function baseline(view, from, to, named = "") {
  const [writers, readers] = [from, to].map((language) => {
    const own = view.scenario.benchmarks.filter((each) => each.language === language);
    const exact = own.filter((each) => (named ? each.label === named : each.baseline));
    return exact.length || !named ? exact : own;
  });
  const standard = (/** @type {Pair} */ { writer, reader }) => +writer.baseline + +reader.baseline;
  const working = writers
    .flatMap((writer) => readers.map((reader) => pair(view, writer, reader)))
    .filter(({ time }) => time);
  return working.sort((a, b) => standard(b) - standard(a) || a.time.ns - b.time.ns)[0] ?? null;
}
