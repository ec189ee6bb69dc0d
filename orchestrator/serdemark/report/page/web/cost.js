// The cost section: cores and bandwidth at a given message rate. A test checks it against
// `results/cost.py`.
import { batches } from "./batches.js";
import { codecMenu, codecOf, menu, numberField } from "./controls.js";
import { make, note, small, table } from "./dom.js";
import { compression, count, size, UNKNOWN } from "./formatting.js";
import { isBeatenBy } from "./ranks.js";
import { baseline, choices } from "./recommendation.js";
import { run } from "./run.js";
import { selectedOption, readerOf, writerOf } from "./view.js";

/** @import { Pair } from "./recommendation.js" */
/** @typedef {{ write: number, read: number, bytes: number }} Cost Cores, and bytes per second. */

const SECONDS_PER_DAY = 86400;

/** @param {View} view */
const rateOf = (view) => view.params.get("rate") ?? "10000";

/** @param {View} view */
function baselinesOf(view) {
  const languages = [writerOf(view), readerOf(view)];
  const benchmarks = view.scenario.benchmarks.filter(({ language }) =>
    languages.includes(language),
  );
  return ["", ...benchmarks.map(({ label }) => label)];
}

/** @param {View} view */
const baselineOf = (view) => selectedOption(view.params, "baseline", baselinesOf(view));

/** @type {Section} */
export const cost = {
  id: "cost",
  title: "What do I gain?",
  reads: ["from", "to", "classes", "rate", "baseline", "codec"],
  controls: [
    numberField("Messages per second", "rate", rateOf),
    menu(
      "Current library",
      "baseline",
      (view) => [baselinesOf(view), baselineOf(view)],
      (label) => label || "standard JSON",
    ),
    codecMenu(),
  ],
  draw(view) {
    const [rate, from, to] = [Number(rateOf(view)), writerOf(view), readerOf(view)];
    if (!(rate > 0 && rate < Infinity)) return [note("Enter a rate above zero.")];
    const recommended = choices(view, from, to);
    if (!recommended.length) return [note("There is no recommendation to estimate a cost for.")];
    const current = baseline(view, from, to, baselineOf(view));
    const currentCost = current && costOf(view, current, rate);
    /** @type {(name: string, pair: Pair) => (Child | Child[])[]} */
    const row = (name, pair) => {
      const pairCost = costOf(view, pair, rate);
      const labels = [...new Set([pair.writer.label, pair.reader.label])].join(" to ");
      const sizes = [pairCost.bytes, pairCost.bytes * SECONDS_PER_DAY].map(size);
      const difference =
        pair === current
          ? ""
          : currentCost
            ? saving(pairCost, currentCost, isTie(pair, current))
            : UNKNOWN;
      return [
        [name, small(labels)],
        cores(pairCost.write),
        cores(pairCost.read),
        ...sizes,
        difference,
      ];
    };
    const rows = [
      ...(current ? [row("current", current)] : []),
      ...recommended.map((choice) => row(choice.format, choice)),
    ];
    const headings = [
      "Format",
      "Cores to write",
      "To read",
      "Per second",
      "Per day",
      "Relative to current",
    ];
    const codec = codecOf(view);
    return [
      table("The cost of each format", headings, rows, "amounts"),
      !current &&
        make(
          "p",
          { class: "warning" },
          "No pair with your current library works in this direction.",
        ),
      note(codec !== "none" && `Sizes are after ${compression(codec)}. `, run.costNote),
      ...batches(view.scenario, codec),
    ];
  },
};

/** @type {(view: View, pair: Pair, rate: number) => Cost} */
const costOf = (view, { writer, reader }, rate) => ({
  write: (rate * writer[view.timeKind].serialize.ns) / 1e9,
  read: (rate * reader[view.timeKind].deserialize.ns) / 1e9,
  bytes: rate * (writer.codecs[codecOf(view)]?.[0] ?? writer.size),
});

/** @param {number} number */
function cores(number) {
  if (number >= 100) return count(number);
  return number < 0.001 ? "<0.001" : String(Number(number.toPrecision(2)));
}

/** @type {(pair: Pair, other: Pair) => boolean} */
const isTie = (pair, other) =>
  !isBeatenBy(pair.time, other.time) && !isBeatenBy(other.time, pair.time);

/** @type {(pairCost: Cost, currentCost: Cost, isTied: boolean) => string} */
function saving(pairCost, currentCost, isTied) {
  const [coreChange, bytes] = [
    pairCost.write + pairCost.read - currentCost.write - currentCost.read,
    pairCost.bytes - currentCost.bytes,
  ];
  const direction = (/** @type {number} */ change) => (change > 0 ? "more" : "less");
  const parts = [
    isTied ? "tied in cores" : `${cores(Math.abs(coreChange))} cores ${direction(coreChange)}`,
    bytes && `${size(Math.abs(bytes) * SECONDS_PER_DAY)} ${direction(bytes)} a day`,
  ];
  return parts.filter(Boolean).join(", ");
}
