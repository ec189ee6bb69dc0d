// Renders a library's name, with its language colour, caveats and quality flags.
import { button, make } from "./dom.js";
import { distinct, run } from "./run.js";
import { setParams } from "./view.js";

/** @param {string} language */
export function swatch(language) {
  const element = make("span", { class: "swatch", "aria-hidden": "true" });
  element.style.backgroundColor = run.languages[language].colour;
  return element;
}

/**
 * Creates a button that shows a library's name and opens its details.
 * @param {Benchmark} benchmark
 * @param {string} [operation] The operation to open, if the library has it.
 */
export function nameButton(benchmark, operation = "") {
  const selected = benchmark.results[operation];
  const results = Object.values(benchmark.results);
  const flags = distinct((selected ? [selected] : results).flatMap((result) => result.flags));
  const { key } = selected ?? results[0];
  const { note, differs } = benchmark;
  const { title, unmaintained, unsafe } = run.libraries[benchmark.library];
  return button(
    { class: "name", "data-focus": key, title: note ? `${title}. ${note}` : title },
    () => setParams({ case: key }),
    make("span", {}, swatch(benchmark.language), ...withBreakPoints(benchmark.label)),
    ...differs.map((label) => tag("differs", label, run.departures[label] ?? label)),
    unsafe && tag("flag", "unsafe", unsafe),
    unmaintained && tag("flag", "unmaintained", unmaintained),
    benchmark.objections.includes("fixed-schema") &&
      tag("flag", "fixed-schema", `It ${run.advice.predicates["fixed-schema"]}.`),
    ...flags.map((flag) => tag("flag", flag, run.doubts[flag])),
  );
}

/** @param {string} label Lets a name wrap after its language and before each setting. */
const withBreakPoints = (label) =>
  label.split(/(?<=\/)|(?=\+)/).flatMap((part) => [part, make("wbr")]);

/** @type {(kind: string, text: string, title: string) => HTMLElement} */
const tag = (kind, text, title) => make("span", { class: kind, title }, text);

/** @param {Benchmark} benchmark Returns its name and caveats as plain text, for a chart. */
export function labelOf({ label, differs, library }) {
  const labels = run.libraries[library].unsafe ? [...differs, "unsafe"] : differs;
  return labels.length ? `${label} [${labels.join(", ")}]` : label;
}

/**
 * @param {Benchmark[]} benchmarks
 * @returns {string} An explanation of each caveat label of these libraries.
 */
export const describeCaveats = (benchmarks) =>
  distinct(benchmarks.flatMap(({ differs }) => differs))
    .sort()
    .map((label) => `“${label}”: ${run.departures[label] ?? "as its manifest says"}.`)
    .join(" ");
