// What each format's best pair costs at the reader's rate. A test holds it to `results/cost.py`.
import { batches } from "./batches.js";
import { codecMenu, codecOf, menu, numberField } from "./controls.js";
import { make, note, small, table } from "./dom.js";
import { compression, count, size, UNKNOWN } from "./formatting.js";
import { isBeatenBy } from "./ranks.js";
import { baseline, choices } from "./recommendation.js";
import { run } from "./run.js";
import { chosen, readerOf, writerOf } from "./view.js";

/** @import { Pair } from "./recommendation.js" */
/** @typedef {{ write: number, read: number, bytes: number }} Cost Cores, and bytes a second. */

const SECONDS_A_DAY = 86400;

/** @param {View} view */
const rateOf = (view) => view.params.get("rate") ?? "10000";

/** @param {View} view */
function baselinesOf(view) {
  const ends = [writerOf(view), readerOf(view)];
  const own = view.scenario.benchmarks.filter(({ language }) => ends.includes(language));
  return ["", ...own.map(({ label }) => label)];
}

/** @param {View} view */
const baselineOf = (view) => chosen(view.params, "baseline", baselinesOf(view));

/** @type {Section} */
export const cost = {
  id: "cost",
  title: "What do I gain?",
  reads: ["from", "to", "classes", "rate", "baseline", "codec"],
  controls: [
    numberField("Messages a second", "rate", rateOf),
    menu(
      "You run now",
      "baseline",
      (view) => [baselinesOf(view), baselineOf(view)],
      (label) => label || "standard JSON",
    ),
    codecMenu(),
  ],
  draw(view) {
    const [rate, from, to] = [Number(rateOf(view)), writerOf(view), readerOf(view)];
    if (!(rate > 0 && rate < Infinity)) return [note("Enter a rate above zero.")];
    const found = choices(view, from, to);
    if (!found.length) return [note("There is no choice above to give a cost for.")];
    const now = baseline(view, from, to, baselineOf(view));
    const then = now && costOf(view, now, rate);
    /** @type {(name: string, pair: Pair) => (Child | Child[])[]} */
    const row = (name, pair) => {
      const own = costOf(view, pair, rate);
      const ends = [...new Set([pair.writer.label, pair.reader.label])].join(" to ");
      const sizes = [own.bytes, own.bytes * SECONDS_A_DAY].map(size);
      const against = pair === now ? "" : then ? saving(own, then, isTie(pair, now)) : UNKNOWN;
      return [[name, small(ends)], cores(own.write), cores(own.read), ...sizes, against];
    };
    const rows = [...(now ? [row("now", now)] : []), ...found.map((own) => row(own.format, own))];
    const headings = ["Format", "Cores to write", "To read", "A second", "A day", "Against now"];
    const codec = codecOf(view);
    return [
      table("The cost of each format", headings, rows, "amounts"),
      !now && make("p", { class: "warning" }, "No pair with what you run now works on this route."),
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

/** @type {(one: Pair, other: Pair) => boolean} */
const isTie = (one, other) => !isBeatenBy(one.time, other.time) && !isBeatenBy(other.time, one.time);

/** @type {(own: Cost, then: Cost, isTied: boolean) => string} */
function saving(own, then, isTied) {
  const [work, bytes] = [own.write + own.read - then.write - then.read, own.bytes - then.bytes];
  const way = (/** @type {number} */ change) => (change > 0 ? "more" : "less");
  const parts = [
    isTied ? "tied in cores" : `${cores(Math.abs(work))} cores ${way(work)}`,
    bytes && `${size(Math.abs(bytes) * SECONDS_A_DAY)} ${way(bytes)} a day`,
  ];
  return parts.filter(Boolean).join(", ");
}
