// How times and sizes are written, as in the terminal.

export const UNKNOWN = "–";
export const CANDLE_MARKS = [
  "Fastest sample (low)",
  "20% were faster than (open)",
  "Median",
  "80% were faster than (close)",
  "Slowest sample (high)",
];

/** @typedef {[factor: number, name: string][]} Units */

/** @type {Units} */
const TIME = [
  [1e9, "s"],
  [1e6, "ms"],
  [1e3, "µs"],
  [1, "ns"],
];
/** @type {Units} */
const SIZE = [
  [1e15, "PB"],
  [1e12, "TB"],
  [1e9, "GB"],
  [1e6, "MB"],
  [1e3, "kB"],
  [1, "B"],
];
/** @type {Units} */
const SPEED = [
  [1e6, "Tbit/s"],
  [1e3, "Gbit/s"],
  [1, "Mbit/s"],
  [1e-3, "kbit/s"],
];

/**
 * Three significant digits, in the unit that suits.
 * @param {Units} units
 * @param {boolean} padded Whether to keep trailing zeros.
 */
const inUnits = (units, padded) => (/** @type {number | undefined} */ value) => {
  if (value === undefined) return UNKNOWN;
  const rounded = Number(value.toPrecision(3));
  const [factor, name] = units.find(([least]) => rounded >= least) ?? units[units.length - 1];
  const digits = (rounded / factor).toPrecision(3);
  return `${padded && !digits.includes("e") ? digits : Number(digits)} ${name}`;
};

export const duration = inUnits(TIME, true);
export const roundDuration = inUnits(TIME, false);
export const size = inUnits(SIZE, false);
export const speed = inUnits(SPEED, false);

/** @param {number | undefined} value */
export const count = (value) =>
  value === undefined ? UNKNOWN : Math.round(value).toLocaleString("en-US");

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

/** @param {string} key One of a benchmark's `codecs`, or "none". */
export function compression(key) {
  const [codec, batch] = key.split(":");
  if (codec === "none") return codec;
  return batch ? `${codec} in batches of ${count(Number(batch))}` : `${codec} alone`;
}

/** @type {(best: number, worst: number) => string} A place, or for a tie those that it may have. */
export const rank = (best, worst) => (worst > best ? `${best}–${worst}` : String(best));

/** @param {string[]} names */
export const joined = (names) => new Intl.ListFormat("en-GB").format(names);
