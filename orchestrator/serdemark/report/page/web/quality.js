// How far the run can be trusted, and what it left out.
import { folded, list, make, note, prose } from "./dom.js";
import { run } from "./run.js";
import { count } from "./formatting.js";

const STATUSES = {
  lossy: "Changed the data",
  failed: "Failed",
  unavailable: "Could not be installed",
  unsupported: "Unsupported",
  skipped: "Left out for lack of time",
};

/** @type {Record<string, string>} */
const FLAGS = {
  noisy: "Measured on a busy machine",
  "noisy-tail": "Tail measured on a busy machine",
  unsettled: "Still warming up",
  collection: "With garbage collections",
  "time-budget": "Took fewer samples",
  "long-call": "Very long calls",
  partial: "Not measured to the end",
};

/** Libraries that changed the data, for the top of the page. */
export const findings = () =>
  run.lossy.length > 0 &&
  make(
    "div",
    { class: "findings" },
    make("h2", {}, "These cannot carry this data"),
    list(run.lossy),
  );

/** @type {Section} */
export const quality = {
  id: "quality",
  title: "Can I trust it?",
  reads: [],
  draw({ scenario, languages, allowed: benchmarks }) {
    const problems = scenario.problems.filter(
      ({ language }) =>
        languages.includes(language) || !scenario.benchmarks.some((e) => e.language === language),
    );
    const unranked = Object.entries(STATUSES).map(([status, title]) => {
      const own = problems.filter((problem) => problem.status === status);
      return group(
        title,
        own.map(({ label, reason }) => `${label}: ${reason}`),
      );
    });
    const doubted = Object.entries(run.doubts).map(([flag, meaning]) =>
      group(
        FLAGS[flag] ?? flag,
        benchmarks.flatMap(({ label, results }) =>
          Object.entries(results)
            .filter(([, result]) => result.flags.includes(flag))
            .map(([name, result]) => `${label}, ${name}: ${count(result.samples)} samples`),
        ),
        `Marked “${flag}”: ${meaning}.`,
      ),
    );
    return [
      run.quality && make("p", { class: "grade", "data-grade": run.quality.grade }, run.quality.grade),
      run.quality && make("p", {}, make("strong", {}, prose(run.quality.advice))),
      run.quality && make("p", {}, run.quality.facts),
      list(run.conditions),
      make("h3", {}, "In your choice"),
      note(`Gave your data back, and timed: ${benchmarks.length}. With no time: ${problems.length}.`),
      ...unranked,
      ...doubted,
    ];
  },
};

/**
 * @param {string} title
 * @param {string[]} lines
 * @param {string} [meaning]
 */
const group = (title, lines, meaning) =>
  lines.length > 0 && folded(`${title} (${lines.length})`, meaning && note(meaning), list(lines));
