// The quality section: how reliable the run is, and what it did not measure.
import { collapsible, list, make, note, prose } from "./dom.js";
import { run } from "./run.js";
import { isShown } from "./view.js";
import { count } from "./formatting.js";

const STATUSES = {
  lossy: "Changed the data",
  failed: "Failed",
  unavailable: "Could not be installed",
  unsupported: "Unsupported",
  skipped: "Skipped for lack of time",
};

/** @type {Record<string, string>} */
const FLAGS = {
  noisy: "Measured on a busy machine",
  "noisy-tail": "Tail measured on a busy machine",
  unsettled: "Still warming up",
  collection: "With garbage collections",
  "time-budget": "Took fewer samples",
  "long-call": "Very long calls",
  partial: "Incomplete",
};

/** Renders the libraries that changed the data, for the top of the page. */
export const findings = () =>
  run.lossy.length > 0 &&
  make(
    "div",
    { class: "findings" },
    make("h2", {}, "These libraries changed the data"),
    list(run.lossy),
  );

/** @type {Section} */
export const quality = {
  id: "quality",
  title: "Can I trust it?",
  reads: ["format"],
  draw(view) {
    const { scenario, selectedLanguages, shown: benchmarks } = view;
    const problems = scenario.problems.filter(
      (problem) =>
        isShown(view, problem) &&
        (!selectedLanguages.length || selectedLanguages.includes(problem.language)),
    );
    const unranked = Object.entries(STATUSES).map(([status, title]) => {
      const matching = problems.filter((problem) => problem.status === status);
      return group(
        title,
        matching.map(({ label, reason }) => `${label}: ${reason}`),
      );
    });
    const flagged = Object.entries(run.doubts).map(([flag, meaning]) =>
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
      run.quality &&
        make("p", { class: "grade", "data-grade": run.quality.grade }, run.quality.grade),
      run.quality && make("p", {}, make("strong", {}, prose(run.quality.advice))),
      run.quality && make("p", {}, run.quality.facts),
      list(run.conditions),
      make("h3", {}, "In your selection"),
      note(`Verified and timed: ${benchmarks.length}. Not measured: ${problems.length}.`),
      ...unranked,
      ...flagged,
    ];
  },
};

/**
 * @param {string} title
 * @param {string[]} lines
 * @param {string} [meaning]
 */
const group = (title, lines, meaning) =>
  lines.length > 0 &&
  collapsible(`${title} (${lines.length})`, meaning && note(meaning), list(lines));
