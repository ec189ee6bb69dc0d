// The machine, the toolchains and the libraries' versions.
import { facts, folded, make } from "./dom.js";
import { run } from "./run.js";

/** @type {Section} */
export const machine = {
  id: "machine",
  title: "Machine and versions",
  reads: [],
  draw: ({ languages, allowed }) => [
    facts(run.machine),
    ...languages.map((name) => {
      const { title, toolchain, flags, settings } = run.languages[name];
      const own = allowed.filter((benchmark) => benchmark.language === name);
      const lines = Object.entries({ flags, ...settings }).filter(([, words]) => words.length);
      return folded(
        title,
        own.length > 0 && make("h3", {}, "Libraries"),
        facts(own.map((e) => [e.label, `${e.version ?? "built in"}, on ${e.runtime}`])),
        make("h3", {}, "Toolchain"),
        facts(Object.entries(toolchain)),
        make("h3", {}, "Flags and settings"),
        facts(lines.map(([kind, words]) => [kind, make("code", {}, words.join(" "))])),
      );
    }),
  ],
};
