// Fills in the driver's sentences about a recommendation, as `advice_sentences.py` does.
import { canRead } from "./compatibility.js";
import { against as factor, duration, fixed, formatList, size } from "./formatting.js";
import { compare, isSame, namedBaseline, roleTime } from "./recommendation.js";
import { distinct, run, titleOf } from "./run.js";
import { outcomeOf } from "./statistics.js";

/** @type {(key: string, values?: Record<string, string>) => string} */
export const sentence = (key, values = {}) =>
  run.advice.sentences[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** @param {Role[]} roles */
const titles = (roles) => formatList(roles.map(({ language }) => titleOf(language)));

/** @param {System} system */
export function systemPhrase({ roles, isPeers }) {
  if (isPeers || roles.length === 1)
    return sentence(isPeers ? "peers" : "alone", { languages: titles(roles) });
  const writers = titles(roles.filter(({ writeShare }) => writeShare));
  return sentence("route", {
    writers,
    readers: titles(roles.filter(({ readShare }) => readShare)),
  });
}

/** @type {(view: View, advice: Advice) => string} */
export function headline({ scenario }, { system: selected, choices, eligible }) {
  const system = systemPhrase(selected);
  const unmeasured = selected.roles.filter(
    (role) => !scenario.benchmarks.some(({ language }) => language === role.language),
  );
  if (unmeasured.length) return sentence("unmeasured", { languages: titles(unmeasured) });
  if (selected.roles.length > 1 && !scenario.matrices) return sentence("no interop");
  if (!eligible.length) return sentence(choices.length ? "no eligible" : "no choice", { system });
  if (eligible.length === 1)
    return sentence("one eligible", { system, format: eligible[0].format });
  const outcomes = eligible.map((choice) => compare(choice, eligible[0]));
  const minSize = Math.min(...eligible.map((choice) => choice.size));
  const [fastest, smallest] = [
    eligible.filter((_, index) => outcomes[index] !== "slower"),
    eligible.filter((choice) => choice.size === minSize),
  ].map((group) => group.map(({ format }) => format));
  const key = outcomes.includes("too noisy") ? "too noisy" : fastest.length > 1 ? "tie" : "fastest";
  const isBoth = key === "fastest" && String(fastest) === String(smallest);
  const subject = isBoth ? "" : `${formatList(smallest)} ${smallest.length > 1 ? "are" : "is"} `;
  return sentence(key, {
    system,
    fastest: formatList(fastest),
    smallest: `${subject}the smallest`,
  });
}

/** @type {(view: View, advice: Advice) => string} */
export const baselineName = (view, { system }) =>
  namedBaseline(view, system).length ? "the baseline" : "the usual JSON";

/** @type {(choice: Choice, baseline: Choice) => string} */
export function against(choice, baseline) {
  if (isSame(choice, baseline)) return "the same";
  const speed =
    run.advice.outcomes[compare(choice, baseline)] ??
    factor(choice.time.value, baseline.time.value);
  return `${speed}, ${fixed(100 * (choice.size / (baseline.size || 1)), 0)}% of its size`;
}

/** @param {Choice} choice */
export const formatMarks = ({ format, isEligible }) => [
  ...(run.formats[format].isPortable ? [] : ["one language only"]),
  ...(isEligible ? [] : ["not recommended"]),
];

/** @type {(view: View, pick: LanguagePick) => string} */
export function closeRivals(view, { role, benchmark, rivals }) {
  const outcomes = rivals.map((rival) =>
    outcomeOf(roleTime(view, role, rival), roleTime(view, role, benchmark)),
  );
  const kinds = outcomes.map((outcome) => (outcome === "faster" ? "tie" : outcome));
  return distinct(kinds.filter((kind) => kind !== "slower"))
    .map((kind) => {
      const labels = rivals.filter((_, index) => kinds[index] === kind).map(({ label }) => label);
      return sentence(`rivals ${kind}`, { libraries: formatList(labels) });
    })
    .join("; ");
}

/** @param {Choice} choice */
const objectionsOf = ({ picks }) =>
  picks
    .filter(({ objections }) => objections.length)
    .map(
      ({ benchmark, objections }) =>
        `${benchmark.library} ${formatList(objections.map((name) => run.advice.predicates[name]))}`,
    )
    .join("; ");

/** @type {(view: View, advice: Advice, shown: Choice[]) => string[]} */
export function warnings(view, { passedOver, eligible, choices, system }, shown) {
  const lines = shown
    .filter(({ isEligible }) => !isEligible)
    .map((choice) =>
      sentence("not recommended", { format: choice.format, objections: objectionsOf(choice) }),
    );
  if (passedOver) {
    const values = { format: passedOver.format, objections: objectionsOf(passedOver) };
    lines.unshift(
      sentence(system.roles.length > 1 ? "passed over" : "passed over alone", {
        ...values,
        language: titles(system.roles),
        factor: factor(passedOver.time.value, eligible[0].time.value),
      }),
    );
  }
  return [...lines, ...caveats(view, shown), ...columnNote(choices)];
}

/** @param {Choice[]} choices */
function columnNote(choices) {
  const parts = choices
    .filter(({ format }) => run.formats[format].isTabular)
    .flatMap(({ readers }) => readers.map(({ benchmark }) => benchmark))
    .filter(({ times }) => times.open && times.deserialize)
    .map(({ library, times: { open, deserialize } }) =>
      sentence("column time", { library, open: duration(open), read: duration(deserialize) }),
    );
  return parts.length ? [sentence("columns", { times: formatList(parts) })] : [];
}

/** @type {(view: View, shown: Choice[]) => string[]} */
function caveats(view, shown) {
  const { scenario } = view;
  const rounders = shown.flatMap(({ writers, readers }) =>
    writers.flatMap((writer) =>
      readers
        .map(({ benchmark }) => benchmark)
        .filter(
          ({ roundsTimes, index }) =>
            roundsTimes || scenario.roundedPairs.includes(`${writer.benchmark.index} ${index}`),
        ),
    ),
  );
  const libraries = formatList(distinct(rounders.map(({ library }) => library)));
  const noisy = formatList(
    distinct(
      shown
        .flatMap(({ loads }) => loads)
        .filter(({ cpu }) => cpu.isDoubted)
        .map(({ library }) => library),
    ),
  );
  const doubted = formatList(
    distinct(
      shown
        .flatMap(({ picks }) => picks)
        .filter(({ role, benchmark }) => roleTime(view, role, benchmark).isDoubted)
        .map(({ benchmark }) => benchmark.library),
    ),
  );
  const lazy = shown
    .filter(({ format }) => !run.formats[format].isTabular)
    .flatMap(({ readers }) => readers.map(({ benchmark }) => benchmark))
    .filter(({ times }) => run.advice.minLazyFactor * times.open <= times.deserialize)
    .map(({ library, times }) =>
      sentence("lazy", { library, open: duration(times.open), read: duration(times.deserialize) }),
    );
  return [
    ...(libraries ? [sentence("rounds times", { libraries })] : []),
    ...lazy,
    ...(doubted ? [sentence("doubted", { libraries: doubted })] : []),
    ...shown
      .flatMap(({ loads }) => loads)
      .filter(({ poorScaling }) => poorScaling)
      .map(({ library, operation, threads, poorScaling }) =>
        sentence("scales badly", {
          library,
          operation,
          threads: String(threads),
          scaling: poorScaling,
        }),
      ),
    ...(noisy ? [sentence("noisy load", { libraries: noisy })] : []),
    ...(shown.some(({ format }) => run.formats[format].needsWriterSchema)
      ? [sentence("writer schema")]
      : []),
  ];
}

/** @type {(view: View, advice: Advice) => string} */
export function baselineNote(view, { system, baseline }) {
  if (baseline) {
    const libraries = formatList(baseline.picks.map(({ benchmark }) => benchmark.label));
    return sentence("baseline", {
      libraries,
      time: duration(baseline.time.value),
      size: size(baseline.size),
    });
  }
  const named = namedBaseline(view, system);
  const usual = system.roles.map(
    ({ language }) =>
      run.languages[language].usualJson ?? `the usual JSON library of ${titleOf(language)}`,
  );
  const expected = named.length ? named : usual;
  const missing = expected.filter(
    (name) => !view.scenario.benchmarks.some(({ library }) => library === name),
  );
  const libraries = formatList(missing.length ? missing : expected);
  return sentence(missing.length ? "baseline unmeasured" : "baseline fails", { libraries });
}

/** @type {(view: View, advice: Advice) => string[]} */
export function failures({ scenario, allowed }, { system: { roles }, choices }) {
  const formats = distinct(allowed.map(({ format }) => format)).sort();
  return formats.flatMap((format) => {
    const membersOf = (/** @type {Role} */ { language }) =>
      allowed.filter((benchmark) => benchmark.format === format && benchmark.language === language);
    const matrix = scenario.matrices?.[format];
    const isShared = roles.every((role) => membersOf(role).length);
    if (!matrix || !isShared || choices.some((choice) => choice.format === format)) return [];
    for (const from of roles.filter(({ writeShare }) => writeShare)) {
      for (const to of roles.filter(({ readShare }) => readShare)) {
        const pairs = membersOf(from).flatMap((writer) =>
          membersOf(to).map((reader) => ({
            writer,
            reader,
            cell: matrix.cells[writer.label]?.[reader.label],
          })),
        );
        const tried = pairs.find(({ cell }) => cell);
        if (!tried || pairs.some(({ writer, reader }) => canRead(scenario, writer, reader)))
          continue;
        const detail = [...matrix.details[tried.cell[1]]]
          .slice(0, run.advice.maxDetailLength)
          .join("");
        return sentence("failure", {
          format,
          reader: tried.reader.library,
          writer: tried.writer.library,
          detail,
        });
      }
    }
    return [];
  });
}
