// The sortable table of every figure.
import { button, make, note, table } from "./dom.js";
import { named } from "./names.js";
import { choose } from "./view.js";
import { count, duration, percent, UNKNOWN } from "./words.js";

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(entry: Entry, view: View) => number | string | undefined} value
 * @property {(entry: Entry, view: View) => Child | Child[]} cell
 */

/**
 * @param {string} title
 * @param {(entry: Entry, view: View) => number | undefined} value
 * @param {(value: number | undefined) => string} word
 * @returns {Column}
 */
const amount = (title, value, word) => ({ title, value, cell: (e, v) => word(value(e, v)) });

/** @type {(title: string, time: string) => Column} */
const timed = (title, time) => ({
  title,
  value: (entry) => entry.times[time]?.ns,
  cell(entry) {
    const margin = entry.cases[time]?.margin;
    const doubt = margin !== undefined && make("span", { class: "margin" }, `±${percent(margin)}`);
    return [duration(entry.times[time]?.ns), doubt];
  },
});

/** @param {Entry} entry */
const copy = ({ times }) => (times.from_plain?.ns ?? 0) + (times.to_plain?.ns ?? 0) || undefined;

/** @type {Record<string, Column>} */
const COLUMNS = {
  library: { title: "Library", value: (e) => e.label, cell: (e, v) => named(e, v.operation) },
  format: { title: "Format", value: (entry) => entry.format, cell: (entry) => entry.format },
  serialize: timed("Serialize", "serialize"),
  deserialize: timed("Deserialize", "deserialize"),
  round_trip: timed("Round trip", "round_trip"),
  copy: amount("+ Copy", copy, duration),
  open: amount("Open", (entry) => entry.times.open?.ns, duration),
  size: amount("Bytes", (entry) => entry.size, count),
  zstd: amount("After zstd", (entry) => entry.codecs.zstd?.[0], count),
  allocated: amount("Allocated", (entry, view) => entry.cases[view.operation]?.allocated, count),
  cold: amount("Cold", (entry, view) => entry.cases[view.operation]?.cold, duration),
};

/** @type {Section} */
export const figures = {
  id: "figures",
  title: "Table",
  reads: ["format", "operation", "sort"],
  draw(view) {
    if (!view.shown.length) return [note("No measured library passes the filters.")];
    const asked = view.params.get("sort") ?? "";
    const key = Object.keys(COLUMNS).find((k) => k === asked.replace(/^-/, "")) ?? "round_trip";
    const sign = asked === `-${key}` ? -1 : 1;
    const entries = view.shown.toSorted((a, b) => {
      const [left, right] = [a, b].map((entry) => COLUMNS[key].value(entry, view));
      if (left === undefined || right === undefined) {
        return Number(left === undefined) - Number(right === undefined);
      }
      return sign * (Number(left > right) - Number(left < right));
    });
    const columns = Object.entries(COLUMNS).filter(([, column]) =>
      entries.some((entry) => column.value(entry, view) !== undefined),
    );
    const headings = columns.map(([name, { title }]) => {
      const order = name !== key ? "none" : sign > 0 ? "ascending" : "descending";
      const sort = () => choose({ sort: order === "ascending" ? `-${name}` : name });
      const control = button({ "data-focus": `sort-${name}` }, sort, title);
      return make("th", { scope: "col", "aria-sort": order }, control);
    });
    const rows = entries.map((entry) => columns.map(([, column]) => column.cell(entry, view)));
    return [
      note(
        `Rows: ${rows.length}. ` +
          `${view.contest.gc === "included" ? "Mean" : "Median"} times, ± their 95% interval where ` +
          `the run has one. “Allocated” and “Cold” are for ${view.operation}. “+ Copy” is from ` +
          `and to plain types. ${UNKNOWN} means not measured, or does not apply.`,
      ),
      table("Every library's figures", headings, rows, "figures"),
    ];
  },
};
