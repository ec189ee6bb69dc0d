// The machine, the toolchains and the libraries' versions.
import { definitionList, collapsible, make } from "./dom.js";
import { run } from "./run.js";

/** @type {Section} */
export const machine = {
  id: "machine",
  title: "Machine and versions",
  reads: [],
  draw: ({ languages, allowed }) => [
    definitionList(run.machine),
    ...languages.map((name) => {
      const { title, toolchain, flags, settings } = run.languages[name];
      const benchmarks = allowed.filter((benchmark) => benchmark.language === name);
      const lines = Object.entries({ flags, ...settings }).filter(([, values]) => values.length);
      return collapsible(
        title,
        benchmarks.length > 0 && make("h3", {}, "Libraries"),
        definitionList(
          benchmarks.map(({ label, version, runtime }) => [
            label,
            `${version ?? "built in"}, on ${runtime}`,
          ]),
        ),
        make("h3", {}, "Toolchain"),
        definitionList(Object.entries(toolchain)),
        make("h3", {}, "Flags and settings"),
        definitionList(lines.map(([kind, values]) => [kind, make("code", {}, values.join(" "))])),
      );
    }),
  ],
};
