// Each format's size against the number of messages that are compressed together.
import { make, note, small, table } from "./dom.js";
import { compression, size } from "./formatting.js";
import { run } from "./run.js";

/**
 * @param {Scenario} scenario
 * @param {string} chosen One of a benchmark's `codecs`, or "none".
 * @returns {Child[]}
 */
export function batches({ typical, benchmarks }, chosen) {
  if (!typical.length) return [];
  const codec = chosen === "none" ? "zstd" : chosen.split(":")[0];
  const shown = typical.map((at) => benchmarks[at]);
  const keys = Object.keys(shown[0].codecs).filter((key) => key.split(":")[0] === codec);
  const rows = shown.map((own) => [
    [own.format, small(own.label)],
    size(own.size),
    ...keys.map((key) => size(own.codecs[key]?.[0])),
  ]);
  const headings = ["Format", "As written", ...keys.map(compression)];
  return [
    make("h3", {}, "If a broker compresses your messages"),
    table("The size of one message", headings, rows, "amounts"),
    note("Each size is for one message. ", run.batchNote),
  ];
}
