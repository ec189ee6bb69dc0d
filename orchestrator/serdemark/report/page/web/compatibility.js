// Whether a library meets what the reader asks of it.
import { run } from "./run.js";

export const STANDARD_JOB = "standard-job";

/**
 * An ability that was not tried is not met, and neither is a job that was not declared.
 * @param {string} library
 * @param {string[]} needs Abilities, and perhaps the standard job.
 * @param {string[]} differs A benchmark may have more labels than its library.
 */
export const isAble = (library, needs, differs = run.libraries[library].differs) =>
  needs.every((need) =>
    need === STANDARD_JOB ? !differs.length : run.answers[library]?.[need]?.[0] === "yes",
  );

/**
 * A library that only reads needs no reader.
 * @param {Scenario} scenario
 * @param {Benchmark} benchmark
 * @param {string[]} languages Each must have a library that reads the benchmark's bytes.
 */
export const isReadBy = (scenario, benchmark, languages) =>
  !benchmark.times.serialize ||
  languages.every((language) =>
    scenario.benchmarks.some(
      (other) => other.language === language && scenario.pairs[`${benchmark.index} ${other.index}`],
    ),
  );
