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
 * Rounds a number's exact value, with halves going to the even digit, as Python does.
 * @type {(value: number, options: Intl.NumberFormatOptions) => string}
 */
const round = (value, options) =>
  new Intl.NumberFormat("en-US", {
    roundingMode: "halfEven",
    useGrouping: false,
    ...options,
  }).format(/** @type {`${number}`} */ (value.toPrecision(100)));

/** @type {(value: number, digits: number) => string} */
export const fixed = (value, digits) =>
  round(value, { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** @type {(value: number, digits: number) => number} */
const significant = (value, digits) => Number(round(value, { maximumSignificantDigits: digits }));

/**
 * Creates a formatter that rounds to three significant digits, in the largest unit that fits.
 * @param {Units} units
 * @param {boolean} padded Whether to keep trailing zeros.
 */
const unitFormatter = (units, padded) => (/** @type {number | undefined} */ value) => {
  if (value === undefined) return UNKNOWN;
  const rounded = significant(value, 3);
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
  value === undefined ? UNKNOWN : Number(fixed(value, 0)).toLocaleString("en-US");

/** @param {number} number */
export function cores(number) {
  if (number >= 100 || !number) return count(number);
  return number < 0.001 ? "<0.001" : String(significant(number, 2));
}

/** @type {(time: number, baseline: number) => string} */
export function against(time, baseline) {
  const factor = Math.max(time, baseline) / Math.min(time, baseline);
  return `${fixed(factor, factor < 1.2 ? 2 : 1)}× as ${time < baseline ? "fast" : "slow"}`;
}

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
