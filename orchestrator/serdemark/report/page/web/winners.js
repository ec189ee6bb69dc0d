// One language's fastest and smallest libraries, with their ties.
import { make, note, small } from "./dom.js";
import { nameButton } from "./names.js";
import { byTime, leaders } from "./ranks.js";
import { distinct, run } from "./run.js";
import { duration, size } from "./formatting.js";

const TIMES = {
  round_trip: "Fastest round trip",
  serialize: "Fastest to write",
  deserialize: "Fastest to read",
};

/** @param {View} view */
export function winners({ allowed, timeKind }) {
  const writers = byTime(allowed, "serialize");
  const minSize = Math.min(...writers.map((benchmark) => benchmark.size));
  const fastest = Object.entries(TIMES).map(([time, title]) => {
    const benchmarks = leaders(allowed, time, timeKind);
    return { title, value: duration(benchmarks[0]?.[timeKind][time].ns), benchmarks, time };
  });
  const smallest = writers.filter((benchmark) => benchmark.size === minSize);
  const categories = [
    ...fastest,
    { title: "Smallest", value: size(minSize), benchmarks: smallest, time: "serialize" },
  ].filter(({ benchmarks }) => benchmarks.length);
  const cards = categories.map(({ title, value, benchmarks, time }) =>
    card(title, value, benchmarks, time),
  );
  const remarks = distinct(categories.map(({ benchmarks }) => benchmarks[0].library))
    .filter((library) => run.libraries[library].note)
    .map((library) => note(`${library}: ${run.libraries[library].note}`));
  return make("div", {}, make("div", { class: "winners" }, ...cards), ...remarks);
}

/**
 * @param {string} title
 * @param {string} value
 * @param {Benchmark[]} benchmarks
 * @param {string} operation
 */
function card(title, value, [first, ...tied], operation) {
  return make(
    "article",
    {},
    make("h3", {}, title),
    make("strong", {}, value),
    nameButton(first, operation),
    tied.length > 0 && small("Tied with"),
    ...tied.map((benchmark) => nameButton(benchmark, operation)),
  );
}
