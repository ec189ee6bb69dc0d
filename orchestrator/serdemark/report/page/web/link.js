// The network section: libraries ranked by the total time to send a message over a link.
import { codecMenu, codecOf, textField } from "./controls.js";
import { make, note, small, table } from "./dom.js";
import { emptyReason } from "./empty.js";
import { nameButton } from "./names.js";
import { crossovers, isSlower, transfersOf, totalNs, wireNs } from "./transfer.js";
import { duration, rank, size, speed } from "./formatting.js";

/** @import { Transfer } from "./transfer.js" */

const STAGES = ["serialize", "compress", "transfer", "decompress", "deserialize"];
const DEFAULT_SPEED = "1000";

/** @param {View} view */
const speedOf = (view) => view.params.get("speed") ?? DEFAULT_SPEED;

/** @type {Section} */
export const link = {
  id: "link",
  title: "Over a network",
  reads: ["format", "speed", "codec"],
  controls: [textField("Link speed, Mbit/s", "speed", speedOf), codecMenu()],
  draw(view) {
    const [megabits, codec] = [Number(speedOf(view)), codecOf(view)];
    if (!(megabits >= 1e-6 && megabits < Infinity)) return [note("Enter a link speed above zero.")];
    const transfers = transfersOf(view.shown, codec);
    if (!transfers.length) {
      return [note(emptyReason(view) ?? "No library here both writes and reads.")];
    }
    return [
      note(
        "The stages run sequentially, with no network latency and no copy to plain classes. " +
          "A rank such as 2–4 is a tie among those places.",
        codec !== "none" && " Compression was timed in the driver, the same for every language.",
      ),
      leadersBySpeed(transfers, megabits),
      make(
        "p",
        { class: "legend" },
        ...STAGES.map((stage) => make("span", {}, segment(stage), stage)),
      ),
      ranking(view.scenario, transfers, megabits),
    ];
  },
};

/** @param {string} stage */
const segment = (stage) => make("span", { class: `step ${stage}` });

/** @type {(transfers: Transfer[], megabits: number) => HTMLElement} */
function leadersBySpeed(transfers, megabits) {
  const steps = crossovers(transfers).map(({ transfer, below }, index, ranges) => {
    const above = ranges[index + 1]?.below ?? 0;
    let span = `${speed(above)} to ${speed(below)}`;
    if (!above) span = index ? `Below ${speed(below)}` : "At any speed";
    else if (!index) span = `Above ${speed(above)}`;
    const current = String(above < megabits && megabits <= below);
    return make("li", { "aria-current": current }, small(span), nameButton(transfer.benchmark));
  });
  return make(
    "ol",
    { class: "leads", "aria-label": "The fastest library, by link speed" },
    ...steps,
  );
}

/** @type {(scenario: Scenario, transfers: Transfer[], megabits: number) => HTMLElement} */
function ranking(scenario, transfers, megabits) {
  const ranked = transfers
    .map((transfer) => ({ ...transfer, total: totalNs(transfer, megabits) }))
    .sort((a, b) => a.total - b.total);
  // Clip the slowest libraries' bars, so that the fastest ones stay readable.
  const fullWidthNs = Math.min(ranked[ranked.length - 1].total, 3 * ranked[0].total);
  const rows = ranked.map((transfer) => {
    const { benchmark, bytes, compress, decompress, total } = transfer;
    const { serialize, deserialize } = benchmark.times;
    const times = [serialize, compress, wireNs(bytes, megabits), decompress, deserialize];
    const breakdown = STAGES.map((stage, index) => `${stage} ${duration(times[index])}`).join(", ");
    const segments = STAGES.map((stage, index) => {
      const element = segment(stage);
      element.style.width = `${(100 * times[index]) / fullWidthNs}%`;
      return element;
    });
    const kind = total > fullWidthNs ? "bar cut" : "bar";
    const bar = make(
      "div",
      { class: kind, role: "img", "aria-label": breakdown, title: breakdown },
      ...segments,
    );
    const ahead = ranked.filter((other) => isSlower(scenario, transfer, other, megabits)).length;
    const behind = ranked.filter((other) => isSlower(scenario, other, transfer, megabits)).length;
    const place = rank(1 + ahead, ranked.length - behind);
    return [nameButton(benchmark), place, make("b", {}, duration(total)), size(bytes), bar];
  });
  const headings = ["Library", "Rank", "Total", "Sent", "Time by stage"];
  return table("Libraries by total time", headings, rows, "ranking");
}
