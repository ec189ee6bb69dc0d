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
  /** Each ability's title. Empty if abilities were not tested. */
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

/** The interop results of one format, keyed by library label. */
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
  /** The lower bound of the ratio of one benchmark's round trip to another's. */
  leastRatios: (number | null)[][];
  /** For each format with compressed batches, the index of a benchmark of typical size. */
  typical: number[];
  /** The notes to show when the copy is excluded, and when it is included. */
  copyNotes: [string, string];
  /** Keyed by format. Null if interop was not tested. */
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
  /** The library's caveats, and any that apply only to this dataset. */
  differs: string[];
  note: string;
  version: string | null;
  runtime: string;
  size: number;
  baseline: boolean;
  /** Keyed by "CODEC" for single messages, or by "CODEC:BATCH_SIZE". */
  codecs: Record<string, [size: number, compress: number, decompress: number]>;
  /** Keyed by operation, or by `round_trip`. */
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

/** Consecutive samples with the same `use`. `ns` is shorter than `count` if it was downsampled. */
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

/** The user's selections, with defaults applied. */
interface View {
  params: URLSearchParams;
  scenario: Scenario;
  /** The checked languages, and the displayed ones. If none is checked, all are displayed. */
  selectedLanguages: string[];
  languages: string[];
  format: string;
  operation: string;
  logarithmic: boolean;
  /** The times that the recommendation uses. */
  timeKind: TimeKind;
  /** The abilities that a library must have, and the languages that must read its bytes. */
  needs: string[];
  readBy: string[];
  /** The scenario's benchmarks that meet those requirements, in the displayed languages. */
  allowed: Benchmark[];
  /** The allowed benchmarks in the selected format. */
  shown: Benchmark[];
}

/** A form control. It is created once and then updated, so that it keeps keyboard focus. */
interface Control {
  element: HTMLElement;
  sync(view: View): void;
}

/** A page section. It is redrawn when a common filter or a parameter in `reads` changes. */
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
  on(event: "plotly_click", listener: (event: { points: { customdata?: string }[] }) => void): void;
}
