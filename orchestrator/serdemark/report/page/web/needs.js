// The filter for required abilities and required reader languages.
import { STANDARD_JOB } from "./compatibility.js";
import { checkboxes } from "./controls.js";
import { make } from "./dom.js";
import { run, titleOf } from "./run.js";
import { languagesOf } from "./view.js";

/** @returns {Control} */
export function needs() {
  const groups = [
    checkboxes(
      "Required readers",
      "read-by",
      Object.keys(run.languages).map((name) => [name, `${titleOf(name)} reads it`]),
      (view) => [view.scenario.matrices ? languagesOf(view.scenario) : [], view.readBy],
    ),
    checkboxes(
      "Required abilities",
      "can",
      [[STANDARD_JOB, "Does the standard job"], ...Object.entries(run.abilities)],
      (view) => [[STANDARD_JOB, ...Object.keys(run.abilities)], view.needs],
    ),
  ];
  const summary = make("summary");
  return {
    element: make("details", { class: "needs" }, summary, ...groups.map(({ element }) => element)),
    sync(view) {
      for (const group of groups) group.sync(view);
      const count = view.needs.length + view.readBy.length;
      summary.textContent = `Only libraries that…${count ? ` (${count} selected)` : ""}`;
    },
  };
}
