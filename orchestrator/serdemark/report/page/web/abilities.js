// What each library can do.
import { note, prose } from "./dom.js";
import { whyEmpty } from "./empty.js";
import { grid } from "./grid.js";
import { swatch } from "./names.js";
import { run } from "./run.js";

/** @type {Record<string, [kind: string, mark: string, word: string]>} */
const MARKS = {
  yes: ["same", "✓", "yes"],
  no: ["refused", "✕", "no"],
  silent: ["changed", "≠", "no, with no error"],
  "not tried": ["", "–", "not tried"],
};

/** @type {Section} */
export const abilities = {
  id: "abilities",
  title: "Abilities",
  reads: ["format", "ability"],
  draw(view) {
    const { scenario, languages, shown, format, needs, readBy } = view;
    const titles = Object.entries(run.abilities);
    if (!titles.length) return [note(prose("Not tried. Add them with `serdemark abilities RUN`."))];
    const isNarrowed = scenario.benchmarks.length > 0 && (format || needs.length || readBy.length);
    const languageOf = (/** @type {string} */ library) => library.split("/")[0];
    /** @type {Parameters<typeof grid>[2]} */
    const rows = Object.entries(run.answers)
      .filter(([library]) => languages.includes(languageOf(library)))
      .filter(([library]) => !isNarrowed || shown.some((benchmark) => benchmark.library === library))
      .map(([library, answers]) => [
        [swatch(languageOf(library)), library],
        titles.map(([ability, title]) => {
          const [answer, detail] = answers[ability];
          const [kind, mark, word] = MARKS[answer];
          const words = [`${library}. ${title}`, word, detail].filter(Boolean).join(": ");
          const hasCondition = answer === "yes" && ability !== "truncation" && detail;
          return { key: `${library} ${ability}`, kind, mark: hasCondition ? "✓*" : mark, words };
        }),
      ]);
    if (!rows.length) return [note(whyEmpty(view) ?? "These libraries were not tried.")];
    return [
      note(
        "Each was tried with the settings that are timed; others may give other answers. ✓ yes, " +
          "✓* on a condition, ✕ no, ≠ no, and other data came back with no error, – not tried.",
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
