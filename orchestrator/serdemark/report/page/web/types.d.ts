/** The run, as `content.py` writes it. Times are in nanoseconds and sizes in bytes. */
interface Run {
  title: string;
  provenance: string;
  quality: { grade: string; facts: string; advice: string } | null;
  conditions: string[];
  lossy: string[];
  doubts: Record<string, string>;
  operations: Record<string, string>;
  /** What each label of `differs` means. */
  departures: Record<string, string>;
  avroNote: string;
  runtimesNote: string;
  batchNote: string;
  costNote: string;
  metrics: Metric[];
  machine: [string, string][];
  languages: Record<string, Language>;
  libraries: Record<string, Library>;
  sources: Record<string, string | null>;
  scenarios: Scenario[];
  isTimed: boolean;
  /** Each ability's title. It is empty where none was tried. */
  abilities: Record<string, string>;
  answers: Record<string, Record<string, [answer: string, detail: string]>>;
}

interface Metric {
  key: string;
  label: string;
  unit: string;
  perOperation: boolean;
}

interface Library {
  title: string;
  note: string;
  guide: string;
  adapter: string;
  differs: string[];
  unmaintained: string;
}

/** What the libraries of one format made of each other's bytes, by their labels. */
interface Matrix {
  members: { label: string; library: string; language: string }[];
  /** By writer, then reader. The number is the detail's index in `details`. */
  cells: Record<string, Record<string, [outcome: string, detail: number]>>;
  details: string[];
  absent: string[];
}

interface Language {
  title: string;
  colour: string;
  toolchain: Record<string, string>;
  flags: string[];
  settings: Record<string, string[]>;
}

/** Benchmarks on the same payload, through the same API. */
interface Scenario {
  dataset: string;
  scale: number;
  /** Absent if the scenario has only interop results. */
  description?: string;
  payload?: string;
  mode: string;
  api: string;
  gc: string;
  benchmarks: Benchmark[];
  /** Sets in which each reader reads each writer, by their indices in `benchmarks`. */
  compatibleSets: { format: string; writers: number[]; readers: number[] }[];
  /** Each working pair by "WRITER READER", ranked among the pairs of its two languages. */
  pairs: Record<string, RankedPair>;
  pairsWithCopy: Record<string, RankedPair>;
  /** The least that one benchmark's round trip can be, as a multiple of another's. */
  leastRatios: (number | null)[][];
  /** For each format with compressed batches, the index of a benchmark of its usual size. */
  typical: number[];
  /** What to say when the copy is left out, and when it is counted. */
  copyNotes: [string, string];
  /** By format; or null, where interop was not tried. */
  matrices: Record<string, Matrix> | null;
  problems: (Named & { status: string; reason: string })[];
}

interface Named {
  library: string;
  label: string;
  language: string;
  format: string;
}

/** A library on a runtime, verified and measured. */
interface Benchmark extends Named {
  index: number;
  /** These are its library's, and whatever is true only on this data. */
  differs: string[];
  note: string;
  version: string | null;
  runtime: string;
  size: number;
  baseline: boolean;
  /** By the codec, and after a colon the messages in a batch, unless each is alone. */
  codecs: Record<string, [size: number, compress: number, decompress: number]>;
  /** By operation, and for `round_trip`. */
  times: Record<string, Ranked>;
  timesWithCopy: Record<string, Ranked>;
  results: Record<string, Result>;
}

interface Result {
  key: string;
  marks: [low: number, open: number, median: number, close: number, high: number];
  margin?: number;
  metrics: Record<string, number | undefined>;
  flags: string[];
  processes: number;
  samples: number;
  batch: number;
}

/** Samples in a row that were used alike. `ns` holds fewer than `count` if they were thinned. */
type Stretch = [process: number, use: string, count: number, ns: number[]];

/** A time. In the hexadecimal mask `beatenBy`, bit N says that the rival of index N beats it. */
interface Ranked {
  ns: number;
  beatenBy: string;
}

interface RankedPair extends Ranked {
  index: number;
}

type TimeKind = "times" | "timesWithCopy";

/** What the reader has chosen, after defaults. */
interface View {
  params: URLSearchParams;
  scenario: Scenario;
  /** The ticked languages, and those that are shown: with none ticked, all of them. */
  picked: string[];
  languages: string[];
  format: string;
  operation: string;
  logarithmic: boolean;
  /** The times that a recommendation goes by. */
  timeKind: TimeKind;
  /** The abilities that a library must have, and the languages that must read its bytes. */
  needs: string[];
  readBy: string[];
  /** The scenario's benchmarks that meet those, in the ticked languages. */
  allowed: Benchmark[];
  /** Those of them in the chosen format. */
  shown: Benchmark[];
}

/** Made once and then kept in step with the view, so that it holds the keyboard's focus. */
interface Control {
  element: HTMLElement;
  sync(view: View): void;
}

/** It is drawn again when the scenario, the languages or a parameter that it `reads` changes. */
interface Section {
  id: string;
  title: string;
  reads: string[];
  controls?: Control[];
  draw(view: View): Child[];
}

type Child = Node | string | null | undefined | false;

declare const Plotly: {
  newPlot(element: HTMLElement, traces: object[], layout: object, config: object): Promise<Plot>;
  purge(element: Element): void;
};

interface Plot {
  on(event: "plotly_click", act: (event: { points: { customdata?: string }[] }) => void): void;
}
