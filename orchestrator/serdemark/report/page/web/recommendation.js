// Chooses libraries under the page's filters, as the driver's package `advice` does. A test
// compares the two on every system of the reference run.
import { distinct, run } from "./run.js";
import { outcomeOf, scaled, sum, total } from "./statistics.js";

/** @typedef {(benchmark: Benchmark) => number} Penalty Ranks libraries before their times do. */

/** @type {(language: string, writeShare: number, readShare: number) => Role} */
const role = (language, writeShare, readShare) => ({ language, writeShare, readShare });

/**
 * Returns the system that the user selected. If they selected none, each language is one.
 * @param {View} view
 * @returns {System[]}
 */
export function systemsOf({ writers, readers, languages, selectedLanguages }) {
  const ends = distinct([...writers, ...readers]);
  if (ends.length) {
    const others = languages.filter((name) => !ends.includes(name));
    const [from, to] = [writers, readers].map(
      (end) => [end, others, ends].find(({ length }) => length) ?? [],
    );
    const roles = distinct([...from, ...to]).map((name) =>
      role(name, +from.includes(name) / from.length, +to.includes(name)),
    );
    const isComplete = writers.length && readers.length && selectedLanguages.length;
    return [{ roles: [...roles, ...(isComplete ? others : []).map((name) => role(name, 0, 0))] }];
  }
  return (selectedLanguages.length ? [selectedLanguages] : languages.map((name) => [name])).map(
    (peers) => {
      const share = 1 / peers.length;
      return {
        roles: peers.map((name) => role(name, share, 1 - share || 1)),
        isPeers: peers.length > 1,
      };
    },
  );
}

/** @type {(role: Role) => boolean} A role that costs nothing must both write and read. */
export const writes = ({ writeShare, readShare }) => writeShare > 0 || !readShare;
/** @type {(role: Role) => boolean} */
export const reads = ({ writeShare, readShare }) => readShare > 0 || !writeShare;

/** @type {(view: View, system: System) => Advice} */
export function recommend(view, system) {
  const objectionCount = (/** @type {Benchmark} */ benchmark) =>
    objectionsOf(view, benchmark).length;
  const choices = bestByFormat(ranked(view, system, view.allowed, objectionCount)).sort(
    (a, b) => +b.isEligible - +a.isEligible || a.time.value - b.time.value,
  );
  const eligible = choices.filter(({ isEligible }) => isEligible);
  const [fastest] = ranked(view, system, view.allowed, () => 0);
  const isPassedOver =
    eligible.length && !fastest.isEligible && compare(fastest, eligible[0]) === "faster";
  return {
    system,
    choices,
    eligible,
    passedOver: isPassedOver ? fastest : undefined,
    baseline: baselineOf(view, system, objectionCount),
  };
}

/** @type {(choice: Choice, other: Choice) => boolean} */
export const isSame = (choice, other) =>
  choice.picks.every(({ benchmark }, index) => benchmark === other.picks[index].benchmark);

/** @type {(choice: Choice, other: Choice, times?: Quantity[]) => Outcome} */
export const compare = (choice, other, [time, otherTime] = [choice.time, other.time]) =>
  isSame(choice, other) ? "tie" : outcomeOf(time, otherTime);

/** @type {(view: View, system: System) => string[]} The libraries that the user runs now. */
export const namedBaseline = ({ baseline }, { roles }) =>
  roles.flatMap(({ language }) => baseline.find((name) => name.startsWith(`${language}/`)) ?? []);

/** @type {(view: View, system: System, objectionCount: Penalty) => Choice | undefined} */
function baselineOf(view, system, objectionCount) {
  const [named, { benchmarks }] = [namedBaseline(view, system), view.scenario];
  const namedIn = (/** @type {string} */ language) =>
    named.find((name) => name.startsWith(`${language}/`));
  const expected = system.roles.flatMap(({ language }) => {
    const name = namedIn(language) ?? run.languages[language].usualJson;
    return benchmarks.find(({ library }) => library === name) ?? [];
  });
  const others = benchmarks.filter(({ language }) => named.length && !namedIn(language));
  const penalty = (/** @type {Benchmark} */ benchmark) =>
    expected.includes(benchmark) ? 0 : 1 + objectionCount(benchmark);
  return ranked(view, system, [...expected, ...others], penalty)[0];
}

