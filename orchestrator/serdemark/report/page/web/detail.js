// The dialog for one result: its times, its samples and its adapter's source.
import { button, facts, fill, make, note } from "./dom.js";
import { departures } from "./names.js";
import { release } from "./plot.js";
import { run, samplesOf } from "./run.js";
import { samplesChart } from "./samples.js";
import { callConditions } from "./scenario.js";
import { choose } from "./view.js";
import { CANDLE_MARKS, count, duration, percent } from "./formatting.js";

export const dialog = make("dialog", { "aria-labelledby": "case-title" });
dialog.addEventListener("close", leave);
// Not a click, which a selection of text that ends outside would be too.
dialog.addEventListener("pointerdown", ({ target, offsetX, offsetY }) => {
  const isInside = offsetX >= 0 && offsetY >= 0 && offsetX <= dialog.offsetWidth && offsetY <= dialog.offsetHeight;
  if (target === dialog && !isInside) dialog.close();
});

/** Closing undoes the step that opened it, so that Back does not open it again. */
function leave() {
  if (dialog.open || !new URLSearchParams(location.hash.slice(1)).has("case")) return;
  if (history.state?.opensCase) history.back();
  else choose({ case: null }, false);
}

/** @param {View} view Shows the result that the URL names, or closes. */
export function showResult({ params, scenario, logarithmic }) {
  const [found] = scenario.benchmarks.flatMap((benchmark) =>
    Object.entries(benchmark.results)
      .filter(([, result]) => result.key === params.get("case"))
      .map(([operation, result]) => ({ benchmark, operation, result })),
  );
  if (!found) return dialog.close();
  const { benchmark, operation, result } = found;
  const library = run.libraries[benchmark.library];
  const tabs = Object.entries(benchmark.results).map(([name, { key }]) => {
    const attributes = { class: "chip", "aria-pressed": String(name === operation) };
    return button({ ...attributes, "data-focus": key }, () => choose({ case: key }, false), name);
  });
  const chart = make("div", { class: "samples" });
  const source = run.sources[library.adapter];
  const guide = { href: library.guide, rel: "noreferrer", target: "_blank" };
  release(dialog);
  fill(dialog, [
    make(
      "div",
      {},
      make(
        "header",
        {},
        make("h2", { id: "case-title" }, benchmark.label),
        button({ class: "chip" }, () => dialog.close(), "Close"),
      ),
      note(
        `${library.title} ${benchmark.version ?? ""} on ${benchmark.runtime}. ${benchmark.note} `,
        `${library.unmaintained} ${departures([benchmark])} `,
        /^https?:\/\//.test(library.guide) && make("a", guide, "Its guide"),
      ),
      make("div", { class: "controls" }, ...tabs),
      facts(summary(scenario, benchmark.times[operation].ns, result)),
      chart,
      make("h3", {}, library.adapter),
      source
        ? make("pre", { tabindex: "0" }, make("code", {}, source))
        : note("The run's folder does not have this file."),
    ),
  ]);
  if (!dialog.open) {
    dialog.showModal();
    dialog.scrollTop = 0;
  }
  samplesOf(result.key).then((stretches) => fill(chart, samplesChart(stretches, logarithmic)));
}

/**
 * @param {Scenario} scenario
 * @param {number} ns
 * @param {Result} result
 * @returns {[string, string][]}
 */
function summary(scenario, ns, { margin, marks, samples, processes, batch, flags }) {
  const interval = margin === undefined ? ", with no interval" : ` ±${percent(margin)}`;
  return [
    ["Payload", `${scenario.payload}, ${callConditions(scenario)}`],
    [scenario.gc === "included" ? "Mean" : "Median", duration(ns) + interval],
    ...[0, 1, 3, 4].map((at) => /** @type {[string, string]} */ ([CANDLE_MARKS[at], duration(marks[at])])),
    ["Samples", `${count(samples)}; processes: ${processes}; operations a sample: ${count(batch)}`],
    ...flags.map((flag) => /** @type {[string, string]} */ ([flag, run.doubts[flag]])),
  ];
}
