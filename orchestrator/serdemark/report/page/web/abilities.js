// The Abilities section: which features each library supports.
import { note, prose } from "./dom.js";
import { emptyReason } from "./empty.js";
import { grid } from "./grid.js";
import { swatch } from "./names.js";
import { run } from "./run.js";

/** @type {Record<string, [kind: string, mark: string, meaning: string]>} */
const MARKS = {
  yes: ["same", "✓", "yes"],
  no: ["refused", "✕", "no"],
  silent: ["changed", "≠", "no, and no error was raised"],
  "not tried": ["", "–", "not tested"],
};

/** @type {Section} */
export const abilities = {
  id: "abilities",
  title: "Abilities",
  reads: ["format", "ability"],
  draw(view) {
    const { scenario, languages, shown, format, search, needs, readBy } = view;
    const titles = Object.entries(run.abilities);
    if (!titles.length)
      return [note(prose("Not tested. Add them with `serdemark abilities RUN`."))];
    const isFiltered =
      scenario.benchmarks.length > 0 && (format || search || needs.length || readBy.length);
    const languageOf = (/** @type {string} */ library) => library.split("/")[0];
    /** @type {Parameters<typeof grid>[2]} */
    const rows = Object.entries(run.answers)
      .filter(([library]) => languages.includes(languageOf(library)))
      .filter(
        ([library]) => !isFiltered || shown.some((benchmark) => benchmark.library === library),
      )
      .map(([library, answers]) => [
        [swatch(languageOf(library)), library],
        titles.map(([ability, title]) => {
          const [answer, detail] = answers[ability];
          const [kind, mark, meaning] = MARKS[answer];
          const description = [`${library}. ${title}`, meaning, detail].filter(Boolean).join(": ");
          const hasCondition = answer === "yes" && ability !== "truncation" && detail;
          return {
            key: `${library} ${ability}`,
            kind,
            mark: hasCondition ? "✓*" : mark,
            description,
          };
        }),
      ]);
    if (!rows.length) return [note(emptyReason(view) ?? "These libraries were not tested.")];
    return [
      note(
        "Each library was tested with its benchmark settings; other settings may behave differently. " +
          "✓ yes, ✓* conditionally, ✕ no, ≠ no, and the data changed silently, – not tested.",
      ),
      ...grid(
        "What each library can do",
        titles.map(([, title]) => title),
        rows,
        "ability",
        view,
      ),
    ];
  },
};
