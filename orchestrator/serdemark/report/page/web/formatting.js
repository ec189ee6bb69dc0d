// Formats times, sizes and counts in the same way as the terminal report.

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
 * Creates a formatter that rounds to three significant digits, in the largest unit that fits.
 * @param {Units} units
 * @param {boolean} padded Whether to keep trailing zeros.
 */
const unitFormatter = (units, padded) => (/** @type {number | undefined} */ value) => {
  if (value === undefined) return UNKNOWN;
  const rounded = Number(value.toPrecision(3));
  const [factor, name] =
    units.find(([threshold]) => rounded >= threshold) ?? units[units.length - 1];
  const digits = (rounded / factor).toPrecision(3);
  return `${padded && !digits.includes("e") ? digits : Number(digits)} ${name}`;
};

export const duration = unitFormatter(TIME, true);
export const roundDuration = unitFormatter(TIME, false);
export const size = unitFormatter(SIZE, false);
export const speed = unitFormatter(SPEED, false);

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

/** @type {(best: number, worst: number) => string} Formats a rank, or a range for a tie. */
export const rank = (best, worst) => (worst > best ? `${best}–${worst}` : String(best));

/** @param {string[]} names */
export const formatList = (names) => new Intl.ListFormat("en-GB").format(names);
