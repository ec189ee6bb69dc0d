// How scenarios are identified in URLs, menus and captions.

import { distinct, run } from "./run.js";

/**
 * Returns the dataset's name and scale. A name that could be mistaken for a scaled one is quoted.
 * @param {Scenario} scenario
 */
export function datasetLabel({ dataset, scale }) {
  const name = dataset.includes("×") ? `“${dataset}”` : dataset;
  return scale > 1 ? `${name} × ${scale}` : name;
}

/**
 * The URL parameters that select a scenario. Together they must cover every field of `Scenario` in
 * `spec.py`. Append a new one at the end, so that existing links select the same scenario.
 * @type {{ name: string, title: string, read: (scenario: Scenario) => string }[]}
 */
export const SCENARIO_PARAMS = [
  { name: "dataset", title: "Dataset", read: datasetLabel },
  { name: "mode", title: "Mode", read: ({ mode }) => mode },
  { name: "api", title: "API", read: ({ api }) => api },
  { name: "gc", title: "Garbage collection", read: ({ gc }) => gc },
];

/**
 * Returns the scenario's API, and its garbage collection mode if the run has both.
 * @param {Scenario} scenario
 */
export function callConditions({ api, gc }) {
  const hasBothModes = distinct(run.scenarios.map((scenario) => scenario.gc)).length > 1;
  return hasBothModes ? `${api} API, garbage collection ${gc}` : `${api} API`;
}
