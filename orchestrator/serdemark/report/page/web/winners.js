// One language's fastest and smallest libraries, with their ties.
import { make, note, small } from "./dom.js";
import { named } from "./names.js";
import { byTime, leaders } from "./places.js";
import { distinct, run } from "./run.js";
import { duration, size } from "./words.js";

const TIMES = {
  round_trip: "Fastest round trip",
  serialize: "Fastest to write",
  deserialize: "Fastest to read",
};

/** @param {View} view */
export function winners({ contest, spoken }) {
  const writers = byTime(spoken, "serialize");
  const least = Math.min(...writers.map((entry) => entry.size));
  const fastest = Object.entries(TIMES).map(([time, title]) => {
    const entries = leaders(contest, spoken, time);
    return { title, figure: duration(entries[0]?.times[time].ns), entries, time };
  });
  const smallest = writers.filter((entry) => entry.size === least);
  const prizes = [
    ...fastest,
    { title: "Smallest", figure: size(least), entries: smallest, time: "serialize" },
  ].filter(({ entries }) => entries.length);
  const cards = prizes.map(({ title, figure, entries, time }) =>
    card(title, figure, entries, time),
  );
  const remarks = distinct(prizes.map(({ entries }) => entries[0].library))
    .filter((library) => run.libraries[library].note)
    .map((library) => note(`${library}: ${run.libraries[library].note}`));
  return make("div", {}, make("div", { class: "winners" }, ...cards), ...remarks);
}

/**
 * @param {string} title
 * @param {string} figure
 * @param {Entry[]} entries
 * @param {string} operation
 */
function card(title, figure, [first, ...tied], operation) {
  return make(
    "article",
    {},
    make("h3", {}, title),
    make("strong", {}, figure),
    named(first, operation),
    tied.length > 0 && small("Tied with"),
    ...tied.map((entry) => named(entry, operation)),
  );
}
