// Compares two sums of times, as `results/statistics.py` does. The page needs its own copy, since
// the systems that a reader can select are too many to compute in advance.
import { run } from "./run.js";

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @type {(quantity: Quantity, factor: number, plus?: number) => Quantity} */
export const scaled = (quantity, factor, plus = 0) => ({
  ...quantity,
  value: factor * quantity.value + plus,
  byRound: Object.fromEntries(
    Object.entries(quantity.byRound).map(([round, ns]) => [round, factor * ns + plus]),
  ),
});

/** @type {(parts: Quantity[]) => Quantity} Adds times, using the rounds that all of them have. */
export const total = (parts) => ({
  value: Number(sum(parts.map(({ value }) => value)).toFixed(2)),
  byRound: Object.fromEntries(
    sharedRounds(parts).map((round) => [round, sum(parts.map(({ byRound }) => byRound[round]))]),
  ),
  isPaired: parts.every(({ isPaired }) => isPaired),
  isDoubted: parts.some(({ isDoubted }) => isDoubted),
  runs: parts.reduce((mask, { runs }) => mask | runs, 0),
});

/** @param {Quantity[]} parts */
const sharedRounds = (parts) =>
  Object.keys(parts[0].byRound).filter((round) => parts.every(({ byRound }) => round in byRound));

/** @type {(time: Quantity, other: Quantity) => Outcome} */
export function outcomeOf(time, other) {
  const { tie, uncertainTie, crossRunTie, maxTie } = run.statistics;
  const { value, interval } = estimateRatio(time, other);
  let factor = !interval || time.isDoubted || other.isDoubted ? uncertainTie : tie;
  if (time.runs !== other.runs) factor = Math.max(factor, crossRunTie);
  const low = Math.min(interval?.[0] ?? value, value / factor);
  const high = Math.max(interval?.[1] ?? value, value * factor);
  if (low > 1) return "slower";
  if (high < 1) return "faster";
  return low < 1 / maxTie || high > maxTie ? "too noisy" : "tie";
}

/** @type {(time: Quantity, other: Quantity) => { value: number, interval?: number[] }} */
function estimateRatio(time, other) {
  const rounds = sharedRounds([time, other]);
  if (time.isPaired && other.isPaired && rounds.length >= run.statistics.minPairs) {
    const ratios = moments(rounds.map((round) => time.byRound[round] / other.byRound[round]));
    return { value: Math.exp(ratios.mean), interval: intervalOf(ratios.mean, [ratios]) };
  }
  const value = time.value / other.value;
  const samples = [time, other].map(({ byRound }) => moments(Object.values(byRound)));
  if (samples.some(({ count }) => count < 2)) return { value };
  return { value, interval: intervalOf(samples[0].mean - samples[1].mean, samples) };
}

/** @param {number[]} values Returns the mean of their logarithms, and the variance of that mean. */
function moments(values) {
  const [logs, count] = [values.map(Math.log), values.length];
  const mean = sum(logs) / count;
  return { count, mean, variance: sum(logs.map((log) => (log - mean) ** 2)) / (count - 1) / count };
}

/**
 * Returns a ratio's confidence interval, with Welch's degrees of freedom.
 * @param {number} centre
 * @param {ReturnType<typeof moments>[]} samples
 */
function intervalOf(centre, samples) {
  const variance = sum(samples.map((sample) => sample.variance));
  const inverseFreedom =
    sum(samples.map((sample) => (sample.variance / variance) ** 2 / (sample.count - 1))) || 0;
  const quantiles = run.statistics.tQuantiles;
  const position = inverseFreedom * (quantiles.length - 1);
  const index = Math.min(Math.floor(position), quantiles.length - 2);
  const quantile =
    quantiles[index] + (position - index) * (quantiles[index + 1] - quantiles[index]);
  return [-1, 1].map((sign) => Math.exp(centre + sign * quantile * Math.sqrt(variance)));
}
