// Explanations for empty sections.
import { formatList } from "./formatting.js";
import { titleOf } from "./run.js";

/**
 * @param {View} view
 * @returns {string | undefined} The reason that no library is shown, if none is.
 */
export function emptyReason({ scenario, languages, allowed, shown }) {
  if (!scenario.benchmarks.length) return "Nothing was measured here.";
  if (!scenario.benchmarks.some(({ language }) => languages.includes(language))) {
    return `Nothing was measured in ${formatList(languages.map(titleOf))}. “Can I trust it?” says why.`;
  }
  if (!allowed.length) return "No library matches the filters under “Only libraries that…”.";
  if (!shown.length) return "No library matches the search.";
  return undefined;
}