/** @type {(view: View, benchmark: Benchmark) => string[]} */
const objectionsOf = (view, { objections }) =>
  objections.filter((name) => !view.allow.includes(name));

/** @param {Choice[]} choices */
const bestByFormat = (choices) =>
  choices.filter((choice) => choices.find(({ format }) => format === choice.format) === choice);

/**
 * Returns the best choice within each compatible set, the best first.
 * @type {(view: View, system: System, pool: Benchmark[], penalty: Penalty) => Choice[]}
 */
function ranked(view, { roles }, pool, penalty) {
  const choices = view.scenario.compatibleSets.flatMap(({ format, writers, readers }) => {
    const picks = roles.flatMap((role) => {
      const able = (writes(role) ? writers : readers)
        .filter((index) => !reads(role) || readers.includes(index))
        .map((index) => view.scenario.benchmarks[index])
        .filter((benchmark) => benchmark.language === role.language && pool.includes(benchmark));
      const lowest = Math.min(...able.map(penalty));
      const [benchmark, ...rivals] = able
        .filter((entry) => penalty(entry) === lowest)
        .sort((a, b) => roleTime(view, role, a).value - roleTime(view, role, b).value);
      return benchmark
        ? { role, benchmark, rivals, objections: objectionsOf(view, benchmark) }
        : [];
    });
    return picks.length === roles.length ? choiceOf(view, format, picks) : [];
  });
  const penaltyOf = (/** @type {Choice} */ { picks }) =>
    sum(picks.map(({ benchmark }) => penalty(benchmark)));
  return choices.sort((a, b) => penaltyOf(a) - penaltyOf(b) || a.time.value - b.time.value);
}

/** @type {(view: View, format: string, picks: LanguagePick[]) => Choice} */
function choiceOf({ timeKind }, format, picks) {
  const writers = picks.filter(({ role }) => role.writeShare);
  const readers = picks.filter(({ role }) => role.readShare);
  const writing = writers.map(({ role, benchmark }) =>
    scaled(benchmark[timeKind].serialize, role.writeShare),
  );
  const reading = readers.map(({ role, benchmark }) =>
    scaled(benchmark[timeKind].deserialize, role.readShare),
  );
  const [writeNs, readNs] = [writing, reading].map((times) => sum(times.map(({ value }) => value)));
  const loads = [
    ...writers.map(({ role, benchmark }) => ({
      benchmark,
      operation: "serialize",
      share: role.writeShare,
    })),
    ...readers.map(({ role, benchmark }) => ({
      benchmark,
      operation: "deserialize",
      share: role.readShare,
    })),
  ].flatMap(({ benchmark, operation, share }) => {
    const result = benchmark.loads[timeKind][operation];
    return result ? { ...result, library: benchmark.library, operation, share } : [];
  });
  return {
    ...{ format, picks, writers, readers, writeNs, readNs },
    loads: loads.length === writers.length + readers.length ? loads : [],
    time: total([...writing, ...reading]),
    size: Number(
      sum(writers.map(({ role, benchmark }) => role.writeShare * benchmark.size)).toFixed(2),
    ),
    isEligible: picks.every(({ objections }) => !objections.length),
  };
}

/** @type {(view: View, role: Role, benchmark: Benchmark) => Quantity} */
export function roleTime({ timeKind }, role, benchmark) {
  const { serialize, deserialize } = benchmark[timeKind];
  return total([
    ...(writes(role) ? [scaled(serialize, role.writeShare || 1)] : []),
    ...(reads(role) ? [scaled(deserialize, role.readShare || 1)] : []),
  ]);
}
