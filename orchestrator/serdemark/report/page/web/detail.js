// The dialog for one result: its times, its samples and its adapter's source.
import { button, definitionList, setChildren, make, note } from "./dom.js";
import { describeCaveats } from "./names.js";
import { disposePlots } from "./plot.js";
import { run, samplesOf } from "./run.js";
import { samplesChart } from "./samples.js";
import { callConditions } from "./scenario.js";
import { setParams } from "./view.js";
import { CANDLE_MARKS, count, duration, percent } from "./formatting.js";

export const dialog = make("dialog", { "aria-labelledby": "case-title" });
dialog.addEventListener("close", onClose);
// Close on a press outside. A click event would also fire when a text selection ends outside.
dialog.addEventListener("pointerdown", ({ target, offsetX, offsetY }) => {
  const isInside =
    offsetX >= 0 && offsetY >= 0 && offsetX <= dialog.offsetWidth && offsetY <= dialog.offsetHeight;
  if (target === dialog && !isInside) dialog.close();
});

/** Removes the dialog's history entry when it closes, so that Back does not reopen it. */
function onClose() {
  if (dialog.open || !new URLSearchParams(location.hash.slice(1)).has("case")) return;
  if (history.state?.opensCase) history.back();
  else setParams({ case: null }, false);
}

/** @param {View} view Shows the result that the URL selects, or closes the dialog. */
export function showResult({ params, scenario, logarithmic }) {
  const [match] = scenario.benchmarks.flatMap((benchmark) =>
    Object.entries(benchmark.results)
      .filter(([, result]) => result.key === params.get("case"))
      .map(([operation, result]) => ({ benchmark, operation, result })),
  );
  if (!match) return dialog.close();
  const { benchmark, operation, result } = match;
  const library = run.libraries[benchmark.library];
  const tabs = Object.entries(benchmark.results).map(([name, { key }]) => {
    const attributes = { class: "chip", "aria-pressed": String(name === operation) };
    return button(
      { ...attributes, "data-focus": key },
      () => setParams({ case: key }, false),
      name,
    );
  });
  const chart = make("div", { class: "samples" });
  const source = run.sources[library.adapter];
  const guide = { href: library.guide, rel: "noreferrer", target: "_blank" };
  disposePlots(dialog);
  setChildren(dialog, [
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
        `${library.unmaintained} ${describeCaveats([benchmark])} `,
        /^https?:\/\//.test(library.guide) && make("a", guide, "Documentation"),
      ),
      make("div", { class: "controls" }, ...tabs),
      definitionList(summary(scenario, benchmark.times[operation], result)),
      chart,
      make("h3", {}, library.adapter),
      source
        ? make("pre", { tabindex: "0" }, make("code", {}, source))
        : note("The run's folder does not contain this file."),
    ),
  ]);
  if (!dialog.open) {
    dialog.showModal();
    dialog.scrollTop = 0;
  }
  samplesOf(result.key).then((stretches) =>
    setChildren(chart, samplesChart(stretches, logarithmic)),
  );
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
    ...[0, 1, 3, 4].map(
      (index) => /** @type {[string, string]} */ ([CANDLE_MARKS[index], duration(marks[index])]),
    ),
    [
      "Samples",
      `${count(samples)}; processes: ${processes}; operations per sample: ${count(batch)}`,
    ],
    ...flags.map((flag) => /** @type {[string, string]} */ ([flag, run.doubts[flag]])),
  ];
}
