// A table of each format's compressed size, by batch size.
import { make, note, small, table } from "./dom.js";
import { compression, size } from "./formatting.js";
import { run } from "./run.js";

/**
 * @param {View} view
 * @param {string} selectedCodec One of a benchmark's `codecs`, or "none".
 * @returns {Child[]}
 */
export function batches({ scenario: { typical, benchmarks }, allowed }, selectedCodec) {
  const formats = allowed.map(({ format }) => format);
  const shown = typical
    .map((index) => benchmarks[index])
    .filter(({ format }) => formats.includes(format));
  if (!shown.length) return [];
  const codec = selectedCodec === "none" ? "zstd" : selectedCodec.split(":")[0];
  const keys = Object.keys(shown[0].codecs).filter((key) => key.split(":")[0] === codec);
  const rows = shown.map((benchmark) => [
    [benchmark.format, small(benchmark.label)],
    size(benchmark.size),
    ...keys.map((key) => size(benchmark.codecs[key]?.[0])),
  ]);
  const headings = ["Format", "As written", ...keys.map(compression)];
  return [
    make("h3", {}, "If a broker compresses your messages"),
    table("The size of one message", headings, rows, "amounts"),
    note("Each size is for one message. ", run.batchNote),
  ];
}
