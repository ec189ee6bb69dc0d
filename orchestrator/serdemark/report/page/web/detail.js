// The dialog for one case: its figures, its samples and its adapter's source.
import { button, facts, fill, make, note } from "./dom.js";
import { release } from "./plot.js";
import { run, samplesOf } from "./run.js";
import { samplesChart } from "./samples.js";
import { choose } from "./view.js";
import { count, duration, percent } from "./words.js";

export const dialog = make("dialog", { "aria-labelledby": "case-title" });
dialog.addEventListener("close", () => dialog.open || choose({ case: null }));
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/** @param {View} view Shows the case that the URL names, or closes. */
export function showCase({ params, contest, logarithmic }) {
  const [found] = contest.entries.flatMap((entry) =>
    Object.entries(entry.cases)
      .filter(([, figures]) => figures.key === params.get("case"))
      .map(([operation, figures]) => ({ entry, operation, figures })),
  );
  if (!found) return dialog.close();
  const { entry, operation, figures } = found;
  const library = run.libraries[entry.library];
  const tabs = Object.entries(entry.cases).map(([name, { key }]) => {
    const attributes = { class: "chip", "aria-pressed": String(name === operation) };
    return button({ ...attributes, "data-focus": key }, () => choose({ case: key }), name);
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
        make("h2", { id: "case-title" }, entry.label),
        button({ class: "chip" }, () => dialog.close(), "Close"),
      ),
      note(
        `${library.title} ${entry.version ?? ""} on ${entry.runtime}. ${library.note} `,
        /^https?:\/\//.test(library.guide) && make("a", guide, "Its guide"),
      ),
      make("div", { class: "controls" }, ...tabs),
      facts(summary(contest, entry.times[operation].ns, figures)),
      chart,
      make("h3", {}, library.adapter),
      source
        ? make("pre", { tabindex: "0" }, make("code", {}, source))
        : note("The run's folder does not have this file."),
    ),
  ]);
  if (!dialog.open) dialog.showModal();
  samplesOf(figures.key).then((stretches) => fill(chart, samplesChart(stretches, logarithmic)));
}

/**
 * @param {Contest} contest
 * @param {number} ns
 * @param {Figures} figures
 * @returns {[string, string][]}
 */
function summary({ job, api, gc }, ns, { margin, marks, samples, processes, batch, flags }) {
  const interval = margin === undefined ? ", with no interval" : ` ±${percent(margin)}`;
  return [
    ["Job", `${job}, ${api} API`],
    [gc === "included" ? "Mean" : "Median", duration(ns) + interval],
    ["Low, open, close, high", [0, 1, 3, 4].map((at) => duration(marks[at])).join(", ")],
    ["Samples", `${count(samples)}; processes: ${processes}; operations a sample: ${count(batch)}`],
    ...flags.map((flag) => /** @type {[string, string]} */ ([flag, run.doubts[flag]])),
  ];
}
