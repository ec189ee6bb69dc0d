/** The run, as `content.py` writes it. Times are in nanoseconds and sizes in bytes. */
interface Run {
  title: string;
  provenance: string;
  quality: string | null;
  conditions: string[];
  lossy: string[];
  doubts: Record<string, string>;
  operations: Record<string, string>;
  baselineFormat: string;
  tie: number;
  unsure: number;
  machine: [string, string][];
  languages: Record<string, Language>;
  libraries: Record<string, { title: string; note: string; guide: string; adapter: string }>;
  sources: Record<string, string | null>;
  contests: Contest[];
  isTimed: boolean;
  /** Each ability's title. It is empty where none was tried. */
  abilities: Record<string, string>;
  answers: Record<string, Record<string, [answer: string, detail: string]>>;
}

/** What the libraries of one format made of each other's bytes, by their labels. */
interface Matrix {
  parties: { label: string; language: string }[];
  /** By writer, then reader. The number is the detail's place in `details`. */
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

/** Libraries that did the same job through the same API. */
interface Contest {
  dataset: string;
  description: string;
  job: string;
  mode: string;
  api: string;
  gc: string;
  entries: Entry[];
  /** By format; or null, where no bytes were crossed. */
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
interface Entry extends Named {
  version: string | null;
  runtime: string;
  size: number;
  baseline: boolean;
  codecs: Record<string, [size: number, compress: number, decompress: number]>;
  /** By operation, and for `round_trip`. `beatenBy` is a hexadecimal mask over the entries. */
  times: Record<string, { ns: number; beatenBy: string }>;
  cases: Record<string, Figures>;
}

interface Figures {
  key: string;
  marks: [low: number, open: number, median: number, close: number, high: number];
  margin?: number;
  allocated?: number;
  cold?: number;
  flags: string[];
  processes: number;
  samples: number;
  batch: number;
}

/** Samples in a row that were used alike. `ns` holds fewer than `count` if they were thinned. */
type Stretch = [process: number, use: string, count: number, ns: number[]];

/** A sum of times, with half the width of its interval where that is known. */
interface Total {
  ns: number;
  slack: number | null;
}

/** What the reader has chosen, after defaults. */
interface View {
  params: URLSearchParams;
  contest: Contest;
  languages: string[];
  format: string;
  operation: string;
  logarithmic: boolean;
  /** The abilities that a library must have, and the languages that must read its bytes. */
  needs: string[];
  readBy: string[];
  /** The contest's entries that meet those, in the ticked languages. */
  spoken: Entry[];
  /** Those of them in the chosen format. */
  shown: Entry[];
}

/** Made once and then kept in step with the view, so that it holds the keyboard's focus. */
interface Control {
  element: HTMLElement;
  sync(view: View): void;
}

/** It is drawn again when the contest, the languages or a parameter that it `reads` changes. */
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
