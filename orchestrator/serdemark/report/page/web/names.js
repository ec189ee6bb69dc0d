// A library's name on the page: its language's colour, its doubts, and a way into its samples.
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
 * @param {Entry} entry
 * @param {string} [operation] The case that it opens, if the library has that.
 */
export function named(entry, operation = "") {
  const own = entry.cases[operation];
  const all = Object.values(entry.cases);
  const flags = distinct((own ? [own] : all).flatMap((figures) => figures.flags));
  const { key } = own ?? all[0];
  const { title, note } = run.libraries[entry.library];
  return button(
    { class: "name", "data-focus": key, title: note ? `${title}. ${note}` : title },
    () => choose({ case: key }),
    swatch(entry.language),
    entry.label,
    ...flags.map((flag) => make("span", { class: "flag", title: run.doubts[flag] }, flag)),
  );
}
