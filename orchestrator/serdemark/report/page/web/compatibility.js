// Predicates for the ability and interop filters.
import { run } from "./run.js";

export const STANDARD_JOB = "standard-job";

/**
 * Checks a library against the requirements. An untested ability or an undeclared job fails.
 * @param {string} library
 * @param {string[]} needs Ability names, and optionally `STANDARD_JOB`.
 * @param {string[]} differs A benchmark may have more labels than its library.
 */
export const meetsRequirements = (library, needs, differs = run.libraries[library].differs) =>
  needs.every((need) =>
    need === STANDARD_JOB ? !differs.length : run.answers[library]?.[need]?.[0] === "yes",
  );

/** @type {(scenario: Scenario, writer: Benchmark, reader: Benchmark) => boolean} */
export const canRead = ({ compatibleSets }, writer, reader) =>
  compatibleSets.some(
    ({ writers, readers }) => writers.includes(writer.index) && readers.includes(reader.index),
  );

/**
 * Checks that every language can read the benchmark's output. A read-only library always passes.
 * @param {Scenario} scenario
 * @param {Benchmark} benchmark
 * @param {string[]} languages Each must have a library that reads the benchmark's bytes.
 */
export const isReadBy = (scenario, benchmark, languages) =>
  !benchmark.times.serialize ||
  languages.every((language) =>
    scenario.benchmarks.some(
      (other) => other.language === language && canRead(scenario, benchmark, other),
    ),
  );
