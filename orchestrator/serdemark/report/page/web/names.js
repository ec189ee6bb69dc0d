// A library's name on the page: its language's colour, how it differs, its doubts, and a way into its samples.
import { button, make } from "./dom.js";
import { distinct, run } from "./run.js";
import { choose } from "./view.js";

/** @param {string} language */
export function swatch(language) {
  const element = make("span", { class: "swatch", "aria-hidden": "true" });
  element.style.backgroundColor = run.languages[language].colour;
  return element;
}

/**
 * @param {Benchmark} benchmark
 * @param {string} [operation] The result that it opens, if the library has that.
 */
export function named(benchmark, operation = "") {
  const own = benchmark.results[operation];
  const all = Object.values(benchmark.results);
  const flags = distinct((own ? [own] : all).flatMap((result) => result.flags));
  const { key } = own ?? all[0];
  const { note, differs } = benchmark;
  const { title, unmaintained } = run.libraries[benchmark.library];
  return button(
    { class: "name", "data-focus": key, title: note ? `${title}. ${note}` : title },
    () => choose({ case: key }),
    swatch(benchmark.language),
    benchmark.label,
    ...differs.map((label) => tag("differs", label, run.departures[label] ?? label)),
    unmaintained && tag("flag", "unmaintained", unmaintained),
    ...flags.map((flag) => tag("flag", flag, run.doubts[flag])),
  );
}

/** @type {(kind: string, text: string, title: string) => HTMLElement} */
const tag = (kind, text, title) => make("span", { class: kind, title }, text);

/** @param {Benchmark} benchmark Its name with how it differs, as text for a chart. */
export function labelOf({ label, differs }) {
  return differs.length ? `${label} [${differs.join(", ")}]` : label;
}

/**
 * @param {Benchmark[]} benchmarks
 * @returns {string} What the labels of these libraries mean.
 */
export const departures = (benchmarks) =>
  distinct(benchmarks.flatMap(({ differs }) => differs))
    .sort()
    .map((label) => `“${label}”: ${run.departures[label] ?? "as its manifest says"}.`)
    .join(" ");
