// The libraries ranked by the whole cost of a message over the reader's link.
import { codecMenu, codecOf, numberField } from "./controls.js";
import { make, note, small, table } from "./dom.js";
import { whyEmpty } from "./empty.js";
import { named } from "./names.js";
import { crossovers, isSlower, parcels, totalNs, wireNs } from "./transfer.js";
import { duration, rank, size, speed } from "./formatting.js";

/** @import { Parcel } from "./transfer.js" */

const STEPS = ["serialize", "compress", "transfer", "decompress", "deserialize"];
const DEFAULT_SPEED = "1000";

/** @param {View} view */
const speedOf = (view) => view.params.get("speed") ?? DEFAULT_SPEED;

/** @type {Section} */
export const link = {
  id: "link",
  title: "Over a network",
  reads: ["format", "speed", "codec"],
  controls: [numberField("Link speed, Mbit/s", "speed", speedOf), codecMenu()],
  draw(view) {
    const [megabits, codec] = [Number(speedOf(view)), codecOf(view)];
    if (!(megabits >= 1e-6 && megabits < Infinity)) return [note("Enter a link speed above zero.")];
    const all = parcels(view.shown, codec);
    if (!all.length) {
      return [note(whyEmpty(view) ?? "No library here both writes and reads.")];
    }
    return [
      note(
        "Each library writes and reads, one step after another, with no latency and no copy to " +
          "your own classes. A rank such as 2–4 is somewhere among those places.",
        codec !== "none" && " Compression was timed in the driver, the same for every language.",
      ),
      leads(all, megabits),
      make("p", { class: "legend" }, ...STEPS.map((step) => make("span", {}, piece(step), step))),
      ranking(view.scenario, all, megabits),
    ];
  },
};

/** @param {string} step */
const piece = (step) => make("span", { class: `step ${step}` });

/** @type {(all: Parcel[], megabits: number) => HTMLElement} */
function leads(all, megabits) {
  const steps = crossovers(all).map(({ parcel, below }, at, every) => {
    const above = every[at + 1]?.below ?? 0;
    let span = `${speed(above)} to ${speed(below)}`;
    if (!above) span = at ? `Below ${speed(below)}` : "At any speed";
    else if (!at) span = `Above ${speed(above)}`;
    const current = String(above < megabits && megabits <= below);
    return make("li", { "aria-current": current }, small(span), named(parcel.benchmark));
  });
  return make("ol", { class: "leads", "aria-label": "The least total, by link speed" }, ...steps);
}

/** @type {(scenario: Scenario, all: Parcel[], megabits: number) => HTMLElement} */
function ranking(scenario, all, megabits) {
  const ranked = all
    .map((parcel) => ({ ...parcel, total: totalNs(parcel, megabits) }))
    .sort((a, b) => a.total - b.total);
  // The bars of the leaders must be readable, so those of the stragglers run off the end.
  const full = Math.min(ranked[ranked.length - 1].total, 3 * ranked[0].total);
  const rows = ranked.map((parcel) => {
    const { benchmark, bytes, compress, decompress, total } = parcel;
    const { serialize, deserialize } = benchmark.times;
    const times = [serialize.ns, compress, wireNs(bytes, megabits), decompress, deserialize.ns];
    const told = STEPS.map((step, at) => `${step} ${duration(times[at])}`).join(", ");
    const pieces = STEPS.map((step, at) => {
      const element = piece(step);
      element.style.width = `${(100 * times[at]) / full}%`;
      return element;
    });
    const kind = total > full ? "bar cut" : "bar";
    const bar = make(
      "div",
      { class: kind, role: "img", "aria-label": told, title: told },
      ...pieces,
    );
    const ahead = ranked.filter((other) => isSlower(scenario, parcel, other, megabits)).length;
    const behind = ranked.filter((other) => isSlower(scenario, other, parcel, megabits)).length;
    const place = rank(1 + ahead, ranked.length - behind);
    return [named(benchmark), place, make("b", {}, duration(total)), size(bytes), bar];
  });
  const headings = ["Library", "Rank", "Total", "Sent", "Where the time goes"];
  return table("The libraries by their total", headings, rows, "ranking");
}
