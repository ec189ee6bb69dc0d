// The sortable table of every measurement.
import { button, make, note, table } from "./dom.js";
import { whyEmpty } from "./empty.js";
import { departures, named } from "./names.js";
import { run } from "./run.js";
import { choose } from "./view.js";
import { count, duration, joined, percent, UNKNOWN } from "./formatting.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(benchmark: Benchmark, view: View) => number | string | undefined} value
 * @property {(benchmark: Benchmark, view: View) => Child | Child[]} cell
 */

/**
 * @param {string} title
 * @param {(benchmark: Benchmark, view: View) => number | undefined} value
 * @param {(value: number | undefined) => string} word
 * @returns {Column}
 */
const amount = (title, value, word) => ({ title, value, cell: (e, v) => word(value(e, v)) });

/** @type {(title: string, time: string) => Column} */
const timed = (title, time) => ({
  title,
  value: (benchmark) => benchmark.times[time]?.ns,
  cell(benchmark) {
    const margin = benchmark.results[time]?.margin;
    const doubt = margin !== undefined && make("span", { class: "margin" }, `±${percent(margin)}`);
    return [duration(benchmark.times[time]?.ns), doubt];
  },
});

/** @param {Benchmark} benchmark */
const copy = ({ times }) => (times.from_plain?.ns ?? 0) + (times.to_plain?.ns ?? 0) || undefined;

/** @param {Metric} metric Links name a column by its metric's key, without the unit. */
const sortKey = ({ key }) => key.replace(/_(bytes|ns)$/, "");

/** @param {Metric} metric */
const metricColumn = ({ key, label, unit, perOperation }) =>
  amount(
    label[0].toUpperCase() + label.slice(1),
    ({ results }, { operation }) =>
      (perOperation ? results[operation] : Object.values(results)[0])?.metrics[key],
    unit === "ns" ? duration : count,
  );

/** @type {Record<string, Column>} */
const COLUMNS = {
  library: { title: "Library", value: (e) => e.label, cell: (e, v) => named(e, v.operation) },
  format: { title: "Format", value: (benchmark) => benchmark.format, cell: (benchmark) => benchmark.format },
  serialize: timed("Serialize", "serialize"),
  deserialize: timed("Deserialize", "deserialize"),
  round_trip: timed("Round trip", "round_trip"),
  copy: amount("+ Copy", copy, duration),
  open: amount("Open", (benchmark) => benchmark.times.open?.ns, duration),
  ...Object.fromEntries(run.metrics.map((metric) => [sortKey(metric), metricColumn(metric)])),
};

/** @type {Section} */
export const resultTable = {
  id: "figures",
  title: "Table",
  reads: ["format", "operation", "sort"],
  draw(view) {
    if (!view.shown.length) return [note(whyEmpty(view))];
    const asked = view.params.get("sort") ?? "";
    const columns = Object.entries(COLUMNS).filter(([, column]) =>
      view.shown.some((benchmark) => column.value(benchmark, view) !== undefined),
    );
    const names = columns.map(([name]) => name);
    const key = [asked.replace(/^-/, ""), "round_trip"].find((own) => names.includes(own)) ?? "library";
    const sign = asked === `-${key}` ? -1 : 1;
    const benchmarks = view.shown.toSorted((a, b) => {
      const [left, right] = [a, b].map((benchmark) => COLUMNS[key].value(benchmark, view));
      if (left === undefined || right === undefined) {
        return Number(left === undefined) - Number(right === undefined);
      }
      return sign * (Number(left > right) - Number(left < right));
    });
    const headings = columns.map(([name, { title }]) => {
      const order = name !== key ? "none" : sign > 0 ? "ascending" : "descending";
      const sort = () => choose({ sort: order === "ascending" ? `-${name}` : name });
      const control = button({ "data-focus": `sort-${name}` }, sort, title);
      return make("th", { scope: "col", "aria-sort": order }, control);
    });
    const rows = benchmarks.map((benchmark) => columns.map(([, column]) => column.cell(benchmark, view)));
    const perOperation = run.metrics
      .filter((metric) => metric.perOperation && names.includes(sortKey(metric)))
      .map(({ label }) => `“${label}”`);
    return [
      note(
        `Rows: ${rows.length}. ` +
          `${view.scenario.gc === "included" ? "Mean" : "Median"} times, ± their 95% interval where ` +
          `the run has one. “+ Copy” is from and to your own classes. ${UNKNOWN} means not ` +
          "measured, or does not apply.",
        perOperation.length > 0 && ` For ${view.operation} alone: ${joined(perOperation)}.`,
      ),
      table("Every library's results", headings, rows, "figures"),
      note(departures(benchmarks)),
    ];
  },
};
