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
  batchNote: string;
  advice: {
    sentences: Record<string, string>;
    outcomes: Record<string, string | undefined>;
    predicates: Record<string, string>;
    minLazyFactor: number;
    maxDetailLength: number;
    costBases: Record<"single" | "load" | "mixed", string>;
    costNote: string;
    rate: { pattern: string; factors: Record<string, number>; periods: Record<string, number> };
  };
  statistics: {
    tie: number;
    uncertainTie: number;
    crossRunTie: number;
    maxTie: number;
    minPairs: number;
    /** Student's t for the confidence level, at equal steps of 1 / degrees of freedom. */
    tQuantiles: number[];
  };
  formats: Record<string, { isPortable: boolean; needsWriterSchema: boolean; isTabular: boolean }>;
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
  unsafe: string;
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
  usualJson: string | null;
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
  /** The pairs, as "WRITER READER", in which timestamps lose their microseconds. */
  roundedPairs: string[];
  /** A description of each way to compress messages, keyed as `codecs` is. The default is first. */
  transports: Record<string, string>;
  /** The lower bound of the ratio of one benchmark's round trip to another's. */
  minRatios: (number | null)[][];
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
  /** The number of messages that its times and its size cover. */
  items: number;
  objections: string[];
  roundsTimes: boolean;
  /** One message as it is sent, by the keys of the scenario's `transports`. */
  transports: Record<string, [size: number, compress: number, decompress: number]>;
  /** Keyed by "CODEC" for single messages, or by "CODEC:BATCH_SIZE". */
  codecs: Record<string, [size: number, compress: number, decompress: number]>;
  /** Keyed by operation, or by `round_trip`. */
  times: Record<string, number>;
  /** The times of writing and reading, for a recommendation. */
  sums: Record<string, Quantity>;
  sumsWithCopy: Record<string, Quantity>;
  /** Writing and reading with the most threads, if the run measured that. */
  loads: Record<TimeKind, Record<string, LoadResult | undefined>>;
  results: Record<string, Result>;
}

interface LoadResult {
  cpu: Quantity;
  threads: number;
  peakBytes: number;
  /** Its speed relative to one thread, if it scales badly. */
  poorScaling: string;
}

interface Load extends LoadResult {
  library: string;
  operation: string;
  share: number;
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

/** A time, and its value in each round. `runs` is a bit mask of the merged runs that it is from. */
interface Quantity {
  value: number;
  byRound: Record<string, number>;
  isPaired: boolean;
  isDoubted: boolean;
  runs: number;
}

type Outcome = "slower" | "faster" | "tie" | "too noisy";
type TimeKind = "sums" | "sumsWithCopy";

// The next six mirror the records of the driver's package `advice`.
interface Role {
  language: string;
  writeShare: number;
  readShare: number;
}

interface System {
  roles: Role[];
  isPeers?: boolean;
}

interface LanguagePick {
  role: Role;
  benchmark: Benchmark;
  objections: string[];
  rivals: Benchmark[];
}

interface Choice {
  format: string;
  picks: LanguagePick[];
  writers: LanguagePick[];
  readers: LanguagePick[];
  /** Empty unless every writer and reader was measured under load. */
  loads: Load[];
  writeNs: number;
  readNs: number;
  time: Quantity;
  size: number;
  isEligible: boolean;
}

interface Advice {
  system: System;
  choices: Choice[];
  eligible: Choice[];
  passedOver?: Choice;
  baseline?: Choice;
}

/** A choice's cost. `write`, `read` and `codec` are in cores, and `time` is for one message. */
interface Estimate {
  choice: Choice;
  rate: number;
  transport: string;
  loads: Load[];
  write: number;
  read: number;
  codec: number;
  cores: number;
  bytesPerDay: number;
  sentPerDay: number;
  time: Quantity;
}

/** The user's selections, with defaults applied. */
interface View {
  params: URLSearchParams;
  scenario: Scenario;
  /** The checked languages, and the displayed ones. If none is checked, all are displayed. */
  selectedLanguages: string[];
  languages: string[];
  format: string;
  /** The text that a library's label must contain. */
  search: string;
  operation: string;
  logarithmic: boolean;
  /** The times that the recommendation uses. */
  timeKind: TimeKind;
  /** The languages that write and that read, the allowed objections, and the current libraries. */
  writers: string[];
  readers: string[];
  allow: string[];
  baseline: string[];
  /** The abilities that a library must have, and the languages that must read its bytes. */
  needs: string[];
  readBy: string[];
  /** The scenario's benchmarks that meet those requirements, in the displayed languages. */
  allowed: Benchmark[];
  /** The allowed benchmarks that match the format and the search. */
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
