// Applies the filters to the driver's compatible sets and ranked pairs, and picks the best
// libraries. A test checks the result against `results/recommendation.py`.
import { leaders } from "./ranks.js";
import { formatsOf } from "./view.js";

/**
 * @typedef {{ language: string, writers: Benchmark[], readers: Benchmark[] }} LanguagePick Best first, then ties.
 * @typedef {{ writer: Benchmark, reader: Benchmark, time: RankedPair }} Pair
 * @typedef {Pair & { format: string, picks: LanguagePick[], worksForAll: boolean }} Choice
 */

/** @type {(view: View, writer: Benchmark, reader: Benchmark) => Pair} */
function pair({ scenario, timeKind }, writer, reader) {
  const pairs = timeKind === "times" ? scenario.pairs : scenario.pairsWithCopy;
  return { writer, reader, time: pairs[`${writer.index} ${reader.index}`] };
}

/** @type {(view: View, pool: Benchmark[], language: string, time: string) => Benchmark[]} */
const best = (view, pool, language, time) =>
  leaders(
    pool.filter((benchmark) => benchmark.language === language && view.allowed.includes(benchmark)),
    time,
    view.timeKind,
  );

/** @type {(a: Choice, b: Choice) => number} */
const byMerit = (a, b) => +b.worksForAll - +a.worksForAll || a.time.ns - b.time.ns;

/**
 * @param {View} view
 * @param {string} from The language that writes.
 * @param {string} to The language that reads.
 * @returns {Choice[]} Formats that work for all languages come first; each group is fastest first.
 */
export const choices = (view, from, to) =>
  formatsOf(view.allowed)
    .flatMap((format) =>
      view.languages.length === 1
        ? singleLanguageChoice(view, format)
        : crossLanguageChoice(view, format, from, to),
    )
    .sort(byMerit);

/** @type {(view: View, format: string) => Choice[]} */
function singleLanguageChoice(view, format) {
  const [language] = view.languages;
  const pool = view.allowed.filter((benchmark) => benchmark.format === format);
  const fastest = best(view, pool, language, "round_trip");
  if (!fastest.length) return [];
  const picks = [{ language, writers: fastest, readers: fastest }];
  return [{ ...pair(view, fastest[0], fastest[0]), format, picks, worksForAll: true }];
}

/** @type {(view: View, format: string, from: string, to: string) => Choice[]} */
function crossLanguageChoice(view, format, from, to) {
  const { scenario, languages, timeKind } = view;
  const members = (/** @type {number[]} */ indices) =>
    indices.map((index) => scenario.benchmarks[index]);
  const options = scenario.compatibleSets
    .filter((set) => set.format === format)
    .flatMap((set) => {
      const allPicks = languages.map((language) => ({
        language,
        writers: best(view, members(set.writers), language, "serialize"),
        readers: best(view, members(set.readers), language, "deserialize"),
      }));
      const { writers } = allPicks[languages.indexOf(from)];
      const { readers } = allPicks[languages.indexOf(to)];
      if (!writers.length || !readers.length) return [];
      const worksForAll = allPicks.every((pick) => pick.writers.length && pick.readers.length);
      const directionPicks = [
        { language: from, writers, readers: [] },
        { language: to, writers: [], readers },
      ];
      const picks = worksForAll ? allPicks : directionPicks;
      return [{ ...pair(view, writers[0], readers[0]), format, picks, worksForAll }];
    });
  const cost = (/** @type {Choice} */ { picks }) =>
    Math.round(
      picks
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
 * @param {Choice[]} recommended
 * @param {string} from
 * @param {string} to
 * @returns {{ format: string, writer: Benchmark, reader: Benchmark }[]} The fastest writer and
 *   reader of each format that both languages support, and in which no pair works.
 */
export function unpaired(view, recommended, from, to) {
  const missing = formatsOf(view.allowed).filter((name) =>
    recommended.every((choice) => choice.format !== name),
  );
  return (view.languages.length > 1 ? missing : []).flatMap((format) => {
    const pool = view.allowed.filter((benchmark) => benchmark.format === format);
    const [writer] = best(view, pool, from, "serialize");
    const [reader] = best(view, pool, to, "deserialize");
    return writer && reader ? [{ format, writer, reader }] : [];
  });
}

/**
 * @param {View} view
 * @param {string} from
 * @param {string} to
 * @param {string} [currentLabel] The label of the user's current writer or reader.
 * @returns {Pair | null} The baseline pair. A side with no current library uses standard JSON if
 *   that works, or else its fastest library.
 */
export function baseline(view, from, to, currentLabel = "") {
  const [writers, readers] = [from, to].map((language) => {
    const candidates = view.scenario.benchmarks.filter(
      (benchmark) => benchmark.language === language,
    );
    const exact = candidates.filter((benchmark) =>
      currentLabel ? benchmark.label === currentLabel : benchmark.baseline,
    );
    return exact.length || !currentLabel ? exact : candidates;
  });
  const baselineCount = (/** @type {Pair} */ { writer, reader }) =>
    +writer.baseline + +reader.baseline;
  const working = writers
    .flatMap((writer) => readers.map((reader) => pair(view, writer, reader)))
    .filter(({ time }) => time);
  return (
    working.sort((a, b) => baselineCount(b) - baselineCount(a) || a.time.ns - b.time.ns)[0] ?? null
  );
}
