// The sortable table of every measurement.
import { button, make, note, table } from "./dom.js";
import { emptyReason } from "./empty.js";
import { describeCaveats, nameButton } from "./names.js";
import { run } from "./run.js";
import { setParams } from "./view.js";
import { count, duration, formatList, percent, UNKNOWN } from "./formatting.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(benchmark: Benchmark, view: View) => number | string | undefined} value
 * @property {(benchmark: Benchmark, view: View) => Child | Child[]} cell
 */

/**
 * @param {string} title
 * @param {(benchmark: Benchmark, view: View) => number | undefined} value
 * @param {(value: number | undefined) => string} formatter
 * @returns {Column}
 */
const numberColumn = (title, value, formatter) => ({
  title,
  value,
  cell: (benchmark, view) => formatter(value(benchmark, view)),
});

/** @type {(title: string, time: string) => Column} */
const timeColumn = (title, time) => ({
  title,
  value: (benchmark) => benchmark.times[time],
  cell(benchmark) {
    const margin = benchmark.results[time]?.margin;
    const marginLabel =
      margin !== undefined && make("span", { class: "margin" }, `±${percent(margin)}`);
    return [duration(benchmark.times[time]), marginLabel];
  },
});

/** @param {Benchmark} benchmark */
const copyNs = ({ times }) => (times.from_plain ?? 0) + (times.to_plain ?? 0) || undefined;

/** @param {Metric} metric Returns the column's name in the URL: the key without its unit. */
const sortKey = ({ key }) => key.replace(/_(bytes|ns)$/, "");

/** @param {Metric} metric */
const metricColumn = ({ key, label, unit, perOperation }) =>
  numberColumn(
    label[0].toUpperCase() + label.slice(1),
    ({ results }, { operation }) =>
      (perOperation ? results[operation] : Object.values(results)[0])?.metrics[key],
    unit === "ns" ? duration : count,
  );

/** @type {Record<string, Column>} */
const COLUMNS = {
  library: {
    title: "Library",
    value: (benchmark) => benchmark.label,
    cell: (benchmark, view) => nameButton(benchmark, view.operation),
  },
  format: {
    title: "Format",
    value: (benchmark) => benchmark.format,
    cell: (benchmark) => benchmark.format,
  },
  serialize: timeColumn("Serialize", "serialize"),
  deserialize: timeColumn("Deserialize", "deserialize"),
  round_trip: timeColumn("Round trip", "round_trip"),
  copy: numberColumn("+ Copy", copyNs, duration),
  open: numberColumn("Open", (benchmark) => benchmark.times.open, duration),
  ...Object.fromEntries(run.metrics.map((metric) => [sortKey(metric), metricColumn(metric)])),
};

/** @type {Section} */
export const resultTable = {
  id: "figures",
  title: "Table",
  reads: ["format", "operation", "sort"],
  draw(view) {
    if (!view.shown.length) return [note(emptyReason(view))];
    const requestedSort = view.params.get("sort") ?? "";
    const columns = Object.entries(COLUMNS).filter(([, column]) =>
      view.shown.some((benchmark) => column.value(benchmark, view) !== undefined),
    );
    const names = columns.map(([name]) => name);
    const key =
      [requestedSort.replace(/^-/, ""), "round_trip"].find((name) => names.includes(name)) ??
      "library";
    const sign = requestedSort === `-${key}` ? -1 : 1;
    const benchmarks = view.shown.toSorted((a, b) => {
      const [left, right] = [a, b].map((benchmark) => COLUMNS[key].value(benchmark, view));
      if (left === undefined || right === undefined) {
        return Number(left === undefined) - Number(right === undefined);
      }
      return sign * (Number(left > right) - Number(left < right));
    });
    const headings = columns.map(([name, { title }]) => {
      const order = name !== key ? "none" : sign > 0 ? "ascending" : "descending";
      const sort = () => setParams({ sort: order === "ascending" ? `-${name}` : name });
      const control = button({ "data-focus": `sort-${name}` }, sort, title);
      return make("th", { scope: "col", "aria-sort": order }, control);
    });
    const rows = benchmarks.map((benchmark) =>
      columns.map(([, column]) => column.cell(benchmark, view)),
    );
    const perOperation = run.metrics
      .filter((metric) => metric.perOperation && names.includes(sortKey(metric)))
      .map(({ label }) => `“${label}”`);
    return [
      note(
        `Rows: ${rows.length}. ` +
          `${view.scenario.gc === "included" ? "Mean" : "Median"} times, ± their 95% interval where ` +
          `the run has one. “+ Copy” is the conversion from and to plain classes. ${UNKNOWN} means not ` +
          "measured, or does not apply.",
        perOperation.length > 0 && ` For ${view.operation} alone: ${formatList(perOperation)}.`,
      ),
      table("Every library's results", headings, rows, "figures"),
      note(describeCaveats(benchmarks)),
    ];
  },
};
