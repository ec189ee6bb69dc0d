// Each format's size against the number of messages that are compressed together.
import { menu } from "./controls.js";
import { note, small, table } from "./dom.js";
import { compression, size } from "./formatting.js";
import { run } from "./run.js";
import { chosen } from "./view.js";

const CODECS = ["zstd", "lz4", "snappy", "zlib"];

/** @param {View} view */
const codecOf = (view) => chosen(view.params, "batch-codec", CODECS);

/** @type {Section} */
export const batches = {
  id: "batches",
  title: "In compressed batches",
  reads: ["batch-codec"],
  controls: [menu("Codec", "batch-codec", (view) => [CODECS, codecOf(view)])],
  draw(view) {
    const shown = view.scenario.typical.map((at) => view.scenario.benchmarks[at]);
    if (!shown.length) return [note("This needs messages, taken one by one at scale 1.")];
    const keys = Object.keys(shown[0].codecs).filter((key) => key.split(":")[0] === codecOf(view));
    const rows = shown.map((own) => [
      [own.format, small(own.label)],
      size(own.size),
      ...keys.map((key) => size(own.codecs[key]?.[0])),
    ]);
    const headings = ["Format", "As written", ...keys.map(compression)];
    return [
      table("The size of one message", headings, rows, "formats"),
      note("Each size is for one message. ", run.batchNote),
    ];
  },
};
